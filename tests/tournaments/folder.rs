//! A scratch folder in which to run `pentad` on mock engines.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::mock;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Puts the mock engine at this path, and gives the path with the system's suffix.
    pub fn install_mock(&self, name: &str) -> String {
        let name = format!("{name}{}", env::consts::EXE_SUFFIX);
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(env::current_exe().unwrap(), self.path(&name)).unwrap();
        #[cfg(not(unix))]
        fs::copy(env::current_exe().unwrap(), self.path(&name)).unwrap();
        name
    }

    /// `pentad` with the words of `arguments`, where `MOCK` is the mock engine and `PENTAD` the real one.
    pub fn command(&self, arguments: &str) -> Command {
        self.launch(Command::new(env!("CARGO_BIN_EXE_pentad")), arguments)
    }

    pub fn launch(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split_whitespace().map(|word| match word {
            "MOCK" => env::current_exe().unwrap(),
            "PENTAD" => env!("CARGO_BIN_EXE_pbrain-pentad").into(),
            _ => word.into(),
        }));
        command.current_dir(&self.0).env(mock::SWITCH, self.0.path()).env_remove("RUST_BACKTRACE");
        command
    }

    /// The output of a command that must succeed.
    pub fn run(&self, arguments: &str) -> String {
        success(self.command(arguments).output().unwrap())
    }

    /// What a command that must succeed tells the user on stderr.
    pub fn remarks(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        success(Output { stdout: output.stderr.clone(), ..output })
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a command fails with `status`, and that its message holds `cause`.
    pub fn refuses(&self, arguments: &str, status: i32, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(cause), "{arguments}: {output:?}");
    }

    /// The games of a results file by number, without their times.
    pub fn games(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut games: Vec<Value> = lines.filter(|line| line.get("number").is_some()).collect();
        games.iter_mut().for_each(|game| game["times_ms"] = Value::Null);
        games.sort_by_key(|game| game["number"].as_u64());
        games
    }

    /// The number of mock engines and their children that are running.
    pub fn living_engines(&self) -> usize {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let pulses = paths.filter(|path| path.extension().is_some_and(|extension| extension == "alive"));
        pulses.filter(|path| File::open(path).unwrap().try_lock().is_err()).count()
    }

    pub fn expect_no_survivors(&self) {
        wait_until("all engines have died", || self.living_engines() == 0);
    }
}

pub fn success(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
