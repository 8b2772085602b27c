import { msg, str } from "@lit/localize";

/** A transform such as `day`, with what the number that it gives counts. */
export function transformLabel(name: string): string {
  const units: Record<string, string> = {
    year: msg("years"),
    month: msg("months"),
    day: msg("days"),
    hour: msg("hours"),
  };
  return units[name] ? msg(str`${name}: ${units[name]} since 1970`) : name;
}
