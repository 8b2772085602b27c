// Holds what a lab did against one step of a conformance case.
import assert from "node:assert/strict";

const ALL = { limit: 1_000_000 };
const STEP_KEYS = ["sql", "rows", "ordered", "columns", "error", "layout", "scan"];
const LONG_FLOAT = /^-?\d+\.\d{11,}(e[-+]?\d+)?$/i;

function sameCell(want, got) {
  if (!LONG_FLOAT.test(want) || !LONG_FLOAT.test(got)) return want === got;
  return Math.abs(want - got) <= 1e-9 * Math.max(Math.abs(want), Math.abs(got));
}

const sameList = (want, got, same) => want.length === got.length && want.every((item, at) => same(item, got[at]));
const sameRow = (want, got) => sameList(want, got, sameCell);

function sameFile({ name, ...facts }, got) {
  const nameFits = name === undefined || new RegExp(`^(?:${name})$`).test(got.name);
  return nameFits && Object.entries(facts).every(([key, value]) => got[key] === value);
}

/** Bipartite matching, since one wanted pattern can fit several items. */
function sameInAnyOrder(want, got, same) {
  const owners = new Map();
  const claim = (wanted, tried) =>
    got.some((item, at) => {
      if (tried.has(at) || !same(wanted, item)) return false;
      tried.add(at);
      return (!owners.has(at) || claim(owners.get(at), tried)) && owners.set(at, wanted);
    });
  return want.length === got.length && want.every((wanted) => claim(wanted, new Set()));
}

function assertMatch(matches, what, want, got) {
  assert.ok(matches, `${what}: want ${JSON.stringify(want)}, got ${JSON.stringify(got)}`);
}

function isNamed(qualified, name) {
  return `.${qualified}`.toLowerCase().endsWith(`.${name.replace(/[`"]/g, "").toLowerCase()}`);
}

const filesIn = (folders) => folders.flatMap(({ dir, files }) => files.map((file) => ({ dir, ...file })));

export async function filesOf(lab, table, after) {
  return filesIn((await lab.layout(table, { after, ...ALL })).folders);
}

/** The files of each table that the script has made. */
export async function warehouseAfter(lab, { id }) {
  const warehouse = {};
  for (const { name: table, kind } of await lab.tables({ after: id })) {
    if (kind !== "managed" && kind !== "external") continue;
    const files = await filesOf(lab, table, id);
    warehouse[table] = files.map(({ dir, name, bucket, rows, bytes }) => ({ dir, name, bucket, rows, bytes }));
  }
  return warehouse;
}

function checkLayout({ table, files: want }, warehouse) {
  const files = Object.entries(warehouse).find(([name]) => isNamed(name, table))?.[1];
  assertMatch(files && sameInAnyOrder(want, files, sameFile), `layout of ${table}`, want, files);
  assert.equal(new Set(files.map(({ dir, name }) => `${dir}/${name}`)).size, files.length, "two files have one path");
}

async function checkScan({ table, ...want }, lab, { id, scans }) {
  const ofTable = scans.flatMap((scan, index) => (isNamed(scan.table, table) ? [lab.filesRead(id, index)] : []));
  const read = filesIn((await Promise.all(ofTable)).flat());
  const got = {
    dirs: new Set(read.map(({ dir }) => dir)),
    buckets: new Set(read.map(({ bucket }) => bucket)),
    files: new Set(read.map(({ dir, name }) => `${dir}/${name}`)).size,
    bytes: read.reduce((sum, { bytes }) => sum + bytes, 0),
  };
  for (const [key, value] of Object.entries(want)) {
    assert.deepEqual(got[key], Array.isArray(value) ? new Set(value) : value, `scan.${key} of ${table}`);
  }
}

export async function checkStep(step, lab, outcome, { before, after }) {
  assert.deepEqual(
    Object.keys(step).filter((key) => !STEP_KEYS.includes(key)),
    [],
    "unknown keys in the case",
  );
  if (step.error) {
    const message = outcome.error?.message;
    assertMatch(step.error === true ? outcome.error : message?.includes(step.error), "error", step.error, message);
    assert.deepEqual(after, before, "it failed, yet changed the warehouse");
  } else {
    assert.equal(outcome.error?.message, undefined);
  }
  if (step.columns)
    assert.deepEqual(
      outcome.columns.map(({ name }) => name),
      step.columns,
    );
  if (step.rows) {
    const { rows } = await lab.rows(outcome.id, ALL);
    assertMatch((step.ordered ? sameList : sameInAnyOrder)(step.rows, rows, sameRow), "rows", step.rows, rows);
  }
  if (step.layout) checkLayout(step.layout, after);
  if (step.scan) await checkScan(step.scan, lab, outcome);
}
