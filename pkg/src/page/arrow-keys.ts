// A `data-arrows` container is one tab stop, and the arrow keys move among its `data-item`s, of which there may be
// thousands.

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  Home: -Infinity,
  End: Infinity,
};

const itemsOf = (container: Element): HTMLElement[] => [...container.querySelectorAll<HTMLElement>("[data-item]")];

export function placeTabStops(root: ParentNode): void {
  for (const container of root.querySelectorAll("[data-arrows]")) {
    const items = itemsOf(container);
    const stop = items.findLast((item) => item.ariaCurrent === "true") ?? items[0];
    for (const item of items) if (item.tabIndex === 0) item.tabIndex = -1;
    if (stop) stop.tabIndex = 0;
  }
}

export function followArrowKey(event: KeyboardEvent): void {
  const item = event.target as HTMLElement;
  const container = item.closest("[data-arrows]");
  if (!container || !item.matches("[data-item]")) return;
  const step = STEPS[event.key];
  if (step) {
    const items = itemsOf(container).filter((item) => item.checkVisibility());
    const next = items[Math.max(0, Math.min(items.length - 1, items.indexOf(item) + step))] ?? item;
    item.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  } else if (event.key === "Enter" || event.key === " ") item.click();
  else return;
  event.preventDefault();
}
