//! Settings from the command line and the environment, for managers that cannot send our keys.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap_lex::OsStrExt;

use super::arguments::quote_up_to;
use super::info::Info;
use crate::engine::parameters::Assignment;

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
      --param NAME=N  Sets a number of the search or the clock; `pentad params` lists them
  -h, --help          Print help
  -V, --version       Print version

Other arguments are ignored, and a MESSAGE says so. RUST_LOG=debug logs each search to stderr.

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

/// Yixin-Board passes this to every engine. Our output is ASCII, which satisfies it.
const FORCE_UTF8: &str = "--force-utf8";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Launch {
    /// Speak the protocol, after applying `settings` in order.
    Serve {
        settings: Vec<Info>,
        network: Option<PathBuf>,
        /// Messages for the first move request. Any earlier, c-gomoku-cli would take one for our ABOUT.
        notices: Vec<String>,
    },
    Print(&'static str),
    /// Wrong usage that must not be ignored.
    Refuse(String),
}

impl Launch {
    /// `arguments` begin with the program's own path.
    pub fn new(arguments: &[OsString], variable: impl Fn(&str) -> Option<String>) -> Launch {
        let (mut settings, mut network, mut notices) = (Vec::new(), None, Vec::new());
        let mut set = |source: &str, key, value: &str| match Info::parse(key, value) {
            Some(Info::Bad { why, .. }) => notices.push(format!("ignored {source}: {why}")),
            info => settings.extend(info),
        };
        for (_, name, key) in OPTIONS {
            if let Some(value) = variable(name).filter(|value| !value.trim().is_empty()) {
                set(name, key, value.trim());
            }
        }
        if let Some(level) = arguments.first().and_then(|program| strength_in_name(program.as_ref())) {
            set("the strength in the program's name", "strength", &level);
        }
        let (mut strangers, mut parameters) = (Vec::new(), Vec::new());
        let mut rest = arguments.iter().skip(1).map(OsString::as_os_str).peekable();
        while let Some(argument) = rest.next() {
            let (flag, joined) = argument.split_once("=").map_or((argument, None), |it| (it.0, Some(it.1)));
            let mut value =
                || joined.or_else(|| rest.next_if(|it| !it.starts_with("--"))).unwrap_or_default();
            match flag.to_str().unwrap_or_default() {
                "-h" | "--help" => return Launch::Print(HELP),
                "-V" | "--version" => return Launch::Print(VERSION),
                "--network" => network = Some(PathBuf::from(value())),
                "--param" => match Assignment::parse(&value().to_string_lossy()) {
                    Ok(assignment) => parameters.push(Info::Parameter(Ok(assignment))),
                    Err(why) => return Launch::Refuse(format!("--param: {why}")),
                },
                FORCE_UTF8 => {}
                _ => match OPTIONS.iter().find(|option| option.0 == flag) {
                    Some((flag, _, key)) => set(flag, key, &value().to_string_lossy()),
                    None => strangers.push(argument),
                },
            }
        }
        settings.extend(parameters);
        notices.extend(strangers.iter().map(|argument| ignored(argument)));
        // A mistyped `--network` must not pass for the real thing.
        match &network {
            Some(path) => notices.push(format!("network: {}", shown(path.as_ref()))),
            None if !strangers.is_empty() => notices.push("network: built-in".to_owned()),
            None => {}
        }
        Launch::Serve { settings, network, notices }
    }
}

fn ignored(argument: &OsStr) -> String {
    let holds_its_value = argument.starts_with("--") && argument.contains(" ");
    let hint =
        if holds_its_value { "; a flag and its value are two arguments, or are joined by =" } else { "" };
    format!("ignored the unknown argument {}{hint}", shown(argument))
}

fn shown(argument: &OsStr) -> String {
    quote_up_to(&argument.to_string_lossy(), 200)
}

/// The level in a name such as `pbrain-pentad-strength30.exe`.
fn strength_in_name(program: &Path) -> Option<String> {
    let name = program.file_name()?.to_string_lossy().to_ascii_lowercase();
    let level = name.split_once("strength")?.1.split(|letter: char| !letter.is_ascii_digit()).next()?;
    (!level.is_empty()).then(|| level.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `threads` is the only variable that is set.
    fn launch(arguments: &[&str], threads: &str) -> Launch {
        let arguments: Vec<_> = arguments.iter().map(OsString::from).collect();
        Launch::new(&arguments, |name| (name == "PENTAD_THREADS").then(|| threads.into()))
    }

    #[test]
    fn flags_follow_the_name_and_the_variables() {
        let program = "strength9/pbrain-Strength30.exe";
        let launch =
            launch(&[program, "--force-utf8", "--threads", "4", "--seed=7", "--network", "a b"], "2");
        let settings = vec![Info::Threads(2), Info::Strength(30), Info::Threads(4), Info::Seed(7)];
        let notices = vec![r#"network: "a b""#.to_owned()];
        assert_eq!(launch, Launch::Serve { settings, network: Some("a b".into()), notices });
    }

    #[test]
    fn whatever_is_ignored_is_named_as_the_user_wrote_it() {
        let arguments = ["pbrain", "--strength", "300", "--seed", "--netwrok=my.nn", "--network my.nn"];
        let launch = launch(&arguments, "many");
        let notices = [
            r#"ignored PENTAD_THREADS: "many" is not a number"#,
            r#"ignored --strength: "300" is not from 0 to 100"#,
            r#"ignored --seed: "" is not a number"#,
            r#"ignored the unknown argument "--netwrok=my.nn""#,
            r#"ignored the unknown argument "--network my.nn"; a flag and its value are two arguments, or are joined by ="#,
            "network: built-in",
        ];
        let notices = notices.map(String::from).into();
        assert_eq!(launch, Launch::Serve { settings: Vec::new(), network: None, notices });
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
        assert!(matches!(launch, Launch::Serve { network: Some(network), .. } if network == path));
    }
}
