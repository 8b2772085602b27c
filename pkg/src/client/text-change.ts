export function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** What `after` no longer has of `before`: all between their common start and their common end. */
export function removedText(before: string, after: string): string {
  const start = commonPrefixLength(before, after);
  const longestSuffix = Math.min(before.length, after.length) - start;
  let suffix = 0;
  while (suffix < longestSuffix && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  return before.slice(start, before.length - suffix);
}
