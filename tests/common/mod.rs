//! Runs the real `pentad` and `pbrain-pentad`, as a user does.

#![allow(dead_code, reason = "each test program uses only a part of this")]

pub mod pbrain;

use std::fs;
use std::path::Path;
use std::process::Output;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// `pentad` with the words of `arguments`. It works in `folder`, and keeps its state there too.
pub fn command(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = cargo_bin_cmd!("pentad");
    command.args(arguments.split(' ')).current_dir(&folder).env("XDG_STATE_HOME", folder.as_ref());
    command
}

/// The stdout of a program that succeeded, or the stderr of one that failed.
pub fn printed(output: Output) -> Result<String, String> {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Runs [`command`] with no input, and gives what it [`printed`].
pub fn pentad(folder: impl AsRef<Path>, arguments: &str) -> Result<String, String> {
    printed(command(folder, arguments).output().unwrap())
}

/// The JSON that a successful command prints.
pub fn json(folder: impl AsRef<Path>, arguments: &str) -> Value {
    serde_json::from_str(&pentad(folder, arguments).unwrap()).unwrap()
}

/// A scratch folder that holds one file.
pub fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    folder
}
