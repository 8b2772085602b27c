// BigQuery's hourly table, which DuckDB has no counterpart of: from nothing, and then with its dearest query edited.
import { EVENTS, lastEventsQuery } from "../../package/scripts.js";
import { timed } from "./stopwatch.js";

const EDITED_HOURS = [11, 12, 13, 14, 15];

export async function measure() {
  let lab;
  const run = async (hour) => {
    const outcomes = await lab.run(EVENTS + lastEventsQuery(hour));
    const failed = outcomes.find(({ error }) => error);
    if (failed) throw new Error(`Partlab: ${failed.error.message}`);
    return outcomes.at(-1).rowCount;
  };
  const script = await timed(async () => {
    lab = await (await import("/pkg/dist/index.js")).open({ engine: "bigquery" });
    return run(10);
  });
  const edits = [];
  for (const hour of EDITED_HOURS) edits.push(await timed(() => run(hour)));
  return { script, edits, memoryBytes: await lab.memoryBytes() };
}
