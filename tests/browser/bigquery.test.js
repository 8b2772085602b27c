import assert from "node:assert/strict";
import test from "node:test";
import { EVENTS, lastEventsQuery } from "../package/scripts.js";
import { openPlayground, shows } from "./playground.js";

const SMALL = `CREATE SCHEMA d;
CREATE TABLE d.t (day DATE, n INT64) PARTITION BY day OPTIONS (partition_expiration_days = 30);
INSERT INTO d.t VALUES ('2016-09-29', 1), ('2016-09-30', 2);`;

/** The script is written first, so that the switch does not run the example. */
async function openBigQuery(t, script) {
  const lab = await openPlayground(t);
  await lab.write(script);
  await lab.click("BigQuery");
  await lab.page.getByLabel("Clock, in UTC").waitFor();
  await lab.saved();
  return lab;
}

async function enter(lab, label, text) {
  await lab.page.getByLabel(label).fill(text);
  await lab.page.keyboard.press("Enter");
}

const tiles = (lab, use) => lab.files.getByRole("button", { name: new RegExp(`${use}$`) }).count();

test("the hourly table and its four queries have the published sizes", async (t) => {
  const lab = await openBigQuery(t, EVENTS + lastEventsQuery(10));
  await shows(lab.headline, "Read 897.9 MiB in 24 partitions; its rows all come from 1");
  await shows(lab.files, "984.6 MiB · 4,608,074 rows");
  assert.deepEqual([await tiles(lab, "read for nothing"), await tiles(lab, "has matches")], [23, 1]);

  for (const [statement, read, rows] of [
    ["3 SELECT", "897.9 MiB in 24 partitions", "4,205,109 rows"],
    ["4 SELECT", "25.1 MiB in 1 partition", "122,543 rows"],
    ["5 SELECT", "25.1 MiB in 1 partition", "122,543 rows"],
    ["6 SELECT", "897.9 MiB in 24 partitions", "122,543 rows"],
  ]) {
    await lab.click(statement);
    await shows(lab.page.locator("[aria-current=true]"), statement);
    await shows(lab.headline, `Read ${read}`);
    await shows(lab.page.locator("partlab-data-pane header"), rows);
  }
  const notes = await lab.page.locator("[data-note]").evaluateAll((lines) => lines.map((line) => line.dataset.note));
  assert.deepEqual(
    notes.slice(-4).map((note) => note.split(" · ")[0]),
    ["897.9 MiB", "25.1 MiB", "25.1 MiB", "897.9 MiB"],
  );

  await shows(lab.page.locator(".cm-lintRange-warning"), "EXTRACT");
  await lab.click("Apply");
  await shows(lab.headline, "Read 25.1 MiB in 1 partition");
});

test("the switch starts BigQuery with its example", async (t) => {
  const lab = await openPlayground(t);
  await lab.click("BigQuery");
  await shows(lab.result, "2019102110");
});

test("rows that expire on arrival are reported, and one click moves the clock", async (t) => {
  const lab = await openBigQuery(t, SMALL);
  await shows(lab.page.getByRole("note"), "2 rows in 2 partitions of p.d.t expired on arrival");
  await lab.click("Move the clock back");
  await shows(lab.files, "2 rows · 2 partitions");
  assert.equal(await lab.page.getByLabel("Clock, in UTC").inputValue(), "2016-09-29 00:00:00");
});

test("the clock is saved, and kept tables age when it is set to now", async (t) => {
  const lab = await openBigQuery(t, SMALL);
  await enter(lab, "Clock, in UTC", "2016-02-30");
  assert.match(await lab.page.getByLabel("Clock, in UTC").evaluate((input) => input.validationMessage), /such as/);
  await enter(lab, "Clock, in UTC", "2016-10-01 08:00");
  await shows(lab.files, "2 rows · 2 partitions");
  await lab.reload();
  await shows(lab.files, "2 rows · 2 partitions");

  await lab.click("Keep");
  await shows(lab.page.locator("summary"), "Set-up");
  await lab.saved();
  await lab.click("Set to now");
  await shows(lab.page.getByRole("note"), "2 partitions of p.d.t expired");
});

test("the price changes the cost, and the quota runs down until it refuses a query", async (t) => {
  const query = "SELECT sum(sal) FROM samples.staff;";
  const lab = await openBigQuery(t, `${query}\n${query}`);
  const explanation = lab.page.locator("partlab-explanation");
  await shows(explanation, "Processed 168 B and billed 10 MiB");
  await enter(lab, "Dollars per TiB", String(2 ** 18));
  await shows(explanation, "10 MiB: $2.50");
  await enter(lab, "Daily quota in GiB", "1");
  await shows(explanation, "1,004 MiB left");
  await enter(lab, "Daily quota in GiB", "0.015");
  await shows(explanation, "Custom quota exceeded");
  assert.equal((await lab.script()).match(/query_usage_per_day/g).length, 1);
});

test("a table's JSON alone is completed into a call, whose response is shown", async (t) => {
  const body = { tableReference: { tableId: "t" }, timePartitioning: { type: "DAY" } };
  const lab = await openBigQuery(t, JSON.stringify(body));
  await lab.click("Complete the call");
  await shows(lab.page.getByLabel("Response"), /"kind": "bigquery#table".*"type": "DAY"/s);
});

test("legacy SQL is offered its first line", async (t) => {
  const lab = await openBigQuery(t, "SELECT count(*) FROM [samples.staff]");
  await lab.click("Add #legacySQL");
  await shows(lab.result, /f0_\s*21/);
});

test("a console takes a new price at once, and leaves the draft alone", async (t) => {
  const query = "SELECT sum(sal) FROM samples.staff;";
  const lab = await openBigQuery(t, query);
  await lab.page.getByLabel("Console mode").click();
  await shows(lab.headline, "press Run");
  for (const price of [1, 2 ** 18]) await enter(lab, "Dollars per TiB", String(price));
  await lab.saved();
  assert.equal(await lab.script(), query);
  await lab.click("Run");
  await shows(lab.page.locator("partlab-explanation"), "10 MiB: $2.50");
});
