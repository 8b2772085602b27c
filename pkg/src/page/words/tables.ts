import { msg, str } from "@lit/localize";
import type { FileInfo, FileState, TableInfo, TableKind } from "../../types.js";
import { buckets, bytes, files, list, rows, share } from "./amounts.js";

export const shortName = (qualified: string): string => qualified.slice(qualified.lastIndexOf(".") + 1);
export const filePath = ({ dir, name }: { dir: string; name: string }): string => (dir ? `${dir}/${name}` : name);

export function kindName(kind: TableKind): string {
  return {
    managed: msg("table"),
    external: msg("external"),
    view: msg("view"),
    sample: msg("built in"),
    upload: msg("your file"),
  }[kind];
}

export function amountsOf(held: { fileCount: number; rows: number; bytes: number }, exactBytes: boolean): string {
  return [files(held.fileCount), rows(held.rows), bytes(held.bytes, exactBytes)].join(" · ");
}

export function layoutOf({ tableFormat, partitionBy, bucketing, format }: TableInfo): string {
  const parts = [
    tableFormat === "iceberg" && "Iceberg",
    partitionBy.length > 0 && msg(str`partitioned by ${list(partitionBy)}`),
    bucketing && msg(str`${buckets(bucketing.buckets)} on ${list(bucketing.columns)}`),
    bucketing?.sortedBy.length && msg(str`sorted by ${list(bucketing.sortedBy)}`),
    format,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function stateName(state: FileState): string {
  return {
    untouched: "",
    added: msg("new"),
    read: msg("read"),
    readButJobSkips: msg("read, but a job would skip it"),
    skippedByManifest: msg("skipped: manifest not opened"),
    skippedByBounds: msg("skipped: column bounds"),
    skippedByPartition: msg("skipped: other partition"),
    skippedByBucket: msg("skipped: other bucket"),
    skippedBySample: msg("skipped: not sampled"),
    notReached: msg("not reached"),
  }[state];
}

export function rowsOf(file: FileInfo): string {
  return file.rowsKept === null ? rows(file.rows) : msg(str`kept ${share(file.rowsKept, file.rows, rows)}`);
}

export function describeFile(dir: string, file: FileInfo, exactBytes: boolean): string {
  const path = filePath({ dir, name: file.name });
  return [path, rowsOf(file), bytes(file.bytes, exactBytes), stateName(file.state)].filter(Boolean).join(" · ");
}
