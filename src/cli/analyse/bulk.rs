//! `pentad analyse --all`: every game or position of a file or folder, one to a core, printed in order.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, mpsc};

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::app::analysis::Analysis;
use crate::app::files::folders::{self, Wanted};
use crate::app::review::Review;
use crate::cli::advice;
use crate::cli::options::record::RecordOptions;
use crate::cli::options::search::SearchOptions;
use crate::cli::options::work::{counter, progress_bar};
use crate::cli::output::{print_json, warn, warn_of};
use crate::engine::Engine;
use crate::platform::threads::STACK_BYTES;
use crate::records::text::printable;
use crate::records::{Conclusion, Format, Record};
use crate::rules::notation::FirstRow;
use crate::search::Limits;

/// How many games may wait for each core. One long game then keeps no other core idle for long.
const AHEAD: usize = 16;

/// What to do with each game.
pub(super) struct Job {
    pub always_reviews: bool,
    pub until: Option<usize>,
    pub first_row: FirstRow,
    pub position_limits: Limits,
    pub review_limits: Limits,
    pub json: bool,
}

/// An answer as JSON, and in words.
type Answer = Result<(Value, String)>;

/// A game that is being analysed: the fields that name it, and where its answer will come.
type Pending = (Value, mpsc::Receiver<Answer>);

pub(super) fn run(path: &Path, input: &RecordOptions, search: &SearchOptions, job: &Job) -> Result<()> {
    let files = folders::expand(&[path.into()], Wanted::Games, None, warn)?;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(search.threads_or(0)).stack_size(STACK_BYTES).build()?;
    let engines = (0..pool.current_num_threads())
        .map(|_| search.engine_with(1).map(Mutex::new))
        .collect::<Result<Vec<_>>>()?;
    let (bar, mut pending, mut failures) = (bar_for(&files, input), VecDeque::new(), 0);
    let outcome = pool.in_place_scope_fifo(|scope| {
        let mut all = || {
            for file in &files {
                for (number, record) in games_of(file, input) {
                    let ((sender, answer), engines) = (mpsc::channel(), &engines);
                    pending.push_back((job.name(record.as_ref().ok(), file, number), answer));
                    let record = record.map_err(|why| anyhow!("{why:#}{}", advice::advice(&why)));
                    scope.spawn_fifo(move |_| {
                        let mut engine = engines[rayon::current_thread_index().unwrap_or(0)]
                            .lock()
                            .expect("no other thread has it");
                        // Nobody listens once the output has closed.
                        let _ = sender.send(record.and_then(|record| job.answer(record, &mut engine)));
                    });
                    failures += job.print(&mut pending, AHEAD * engines.len(), &bar)?;
                }
            }
            job.print(&mut pending, 0, &bar).map(|failed| failures += failed)
        };
        all().inspect_err(|_| {
            [&job.position_limits, &job.review_limits].iter().for_each(|limits| limits.stop.raise())
        })
    });
    outcome?;
    ensure!(failures == 0, "{failures} of the games or files could not be analysed");
    Ok(())
}

/// The games of a file with their numbers, or why each cannot be read. Only in a list of moves is the next
/// game sure to be found after such a one.
fn games_of(file: &Path, input: &RecordOptions) -> impl Iterator<Item = (u64, Result<Record>)> {
    let (mut open, mut has_games) = (Some(input.open(file)), false);
    (1..).map_while(move |count| {
        let mut games = match open.take()? {
            Ok(games) => games,
            Err(why) => return Some((count, Err(why))),
        };
        let is_list = games.format().is_some_and(Format::is_move_list)
            && (has_games || Format::of_path(file).is_some());
        let game = match games.next_game() {
            Ok(Some(record)) => (games.own_number(&record).unwrap_or(count), Ok(record)),
            Ok(None) => {
                warn_of(&games, file);
                return None;
            }
            Err(why) if is_list && !why.is::<io::Error>() => (count, Err(why)),
            Err(why) => return Some((count, Err(why.context("the rest of the file was not read")))),
        };
        (open, has_games) = (Some(Ok(games)), true);
        Some(game)
    })
}

/// On a terminal the games are counted first, unless they come through a pipe and can be read only once.
fn bar_for(files: &[std::path::PathBuf], input: &RecordOptions) -> ProgressBar {
    let count = |file: &std::path::PathBuf| {
        input.open(file).map_or(0, |mut games| std::iter::from_fn(|| games.next_game().ok()?).count() as u64)
    };
    let uncounted = counter("games");
    if uncounted.is_hidden() || !files.iter().all(|file| file.is_file()) {
        return uncounted;
    }
    progress_bar(files.iter().map(count).sum()).with_message("games")
}

impl Job {
    fn name(&self, record: Option<&Record>, file: &Path, number: u64) -> Value {
        let mut name = record.map_or(json!({}), |record| json!(record.setting()));
        (name["file"], name["number"]) = (file.display().to_string().into(), number.into());
        if let Some(record) = record {
            let moves = record.at(self.until).as_ref().unwrap_or(record).name_of_moves(self.first_row);
            name["position"] = moves.unwrap_or_else(|| "diagram".into()).into();
        }
        name
    }

    /// A game that has ended is reviewed, and any other has its last position analysed.
    fn answer(&self, record: Record, engine: &mut Engine) -> Answer {
        // The answer must not depend on which core had which games.
        engine.forget();
        let has_ended = record.result().is_some() && !record.is_puzzle() && !record.points().is_empty();
        let is_review = self.always_reviews || has_ended && self.until.is_none();
        let record = if is_review { record } else { record.at(self.until)? };
        let (position, conclusion) = record.replay();
        if let Conclusion::Contradicted { legal, why } = conclusion {
            return Err(anyhow!("as {}, at move {} {why}", position.variant(), legal + 1));
        }
        // A file that states a result means a forfeit. Any other has a slip of the pen.
        if let (Conclusion::Illegal(why), None) = (conclusion, record.decision) {
            return Err(anyhow!("as {}, at move {} {why}", position.variant(), record.points().len()));
        }
        if is_review {
            let review = Review::of(record, self.first_row, engine, &self.review_limits, |_| {})?;
            let faults = review.moves.iter().filter(|each| each.fault().is_some()).count();
            let conclusion =
                review.conclusion().unwrap_or_else(|| "Neither side is far ahead at the end".into());
            return Ok((
                review.json(),
                format!("{faults} fault{}. {conclusion}", if faults == 1 { "" } else { "s" }),
            ));
        }
        ensure!(position.ending().is_none(), "the game is over");
        let analysis = Analysis::of(&position, self.first_row, engine, &self.position_limits, |_| {})?;
        let best = &analysis.report.lines[0];
        Ok((analysis.json(), format!("{} {}", best.score, analysis.notation.line(&best.moves))))
    }

    /// Prints the answers that are ready, and waits until at most `most` are pending. Gives the count of failures.
    fn print(&self, pending: &mut VecDeque<Pending>, most: usize, bar: &ProgressBar) -> Result<usize> {
        let mut failures = 0;
        while let Some((_, receiver)) = pending.front()
            && let Some(answer) =
                if pending.len() > most { Some(receiver.recv()?) } else { receiver.try_recv().ok() }
            && let Some((name, _)) = pending.pop_front()
        {
            failures += usize::from(answer.is_err());
            let (mut fields, words) = answer
                .unwrap_or_else(|why| (json!({ "error": format!("{why:#}") }), format!("error: {why:#}")));
            name.as_object().into_iter().flatten().for_each(|(key, value)| fields[key] = value.clone());
            let text = |key: &str| name[key].as_str().or(name["game"].as_str()).unwrap_or_default();
            let game = name
                .get("position")
                .map(|_| format!(" ({} {}) {}", text("rule"), text("size"), text("position")));
            let line = format!("{} {}{}: {words}", text("file"), name["number"], game.unwrap_or_default());
            bar.suspend(|| {
                if self.json {
                    print_json(&fields)
                } else {
                    Ok(writeln!(io::stdout(), "{}", printable(&line))?)
                }
            })?;
            bar.inc(1);
        }
        Ok(failures)
    }
}
