// A BigQuery table's partitions, and what a statement did to each: what the treemap and the list share.
import { msg, str } from "@lit/localize";
import type { FolderInfo, Layout } from "../../types.js";
import type { Selection } from "../picture.js";
import { bytes } from "../words/amounts.js";
import { selectionOf } from "./parts.js";

export type Use = "stored" | "written" | "matched" | "wasted" | "planned" | "passed";

export interface Partition extends FolderInfo {
  id: string;
  use: Use;
  /** Of the columns that the statement refers to. */
  bytesRead: number | null;
  address: Selection;
}

export function useName(use: Use): string {
  return {
    stored: "",
    written: msg("written"),
    matched: msg("read, has matches"),
    wasted: msg("read for nothing"),
    planned: msg("would be read"),
    passed: msg("skipped"),
  }[use];
}

/** Such as "1.2 MiB of 25.1 MiB", if only some columns were read. */
export function sizeOf(partition: Partition): string {
  const [read, size] = [bytes(partition.bytesRead ?? partition.bytes, true), bytes(partition.bytes, true)];
  return read === size ? size : msg(str`${read} of ${size}`);
}

export function partitionsOf({ table, folders }: Layout, dryRun: boolean): Partition[] {
  return folders.flatMap((folder) =>
    folder.files.map((file) => {
      const read: Use = dryRun ? "planned" : file.rowsKept === 0 ? "wasted" : "matched";
      const uses: Partial<Record<typeof file.state, Use>> = { untouched: "stored", added: "written", read };
      const address = selectionOf(table.name, folder.dir, file);
      return {
        ...folder,
        bytesRead: file.bytesRead,
        id: folder.dir || msg("whole table"),
        use: uses[file.state] ?? "passed",
        address,
      };
    }),
  );
}
