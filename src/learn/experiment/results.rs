//! An experiment's results file: a header, and then one line of JSON for each finished game.
//!
//! It needs neither the experiment's file nor its networks to be reported. Files may be joined end to end.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::deal::Levels;
use super::game::{Finish, PlayedGame};
use super::settings::{Design, Settings};
use crate::learn::differences;
use crate::records::text::Text;
use crate::statistics::{PairScore, Sprt};
use crate::system::journal::Journal;

const FORMAT: &str = "pentad-experiment";
const VERSION: u32 = 1;
const NOT_RESULTS: &str = "this is not a results file of `pentad experiment`";
/// Another kind of experiment differs in hundreds of ways.
const DIFFERENCES_SHOWN: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    pub settings: Settings,
    /// By checksum, each network's name in the experiment's file. A network may be moved, so it is no setting.
    pub networks: BTreeMap<String, String>,
}

impl Header {
    pub(super) fn new(settings: Settings, networks: BTreeMap<String, String>) -> Header {
        Header { format: FORMAT.into(), version: VERSION, settings, networks }
    }

    fn check_same(&self, wanted: &Header) -> Result<()> {
        // Both go through text, since a fraction may not read back exactly.
        let as_read = |header: &Header| serde_json::from_slice(&serde_json::to_vec(&header.settings)?);
        let found = differences(&as_read(self)?, &as_read(wanted)?);
        let shown = &found[..found.len().min(DIFFERENCES_SHOWN)];
        ensure!(found.is_empty(), "it was played with other settings: {}", shown.join("; "));
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GameLine {
    /// From 0.
    pub pair: u64,
    /// The engine that had black: 0 in a pair's first game, and 1 in its second.
    pub black: usize,
    pub league: String,
    pub levels: Levels,
    /// SPSA's rate for this pair. It depends on the number of pairs, which a later run may raise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
    #[serde(flatten)]
    pub game: PlayedGame,
}

impl GameLine {
    pub fn is_time_loss(&self) -> bool {
        self.game.finish == Finish::Time
    }
}

pub(crate) struct Results {
    pub header: Header,
    pairs: BTreeMap<u64, [Option<GameLine>; 2]>,
}

/// What reading a file has found out about it.
#[derive(Default)]
struct Reading {
    has_header: bool,
    /// It ends in part of a line, as a failed write leaves it.
    is_torn: bool,
    is_utf8: bool,
}

impl Results {
    pub(super) fn new(header: Header) -> Results {
        Results { header, pairs: BTreeMap::new() }
    }

    /// The games of all the files, which must be of one experiment. A game that is in several counts once.
    pub fn read(paths: &[PathBuf]) -> Result<Results> {
        let mut results = None;
        for path in paths {
            let reading = read_into(&mut results, path).with_context(|| path.display().to_string())?;
            ensure!(reading.has_header, "{}: it holds no results", path.display());
        }
        results.context("no results file is given")
    }

    /// Opens or makes the file of a run, and gives what it holds. One that is refused is untouched.
    pub(super) fn resume(path: &Path, header: &Header) -> Result<(Results, Journal)> {
        ensure!(!path.exists() || path.is_file(), "it is not an ordinary file");
        let mut journal = Journal::open(path, "another run is writing to it; give each its own file")?;
        let mut results = Some(Results::new(header.clone()));
        let reading = read_into(&mut results, path)?;
        ensure!(reading.is_utf8, "games cannot be added to UTF-16; save the file as UTF-8");
        journal.mend_last_line(reading.is_torn)?;
        if !reading.has_header {
            journal.append(header)?;
        }
        Ok((results.expect("reading keeps the results"), journal))
    }

    pub(super) fn add(&mut self, line: GameLine) -> Result<()> {
        let counts = self.header.settings.design.level_counts();
        let fits = |levels: &Vec<u8>| {
            levels.len() == counts.len() && levels.iter().zip(&counts).all(|(level, count)| level < count)
        };
        ensure!(line.levels.iter().all(fits), "the game's levels are not this experiment's");
        ensure!(line.black < 2 && line.game.half_points <= 2, "black is 0 or 1, and half_points is 0 to 2");
        let games = self.pairs.entry(line.pair).or_default();
        let is_alike =
            |other: &GameLine| (&other.levels, &other.game.opening) == (&line.levels, &line.game.opening);
        ensure!(
            games.iter().flatten().all(is_alike),
            "pair {} has had other levels or another opening",
            line.pair
        );
        games[line.black].get_or_insert(line);
        Ok(())
    }

    pub(super) fn games(&self) -> impl Iterator<Item = &GameLine> {
        self.pairs.values().flatten().flatten()
    }

    pub(super) fn time_losses(&self) -> u64 {
        self.games().filter(|line| line.is_time_loss()).count() as u64
    }

    /// By pair, the first engine's half points in each game that has been played.
    pub(super) fn half_points(&self) -> BTreeMap<u64, [Option<u8>; 2]> {
        let of = |game: &Option<GameLine>| game.as_ref().map(|line| line.game.half_points);
        self.pairs.iter().map(|(&pair, games)| (pair, games.each_ref().map(of))).collect()
    }

    /// The whole pairs among `numbers`, in order: the second game of each, and the half points of both.
    pub(super) fn whole_pairs(
        &self,
        numbers: impl RangeBounds<u64>,
    ) -> impl Iterator<Item = (&GameLine, u8)> {
        self.pairs.range(numbers).filter_map(|(_, [first, second])| {
            let (first, second) = first.as_ref().zip(second.as_ref())?;
            Some((second, first.game.half_points + second.game.half_points))
        })
    }

    /// It takes the pairs in order, up to the first that is missing.
    pub(super) fn sprt(&self) -> Option<Sprt> {
        let unbroken = self.whole_pairs(..).zip(0..).take_while(|((line, _), number)| line.pair == *number);
        let scores = unbroken.map(|((_, half_points), _)| PairScore::new(half_points));
        Some(Sprt::over(self.header.settings.design.hypotheses()?, scores))
    }

    /// Moves SPSA's `values` by these pairs.
    pub(super) fn tune(&self, values: &mut [f64], numbers: impl RangeBounds<u64>) {
        if let Design::Spsa(spsa) = &self.header.settings.design {
            for (line, half_points) in self.whole_pairs(numbers) {
                spsa.learn(values, &line.levels[0], line.rate.unwrap_or(spsa.rate), half_points);
            }
        }
    }
}

/// Adds a file's games to `results`. If there are none yet, the file's header says what the experiment is.
fn read_into(results: &mut Option<Results>, path: &Path) -> Result<Reading> {
    let mut text = Text::new(File::open(path)?, Some(UTF_8))?;
    let mut reading = Reading { is_utf8: text.encoding == UTF_8, ..Reading::default() };
    let opening = format!(r#"{{"format":"{FORMAT}","#);
    while let Some(line) = text.next_line()? {
        // Somebody else's file must never pass for a torn one of ours.
        let is_ours =
            reading.has_header || line.text.starts_with(&opening) || opening.starts_with(&line.text);
        let mut take = || match serde_json::from_str::<Value>(&line.text) {
            Err(_) if is_ours && !line.ended => {
                reading.is_torn = true;
                Ok(())
            }
            Err(_) if is_ours && !reading.has_header => bail!("the header is damaged"),
            Err(_) if is_ours => bail!("it is damaged; delete this line, and its game is played again"),
            Ok(value) if value["format"] == FORMAT => {
                let version = &value["version"];
                ensure!(
                    *version == VERSION,
                    "it has format version {version}, and this program reads {VERSION}"
                );
                let header: Header = serde_json::from_value(value)?;
                reading.has_header = true;
                header.check_same(&results.get_or_insert_with(|| Results::new(header.clone())).header)
            }
            Ok(value) if reading.has_header => {
                results.as_mut().expect("a header has been read").add(serde_json::from_value(value)?)
            }
            _ => bail!(NOT_RESULTS),
        };
        take().with_context(|| format!("line {}", line.number))?;
    }
    Ok(reading)
}
