//! A sitting together with its files. Both the plain lines and the whole terminal drive one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command::{Command, HELP};
use super::saving;
use crate::app::play::{self, Action, Sitting};
use crate::records::Hints;
use crate::search::Stop;

pub(super) struct Session {
    pub sitting: Sitting,
    /// Whether this game is the one that `--resume` would bring back.
    pub kept: Result<bool>,
    /// The file that `save` may replace without being told to.
    own_file: Option<PathBuf>,
}

impl Session {
    pub fn new(sitting: Sitting) -> Session {
        Session { sitting, kept: Ok(false), own_file: None }
    }

    /// Carries out a command, and says what happened. `stop` cuts a hint's search short.
    pub fn execute(&mut self, command: Command, stop: &Stop) -> Result<String> {
        let said = match command {
            Command::Act(action @ (Action::Hint | Action::Level(_))) => {
                return self.sitting.apply(action, stop);
            }
            Command::Act(action) => {
                let said = self.sitting.apply(action, stop)?;
                self.own_file.take_if(|_| action == Action::Again);
                said
            }
            Command::Load(path) => {
                self.load(&path, Hints::default())?;
                format!("Loaded {}: {}", path.display(), self.sitting.position().variant())
            }
            Command::Save(path) => return self.save(path),
            Command::Help => return Ok(HELP.into()),
            Command::Quit => return Ok(String::new()),
        };
        self.keep();
        Ok(said)
    }

    /// Carries out what [`Sitting::think`] chose.
    pub fn execute_all(&mut self, actions: Vec<Action>) -> Result<String> {
        let said: Result<Vec<_>> =
            actions.into_iter().map(|action| self.execute(Command::Act(action), &Stop::default())).collect();
        Ok(said?.join("; "))
    }

    pub fn load(&mut self, path: &Path, hints: Hints) -> Result<()> {
        let mut load = || {
            let record = saving::read(path, hints, self.sitting.position())?;
            let is_ours = saving::holds_only(path, &play::as_rewritten(&record)?);
            self.sitting.load(&record, is_ours).map(|()| is_ours)
        };
        let is_ours = load().with_context(|| format!("cannot load {}", path.display()))?;
        let is_unfinished = saving::unfinished_path().is_some_and(|unfinished| unfinished == path);
        self.kept = Ok(is_unfinished);
        self.own_file = (is_ours && !is_unfinished).then(|| path.into());
        Ok(())
    }

    fn save(&mut self, path: Option<PathBuf>) -> Result<String> {
        let record = self.sitting.record()?;
        let path = path.or(self.own_file.clone()).unwrap_or_else(saving::fresh_path);
        let is_own = self.own_file.as_ref() == Some(&path);
        ensure!(is_own || !path.is_file(), "{} exists; choose another name", path.display());
        saving::write(&record, &path, is_own)?;
        Ok(format!("Saved {}", self.own_file.insert(path).display()))
    }

    /// Keeps an unfinished game after every change, so that no way of leaving can lose it.
    fn keep(&mut self) {
        if self.sitting.game().is_unfinished() {
            let is_new = matches!(self.kept, Ok(false));
            self.kept = self
                .sitting
                .record()
                .and_then(|record| saving::keep_unfinished(&record, is_new))
                .map(|()| true);
        } else if matches!(std::mem::replace(&mut self.kept, Ok(false)), Ok(true)) {
            saving::drop_unfinished();
        }
    }
}
