import { statements } from "./script.mjs";

/** @param {import("./engine.mjs").DataFile} file */
const pathOf = ({ dir, name }) => (dir ? `${dir}/${name}` : name);

/**
 * Runs a script, and yields everything that the engine answers as lines to read.
 * @param {import("./engine.mjs").Engine} engine
 * @param {string} script
 */
export async function* ask(engine, script) {
  for (const sql of statements(script, engine)) {
    yield `> ${sql}`;
    yield* describe(engine, await engine.run(sql));
  }
}

/**
 * @param {import("./engine.mjs").Engine} engine
 * @param {import("./engine.mjs").Outcome} outcome
 */
export async function* describe(engine, outcome) {
  const { error, columns, rows = [], jobs, scans = [], written = [] } = outcome;
  if (error !== undefined) yield `  ! ${error}`;
  if (columns) yield `  # ${columns.map(({ name, type }) => `${name}:${type}`).join(" | ")}`;
  for (const row of rows) yield `  ${JSON.stringify(row)}`;
  if (columns && jobs) yield `  jobs: ${jobs}`;
  for (const { table, files } of scans) {
    if (files.length) yield `  read ${table}: ${files.map(pathOf).join(" ")}`;
  }
  for (const table of written) {
    for (const file of (await engine.layout(table)) ?? []) {
      const text = file.text ? ` ${JSON.stringify(file.text.slice(0, 200))}` : "";
      yield `  file ${table} ${pathOf(file)} rows=${file.rows} bytes=${file.bytes}${text}`;
    }
  }
}
