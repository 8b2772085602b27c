import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { openPlayground, ROOT } from "./playground.js";

test("the package as built reopens a named lab in a browser, and stores nothing without a name", async (t) => {
  const { page } = await openPlayground(t);
  await page.context().route("**/pkg/dist/*", (route) => {
    return route.fulfill({ path: join(ROOT, new URL(route.request().url()).pathname) });
  });
  const got = await page.evaluate(async () => {
    const { open } = await import("/pkg/dist/index.js");
    const first = await open({ engine: "hive", name: "mine" });
    await first.upload("n.csv", new Blob(["n\n1\n2\n"]));
    await first.execute("CREATE TABLE t AS SELECT * FROM uploads.n");
    await first.run("INSERT INTO t VALUES (10)");
    await first.close();
    const again = await open({ name: "mine" });
    const { rows } = await again.execute("SELECT sum(n) FROM t");
    return [rows, again.saveState.code, (await open()).saveState.code];
  });
  assert.deepEqual(got, [[["13"]], "saved", "off"]);
});
