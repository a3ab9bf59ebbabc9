//! Runs the real `pbrain-pentad`.

use std::process::{Command, Output, Stdio};

use pentad::Point;

/// Those of the environment that change how the engine behaves.
pub const VARIABLES: [&str; 4] = ["RUST_LOG", "PENTAD_THREADS", "PENTAD_SEED", "PENTAD_STRENGTH"];

/// The engine with all three streams piped, and no settings from the tester's environment.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-pentad"));
    for variable in VARIABLES {
        command.env_remove(variable);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Feeds `command` all of `input`, and waits for it to exit.
pub fn finish(command: Command, input: impl Into<Vec<u8>>) -> Output {
    assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap()
}

/// The lines that the engine prints for `input`. It must exit with status 0 and a silent stderr.
pub fn run(input: impl Into<Vec<u8>>) -> Vec<String> {
    let output = finish(command(), input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

/// Reads exactly `x,y`.
pub fn point(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Some(Point::new(x.parse().ok()?, y.parse().ok()?))
}
