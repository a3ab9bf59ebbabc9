//! Settings from the command line and the environment, for managers that cannot send our keys.

use std::env;

use super::info::Info;

const VERSION: &str = concat!("pbrain-pentad ", env!("CARGO_PKG_VERSION"), "\n");
const HELP: &str = "\
Plays gomoku, tic-tac-toe and Connect Four over the Gomocup protocol, on stdin and stdout.
Add it to a manager such as Piskvork, or pipe a script into it:

    printf 'START 15\\nTURN 7,7\\nEND\\n' | pbrain-pentad

Usage: pbrain-pentad [OPTIONS]

Options:
      --threads N  Search threads; 0 means all cores [env: PENTAD_THREADS] [default: 1]
      --seed N     Seeds the choices made by chance [env: PENTAD_SEED]
  -h, --help       Print help
  -V, --version    Print version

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
const OPTIONS: [(&str, &str, &str); 2] =
    [("--threads", "PENTAD_THREADS", "thread_num"), ("--seed", "PENTAD_SEED", "seed")];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Launch {
    /// Speak the protocol, after applying these in order.
    Serve(Vec<Info>),
    Print(&'static str),
}

impl Launch {
    pub fn from_environment() -> Launch {
        let arguments: Vec<String> =
            env::args_os().skip(1).map(|text| text.to_string_lossy().into()).collect();
        Launch::new(&arguments, |name| env::var(name).ok())
    }

    fn new(arguments: &[String], variable: impl Fn(&str) -> Option<String>) -> Launch {
        let mut settings = Vec::new();
        for (_, name, key) in OPTIONS {
            let value = variable(name).filter(|value| !value.trim().is_empty());
            settings.extend(value.and_then(|value| Info::parse(key, value.trim())));
        }
        for (index, argument) in arguments.iter().enumerate() {
            let following = arguments.get(index + 1).map_or("", String::as_str);
            match argument.split_once('=').unwrap_or((argument, following)) {
                ("-h" | "--help", _) => return Launch::Print(HELP),
                ("-V" | "--version", _) => return Launch::Print(VERSION),
                (flag, value) => {
                    let option = OPTIONS.iter().find(|option| option.0 == flag);
                    settings.extend(option.and_then(|(_, _, key)| Info::parse(key, value)));
                }
            }
        }
        Launch::Serve(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_follow_variables_and_strangers_are_ignored() {
        let arguments = ["--force-utf8", "--threads", "4", "--seed=7", "other"].map(String::from);
        let launch = Launch::new(&arguments, |name| (name == "PENTAD_THREADS").then(|| "2".into()));
        assert_eq!(launch, Launch::Serve(vec![Info::Threads(2), Info::Threads(4), Info::Seed(7)]));
    }
}
