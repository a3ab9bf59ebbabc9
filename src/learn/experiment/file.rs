//! Reads an experiment's TOML file. Every fault that lies on a line names that line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::game::Conditions;
use super::plan::Experiment;
use super::results::Header;
use super::runner::Runner;
use super::settings::{Changes, Design, Settings};
use super::spsa::{DEFAULT_RATE, Spsa, Variable, tunable};
use crate::arena::League;
use crate::engine::bench::SIGNATURE;
use crate::engine::parameters::{self, Assignment};
use crate::gomoku::nnue::Network;
use crate::learn::selfplay::FEWEST_NODES;
use crate::records::read_openings;
use crate::rules::{Setting, notation};
use crate::statistics::Hypotheses;

const VERSION: u32 = 1;
pub(crate) const MOST_PAIRS: u64 = 100_000_000;
const MOST_LEVELS: usize = 32;
const DEFAULT_LEAGUES: [&str; 4] = ["freestyle:15", "freestyle:20", "standard:15", "renju:15"];
const DEFAULT_BATCH: u64 = 100;
const DEFAULT_ERROR_RATE: f64 = 0.05;
/// Stands for the embedded network.
const BUILT_IN: &str = "built-in";
/// The keys of an engine that are not parameters.
const ENGINE_KEYS: [&str; 3] = ["nodes", "clock", "network"];

/// A table whose keys know their lines.
type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    pairs: Option<Spanned<u64>>,
    seed: Option<u64>,
    leagues: Option<Spanned<Vec<Spanned<String>>>>,
    speed: Option<Spanned<u32>>,
    tolerance: Option<Spanned<f64>>,
    draw_after: Option<Spanned<usize>>,
    #[serde(default)]
    openings: Table<String>,
    #[serde(default)]
    engine: Table<Value>,
    factors: Option<Table<Vec<Spanned<Value>>>>,
    spsa: Option<SpsaTable>,
    test: Option<TestTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpsaTable {
    rate: Option<Spanned<f64>>,
    batch: Option<Spanned<u64>>,
    parameters: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    steps: Table<i32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestTable {
    sprt: Option<Spanned<Vec<f64>>>,
    alpha: Option<Spanned<f64>>,
    beta: Option<Spanned<f64>>,
    #[serde(default)]
    candidate: Table<Value>,
    #[serde(default)]
    baseline: Table<Value>,
}

/// Reads the file with the networks and books that it names. `pairs` outranks the file's number.
pub(crate) fn read(path: &Path, pairs: Option<u64>) -> Result<Experiment> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let read = || parse(&fs::read_to_string(path)?, folder, pairs);
    read().with_context(|| path.display().to_string())
}

fn parse(text: &str, folder: &Path, pairs: Option<u64>) -> Result<Experiment> {
    let source = Source { text };
    let file: File = toml::from_str(text).map_err(|error| {
        anyhow!("{}: {}", source.line(error.span().unwrap_or_default().start), error.message().trim())
    })?;
    Reader { source, folder, networks: BTreeMap::new(), names: BTreeMap::new() }.experiment(&file, pairs)
}

#[derive(Clone, Copy)]
struct Source<'a> {
    text: &'a str,
}

impl Source<'_> {
    fn line(self, offset: usize) -> String {
        format!("line {}", 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }

    /// Has `read` take an item, and puts the item's line before any error.
    fn at<'a, T, U>(self, item: &'a Spanned<T>, read: impl FnOnce(&'a T) -> Result<U>) -> Result<U> {
        read(item.get_ref()).with_context(|| self.line(item.span().start))
    }

    fn number<T: Copy + Display + PartialOrd>(
        self,
        key: &str,
        item: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        let check = |&number: &T| {
            ensure!(
                range.contains(&number),
                "{key} is from {} to {}, not {number}",
                range.start(),
                range.end()
            );
            Ok(number)
        };
        item.as_ref().map(|item| self.at(item, check)).transpose()
    }
}

struct Reader<'a> {
    source: Source<'a>,
    /// Paths are relative to this.
    folder: &'a Path,
    /// Both by checksum.
    networks: BTreeMap<String, Arc<Network>>,
    names: BTreeMap<String, String>,
}

impl Reader<'_> {
    fn experiment(mut self, file: &File, pairs: Option<u64>) -> Result<Experiment> {
        let (source, usual) = (self.source, Conditions::default());
        source.number("the version that this program reads", &file.version, 1..=VERSION)?;
        let pairs = pairs.or(source.number("pairs", &file.pairs, 1..=MOST_PAIRS)?);
        let conditions = Conditions {
            speed: source.number("speed", &file.speed, 1..=1_000)?.unwrap_or(usual.speed),
            tolerance: source.number("tolerance", &file.tolerance, 0.0..=3_600.0)?.unwrap_or(usual.tolerance),
            draw_after: source
                .number("draw_after", &file.draw_after, 10..=1_000)?
                .unwrap_or(usual.draw_after),
        };
        let mut runner = Runner { conditions, ..Runner::new(self.boards(file)?, file.seed.unwrap_or(1)) };
        let openings = self.add_books(&file.openings, &mut runner)?;

        let mut engine = self.changes(&file.engine)?;
        if engine.network.is_none() {
            engine.network = Some(self.network(BUILT_IN)?);
        }
        let design = match (&file.factors, &file.spsa, &file.test) {
            (Some(factors), None, None) => self.factors(factors)?,
            (None, Some(spsa), None) => self.spsa(spsa, &engine)?,
            (None, None, Some(test)) => self.test(test)?,
            _ => bail!("an experiment has exactly one of [factors], [spsa] and [test]"),
        };
        let has_budget = |changes: &Changes| changes.budget().is_some();
        let is_budget_dealt = match &design {
            Design::Factors(factors) => factors.values().any(|levels| levels.iter().all(has_budget)),
            Design::Spsa(_) => false,
            Design::Test { candidate, baseline, .. } => has_budget(candidate) && has_budget(baseline),
        };
        ensure!(
            has_budget(&engine) || is_budget_dealt,
            "[engine] needs nodes or a clock, as in nodes = 10000"
        );

        let defaults = BTreeMap::from_iter(parameters::all().map(|it| (it.name, it.value)));
        let settings = Settings {
            signature: SIGNATURE,
            defaults: format!("{:08x}", crc32fast::hash(&serde_json::to_vec(&defaults)?)),
            seed: runner.seed,
            leagues: runner.boards.iter().map(|board| board.gomoku_name()).collect(),
            openings,
            conditions,
            engine,
            design,
        };
        let pairs = pairs.context("the number of pairs is missing, as in pairs = 1000")?;
        Ok(Experiment { header: Header::new(settings, self.names), pairs, runner, networks: self.networks })
    }

    fn boards(&self, file: &File) -> Result<Vec<Setting>> {
        let Some(leagues) = &file.leagues else { return DEFAULT_LEAGUES.into_iter().map(board).collect() };
        self.source.at(leagues, |leagues| leagues.first().context("the list of leagues is empty"))?;
        leagues.get_ref().iter().map(|league| self.source.at(league, |name| board(name))).collect()
    }

    /// Gives each book's fingerprint, by its league.
    fn add_books(&self, books: &Table<String>, runner: &mut Runner) -> Result<BTreeMap<String, String>> {
        let mut fingerprints = BTreeMap::new();
        for (league, path) in books {
            self.source.at(league, |name| {
                let board = board(name)?;
                ensure!(runner.boards.contains(&board), "{name} is not among the leagues");
                let book = read_openings(&self.folder.join(path), board.variant(), board.size())?;
                let lines = Vec::from_iter(book.iter().map(|opening| notation::pos(opening))).join("\n");
                let fingerprint =
                    format!("{} with checksum {:08x}", book.len(), crc32fast::hash(lines.as_bytes()));
                ensure!(
                    fingerprints.insert(board.gomoku_name(), fingerprint).is_none(),
                    "{name} has two books"
                );
                runner.books.push((board, book));
                Ok(())
            })?;
        }
        Ok(fingerprints)
    }

    /// Loads a network, and gives its checksum.
    fn network(&mut self, name: &str) -> Result<String> {
        let network = if name == BUILT_IN {
            Network::embedded()
        } else {
            Network::read(&self.folder.join(name))?.into()
        };
        let checksum = format!("{:08x}", network.checksum());
        self.names.entry(checksum.clone()).or_insert(name.into());
        self.networks.insert(checksum.clone(), network);
        Ok(checksum)
    }

    fn changes(&mut self, table: &Table<Value>) -> Result<Changes> {
        let (source, mut changes) = (self.source, Changes::default());
        table.iter().try_for_each(|(key, value)| source.at(key, |key| self.set(&mut changes, key, value)))?;
        Ok(changes)
    }

    fn set(&mut self, changes: &mut Changes, key: &str, value: &Value) -> Result<()> {
        check_key(key)?;
        match key {
            "nodes" => {
                let nodes = value.as_integer().and_then(|nodes| u64::try_from(nodes).ok());
                let wrong = || format!("nodes is a whole number from {FEWEST_NODES} up, not {value}");
                changes.nodes = Some(nodes.filter(|&nodes| nodes >= FEWEST_NODES).with_context(wrong)?);
            }
            "clock" => {
                changes.clock = Some(value.as_str().context(r#"write a clock as in "10/1""#)?.parse()?)
            }
            "network" => {
                changes.network = Some(self.network(value.as_str().context("write a path in quotes")?)?)
            }
            _ => {
                let (name, value) = Assignment::new(key, &value.to_string())?.entry();
                ensure!(changes.parameters.insert(name.into(), value).is_none(), "{name} is set twice");
            }
        }
        ensure!(
            changes.nodes.is_none() || changes.clock.is_none(),
            "an engine has nodes or a clock, not both"
        );
        Ok(())
    }

    /// A level is a value of the key that names its factor, or a table of keys under any name.
    fn factors(&mut self, table: &Table<Vec<Spanned<Value>>>) -> Result<Design> {
        let (source, mut factors, mut owners) = (self.source, BTreeMap::new(), BTreeMap::new());
        for (factor, levels) in table {
            let name = factor.get_ref();
            source.at(factor, |_| {
                ensure!((2..=MOST_LEVELS).contains(&levels.len()), "{name} needs 2 to {MOST_LEVELS} levels");
                if levels.iter().all(|level| level.get_ref().is_table()) { Ok(()) } else { check_key(name) }
            })?;
            let mut level = |value: &Value| {
                let mut changes = Changes::default();
                match value {
                    Value::Table(keys) => {
                        keys.iter().try_for_each(|(key, value)| self.set(&mut changes, key, value))?
                    }
                    _ => self.set(&mut changes, name, value)?,
                }
                // One factor would hide the other's effect.
                for (key, _) in changes.entries(&self.names) {
                    let key = if ["nodes", "clock"].contains(&key) { "nodes or the clock" } else { key };
                    let owner = *owners.entry(key.to_owned()).or_insert(name);
                    ensure!(owner == name, "the factors {owner} and {name} both set {key}");
                }
                Ok(changes)
            };
            let levels = levels.iter().map(|value| source.at(value, &mut level)).collect::<Result<_>>()?;
            factors.insert(name.clone(), levels);
        }
        ensure!(!factors.is_empty(), "[factors] is empty");
        Ok(Design::Factors(factors))
    }

    fn spsa(&self, table: &SpsaTable, engine: &Changes) -> Result<Design> {
        let source = self.source;
        let chosen: Vec<_> = match &table.parameters {
            Some(names) => names.iter().map(|name| source.at(name, |name| parameters::named(name))).collect(),
            None => tunable(engine.clock.is_some()).map(Ok).collect::<Result<_>>(),
        }?;
        ensure!(!chosen.is_empty(), "[spsa] has no parameters; without the key, it tunes all");
        let mut variables = BTreeMap::new();
        for parameter in chosen {
            let start = *engine.parameters.get(parameter.name).unwrap_or(&parameter.value);
            variables.insert(parameter.name.to_owned(), Variable::new(parameter, start.into()));
        }
        for (name, &step) in &table.steps {
            source.at(name, |name| {
                let variable = variables.get_mut(parameters::named(name)?.name);
                let variable = variable.with_context(|| format!("{name} is not among those tuned"))?;
                let most = variable.max - variable.min;
                ensure!((1..=most).contains(&step), "the step of {name} is from 1 to {most}, not {step}");
                variable.step = step;
                Ok(())
            })?;
        }
        Ok(Design::Spsa(Spsa {
            rate: source.number("rate", &table.rate, 0.0..=1.0)?.unwrap_or(DEFAULT_RATE),
            batch: source.number("batch", &table.batch, 1..=MOST_PAIRS)?.unwrap_or(DEFAULT_BATCH),
            parameters: variables,
        }))
    }

    fn test(&mut self, table: &TestTable) -> Result<Design> {
        let source = self.source;
        let rate = |key: &str, rate: &Option<Spanned<f64>>| {
            if let Some(rate) = rate {
                source.at(rate, |_| table.sprt.as_ref().with_context(|| format!("{key} needs sprt")))?;
            }
            anyhow::Ok(source.number(key, rate, 0.0001..=0.4999)?.unwrap_or(DEFAULT_ERROR_RATE))
        };
        let (alpha, beta) = (rate("alpha", &table.alpha)?, rate("beta", &table.beta)?);
        let hypotheses = |bounds: &Vec<f64>| {
            let bounds = bounds[..].try_into().ok().context("write two Elo differences, as in [0, 10]")?;
            Hypotheses::new(bounds, alpha, beta)
        };
        let sprt = table.sprt.as_ref().map(|bounds| source.at(bounds, hypotheses)).transpose()?;
        Ok(Design::Test {
            candidate: self.changes(&table.candidate)?,
            baseline: self.changes(&table.baseline)?,
            sprt,
        })
    }
}

fn check_key(key: &str) -> Result<()> {
    ensure!(
        ENGINE_KEYS.contains(&key) || parameters::named(key).is_ok(),
        "unknown key {key:?}: an engine has nodes, clock, network and the names that `pentad params` lists"
    );
    Ok(())
}

/// A Gomocup league, of which only the rule and the board count, or `RULE:SIZE`.
fn board(name: &str) -> Result<Setting> {
    match League::ALL.iter().find(|league| league.name.eq_ignore_ascii_case(name)) {
        Some(league) => Setting::gomoku(league.rule, league.size),
        None => Setting::parse_gomoku(name)
            .with_context(|| format!("{name:?} is neither a league, such as freestyle20, nor RULE:SIZE")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Experiment> {
        parse(text, Path::new(env!("CARGO_MANIFEST_DIR")), Some(1))
    }

    #[test]
    fn every_example_reads() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments");
        let examples = Vec::from_iter(
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()),
        );
        assert!(examples.len() >= 7);
        for path in examples {
            // The network under test is the reader's own.
            let text = fs::read_to_string(&path).unwrap().replace("../new.nn", "../networks/pentad.nn");
            let experiment = parse(&text, &folder, None).unwrap_or_else(|why| panic!("{path:?}: {why:#}"));
            assert_eq!(experiment.warnings(), [""; 0]);
        }
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let text = "seed = 3\n[engine]\nnodes = 100\n[factors]\nsmoothing = [0, 11]\n";
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let settings = |text: &str| serde_json::to_value(parsed(text).unwrap().header).unwrap();
        assert_eq!(settings(&windows(text)), settings(text));
        let fault = parsed(&windows(&text.replace("11", "111"))).err().unwrap();
        assert_eq!(fault.to_string(), "line 5");
    }

    #[test]
    fn each_fault_names_its_line_and_its_cause() {
        for (text, expected) in [
            ("seed = 1\npears = 3", "line 2: unknown field `pears`"),
            ("seed = 1\nseed = = 3", "line 2: "),
            ("\nversion = 2", "line 2: the version that this program reads is from 1 to 1, not 2"),
            ("\nspeed = 0", "line 2: speed is from 1 to 1000, not 0"),
            ("\ntolerance = nan", "line 2: tolerance is from 0 to 3600"),
            ("leagues = []", "line 1: the list of leagues is empty"),
            ("leagues = [\n'renju',\n'renjoo']", "line 3: \"renjoo\" is neither a league"),
            ("[openings]\ncaro = 'openings/caro15.txt'", "line 2: caro is not among the leagues"),
            ("[openings]\nrenju = 'missing.txt'", "line 2: "),
            ("[engine]\nnode = 100", "line 2: unknown key \"node\""),
            ("[engine]\nnodes = 5", "line 2: nodes is a whole number from 100 up, not 5"),
            ("[engine]\nclock = '1'\nnodes = 100", "line 3: an engine has nodes or a clock, not both"),
            ("[engine]\nclock = '1:30'", "line 2: \"1:30\" is not a number of seconds"),
            ("[engine]\nnetwork = 'missing.nn'", "line 2: "),
            ("[engine]\nsmoothing = 1.5", "line 2: \"1.5\" is out of range for smoothing"),
            ("[factors]\nsmothing = [\n1, 2]", "line 2: unknown key \"smothing\""),
            ("[factors]\nsmoothing = [1,\n65]", "line 3: \"65\" is out of range for smoothing"),
            ("[factors]\nsmoothing = [1]", "line 2: smoothing needs 2 to 32 levels"),
            ("[factors]\nboth = [{},\n{ smothing = 1 }]", "line 3: unknown key \"smothing\""),
            (
                "[factors]\nclock = ['1', '2']\nnodes = [100, 200]",
                "line 3: the factors clock and nodes both set",
            ),
            ("[spsa]\nparameters = [\n'smothing']", "line 3: unknown parameter \"smothing\""),
            ("[spsa]\nrat = 1", "line 2: unknown field `rat`"),
            ("[spsa.steps]\nsmoothing = 0", "line 2: the step of smoothing is from 1 to 64, not 0"),
            ("[test]\nsprt = [5, 0]", "line 2: an SPRT needs"),
            ("[test]\nalpha = 0.1", "line 2: alpha needs sprt"),
            ("[test]\n[test.candidate]\nsmothing = 1", "line 3: unknown key"),
            ("[test.candidate]\nnodes = 100", "[engine] needs nodes or a clock"),
            ("[test]\n[spsa]", "an experiment has exactly one of"),
        ] {
            let fault = format!("{:#}", parsed(text).err().unwrap());
            assert!(fault.starts_with(expected), "{text}: {fault}");
        }
    }
}
