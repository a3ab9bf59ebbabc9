//! Runs the bench, prints the instruction set and the signature, and fails unless that is the pinned one.
//! It needs only the library, so `scripts/check-platforms.sh` can run it on other platforms.

use std::process::ExitCode;

use pentad::bench::{self, SIGNATURE};

fn main() -> ExitCode {
    let (line, passed) = match bench::standard() {
        Ok(run) if run.nodes == SIGNATURE => (format!("{} {}", run.instruction_set, run.nodes), true),
        Ok(run) => (format!("{} {}, but {SIGNATURE} is pinned", run.instruction_set, run.nodes), false),
        Err(error) => (format!("error: {error:#}"), false),
    };
    print_line(&line);
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(not(target_family = "wasm"))]
fn print_line(line: &str) {
    println!("{line}");
}

/// Bare WebAssembly has no stdout, so `scripts/run-wasm.mjs` supplies one.
#[cfg(target_family = "wasm")]
fn print_line(line: &str) {
    // SAFETY: the host's function takes one number, and touches no memory.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put_byte(byte: u8);
    }
    line.bytes().chain(*b"\n").for_each(|byte| put_byte(byte));
}
