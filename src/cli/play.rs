//! `pentad play`: a game in the terminal, or in plain lines through a pipe.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::options::record::RecordOptions;
use super::options::search::SearchOptions;
use super::output::{tell, warn};
use crate::app::files::open_database;
use crate::app::play::{GameState, Player, Seats, Session};
use crate::database::Damaged;
use crate::engine::parse_level;
use crate::rules::opening::{OpeningRule, SWAP2};
use crate::terminal::{self, Controller, Pick};

#[derive(clap::Args)]
#[command(after_help = terminal::HELP)]
pub(super) struct Options {
    /// Who moves first (X in tictactoe): a person's name, or `engine`
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    /// Who moves second [default: the engine against a person, and a person against the engine]
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    /// The engine's level: 0 to 100, or beginner, novice, casual, club, strong, expert or master [default: 100]
    #[arg(long, visible_alias = "level", value_parser = parse_level)]
    strength: Option<u8>,
    /// The same seed and the same moves give the same game
    #[arg(long)]
    seed: Option<u64>,
    /// Go on with a saved game, or study any record
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Load the Nth game of the file [default: the first]
    #[arg(long, short, value_name = "N", requires = "load", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Load the game as it stood after this many moves
    #[arg(long, value_name = "MOVES", requires = "load")]
    until: Option<usize>,
    /// Solve the puzzles of this file, against the engine's defence
    #[arg(long, value_name = "FILE", conflicts_with_all = ["load", "resume", "swap2", "opening_rule"])]
    puzzles: Option<PathBuf>,
    /// Go on with the last unfinished game
    #[arg(long, conflicts_with = "load")]
    resume: bool,
    /// Open by swap2, rif, yamaguchi, soosyrv-8 or taraguchi-10; --black names who begins. The last four imply renju
    #[arg(long, value_name = "NAME", value_parser = OpeningRule::named, conflicts_with_all = ["load", "resume"])]
    opening_rule: Option<&'static OpeningRule>,
    /// The same as --opening-rule swap2
    #[arg(long, conflicts_with_all = ["load", "resume", "opening_rule"])]
    swap2: bool,
    /// At full strength, the engine plays this database's marked moves and wins, and uses its deeper scores
    #[arg(long, value_name = "DB", conflicts_with = "puzzles")]
    database: Option<PathBuf>,
    /// Use plain lines even in a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    input: RecordOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (mut controller, greeting) = options.controller()?;
    let played = terminal::run(&mut controller, greeting, options.plain);
    match &controller.kept {
        Ok(true) => tell("`pentad play --resume` goes on with this game"),
        Ok(false) => {}
        Err(why) => warn(&format!("the unfinished game could not be kept: {why:#}")),
    }
    played
}

impl Options {
    /// The controller, and what there is to say before it begins.
    fn controller(&self) -> Result<(Controller, String)> {
        let opening_rule = self.opening_rule.or(self.swap2.then_some(SWAP2));
        let input = self.input.opened_by(opening_rule);
        let mut engine = self.search.engine()?;
        engine.options.seed = self.seed;
        if let Some(path) = &self.database {
            match open_database(path) {
                Err(why) if why.is::<Damaged>() => warn(&format!("{why:#}; the engine plays without it")),
                database => {
                    let database = database?;
                    ensure!(database.exists(), "{}: there is no such database", path.display());
                    engine.database = Some(Arc::new(database));
                }
            }
        }
        let named = [&self.black, &self.white].map(|name| name.as_deref().map(Player::named));
        let game = GameState::new(input.game.setting()?, Seats::new(named.clone()), input.first_row);
        let mut controller = Controller::new(Session::new(game, engine, self.search.limits()));

        let unfinished = || {
            terminal::unfinished_path().filter(|path| path.exists()).context("there is no unfinished game")
        };
        let mut remarks = Vec::new();
        if let Some(path) = if self.resume { Some(unfinished()?) } else { self.load.clone() } {
            remarks =
                controller.load(&path, Pick { number: self.number, until: self.until }, input.hints()?)?;
            controller.session.seat(named);
        }
        if let Some(rule) = opening_rule {
            controller.session.open_by(rule)?;
        }
        if let Some(path) = &self.puzzles {
            let mut puzzles = Vec::new();
            input.for_each_game(path, |record, _| {
                puzzles.push(record);
                Ok(())
            })?;
            remarks.push(controller.session.drill(puzzles)?);
        }
        if let Some(strength) = self.strength {
            controller.session.set_level(strength);
        }
        Ok((controller, remarks.join("\n")))
    }
}
