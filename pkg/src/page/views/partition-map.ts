// The treemap: a tile for each partition, whose area is its bytes.
import { msg } from "@lit/localize";
import { hierarchy, type HierarchyRectangularNode, treemap, treemapDice, treemapSquarify } from "d3-hierarchy";
import { css, html, nothing } from "lit";
import { sameFile } from "../picture.js";
import type { Session } from "../session.js";
import { rows, total } from "../words/amounts.js";
import { type Partition, sizeOf, type Use, useName } from "./partitions.js";
import type { Markup } from "./parts.js";

/** The layout is worked out at this size, and stretched to the card. */
const [WIDTH, HEIGHT] = [800, 380];
/** More would be too narrow for their headings. */
const MOST_GROUPS = 8;
/** So that the smallest can still be seen: of the width for a group, and of the mean area for a tile. */
const LEAST_SHARE = { group: 0.055, tile: 0.03 };
const LEAST_LABELLED = { width: 34, height: 18 };

/** For each unit, the parts of a partition's first time that name its group, and it within that. */
const NAMING: Record<string, (start: string) => [group: string, label: string]> = {
  HOUR: (start) => [start.slice(0, 10), start.slice(11, 16)],
  DAY: (start) => [start.slice(0, 7), start.slice(5, 10)],
  MONTH: (start) => [start.slice(0, 4), start.slice(0, 7)],
};

export const partitionMapStyles = css`
  .treemap {
    position: relative;
    height: clamp(260px, 100cqh - 600px, 560px);
  }
  .treemap.grouped {
    margin-top: 19px;
  }
  .treemap > * {
    position: absolute;
  }
  .period {
    margin: 0;
    translate: 0 -19px;
    color: var(--muted);
    font-weight: 400;
  }
  .period.used {
    color: var(--ink);
    font-weight: 700;
  }
  .tile {
    display: flex;
    overflow: hidden;
    border-radius: 4px;
    box-shadow: inset 0 0 0 1px var(--surface);
    container-type: size;
  }
  .tile span {
    padding: 4px 7px;
    font-size: 11px;
    white-space: nowrap;
  }
  .tile code {
    display: block;
  }
  .tile i {
    font-style: normal;
  }
  @container (width < 84px) or (height < 40px) {
    .tile i {
      display: none;
    }
  }
  @container (width < 46px) or (height < 24px) {
    .tile span {
      display: none;
    }
  }
  .tile[aria-current="true"] {
    z-index: 1;
    box-shadow:
      inset 0 0 0 2px var(--ink),
      inset 0 0 0 3px var(--surface);
  }
  .swatch {
    display: inline-block;
    width: 10px;
    height: 10px;
    margin-right: 5px;
    border-radius: 2px;
  }
  .use-matched,
  .use-planned {
    background: #0072b2;
    color: #fff;
  }
  .use-written {
    background: #00855f;
    color: #fff;
  }
  .use-stored {
    background: color-mix(in srgb, #0072b2 24%, var(--surface));
  }
  .use-wasted {
    background: color-mix(in srgb, #e69f00 34%, var(--surface));
  }
  .use-passed {
    background: repeating-linear-gradient(
      135deg,
      var(--ground) 0 5px,
      color-mix(in srgb, var(--faint) 60%, var(--ground)) 5px 6px
    );
  }
`;

interface Box {
  label: string;
  children?: Box[];
  partition?: Partition;
  weight?: number;
}

function groupsOf(partitions: Partition[], unit: string | null): Box[] {
  const groups = new Map<string, Box[]>();
  const least = (total(partitions, "bytes") / partitions.length) * LEAST_SHARE.tile || 1;
  for (const partition of partitions) {
    const start = partition.partition?.start;
    const [group, label] = (start && NAMING[unit ?? ""]?.(start)) || ["", partition.id];
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)!.push({ label, partition, weight: Math.max(partition.bytes, least) });
  }
  const all = [...groups].map(([label, children]) => ({ label, children }));
  if (all.length <= MOST_GROUPS) return all;
  return [
    { label: "", children: all.flatMap(({ children }) => children.map((it) => ({ ...it, label: it.partition!.id }))) },
  ];
}

function layOut(groups: Box[]): HierarchyRectangularNode<Box> {
  const root = hierarchy<Box>({ label: "", children: groups }).sum(({ weight }) => weight ?? 0);
  const widen = (group: typeof root): number => Math.max(1, (root.value! * LEAST_SHARE.group) / group.value!);
  const scales = new Map(root.children!.flatMap((group) => group.data.children!.map((box) => [box, widen(group)])));
  return treemap<Box>()
    .size([WIDTH, HEIGHT])
    .paddingInner(({ depth }) => (depth === 0 ? 6 : 0))
    .tile((node, ...edges) => (node.depth === 0 ? treemapDice : treemapSquarify)(node, ...edges))(
    root.sum((box) => (box.weight ?? 0) * (scales.get(box) ?? 1)),
  );
}

function placeOf({ x0, x1, y0, y1 }: HierarchyRectangularNode<Box>): string {
  const [across, down] = [(x: number) => `${(x / WIDTH) * 100}%`, (y: number) => `${(y / HEIGHT) * 100}%`];
  return `left: ${across(x0)}; top: ${down(y0)}; width: ${across(x1 - x0)}; height: ${down(y1 - y0)}`;
}

function tile(node: HierarchyRectangularNode<Box>, session: Session): Markup {
  const partition = node.data.partition!;
  const { id, use, address } = partition;
  const label = [id, rows(partition.rows), sizeOf(partition), useName(use)].filter(Boolean).join(" · ");
  const hasRoom = node.x1 - node.x0 > LEAST_LABELLED.width && node.y1 - node.y0 > LEAST_LABELLED.height;
  return html`<button
    data-item
    class="tile use-${use}"
    .style=${placeOf(node)}
    title=${label}
    aria-label=${label}
    aria-current=${sameFile(session.selection, address)}
    @click=${() => session.select(address)}
  >
    ${hasRoom ? html`<span><code>${node.data.label}</code><i>${rows(partition.rows)}</i></span>` : nothing}
  </button>`;
}

export function partitionMap(partitions: Partition[], unit: string | null, session: Session): Markup {
  const groups = layOut(groupsOf(partitions, unit)).children!;
  const heading = (group: HierarchyRectangularNode<Box>): Markup => {
    const used = group.leaves().some(({ data }) => data.partition?.use !== "passed");
    const isNarrow = group.x1 - group.x0 < WIDTH / 10;
    const period = isNarrow ? group.data.label.replace(/^\d+-(?=.*-)/, "") : group.data.label;
    // Beside periods, the group without one holds __NULL__ and __UNPARTITIONED__.
    const label = period || (groups.length > 1 ? msg("other") : "");
    return html`<h4 class="period mono clip ${used ? "used" : ""}" .style=${placeOf(group)}>${label}</h4>`;
  };
  return html`<div class="treemap ${groups.some(({ data }) => data.label) ? "grouped" : ""}">
    ${groups.map((group) => [heading(group), group.leaves().map((node) => tile(node, session))])}
  </div>`;
}

export function partitionLegend(partitions: Partition[]): Markup[] {
  const order: Use[] = ["written", "planned", "matched", "wasted", "passed"];
  return order
    .filter((use) => partitions.some((partition) => partition.use === use))
    .map((use) => html`<span class="facts muted"><span class="swatch use-${use}"></span>${useName(use)}</span>`);
}
