// The conformance cases and hash vectors, through the WebAssembly build.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { open } from "partlab";
import { checkStep, warehouseAfter } from "./case-checks.js";

const FOLDER = join(import.meta.dirname, "../conformance");
const CLOCK = "2021-04-02T12:00:00Z";
const paths = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).sort();
const read = (path) => readFileSync(join(FOLDER, path), "utf8");

for (const path of paths.filter((path) => path.endsWith(".json"))) {
  test(path, async (t) => {
    const { engine, steps } = JSON.parse(read(path));
    const lab = await open({ engine, now: CLOCK });
    t.after(() => lab.close());
    const outcomes = await lab.run(steps.map(({ sql }) => `${sql}\n;\n`).join(""));
    assert.equal(outcomes.length, steps.length);

    let before = {};
    for (const [index, step] of steps.entries()) {
      const after = await warehouseAfter(lab, outcomes[index]);
      await checkStep(step, lab, outcomes[index], { before, after }).catch((error) => {
        assert.fail(`step ${index + 1} (${step.sql}): ${error.message}`);
      });
      before = after;
    }
  });
}

for (const path of paths.filter((path) => path.endsWith(".jsonl"))) {
  test(path, async (t) => {
    const lab = await open();
    t.after(() => lab.close());
    for (const line of read(path).trim().split("\n")) {
      const { scheme, types, values, buckets, hash, bucket } = JSON.parse(line);
      const key = types.map((type, column) => (values[column] === null ? type : `${type}:${values[column]}`));
      const got = await lab.hash(scheme, buckets, key);
      assert.deepEqual([got.hash, got.bucket], [hash, bucket], line);
    }
  });
}
