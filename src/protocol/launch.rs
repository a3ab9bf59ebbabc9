//! Settings from the command line and the environment, for managers that cannot send our keys.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap_lex::OsStrExt;

use super::info::Info;

const VERSION: &str = concat!("pbrain-pentad ", env!("CARGO_PKG_VERSION"), "\n");
const HELP: &str = "\
Plays gomoku, tic-tac-toe and Connect Four over the Gomocup protocol, on stdin and stdout.
Add it to a manager such as Piskvork, or pipe a script into it:

    printf 'START 15\\nTURN 7,7\\nEND\\n' | pbrain-pentad

Usage: pbrain-pentad [OPTIONS]

Options:
      --threads N     Search threads; 0 means all cores [env: PENTAD_THREADS] [default: 1]
      --strength N    From 0 to 100; also read from a name such as pbrain-pentad-strength30
                      [env: PENTAD_STRENGTH] [default: 100]
      --pondering 1   Think on the opponent's time [env: PENTAD_PONDERING] [default: 0]
      --seed N        Seeds the choices made by chance [env: PENTAD_SEED]
      --network FILE  A network to use instead of the built-in one
  -h, --help          Print help
  -V, --version       Print version

Other arguments are ignored. RUST_LOG=debug logs each search to stderr.

Commands (a point is x,y, from 0 at the top left):
  START n, RECTSTART w,h, RESTART  Begin a game
  BEGIN, TURN x,y                  Ask for the first move, or for an answer to x,y
  BOARD, lines of x,y,f, DONE      Ask for a move here; f is 1 for the engine, 2 for its opponent
  TAKEBACK x,y, PLAY x,y           Remove a stone, or place one for the engine
  INFO game NAME                   Choose gomoku, tictactoe or connect4
  INFO timeout_turn MS             Limit the time for a move
  PRINT, ABOUT, STOP, END          Draw the board, name the engine, move now, exit
";

/// Each option's flag, its variable, and the INFO key that they stand for.
const OPTIONS: [(&str, &str, &str); 4] = [
    ("--threads", "PENTAD_THREADS", "thread_num"),
    ("--strength", "PENTAD_STRENGTH", "strength"),
    ("--pondering", "PENTAD_PONDERING", "pondering"),
    ("--seed", "PENTAD_SEED", "seed"),
];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Launch {
    /// Speak the protocol, after applying `settings` in order.
    Serve {
        settings: Vec<Info>,
        network: Option<PathBuf>,
    },
    Print(&'static str),
}

impl Launch {
    pub fn from_environment() -> Launch {
        Launch::new(&env::args_os().collect::<Vec<_>>(), |name| env::var(name).ok())
    }

    /// `arguments` begin with the program's own path.
    fn new(arguments: &[OsString], variable: impl Fn(&str) -> Option<String>) -> Launch {
        let (mut settings, mut network) = (Vec::new(), None);
        for (_, name, key) in OPTIONS {
            let value = variable(name).filter(|value| !value.trim().is_empty());
            settings.extend(value.and_then(|value| Info::parse(key, value.trim())));
        }
        settings.extend(arguments.first().and_then(|program| strength_in_name(program.as_ref())));
        for (index, argument) in arguments.iter().enumerate().skip(1) {
            let following = arguments.get(index + 1).map(OsString::as_os_str).unwrap_or_default();
            let (flag, value) = argument.split_once("=").unwrap_or((argument, following));
            match flag.to_str().unwrap_or_default() {
                "-h" | "--help" => return Launch::Print(HELP),
                "-V" | "--version" => return Launch::Print(VERSION),
                "--network" => network = Some(value.into()),
                _ => {
                    let option = OPTIONS.iter().find(|option| option.0 == flag);
                    settings
                        .extend(option.and_then(|(_, _, key)| Info::parse(key, &value.to_string_lossy())));
                }
            }
        }
        Launch::Serve { settings, network }
    }
}

/// The level in a name such as `pbrain-pentad-strength30.exe`.
fn strength_in_name(program: &Path) -> Option<Info> {
    let name = program.file_name()?.to_string_lossy().to_ascii_lowercase();
    let level = name.split_once("strength")?.1.split(|letter: char| !letter.is_ascii_digit()).next()?;
    Info::parse("strength", Some(level).filter(|level| !level.is_empty())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_follow_the_name_and_the_variables_and_strangers_are_ignored() {
        let arguments = [
            "strength9/pbrain-Strength30.exe",
            "--force-utf8",
            "--threads",
            "4",
            "--seed=7",
            "--network",
            "a b",
        ];
        let launch = Launch::new(&arguments.map(OsString::from), |name| {
            (name == "PENTAD_THREADS").then(|| "2".into())
        });
        let settings = vec![Info::Threads(2), Info::Strength(30), Info::Threads(4), Info::Seed(7)];
        assert_eq!(launch, Launch::Serve { settings, network: Some("a b".into()) });
    }

    #[test]
    fn a_path_need_not_be_unicode() {
        #[cfg(unix)]
        let path: OsString = std::os::unix::ffi::OsStringExt::from_vec(b"caf\xe9".into());
        #[cfg(windows)]
        let path: OsString = std::os::windows::ffi::OsStringExt::from_wide(&[0xd800]);
        let mut argument = OsString::from("--network=");
        argument.push(&path);
        let launch = Launch::new(&[path.clone(), argument], |_| None);
        assert_eq!(launch, Launch::Serve { settings: Vec::new(), network: Some(path.into()) });
    }
}
