//! `pentad check`: whether an engine conforms to the Gomocup protocol.

mod text;

use std::path::{Path, PathBuf};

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
use crate::arena::check::{Finding, Group, Status, Suite, TestedEngine, Transcript, claims_in_name};
use crate::arena::entry::Entry;
use crate::arena::{CommandLine, Program, Seconds};
use crate::records::text::printable;
use crate::rules::{Rule, Size};

/// The one size that the protocol demands.
const USUAL_SIZE: Size = Size::square(20);
const GROUPS_OF_AN_ENTRY: [&str; 4] = ["protocol", "rules", "advice", "transcripts"];

#[derive(clap::Args)]
pub(super) struct Options {
    /// A program that speaks the Gomocup protocol, a command such as "python3 bot.py", or an entry's ZIP file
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
    /// Run only these checks, or groups: entry, protocol, rules, advice, optional, pentad, transcripts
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
struct CheckReport {
    format: &'static str,
    version: u32,
    engine: String,
    about: Option<String>,
    conforms: bool,
    checks: Vec<Finding>,
    /// Of an entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    programs: Option<Vec<CheckReport>>,
    /// Of an entry's program.
    #[serde(skip_serializing_if = "Option::is_none")]
    leagues: Option<Vec<&'static str>>,
}

impl CheckReport {
    fn new(engine: String, about: Option<String>, checks: Vec<Finding>) -> CheckReport {
        let conforms = checks.iter().all(|it| it.status != Status::Failed);
        CheckReport {
            format: "pentad-check",
            version: 1,
            engine,
            about,
            conforms,
            checks,
            programs: None,
            leagues: None,
        }
    }

    /// Each program's report, and then this one.
    fn parts(&self) -> impl Iterator<Item = &CheckReport> {
        self.programs.iter().flatten().chain([self])
    }
}

pub(super) fn run(options: &Options) -> Result<()> {
    let files = folders::expand(&options.transcript, Wanted::Transcripts, None, warn)?;
    let transcripts = files.iter().map(|path| Transcript::read(path)).collect::<Result<_>>()?;
    let is_entry = options.engine.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let only = if is_entry && options.only.is_empty() {
        &GROUPS_OF_AN_ENTRY.map(String::from)[..]
    } else {
        &options.only
    };
    let suite = Suite::new(only, transcripts).context(Usage("--only".into()))?;
    let report = if is_entry { check_entry(options, &suite)? } else { check_engine(options, &suite)? };

    let checks = || report.parts().flat_map(|part| &part.checks);
    let failed = checks().filter(|it| it.status == Status::Failed).map(|it| &it.name).unique().join(", ");
    let printed = if options.json {
        print_json(&report)
    } else {
        let lines = |part: &CheckReport| {
            let has_gaps =
                part.checks.iter().any(|it| it.group == Group::Entry && it.status != Status::Passed);
            text::lines(
                &printable(&part.engine),
                part.about.as_deref(),
                &part.checks,
                options.only.is_empty() && !has_gaps,
            )
        };
        print_lines(report.parts().map(lines).collect_vec().join(&String::new()))
    };
    // The verdict comes first, so that a closed pipe cannot turn a failure into status 0.
    ensure!(report.conforms, "{} does not conform: it failed {failed}", report.engine);
    printed
}

fn run_suite(suite: &Suite, name: String, tested: &TestedEngine) -> Result<CheckReport> {
    let bar = styled(ProgressBar::new(suite.len() as u64), "{bar:20} {pos}/{len} {wide_msg}");
    let (checks, about) = suite.run(tested, |name| {
        bar.set_message(printable(name));
        bar.inc(1);
    })?;
    Ok(CheckReport::new(name, about, checks))
}

impl Options {
    /// `named` is the file whose name may claim a rule and a size.
    fn tested(&self, program: Program, named: &Path) -> TestedEngine {
        let (rule, size) = claims_in_name(named);
        TestedEngine {
            program,
            claims: if self.rule.is_empty() { Vec::from_iter(rule) } else { self.rule.clone() },
            size: self.size.or(size).unwrap_or(USUAL_SIZE),
            patience: self.timeout.duration(),
        }
    }
}

fn check_engine(options: &Options, suite: &Suite) -> Result<CheckReport> {
    let needs = "--only transcripts needs a --transcript, and --only entry a ZIP file";
    ensure!(suite.len() > 0, Usage(needs.into()));
    let command = CommandLine::parse(&options.engine);
    let args = [command.args.as_slice(), &options.arg].concat();
    let program = Program::find(&command.program, &args, options.dir.as_deref())?;
    run_suite(suite, command.name(), &options.tested(program, &command.program))
}

/// Checks the files, and then each program that the judge would take for some league.
fn check_entry(options: &Options, suite: &Suite) -> Result<CheckReport> {
    ensure!(options.dir.is_none(), Usage("an entry runs in its own folder, so --dir is not for one".into()));
    let entry = Entry::open(&options.engine)?;
    let (mut checks, mut programs) = (entry.findings(&options.rule), Vec::new());
    for each in entry.programs.iter().filter(|it| !it.leagues.is_empty() && suite.len() > 0) {
        let (name, leagues) =
            (each.path.display().to_string(), each.leagues.iter().map(|it| it.name).collect_vec());
        let run = |program| {
            let mut tested = options.tested(program, &each.path);
            tested.claims.retain(|&rule| each.plays(rule));
            tested.size = options
                .size
                .or(each.leagues.iter().map(|it| it.size).max_by_key(|size| size.width))
                .unwrap_or(tested.size);
            run_suite(suite, name.clone(), &tested)
        };
        let (status, note) = match entry.runnable(each, &options.arg).and_then(|it| it.map(run).transpose()) {
            Err(why) => (Status::Failed, format!("{why:#}")),
            Ok(None) => (Status::Skipped, "here it needs Wine, which is not on PATH".into()),
            Ok(Some(report)) => {
                let status = if report.conforms { Status::Passed } else { Status::Failed };
                programs.push(CheckReport { leagues: Some(leagues.clone()), ..report });
                (status, format!("the judge takes it for {}", leagues.join(", ")))
            }
        };
        let (title, note) = (printable(&format!("{name} conforms")), Some(printable(&note)));
        checks.push(Finding { name: "plays".into(), group: Group::Entry, title, status, note, fault: None });
    }
    let name = options.engine.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(CheckReport { programs: Some(programs), ..CheckReport::new(name, None, checks) })
}
