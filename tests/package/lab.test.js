import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { open } from "partlab";
import { filesOf } from "./case-checks.js";
import { CITIES, ENDLESS } from "./scripts.js";

async function openFor(t) {
  const lab = await open({ engine: "hive" });
  t.after(() => lab.close());
  return lab;
}

const namesOf = async (lab, kind) =>
  (await lab.tables()).filter((table) => table.kind === kind).map(({ name }) => name);

test("run replaces the script and goes on past errors", async (t) => {
  const lab = await openFor(t);
  await lab.run("CREATE TABLE a (x INT)");
  const outcomes = await lab.run("CREATE TABLE b (x INT); SELECT * FROM a; SELECT 1 + 1 AS two");
  assert.deepEqual(
    outcomes.map(({ error }) => error?.kind),
    [undefined, "engine", undefined],
  );
  assert.deepEqual(outcomes[2].columns, [{ name: "two", type: "int" }]);
  assert.deepEqual([outcomes[2].rows, outcomes[2].rowCount, outcomes[2].error], [[["2"]], 1, null]);
  assert.deepEqual(await namesOf(lab, "managed"), ["default.b"]);
});

test("execute keeps a success, with the script before it, and forgets a failure", async (t) => {
  const lab = await openFor(t);
  await lab.run("CREATE TABLE t (x INT) -- no semicolon");
  assert.equal((await lab.execute("INSERT INTO nowhere VALUES (1)")).error.kind, "engine");
  assert.equal(lab.workspace.setup, "");
  assert.equal((await lab.execute("INSERT INTO t VALUES (7)")).error, null);
  assert.equal(lab.workspace.script, "");
  assert.deepEqual((await lab.run("SELECT x FROM t"))[0].rows, [["7"]]);
});

test("execute takes exactly one statement", async (t) => {
  const lab = await openFor(t);
  await assert.rejects(lab.execute("CREATE TABLE a (x INT); CREATE TABLE b (x INT)"), { kind: "misuse" });
  await assert.rejects(lab.execute("-- nothing"), { kind: "misuse" });
  assert.deepEqual(await namesOf(lab, "managed"), []);
});

test("calls that are not awaited apply in order", async () => {
  const lab = await open();
  const [, first, , , , sum] = await Promise.all([
    lab.upload("n.csv", new Blob(["n\n1\n2\n"])),
    lab.run("SELECT count(*) FROM uploads.n"),
    lab.run("CREATE TABLE t (n INT)"),
    lab.execute("INSERT INTO t SELECT n FROM uploads.n"),
    lab.execute("INSERT INTO t VALUES (10)"),
    lab.execute("SELECT sum(n) FROM t"),
    lab.close(),
  ]);
  assert.deepEqual([first[0].rows, sum.rows], [[["2"]], [["13"]]]);
  await assert.rejects(lab.run("SELECT 1"), { kind: "misuse" });
});

test("uploading a name again replaces it, and a bad file changes nothing", async (t) => {
  const lab = await openFor(t);
  const bytes = new TextEncoder().encode("city\n東京\n");
  assert.equal((await lab.upload("sales.csv", bytes)).name, "uploads.sales");
  assert.equal(new TextDecoder().decode(bytes), "city\n東京\n");
  await lab.execute("CREATE TABLE copy AS SELECT * FROM uploads.sales");
  await lab.upload("sales.csv", new Blob(["city\n서울\n"]));
  await assert.rejects(lab.upload("sales.csv", 'city\n"never closed'), { name: "PartlabError", kind: "input" });
  assert.deepEqual((await lab.execute("SELECT * FROM copy")).rows, [["서울"]]);
  assert.equal(lab.workspace.uploads.length, 1);

  await lab.removeUpload("sales.csv");
  assert.deepEqual(await namesOf(lab, "upload"), []);
  assert.deepEqual(
    lab.setupFailures.map(({ verb }) => verb),
    ["CREATE"],
  );
});

test("ranges count UTF-16 units, and a fix mends the script", async (t) => {
  const lab = await openFor(t);
  await lab.execute("CREATE TABLE emp (dept_no INT)");
  const script = "-- 部署 부서 😀\nSELECT deptno FROM emp";
  const [{ error }] = await lab.run(script);
  assert.equal(script.slice(error.range.start, error.range.end), "deptno");
  assert.deepEqual(error.fixes[0].edits, [{ range: error.range, text: "dept_no" }]);
});

test("more rows come on request", async (t) => {
  const lab = await openFor(t);
  await lab.upload("n.csv", ["n", ...Array(3000).keys()].join("\n"));
  const { id, rows, rowCount } = await lab.execute("SELECT n FROM uploads.n ORDER BY n");
  assert.equal(rowCount, 3000);
  assert.ok(rows.length < rowCount);
  assert.deepEqual((await lab.rows(id, { offset: 2998, limit: 5 })).rows, [["2998"], ["2999"]]);
});

test("a result row leads to its file and its hash", async (t) => {
  const lab = await openFor(t);
  const [created, , { origins }] = await lab.run(`${CITIES} SELECT * FROM cities WHERE name = '부산'`);
  assert.deepEqual(await filesOf(lab, "default.cities", created.id), []);
  assert.deepEqual((await lab.file(origins[0])).rows, [["부산"]]);
  const { name, bucket } = await lab.rowPath(origins[0]);
  assert.deepEqual([name, bucket.hash, bucket.bucket], ["000002_0", -2067007966, 2]);
  await assert.rejects(lab.layout("default.nothing"), { name: "PartlabError" });
});

test("a superseding run ends a stuck statement, and uploads and set-up are replayed", async (t) => {
  const lab = await openFor(t);
  await lab.upload("n.csv", "n\n5\n");
  await lab.execute("CREATE TABLE t AS SELECT * FROM uploads.n");
  let next;
  const supersede = () => setImmediate(() => (next = lab.run("SELECT n FROM t", { supersede: true })));
  await assert.rejects(lab.run(`SELECT 1; ${ENDLESS}`, { onOutcome: supersede }), { kind: "stopped" });
  assert.deepEqual((await next)[0].rows, [["5"]]);
});

test("after stop, the statements that finished can still be asked about", async (t) => {
  const lab = await openFor(t);
  const onOutcome = ({ verb }) => verb === "INSERT" && setImmediate(() => lab.stop());
  await assert.rejects(lab.run(CITIES + ENDLESS, { onOutcome }), { kind: "stopped" });
  assert.equal((await lab.layout("default.cities")).table.rows, 3);
});

test("memoryBytes grows with the data", async (t) => {
  const lab = await openFor(t);
  const before = await lab.memoryBytes();
  await lab.upload("big.csv", `text\n${"0123456789\n".repeat(400_000)}`);
  assert.ok((await lab.memoryBytes()) > before + 2_000_000);
});

test("open refuses an unknown engine and a bad time", async () => {
  await assert.rejects(open({ engine: "oracle" }), /oracle/);
  await assert.rejects(open({ now: "yesterday" }), { name: "PartlabError" });
});

test("a program that never closes its lab still ends", () => {
  const program = `import { open } from "partlab"; console.log((await (await open()).execute("SELECT 6 * 7")).rows[0][0])`;
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }), "42\n");
});

test("another engine sees the kept tables, and an upload replaces the one made under the first", async (t) => {
  const lab = await openFor(t);
  await lab.upload("n.csv", "n\n1\n");
  await lab.execute("CREATE TABLE t STORED AS ORC AS SELECT `n` FROM uploads.n");
  await lab.setEngine("presto");
  await lab.upload("n.csv", "n\n2\n");
  assert.equal(lab.workspace.uploads.length, 1);
  await lab.execute('INSERT INTO hive_data.default."t" VALUES (10)');
  await lab.setEngine("hive");
  assert.deepEqual((await lab.execute("SELECT sum(`n`) FROM t")).rows, [["12"]]);
  await assert.rejects(lab.setEngine("oracle"), { kind: "notSimulated" });
});

test("the clock's start moves, unless the new one is no time", async (t) => {
  const lab = await openFor(t);
  await lab.setNow("2016-09-29T08:00:00Z");
  await assert.rejects(lab.setNow("teatime"), { kind: "input" });
  assert.equal(lab.workspace.now, "2016-09-29T08:00:00Z");
  assert.deepEqual((await lab.execute("SELECT current_date")).rows, [["2016-09-29"]]);
});

test("a listener that throws fails its run, and no other", async (t) => {
  const lab = await openFor(t);
  const onOutcome = () => assert.fail("the listener's own");
  await assert.rejects(lab.run("SELECT 1; SELECT 2", { onOutcome }), /the listener's own/);
  assert.deepEqual((await lab.run("SELECT 3"))[0].rows, [["3"]]);
});

test("a file of another name cannot take an upload's table", async (t) => {
  const lab = await openFor(t);
  await lab.upload("a-b.csv", "n\n1\n");
  await assert.rejects(lab.upload("a b.csv", "n\n2\n"), { kind: "input", message: /a-b\.csv is already uploads\.a_b/ });
  assert.deepEqual((await lab.execute("SELECT n FROM uploads.a_b")).rows, [["1"]]);
});

test("an engine line outlasts keep and execute, and does not shift later ranges", async (t) => {
  const lab = await openFor(t);
  await lab.run("SELECT 1;\n-- engine: presto\n");
  await lab.keep();
  assert.equal((await lab.execute("SELECT 1")).engine, "presto");
  const statement = 'SELECT "nothing"';
  const { range } = (await lab.execute(statement)).error;
  assert.equal(statement.slice(range.start, range.end), '"nothing"');
  await lab.execute("-- engine: hive\nSELECT 1");
  assert.deepEqual((await lab.execute(statement)).rows, [["nothing"]]);
  assert.equal(lab.workspace.script, "");
});
