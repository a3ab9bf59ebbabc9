//! `pentad prove`: searches for a proof, and writes it once it has been verified.

mod source;
mod summary;

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::options::record::{RecordOptions, final_position, side};
use super::options::search::hours;
use super::options::work::{NetworkOption, ThreadsOption, ctrl_c, styled};
use super::output::{print_json, print_lines, tell};
use super::usage::Usage;
use super::verify::{Figures, check, read_proof};
use crate::app::files::STANDARD_STREAM;
use crate::proof::book::Book;
use crate::proof::{Claim, Proof};
use crate::prove::{self, Budget, Defences, Outcome, Prover, Work};
use crate::rules::notation::Notation;
use crate::rules::{Position, Setting, Side};
use crate::system::new_file::{NewFile, check_not_an_input};
use crate::system::shard::Shard;
use source::Source;
use summary::{LibraryReport, Names, Summary};

#[derive(clap::Args)]
#[command(mut_arg("from", |format| format.long("format")))]
#[command(after_help = "The work is kept in the folder FILE.work, and the same command goes on from there.")]
pub(super) struct Options {
    /// The position, such as h8h9i9 [default: the empty board, or where the lines of --from part]
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// Where to write the proof
    #[arg(long, short, value_name = "FILE", required_unless_present = "book")]
    out: Option<PathBuf>,
    /// Who is to win: black or white [default: the side that has just moved, or black on the empty board]
    #[arg(long, value_name = "SIDE", value_parser = side)]
    side: Option<Side>,
    /// Take the winner's moves from a record, a database or a .book file, and list its holes
    #[arg(long = "from", value_name = "BOOK")]
    book: Option<PathBuf>,
    /// Search on where the book has holes
    #[arg(long, requires_all = ["book", "out"])]
    fill: bool,
    /// Stop after this long [default: never]
    #[arg(long, value_parser = hours)]
    hours: Option<Duration>,
    /// Stop after about this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// For the search. Verifying takes about six times the proof's size [default: 2560, and 256 for each thread]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(128..))]
    memory: Option<u32>,
    /// Share the work with other processes that have the same --out
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Shard>,
    /// Replace the file if it exists
    #[arg(long, short)]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    network: NetworkOption,
    #[command(flatten)]
    input: RecordOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let source = options.book.as_ref().map(|path| Source::read(path, &options.input)).transpose()?;
    let book = match (&source, &options.book) {
        (Some(Source::Book(bytes)), Some(path)) => {
            Some(Book::open(bytes).with_context(|| path.display().to_string())?)
        }
        _ => None,
    };
    let claim = match (&source, &book) {
        (_, Some(book)) => options.claim(Some(&book.claim.position), Some(book.claim.winner)),
        (Some(Source::Library(_, trunk)), _) => options.claim(Some(trunk), None),
        _ => options.claim(None, None),
    }?;
    let names = Names { claim: &claim, notation: Notation::new(claim.setting(), options.input.first_row) };
    let summary = match options.earlier_proof(names)? {
        Some(summary) => summary,
        None => options.threads.on_pool(|| options.search(names, source.as_ref(), book.as_ref()))?,
    };
    if options.json { print_json(&summary) } else { print_lines(summary.text()) }
}

impl Options {
    /// A book has a position of its own, and may name a winner.
    fn claim(&self, usual: Option<&Position>, winner: Option<Side>) -> Result<Claim> {
        let mut input = self.input;
        if let Some(setting) = usual.map(Setting::of) {
            let (rule, size) = (setting.rule(), setting.size());
            let agrees =
                input.game.rule.is_none_or(|it| it == rule) && input.game.size.is_none_or(|it| it == size);
            ensure!(agrees, Usage(format!("the book is for {setting}")));
            (input.game.rule, input.game.size) = (Some(rule), Some(size));
        }
        let position = match (&self.moves, usual) {
            (None, Some(position)) => position.clone(),
            (moves, _) => final_position(&input.game_of(moves.as_deref().unwrap_or_default())?)?,
        };
        let (setting, stones) = (Setting::of(&position), position.stones());
        let played = Position::from_moves(setting.variant(), setting.size(), stones).ok();
        ensure!(
            played.as_ref() == Some(&position),
            "a proof begins with moves by turns, and not with a diagram"
        );
        let last_mover = if stones.is_empty() { Side::Black } else { !position.turn() };
        Claim::new(position, self.side.or(winner).unwrap_or(last_mover))
    }

    /// An output that already proves the claim is left alone, so that a job which is run again ends well.
    fn earlier_proof(&self, names: Names) -> Result<Option<Summary>> {
        let Some(out) = &self.out else { return Ok(None) };
        let is_stream = out == Path::new(STANDARD_STREAM) || out.exists() && !out.is_file();
        ensure!(
            !is_stream,
            "cannot write {}: a proof goes to an ordinary file, with its work beside it",
            out.display()
        );
        check_not_an_input(out, &self.book)?;
        let earlier = (out.is_file() && !self.force).then(|| read_proof(out).ok()).flatten();
        if let Some((proof, bytes)) = earlier.filter(|(proof, _)| proof.claim == *names.claim)
            && let Ok(verified) = check(&proof, self.input.first_row)
        {
            tell(&format!("{} holds the proof already; --force searches again", out.display()));
            let mut summary =
                Summary::new(names, (Outcome::Proved, Defences::default()), None, Work::default());
            summary.figures = Figures::new(&proof, &verified, bytes);
            return Ok(Some(summary));
        }
        NewFile::create(out, self.force).map(|_| None)
    }

    fn search(&self, names: Names, source: Option<&Source>, book: Option<&Book>) -> Result<Summary> {
        let budget = Budget {
            deadline: self.hours.and_then(|time| Instant::now().checked_add(time)),
            nodes: self.nodes,
            memory: self
                .memory
                .map_or(2560 + 256 * rayon::current_num_threads(), |mib| mib as usize)
                .saturating_mul(1 << 20),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            stop: ctrl_c()?,
        };
        let passing = self.out.is_none().then(tempfile::tempdir).transpose()?;
        let folder = match (&self.out, &passing) {
            (Some(out), _) => PathBuf::from(OsString::from_iter([out.as_os_str(), ".work".as_ref()])),
            (None, passing) => passing.as_ref().expect("there is no output").path().into(),
        };
        let mut prover = Prover::open(names.claim.clone(), &folder, self.network.load()?, budget)?;
        let bar = styled(ProgressBar::new(0), "{spinner} {pos} of {len} {msg} ({elapsed})");
        let progress = &|defences: &Defences, work| {
            bar.set_length((defences.closed + defences.open.len()) as u64);
            bar.set_position(defences.closed as u64);
            bar.set_message(names.progress(defences, work));
        };
        let (limit, library) = match source {
            Some(Source::Library(library, _)) => {
                let lines = library.lines(names.claim);
                let limit = prover.check(library, &lines, progress)?;
                let report = LibraryReport::new(&mut prover, library, &lines, names);
                (
                    if self.fill && limit.is_none() { prover.prove(Some(library), progress)? } else { limit },
                    Some(report),
                )
            }
            _ => (prover.prove(book.map(|book| book as &dyn prove::Book), progress)?, None),
        };
        bar.finish_and_clear();
        let mut summary = Summary::new(names, prover.status(&Vec::new()), limit, prover.work());
        summary.library = library;
        match (summary.result, &self.out) {
            (Outcome::Proved, Some(out)) => summary.figures = self.finish(prover, out)?,
            (Outcome::Proved, None) => summary.figures = self.finish(prover, &folder.join("proof"))?,
            (Outcome::Disproved, _) if self.shard.is_none() => prover.close()()?,
            (Outcome::Unknown, Some(_)) => tell(&format!("The work is kept in {}", folder.display())),
            _ => {}
        }
        Ok(summary)
    }

    /// The proof gets its name only when the checker has accepted its very bytes.
    fn finish(&self, prover: Prover, out: &Path) -> Result<Figures> {
        // Another shard may be writing the same proof.
        let mut file = NewFile::create(out, self.force || self.shard.is_some())?;
        prover
            .write_proof(&mut file)
            .and_then(|()| Ok(file.flush()?))
            .with_context(|| format!("cannot write {}", out.display()))?;
        let remove_work = prover.close();
        let spinner = styled(ProgressBar::new_spinner(), "{spinner} Verifying the proof ({elapsed})");
        spinner.enable_steady_tick(Duration::from_millis(200));
        let (mut draft, mut bytes) = (file.file()?, Vec::new());
        draft
            .rewind()
            .and_then(|()| draft.read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {} back", out.display()))?;
        let (proof, length) = (Proof::from_bytes(&bytes)?, bytes.len());
        drop((draft, bytes));
        let verified = check(&proof, self.input.first_row)
            .context("the search has a fault, and its proof was not kept")?;
        file.sync()?;
        file.commit()?;
        // Other shards may still be reading it.
        if self.shard.is_none() {
            remove_work()?;
        }
        Ok(Figures::new(&proof, &verified, length))
    }
}
