//! Plays Connect Four: by the book, else by the solver, else by the ordinary search.

use super::small_games::search_connect4;
use crate::connect4::Value;
use crate::connect4::book::Book;
use crate::connect4::solver::{Budget, Candidate, ProofTable, Solver};
use crate::platform::time::Instant;
use crate::rules::{Point, Position};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::{Limits, Line, Report};

/// With more empty cells the solver seldom finishes, and is good only for finding long combinations.
const SOLVABLE_CELLS: usize = 48;
/// The solver's share of the time and the nodes, in percent: within that many cells, and beyond.
const SOLVER_PERCENT: [u32; 2] = [85, 30];
/// The nodes for what does not change the move: the score of a forced one, or the rest of a line.
const COURTESY_NODES: u64 = 50_000;
/// Analysis shows a search of this depth while it waits for the solver.
const PREVIEW_DEPTH: u32 = 8;

/// The `excluded` columns are not considered. At least one other must have room.
pub(super) fn search(
    position: &Position,
    excluded: &[u8],
    driver: Driver,
    table: Option<&ProofTable>,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let limits = driver.limits;
    let may_see_the_end = limits.depth.is_none_or(|depth| depth as usize >= position.empty_cells());
    let solver = table.filter(|_| may_see_the_end).map(|table| Solver {
        helpers: driver.helpers,
        book: Some(Book::embedded()),
        budget: solver_budget(position, driver),
        ..Solver::new(table)
    });
    let Some((mut candidates, mut solver)) =
        solver.and_then(|solver| Some((solver.candidates(position)?, solver)))
    else {
        return search_connect4(position, excluded, driver, progress);
    };
    candidates.retain(|candidate| !excluded.contains(&candidate.column));
    let wanted = driver.multi_pv.clamp(1, candidates.len());
    if limits.analysis {
        let nodes = limits.nodes.map(|nodes| nodes / 10);
        let limits = &Limits { depth: Some(PREVIEW_DEPTH), nodes, ..limits.clone() };
        solver.nodes += search_connect4(position, excluded, Driver { limits, ..driver }, progress).nodes;
    } else if wanted == 1 && candidates.iter().filter(|candidate| !loses(candidate)).count() == 1 {
        limit_to_courtesy(&mut solver);
    }

    let proven = prove_lines(&mut solver, position, &mut candidates, wanted);
    let mut report = if proven < wanted {
        search_the_rest(
            position,
            &candidates,
            proven,
            Driver { multi_pv: wanted - proven, ..driver },
            solver.nodes,
            progress,
        )
    } else {
        let depth = candidates[0].bounds.least.plies_to_end(position.empty_cells() as i32) as u32;
        Report::new(Vec::new(), depth, driver.clock.elapsed())
    };
    limit_to_courtesy(&mut solver);
    report
        .lines
        .splice(..0, candidates[..proven].iter().map(|&candidate| line(&mut solver, position, candidate)));
    (report.nodes, report.elapsed) = (report.nodes + solver.nodes, driver.clock.elapsed());
    if proven > 0 {
        progress(&report);
    }
    report
}

fn solver_budget(position: &Position, driver: Driver) -> Budget {
    let percent = SOLVER_PERCENT[usize::from(position.empty_cells() > SOLVABLE_CELLS)];
    let time =
        driver.clock.limit().map(|limit| (limit / 100 * percent).saturating_sub(driver.clock.elapsed()));
    Budget {
        deadline: time.and_then(|time| Instant::now().checked_add(time)),
        nodes: driver.limits.nodes.map(|nodes| nodes / 100 * u64::from(percent)),
        stop: driver.limits.stop.clone(),
    }
}

fn limit_to_courtesy(solver: &mut Solver) {
    solver.budget.nodes = Some(solver.budget.nodes.unwrap_or(u64::MAX).min(solver.nodes + COURTESY_NODES));
}

fn loses(candidate: &Candidate) -> bool {
    candidate.bounds.most < Value::DRAW
}

/// Brings up to `wanted` candidates to the front, best first, and says how many have a proven result.
fn prove_lines(
    solver: &mut Solver,
    position: &Position,
    candidates: &mut [Candidate],
    wanted: usize,
) -> usize {
    for rank in 0..wanted {
        let rest = &mut candidates[rank..];
        if solver.find_best(position, rest).is_err() {
            // Time is up. A sure win or draw beats a guess, and of losses the least hurried is best.
            if rest.iter().all(loses) {
                rest.sort_by_key(|candidate| -candidate.bounds.most);
                return wanted;
            }
            return rank + usize::from(rest[0].bounds.least >= Value::DRAW);
        }
    }
    wanted
}

/// The ordinary search, over the moves that are neither among the `proven` lines nor known to lose.
fn search_the_rest(
    position: &Position,
    candidates: &[Candidate],
    proven: usize,
    driver: Driver,
    nodes_used: u64,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let rest = &candidates[proven..];
    let enough_remain = rest.iter().filter(|candidate| !loses(candidate)).count() >= driver.multi_pv;
    let is_searched = |column| rest.iter().any(|it| it.column == column && !(enough_remain && loses(it)));
    let excluded: Vec<_> = (0..position.size().width).filter(|&column| !is_searched(column)).collect();

    let (elapsed, mut limits) = (driver.clock.elapsed(), driver.limits.clone());
    limits.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(nodes_used));
    let mut clock = driver.clock;
    if let Some(left) = limits.time_left {
        // The solver has used this move's usual share of the game, so the search plans afresh.
        limits.time_left = Some(left.saturating_sub(elapsed));
        limits.turn_time = limits.turn_time.map(|turn| turn.saturating_sub(elapsed));
        limits.started = None;
        clock = Clock::planned(&limits, position.empty_cells().div_ceil(2), driver.parameters);
    }
    let mut progress = |report: &Report| {
        if proven == 0 {
            progress(report);
        }
    };
    search_connect4(position, &excluded, Driver { limits: &limits, clock, ..driver }, &mut progress)
}

/// A proven move, followed by best play for as far as the solver's budget reaches.
fn line(solver: &mut Solver, position: &Position, candidate: Candidate) -> Line {
    let value = if loses(&candidate) { candidate.bounds.most } else { candidate.bounds.least };
    let score = value.to_score(position.empty_cells() as i32);
    let (mut position, mut moves) = (position.clone(), Vec::<Point>::new());
    let mut next = Some(candidate.column);
    while let Some(point) = next.and_then(|column| position.landing(column)) {
        moves.push(point);
        let goes_on = position.place(point) == Ok(None);
        let replies = solver.candidates(&position).filter(|_| goes_on);
        next = replies.and_then(|mut replies| {
            solver.find_best(&position, &mut replies).ok().map(|_| replies[0].column)
        });
    }
    Line { score, moves }
}
