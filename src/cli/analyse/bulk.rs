//! `pentad analyse --all`: every game or position of a file or folder, one to a core, printed in order.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::app::bulk::{Answer, Job};
use crate::app::files::folders::{self, Wanted};
use crate::cli::advice;
use crate::cli::options::record::RecordOptions;
use crate::cli::options::search::SearchOptions;
use crate::cli::options::work::{counter, progress_bar};
use crate::cli::output::{print_json, print_lines, warn, warn_of};
use crate::platform::threads::STACK_BYTES;
use crate::records::{Format, Record};

/// How many games may wait for each core. One long game then keeps no other core idle for long.
const AHEAD: usize = 16;

/// A game that is being analysed: the fields that name it, and where its answer will come.
type Pending = (Value, mpsc::Receiver<Answer>);

pub(super) fn run(
    path: &Path,
    input: &RecordOptions,
    search: &SearchOptions,
    job: &Job,
    json: bool,
) -> Result<()> {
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
                    failures += print(json, &mut pending, AHEAD * engines.len(), &bar)?;
                }
            }
            print(json, &mut pending, 0, &bar).map(|failed| failures += failed)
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
fn bar_for(files: &[PathBuf], input: &RecordOptions) -> ProgressBar {
    let count = |file: &PathBuf| {
        input.open(file).map_or(0, |mut games| std::iter::from_fn(|| games.next_game().ok()?).count() as u64)
    };
    let uncounted = counter("games");
    if uncounted.is_hidden() || !files.iter().all(|file| file.is_file()) {
        return uncounted;
    }
    progress_bar(files.iter().map(count).sum()).with_message("games")
}

/// Prints the answers that are ready, and waits until at most `most` are pending. Gives the count of failures.
fn print(json: bool, pending: &mut VecDeque<Pending>, most: usize, bar: &ProgressBar) -> Result<usize> {
    let mut failures = 0;
    while let Some((_, receiver)) = pending.front()
        && let Some(answer) =
            if pending.len() > most { Some(receiver.recv()?) } else { receiver.try_recv().ok() }
        && let Some((name, _)) = pending.pop_front()
    {
        failures += usize::from(answer.is_err());
        let (mut fields, words) =
            answer.unwrap_or_else(|why| (json!({ "error": format!("{why:#}") }), format!("error: {why:#}")));
        name.as_object().into_iter().flatten().for_each(|(key, value)| fields[key] = value.clone());
        let text = |key: &str| name[key].as_str().or(name["game"].as_str()).unwrap_or_default();
        let game = name
            .get("position")
            .map(|_| format!(" ({} {}) {}", text("rule"), text("size"), text("position")));
        let line = format!("{} {}{}: {words}", text("file"), name["number"], game.unwrap_or_default());
        bar.suspend(|| if json { print_json(&fields) } else { print_lines([line]) })?;
        bar.inc(1);
    }
    Ok(failures)
}
