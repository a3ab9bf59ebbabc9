//! `pentad check`: whether an engine conforms to the Gomocup protocol.

mod text;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;

use super::options::engine::positive;
use super::options::work::styled;
use super::output::{print_json, print_lines, warn};
use super::usage::Usage;
use crate::app::files::folders::{self, Wanted};
use crate::arena::check::{Finding, Status, Suite, TestedEngine, Transcript, claims_in_name};
use crate::arena::{CommandLine, Program, Seconds};
use crate::records::text::printable;
use crate::rules::{Rule, Size};

/// The one size that the protocol demands.
const USUAL_SIZE: Size = Size::square(20);

#[derive(clap::Args)]
pub(super) struct Options {
    /// A program that speaks the Gomocup protocol, or a command such as "python3 bot.py"
    engine: PathBuf,
    /// Rules that the engine claims, and so must play [default: any in a name such as pbrain-x_renju]
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The board for most checks [default: 20, or that in a name such as pbrain-x_15]
    #[arg(long, value_parser = PossibleValuesParser::new(["15", "20"]).try_map(|side| side.parse::<Size>()))]
    size: Option<Size>,
    /// Also run this transcript, or every .txt file of this folder (repeatable)
    #[arg(long, value_name = "PATH")]
    transcript: Vec<PathBuf>,
    /// Run only these checks, or groups: protocol, rules, advice, optional, pentad, transcripts
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// How long to wait for a reply, where the clock is not what is being checked
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = positive::<Seconds>)]
    timeout: Seconds,
    /// Pass an argument to the engine (repeatable)
    #[arg(long, allow_hyphen_values = true)]
    arg: Vec<String>,
    /// The engine's working folder [default: its own]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CheckReport<'a> {
    format: &'static str,
    version: u32,
    engine: &'a str,
    about: Option<String>,
    conforms: bool,
    checks: Vec<Finding>,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let files = folders::expand(&options.transcript, Wanted::Transcripts, None, warn)?;
    let transcripts = files.iter().map(|path| Transcript::read(path)).collect::<Result<_>>()?;
    let suite = Suite::new(&options.only, transcripts).context(Usage("--only".into()))?;
    ensure!(suite.len() > 0, Usage("--only transcripts needs a --transcript".into()));
    let command = CommandLine::parse(&options.engine);
    let (rule, size) = claims_in_name(&command.program);
    let args = [command.args.as_slice(), &options.arg].concat();
    let tested = TestedEngine {
        program: Program::find(&command.program, &args, options.dir.as_deref())?,
        claims: if options.rule.is_empty() { Vec::from_iter(rule) } else { options.rule.clone() },
        size: options.size.or(size).unwrap_or(USUAL_SIZE),
        patience: options.timeout.duration(),
    };

    let bar = styled(ProgressBar::new(suite.len() as u64), "{bar:20} {pos}/{len} {wide_msg}");
    let (checks, about) = suite.run(&tested, |name| {
        bar.set_message(printable(name));
        bar.inc(1);
    })?;
    drop(bar);

    let failed = checks.iter().filter(|it| it.status == Status::Failed).map(|it| &it.name).join(", ");
    let (engine, conforms) = (&command.name(), failed.is_empty());
    let printed = if options.json {
        print_json(&CheckReport { format: "pentad-check", version: 1, engine, about, conforms, checks })
    } else {
        print_lines(text::lines(engine, about.as_deref(), &checks, options.only.is_empty()))
    };
    // The verdict comes first, so that a closed pipe cannot turn a failure into status 0.
    ensure!(conforms, "{engine} does not conform: it failed {failed}");
    printed
}
