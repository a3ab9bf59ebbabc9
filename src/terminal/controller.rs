//! A session together with its files. Both the plain lines and the whole terminal drive one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command::{Command, HELP};
use super::saving::{self, Pick};
use crate::app::play::{self, Action, Session};
use crate::records::Hints;
use crate::search::Stop;

pub(crate) struct Controller {
    pub session: Session,
    /// Whether this game is the one that `--resume` would bring back.
    pub kept: Result<bool>,
    /// Whether the stones show their numbers.
    pub is_numbered: bool,
    /// Whether the best moves are shown.
    pub is_analysing: bool,
    /// The file that `save` may replace without being told to.
    own_file: Option<PathBuf>,
    /// Where this game was kept when it ended.
    finished_file: Option<PathBuf>,
}

impl Controller {
    pub fn new(session: Session) -> Controller {
        Controller {
            session,
            kept: Ok(false),
            is_numbered: false,
            is_analysing: false,
            own_file: None,
            finished_file: None,
        }
    }

    /// Carries out a command, and says what happened. `stop` cuts a search short.
    pub(super) fn execute(&mut self, command: Command, stop: &Stop) -> Result<String> {
        match command {
            Command::Act(action @ (Action::Hint | Action::Level(_) | Action::Step(_) | Action::Go)) => {
                self.session.apply(action, stop)
            }
            Command::Act(action) => {
                let (is_new, was_over) = (action == Action::Again, self.session.game().is_over());
                let said = self.session.apply(action, stop)?;
                if is_new {
                    (self.own_file, self.finished_file, self.kept) = (None, None, Ok(false));
                }
                Ok(said + &self.keep(was_over))
            }
            Command::Load(path, pick) => {
                let hints = Hints { first_row: self.session.game().notation().first_row, ..Hints::default() };
                let remarks = self.load(&path, pick, hints)?;
                let loaded = format!("Loaded {}: {}", path.display(), self.session.position().variant());
                Ok([vec![loaded], remarks].concat().join("\n"))
            }
            Command::Save(path) => self.save(path),
            Command::Numbers => {
                self.is_numbered ^= true;
                Ok(format!("Numbers are {}", if self.is_numbered { "on" } else { "off" }))
            }
            Command::Analyse => {
                self.is_analysing ^= true;
                Ok(format!("Analysis is {}", if self.is_analysing { "on" } else { "off" }))
            }
            Command::Help => Ok(HELP.into()),
            Command::Quit => Ok(String::new()),
        }
    }

    /// Carries out what [`Session::think`] chose.
    pub(super) fn execute_all(&mut self, actions: Vec<Action>) -> Result<String> {
        let said: Result<Vec<_>> =
            actions.into_iter().map(|action| self.execute(Command::Act(action), &Stop::default())).collect();
        Ok(said?.join("; "))
    }

    /// Whether there are best moves to show now.
    pub fn wants_candidates(&self) -> bool {
        self.is_analysing && self.session.game().check_can_advise().is_ok()
    }

    /// Gives what the reader had to guess, and whether the file has more games.
    pub fn load(&mut self, path: &Path, pick: Pick, hints: Hints) -> Result<Vec<String>> {
        let path = &saving::as_typed_or_sgf(path);
        let is_unfinished = saving::unfinished_path().is_some_and(|unfinished| unfinished == *path);
        let mut load = || {
            let (record, remarks) = saving::read(path, pick.number, hints, self.session.position())?;
            let is_ours = play::may_be_ours(&record) && saving::holds_only(path, &record);
            let node = record.node_at(pick.until)?;
            self.session.load(record, node, is_ours || is_unfinished).map(|()| (is_ours, remarks))
        };
        let (is_ours, remarks) = load().with_context(|| format!("cannot load {}", path.display()))?;
        self.kept = Ok(is_unfinished);
        (self.own_file, self.finished_file) = ((is_ours && !is_unfinished).then(|| path.into()), None);
        Ok(remarks)
    }

    fn save(&mut self, path: Option<PathBuf>) -> Result<String> {
        let record = self.session.record()?;
        let path = path.map(saving::with_extension).or(self.own_file.clone());
        let path = path.unwrap_or_else(|| saving::fresh_path(Path::new(""), "pentad"));
        let is_own = self.own_file.as_ref() == Some(&path);
        ensure!(is_own || !path.is_file(), "{} exists; choose another name", path.display());
        saving::write(&record, &path, is_own)?;
        Ok(format!("Saved {}", self.own_file.insert(path).display()))
    }

    /// Keeps the game after every change, so that no way of leaving can lose it. At its end, says where.
    fn keep(&mut self, was_over: bool) -> String {
        let game = self.session.game();
        if self.session.is_drilling() {
            return String::new();
        }
        if game.is_unfinished() {
            let is_new = matches!(self.kept, Ok(false));
            let record = self.session.snapshot();
            self.kept = record.and_then(|record| saving::keep_unfinished(&record, is_new)).map(|()| true);
            return String::new();
        }
        let mut said = String::new();
        if game.is_over() && game.seats.has_person() {
            let record = self.session.snapshot();
            match record.and_then(|record| saving::keep_finished(&record, self.finished_file.as_deref())) {
                Ok(_) if was_over && self.finished_file.is_some() => {}
                Ok(path) => {
                    let advice = if was_over { "" } else { "; type review to go over it" };
                    said = format!("\nKept as {}{advice}", self.finished_file.insert(path).display());
                }
                // The unfinished game then stays, as the only copy.
                Err(why) => return format!("\nThe game could not be kept: {why:#}"),
            }
        }
        if matches!(std::mem::replace(&mut self.kept, Ok(false)), Ok(true)) {
            saving::drop_unfinished();
        }
        said
    }
}
