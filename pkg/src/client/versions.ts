// Decides which earlier texts to keep, so that no deletion is final and typing does not flood the list.
import type { Version } from "../types.js";
import { removedText } from "./text-change.js";

const MAX_VERSIONS = 100;
/** Fewer characters than any CREATE TABLE has. Losing these is ordinary editing. */
const SMALL_LOSS = 16;

function loss(before: string, after: string): number {
  return removedText(before, after).trim().length;
}

export function withVersion(versions: Version[], part: Version["part"], text: string): Version[] {
  if (!text.trim()) return versions;
  const others = versions.filter((version) => version.part !== part || version.text !== text);
  const all = [{ at: new Date().toISOString(), part, text }, ...others];
  // Counted apart, so that no amount of typing pushes out a cleared set-up.
  const surplus = all.filter((version) => version.part === part).slice(MAX_VERSIONS);
  return all.filter((version) => !surplus.includes(version));
}

export function versionsAfterEdit(versions: Version[], before: string, after: string): Version[] {
  const removed = loss(before, after);
  if (removed === 0) return versions;
  const newest = versions.find((version) => version.part === "script");
  const unrecorded = loss(before, newest?.text ?? "");
  // A held Backspace removes little at a time, so what no version has yet counts too.
  if (unrecorded === 0 || Math.max(removed, unrecorded) < SMALL_LOSS) return versions;

  const outgrown = newest && newest.text.length < before.length && loss(newest.text, before) < SMALL_LOSS;
  return withVersion(outgrown ? versions.filter((version) => version !== newest) : versions, "script", before);
}
