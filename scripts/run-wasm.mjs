// Runs a program built for wasm32-unknown-unknown in Node, and exits with its status.
//
//   node scripts/run-wasm.mjs PROGRAM.wasm

import { readFileSync } from "node:fs";

const module = await WebAssembly.compile(readFileSync(process.argv[2]));
const imports = { host: { put_byte: (byte) => process.stdout.write(Uint8Array.of(byte)) } };

// The library reaches the browser's clock through wasm-bindgen. These stand in for the glue that its tool
// generates: one handle serves as the global object and as its `performance`. Any other call is an error.
function standIn(name) {
  if (/^__wbg_(static_accessor|performance)_|_object_clone_ref$/.test(name)) return () => 1;
  if (/_is_undefined|_object_drop_ref$|_externref_statics_end$/.test(name)) return () => 0;
  if (name.startsWith("__wbg_now_")) return () => performance.now();
  return () => {
    throw new Error(`the program called ${name}`);
  };
}
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  imports[from] ??= {};
  imports[from][name] ??= standIn(name);
}

const { exports } = await WebAssembly.instantiate(module, imports);
process.exitCode = exports.main(0, 0);
