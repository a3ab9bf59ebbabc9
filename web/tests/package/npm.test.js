// The packed npm package, in an empty project. scripts/check-packages.sh runs these.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { PENTAD, startBrowser } from "../harness.js";

const ROOT = join(import.meta.dirname, "../../..");
const project = mkdtempSync(join(tmpdir(), "pentad-"));
const run = (program, ...rest) => execFileSync(program, rest, { cwd: project, encoding: "utf8" });
after(() => rmSync(project, { recursive: true }));

writeFileSync(join(project, "package.json"), "{}");
writeFileSync(join(project, "exports.mjs"), 'export * from "pentad";');
copyFileSync(join(ROOT, "examples/quickstart.mjs"), join(project, "main.mjs"));
run("npm", "install", "--offline", "--no-audit", "--no-fund", process.env.PENTAD_TARBALL);
const { Engine, PentadError } = await import(pathToFileURL(join(project, "exports.mjs")));
const engine = await Engine.create();
const QUIET = { moves: "h8i9", rule: "renju" };
const PRINTED = /^[a-o]\d+ 0\.\d+/;

test("the example runs and ends, and TypeScript accepts it but not a slip", () => {
  assert.match(run("node", "main.mjs"), PRINTED);
  const check = (file) =>
    run(join(ROOT, "web/node_modules/.bin/tsc"), file, "--checkJs", "--strict", "--noEmit", "--module", "nodenext");
  check("main.mjs");
  writeFileSync(join(project, "slip.mjs"), readFileSync(join(project, "main.mjs"), "utf8").replace("nodes", "knots"));
  assert.throws(
    () => check("slip.mjs"),
    ({ stdout }) => stdout.includes("knots"),
  );
});

test("a request gives the command's answer", async () => {
  for (const { action, ...fields } of JSON.parse(readFileSync(join(ROOT, "bindings/requests.json")))) {
    const printed = JSON.parse(
      execFileSync(PENTAD, ["api"], { input: JSON.stringify({ action, ...fields, progress: false }) }),
    );
    assert.deepEqual(
      { ...(await engine[action](fields)), seconds: 0, id: null, final: true },
      { ...printed, seconds: 0 },
    );
  }
});

test("a search tells of its progress, lets other requests pass, and is aborted", async () => {
  const controller = new AbortController();
  const onProgress = async ({ depth }) => depth > 3 && (await engine.position(QUIET)) && controller.abort();
  await assert.rejects(engine.analyse({ ...QUIET, time: 3600 }, { signal: controller.signal, onProgress }), {
    name: "AbortError",
  });
  await assert.rejects(engine.analyse({ ...QUIET, time: 3600 }, { onProgress: () => assert.fail("mine") }), /mine/);
  assert.equal((await engine.hint({ moves: "a1h8b1h9c1h10d1", nodes: 100 })).move, "e1");
});

test("a bad argument is an error that names its cause, and the engine goes on", async () => {
  await assert.rejects(
    engine.analyse({ moves: "h8h8" }),
    (error) => error instanceof PentadError && /occupied/.test(error.message),
  );
  for (const [fields, cause] of [
    [{ knots: 1 }, /knots/],
    [{ nodes: -1 }, /-1/],
    [{ time: NaN }, /time is NaN/],
    [{ nodes: 1n }, /BigInt/],
    [{ size: 99 }, /99/],
    [{ moves: "\ud800" }, /./],
    [{ record: " ".repeat(33 << 20) }, /32 MiB/],
    ["h8", /an object/],
  ]) {
    await assert.rejects(engine.analyse(fields), cause);
  }
  await assert.rejects(engine.request("stop"), /the actions are/);
  await assert.rejects(engine.hint({}, { signal: 1 }), TypeError);
  assert.equal((await engine.analyse({ ...QUIET, nodes: 500, threads: 4 })).lines.length, 3);
  const other = await Engine.create();
  const search = other.analyse({ ...QUIET, time: 3600 });
  other.close();
  await assert.rejects(search, /closed/);
});

test("the example runs in a Vite page, both served and built", async (t) => {
  writeFileSync(join(project, "index.html"), '<script type="module" src="main.mjs"></script>');
  const [browser, config] = [await startBrowser(), { root: project, logLevel: "error" }];
  t.after(() => browser.close());
  await vite.build(config);
  for (const server of [await vite.preview(config), await (await vite.createServer(config)).listen()]) {
    t.after(() => server.close());
    const page = await browser.newPage();
    const printed = page.waitForEvent("console", (message) => PRINTED.test(message.text()));
    await Promise.all([printed, page.goto(server.resolvedUrls.local[0])]);
  }
});
