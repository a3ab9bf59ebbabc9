//! A file of games that several threads fill, and that a later run resumes.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::learn::{differences, replace_file};
use crate::records::games_file::{self, GamesReader};
use crate::records::played_game::PlayedGame;
use crate::rules::Outcome;
use crate::search::Stop;
use crate::system::write_lock::WriteLock;

/// What a file holds.
#[derive(Clone, Copy, Debug, Default, Serialize, derive_more::AddAssign)]
pub(crate) struct Totals {
    pub games: u64,
    pub positions: u64,
    pub draws: u64,
}

impl Totals {
    pub(in crate::learn) fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        self.positions += game.moves.len() as u64;
        self.draws += u64::from(game.outcome == Outcome::Draw);
    }
}

/// A file that is open at its end, and what it holds.
pub(in crate::learn) struct Output<'a> {
    path: &'a Path,
    file: File,
    /// The format version in which new games must be written.
    version: u32,
    totals: Totals,
    /// The games' numbers.
    played: HashSet<u64>,
    _lock: Option<WriteLock>,
}

impl<'a> Output<'a> {
    /// A new file. It is not locked, since on Windows that would keep its readers out.
    pub fn create(path: &'a Path, settings: &Value) -> Result<Output<'a>> {
        replace_file(path, &games_file::header(settings))?;
        let file = OpenOptions::new().append(true).open(path).with_context(|| cannot_write(path))?;
        Ok(Output::new(path, file, games_file::VERSION))
    }

    /// Opens or makes the file, locks it, and cuts off whatever follows its last whole game.
    pub fn resume(path: &'a Path, settings: &Value) -> Result<Output<'a>> {
        let name = path.display();
        if !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            replace_file(path, &games_file::header(settings))?;
        }
        let lock = WriteLock::take(path);
        let lock =
            lock.with_context(|| format!("another run is writing to {name}; give each its own file"))?;
        let mut reader = GamesReader::open(path)?;
        if let Some(difference) = differences(&reader.settings, settings).first() {
            bail!("{name} was played with {difference}; give another file");
        }
        let file = OpenOptions::new().write(true).open(path).with_context(|| cannot_write(path))?;
        let mut output = Output { _lock: Some(lock), ..Output::new(path, file, reader.version) };
        while let Some(game) = reader.next_game()? {
            output.totals.add(&game);
            output.played.insert(game.number);
        }
        (output.file.set_len(reader.offset()).and_then(|()| output.file.seek(SeekFrom::End(0))))
            .with_context(|| cannot_write(path))?;
        Ok(output)
    }

    fn new(path: &'a Path, file: File, version: u32) -> Output<'a> {
        Output { path, file, version, totals: Totals::default(), played: HashSet::new(), _lock: None }
    }

    /// Plays each of `numbers` that the file lacks, on the current rayon pool, with engines for each thread.
    /// `must_stop` is asked at first, and after each game.
    pub fn fill<E>(
        self,
        numbers: impl Iterator<Item = u64> + Send,
        engines: impl Fn() -> E + Send + Sync,
        play: impl Fn(&mut E, u64) -> Result<PlayedGame> + Send + Sync,
        mut must_stop: impl FnMut(Totals) -> Result<bool> + Send,
    ) -> Result<Totals> {
        let Output { path, file, version, totals, played, _lock } = self;
        if must_stop(totals)? {
            return Ok(totals);
        }
        let (output, stop) = (Mutex::new((file, totals, must_stop)), Stop::default());
        let missing = numbers.take_while(|_| !stop.is_raised()).filter(|number| !played.contains(number));
        missing.par_bridge().try_for_each_init(engines, |engines, number| {
            let game = play(engines, number)?;
            let (file, totals, must_stop) = &mut *output.lock().expect("writing does not panic");
            file.write_all(&games_file::encode(&game, version)).with_context(|| cannot_write(path))?;
            totals.add(&game);
            if must_stop(*totals)? {
                stop.raise();
            }
            anyhow::Ok(())
        })?;
        let (file, totals, _) = output.into_inner().expect("writing does not panic");
        file.sync_data().with_context(|| cannot_write(path))?;
        Ok(totals)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
