//! `bind MODULE.wasm FOLDER` writes `pentad.js` and the module that it loads.
//!
//! It stands in for wasm-bindgen's own program, whose version would have to match the lock file's. It is an
//! example so that `cargo install --git` finds one package with programs.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bind MODULE.wasm FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("pentad").web(true)?.omit_default_module_path(false).typescript(true);
    bindgen.remove_name_section(true).generate(folder)
}
