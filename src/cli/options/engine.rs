//! The flags of `pentad match` that describe engines: for all of them, and with `--set` for one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::arena::{CommandLine, EngineSettings, League, Program, Seconds, TimeControl};
use crate::cli::usage::Usage;

const DEFAULT_TIME: TimeControl = TimeControl::new(10, 1);

#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
pub(in crate::cli) struct EngineOptions {
    /// Seconds for the game, for a move, and added before each move; 0 is no limit
    /// [default: 10/1, unless --nodes or --depth is given]
    #[arg(long, value_name = "GAME/TURN+INCREMENT")]
    tc: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = positive::<u64>)]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_name = "N", value_parser = positive::<u32>)]
    depth: Option<u32>,
    /// Threads for each engine [default: the engine's own]
    #[arg(long, value_name = "N")]
    threads: Option<u32>,
    /// Memory for each engine, on pain of forfeit; 0 is no limit [default: 350, announced but not enforced]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// How far an engine may overrun its clock
    #[arg(long, value_name = "SECONDS", default_value = "1")]
    tolerance: Seconds,
    /// How long an engine may take to answer START
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = positive::<Seconds>)]
    start_timeout: Seconds,
    /// How long a move may take when there is no time control
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = positive::<Seconds>)]
    move_timeout: Seconds,
    /// Send `INFO KEY VALUE` before each game (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = info_pair)]
    info: Vec<(String, String)>,
    /// Pass an argument to the engines (repeatable)
    #[arg(long, allow_hyphen_values = true)]
    arg: Vec<String>,
    /// Set something for the Nth engine only (repeatable), as in 2:tc=5/0.5. KEY is name, dir,
    /// info.KEY, or one of the flags above
    #[arg(long, value_name = "N:KEY=VALUE", value_parser = Override::parse)]
    set: Vec<Override>,
}

#[derive(Clone)]
struct Override {
    /// From 1.
    engine: usize,
    key: String,
    value: String,
}

impl Override {
    fn parse(text: &str) -> Result<Override> {
        const FORM: &str = "write the engine's number, a key and a value, as in 2:nodes=5000";
        let (engine, setting) = text.split_once(':').context(FORM)?;
        let (key, value) = setting.split_once('=').context(FORM)?;
        Ok(Override { engine: engine.parse().ok().context(FORM)?, key: key.into(), value: value.into() })
    }

    fn apply(&self, engine: &mut EngineSettings) -> Result<()> {
        let value = self.value.as_str();
        match self.key.as_str() {
            "name" if value.trim().is_empty() => bail!("a name cannot be empty"),
            "name" => engine.name = value.to_owned(),
            "dir" => engine.dir = Some(value.to_owned()),
            "arg" => engine.args.push(value.to_owned()),
            "tc" => engine.tc = Some(value.parse()?),
            "nodes" => engine.nodes = Some(positive(value)?),
            "depth" => engine.depth = Some(positive(value)?),
            "threads" => engine.threads = Some(value.parse()?),
            "memory" => engine.memory = Some(value.parse()?),
            "tolerance" => engine.tolerance = value.parse()?,
            "start-timeout" => engine.start_timeout = positive(value)?,
            "move-timeout" => engine.move_timeout = positive(value)?,
            other => {
                let key = other.strip_prefix("info.").context(
                    "the keys are name, dir, arg, info.KEY, tc, nodes, depth, threads, memory, tolerance, \
                     start-timeout and move-timeout",
                )?;
                engine.info.retain(|(earlier, _)| earlier != key);
                engine.info.push(info_pair(&format!("{key}={value}"))?);
            }
        }
        Ok(())
    }
}

pub(in crate::cli) fn positive<T>(text: &str) -> Result<T>
where
    T: FromStr<Err: Into<anyhow::Error>> + Default + PartialEq,
{
    let value = text.parse().map_err(Into::into)?;
    ensure!(value != T::default(), "it must be more than 0");
    Ok(value)
}

fn info_pair(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write a key and a value, as in strength=30")?;
    ensure!(!key.is_empty() && !key.contains(char::is_whitespace), "an INFO key is one word");
    ensure!(!value.contains(['\n', '\r']), "an INFO value is one line");
    Ok((key.to_owned(), value.to_owned()))
}

impl EngineOptions {
    /// Settles each engine's settings. A league's clock is for engines that have no limit of their own.
    pub fn resolve(
        &self,
        paths: &[PathBuf],
        league: Option<League>,
    ) -> Result<(Vec<EngineSettings>, Vec<Program>)> {
        let commands: Vec<_> = paths.iter().map(|path| CommandLine::parse(path)).collect();
        let mut engines: Vec<_> = commands.iter().map(|command| self.common(command)).collect();
        for change in &self.set {
            let engine = change.engine.checked_sub(1).and_then(|index| engines.get_mut(index));
            (engine.with_context(|| format!("the engines count from 1 to {}", paths.len())))
                .and_then(|engine| change.apply(engine))
                .with_context(|| Usage(format!("--set {}:{}={}", change.engine, change.key, change.value)))?;
        }
        let mut programs = Vec::new();
        for (engine, command) in engines.iter_mut().zip(&commands) {
            let program =
                Program::find(&command.program, &engine.args, engine.dir.as_deref().map(Path::new))?;
            (engine.checksum, engine.files) = (program.checksum(), program.file_checksums());
            programs.push(program);
            if engine.nodes.is_none() && engine.depth.is_none() {
                engine.tc.get_or_insert(league.map_or(DEFAULT_TIME, |league| league.time));
            }
            engine.memory =
                engine.memory.or(league.map(|it| if it.is_unlimited { 0 } else { League::MEMORY }));
        }
        name_the_rest(&mut engines, &commands)?;
        Ok((engines, programs))
    }

    fn common(&self, CommandLine { program, args }: &CommandLine) -> EngineSettings {
        EngineSettings {
            name: String::new(),
            path: program.strip_prefix(".").unwrap_or(program).display().to_string(),
            checksum: String::new(),
            args: [args.as_slice(), &self.arg].concat(),
            files: BTreeMap::new(),
            dir: None,
            info: self.info.clone(),
            tc: self.tc,
            nodes: self.nodes,
            depth: self.depth,
            threads: self.threads,
            memory: self.memory,
            tolerance: self.tolerance,
            start_timeout: self.start_timeout,
            move_timeout: self.move_timeout,
        }
    }
}

/// Names engines after their files, and numbers those that would share a name.
fn name_the_rest(engines: &mut [EngineSettings], commands: &[CommandLine]) -> Result<()> {
    let wish = |(engine, command): (&EngineSettings, &CommandLine)| match engine.name.as_str() {
        "" => command.name(),
        given => given.to_owned(),
    };
    let wishes: Vec<String> = engines.iter().zip(commands).map(wish).collect();
    for (number, (engine, wish)) in (1..).zip(engines.iter_mut().zip(&wishes)) {
        if engine.name.is_empty() {
            let shared = wishes.iter().filter(|other| *other == wish).count() > 1;
            engine.name = if shared { format!("{wish}#{number}") } else { wish.clone() };
        }
    }
    if let Some(name) = engines.iter().map(|engine| &engine.name).duplicates().next() {
        bail!("two engines are named {name:?}");
    }
    Ok(())
}
