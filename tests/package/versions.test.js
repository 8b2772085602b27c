import assert from "node:assert/strict";
import test from "node:test";
import { open } from "partlab";

const CREATE = "CREATE TABLE precious (x INT);";
const prefixesOf = (text) => Array.from({ length: text.length + 1 }, (_, length) => text.slice(0, length));

async function versionsAfter(edits) {
  const lab = await open();
  for (const script of edits) await lab.edit(script);
  await lab.close();
  return lab.workspace.versions.map(({ text }) => text);
}

test("typing, typos included, leaves no trail of versions", async () => {
  assert.deepEqual(await versionsAfter(prefixesOf(CREATE)), []);
  const long = CREATE.repeat(10);
  const withTypos = prefixesOf(long).flatMap((text) => [`${text}#`, text]);
  assert.equal((await versionsAfter(withTypos)).length, 1);
});

test("a script is kept whole, whether cleared at once or by a held Backspace", async () => {
  assert.deepEqual(await versionsAfter([CREATE, ""]), [CREATE]);
  assert.deepEqual(await versionsAfter(prefixesOf(CREATE).reverse()), [CREATE]);
});

test("the last small change is in the version", async () => {
  const changed = CREATE.replace("x", "y");
  assert.equal((await versionsAfter([CREATE, changed, ""]))[0], changed);
});

test("a cleared set-up outlasts any number of scripts, and can be restored", async (t) => {
  const lab = await open();
  t.after(() => lab.close());
  await lab.execute(CREATE);
  await lab.setSetup("");
  for (let n = 0; n < 150; n++) await lab.edit(`${n}`.repeat(30));
  assert.equal(lab.workspace.versions.length, 101);
  await lab.restore(lab.workspace.versions.find(({ part }) => part === "setup"));
  assert.equal((await lab.run("SELECT * FROM precious"))[0].error, null);
});
