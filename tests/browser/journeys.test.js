import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { OPENING_HEADLINE, openPlayground, ROOT, shows } from "./playground.js";

const AIRPORTS = `SET hive.exec.dynamic.partition.mode = nonstrict;
CREATE TABLE airports (iata STRING, city STRING) PARTITIONED BY (state STRING)
CLUSTERED BY (city) INTO 4 BUCKETS;
INSERT INTO airports PARTITION (state)
SELECT iata, city, state FROM uploads.airports WHERE state IN ('IL', 'NY', 'WA');
SELECT * FROM airports TABLESAMPLE (BUCKET 1 OUT OF 4 ON city) ORDER BY state, city;`;

test("a public CSV is partitioned, bucketed, sampled, bucketed anew, and found again after a reload", async (t) => {
  const lab = await openPlayground(t);
  await lab.dropPublicData("airports.csv");
  await shows(lab.tables, /uploads\.airports\s+your file\s+3,376 rows/);

  await lab.write(AIRPORTS);
  await shows(lab.headline, "Read 3 of 12 files");
  const read = (await lab.fileLabels()).filter((label) => label.endsWith("· read"));
  assert.deepEqual(
    read.map((label) => label.split(" ")[0]),
    ["IL", "NY", "WA"].map((state) => `state=${state}/000000_0`),
  );

  // The hash is the one that Hive gave for 'Chicago' in the hash vectors.
  await lab.result.getByRole("row", { name: /^ORD Chicago/ }).click();
  await shows(lab.rowPath, /'Chicago'.*43 68 69 63 61 67 6f.*seed 104729\s+1085799168.*mod 4\s+0\s*file\s+000000_0/s);

  await lab.retype("4 BUCKETS", "8 BUCKETS");
  await shows(lab.files, "24 files");
  await lab.click("4 SELECT");
  await shows(lab.headline, "Read 6 of 24 files");
  const files = await lab.fileLabels();
  assert.equal(files.length, 24);

  await lab.reload();
  await shows(lab.headline, "Read 6 of 24 files");
  assert.deepEqual(await lab.fileLabels(), files);
});

test("a kept table outlives other SQL and a reload", async (t) => {
  const lab = await openPlayground(t);
  await lab.write("CREATE TABLE notes (body STRING); INSERT INTO notes VALUES ('残る');");
  await lab.click("Keep");
  await shows(lab.page.locator("summary"), "Set-up");
  await lab.saved();
  assert.equal(await lab.script(), "");

  await lab.write("SELECT 40 + 2;");
  await shows(lab.result, "42");
  await lab.reload();
  await lab.write("SELECT body FROM notes;");
  await shows(lab.result, "残る");
});

test("the one-file page runs and saves from a file: address", async (t) => {
  const lab = await openPlayground(t, { url: pathToFileURL(join(ROOT, "web/dist/partlab.html")).href });
  await shows(lab.headline, OPENING_HEADLINE);
  await lab.write("SELECT 'on disk';");
  await lab.reload();
  await shows(lab.result, "on disk");
});
