// Builds the WebAssembly module into dist. It needs Rust's target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";

const here = import.meta.dirname;
const root = join(here, "../..");
const TARGET = "wasm32-unknown-unknown";

// `npm pack` prints the tarball's name, and nothing else may.
/** @type {(command: string, ...rest: string[]) => unknown} */
const cargo = (command, ...rest) =>
  execFileSync("cargo", [command, "--locked", "--package", "pentad-wasm", ...rest], { cwd: root, stdio: [0, 2, 2] });

cargo("build", "--release", "--target", TARGET);
const module = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", TARGET, "release/pentad_wasm.wasm");
cargo("run", "--quiet", "--example", "bind", "--", module, join(here, "dist"));
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(join(root, licence), join(here, licence));
