//! Gathers the games of many files for a report: our own results, and other managers' records.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::imported::{Imported, Unusable, import};
use crate::arena::Standings;
use crate::records::results::{Item, ResultsReader};
use crate::records::text::Text;
use crate::records::{Contents, Hints, Reader};
use crate::report::tournament::Replay;
use crate::rules::{Rule, Variant};

#[derive(Default)]
pub(crate) struct Collection {
    pub standings: Standings,
    /// Every game that counts, if they are wanted.
    pub replays: Option<Vec<Replay>>,
    /// The results files that end in part of a line.
    pub torn: Vec<PathBuf>,
    /// How many records were left out for each reason, and the first one's file.
    pub left_out: BTreeMap<Unusable, (u64, PathBuf)>,
    /// How many records were judged by a rule that nobody stated.
    pub assumed: u64,
    /// That of the records, whatever they say.
    rule: Option<Rule>,
}

impl Collection {
    pub fn new(standings: Standings, rule: Option<Rule>, keeps_games: bool) -> Collection {
        Collection { standings, rule, replays: keeps_games.then(Vec::new), ..Collection::default() }
    }

    /// Errors do not name the file.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let hints = Hints { variant: self.rule.map(Variant::Gomoku), ..Hints::default() };
        match Contents::of(File::open(path)?, path, &hints)? {
            // Move lists name no players, so it is more use to hear that this is no results file.
            Contents::Text(None, text) => self.add_results(text, path),
            contents => self.add_records(Reader::new(contents, path, hints)?, path),
        }
    }

    fn add_results(&mut self, text: Text, path: &Path) -> Result<()> {
        let mut reader = ResultsReader::new(text);
        reader.for_each(|item| {
            let Item::Game(game) = item else { return self.standings.add(item) };
            if self.standings.add_game(&game)?
                && let Some(replays) = &mut self.replays
            {
                let (board, date) = self.standings.occasion();
                replays.push(Replay::new(*game, board, date)?);
            }
            Ok(())
        })?;
        self.torn.extend(reader.torn.then(|| path.to_owned()));
        Ok(())
    }

    fn add_records(&mut self, mut reader: Reader, path: &Path) -> Result<()> {
        let mut count = 0;
        while let Some(record) = reader.next_game()? {
            count += 1;
            // Some managers give the opening as set-up stones.
            let plain = record.in_turns().map_err(|_| Unusable::OtherRule);
            match plain.and_then(|record| import(&record)) {
                Ok(imported) => self.add_imported(imported).with_context(|| format!("game {count}"))?,
                Err(why) => self.left_out.entry(why).or_insert_with(|| (0, path.to_owned())).0 += 1,
            }
        }
        Ok(())
    }

    fn add_imported(&mut self, Imported { mut game, board, date, is_assumed }: Imported) -> Result<()> {
        self.standings.add_imported(&mut game, board)?;
        self.assumed += u64::from(is_assumed);
        if let Some(replays) = &mut self.replays {
            replays.push(Replay::new(game, board, date.as_deref())?);
        }
        Ok(())
    }
}
