//! Yixin-Board's commands for swap2 and Soosõrv-8. The GUI places the stones that we announce.

use anyhow::{Context, Result, ensure};

use crate::engine::balance::OpeningDecision;
use crate::protocol::exchange::Exchange;
use crate::rules::opening::{Act, Opening, SOOSYRV, SWAP2, Task};
use crate::rules::{Point, Setting, Side};

/// The GUI sends the board again before play goes on.
pub(super) fn swap2(step: usize, exchange: &mut Exchange) -> Result<Vec<String>> {
    if step == 1 {
        exchange.session.set_board(&[])?;
    }
    let stones = SWAP2.steps[step - 1].stones;
    let choice = exchange.think(|engine, position, limits, _| {
        ensure!(position.stones().len() == stones, "yxswap2step{step} needs {stones} stones");
        engine.decide_opening(SWAP2, position, limits)
    })?;
    let swap = |answer| vec![format!("MESSAGE SWAP2 SWAP{} {answer}", step - 1)];
    Ok(match choice {
        OpeningDecision::TakeBlack => swap("YES"),
        OpeningDecision::TakeWhite(_) => swap("NO"),
        OpeningDecision::Offer(points) => {
            let announce =
                |(number, point): (usize, Point)| format!("MESSAGE SWAP2 MOVE{number} {}", spaced(point));
            (stones + 1..).zip(points).map(announce).collect()
        }
    })
}

/// The steps are: 1 to open, 2 to swap, 3 to play move 4 and declare, 4 to swap, 5 to offer, and 6 to keep a move.
/// Steps 4 and 5 come with the `declared` number, and step 6 with the offers as further stones.
pub(super) fn soosyrv(
    step: usize,
    declared: usize,
    stones: &[Point],
    exchange: &mut Exchange,
) -> Result<Vec<String>> {
    let needed = [0, 3, 3, 4, 4, stones.len().max(5)][step - 1];
    ensure!(stones.len() == needed, "yxsoosorvstep{step} needs {needed} stones");
    exchange.session.set_board(&[])?;
    let mut lines = exchange.think(|engine, empty, limits, _| {
        let mut position = Setting::of(empty).empty_position();
        // The GUI has checked the opening's zones in its own way, so we take its first three stones as they are.
        stones.iter().take(3).try_for_each(|&point| position.place(point).map(drop))?;
        let mut opening = Opening::new(SOOSYRV, &position)?;
        let declared = if step == 6 { stones.len() - 4 } else { declared };
        let so_far =
            [Act::Take(Side::White)].into_iter().chain(stones.get(3).map(|&point| Act::Stone(point)));
        let so_far =
            so_far.chain([Act::Declare(declared), Act::Take(Side::Black)]).take([0, 0, 1, 3, 4, 4][step - 1]);
        for act in so_far {
            opening.act(&mut position, act)?;
        }
        if step == 6 {
            opening.accept_offers(&position, &stones[4..])?;
        }
        let mut lines = Vec::new();
        loop {
            let (seat, task) = (opening.seat(), opening.task().context("the opening is over")?);
            for act in engine.act_in_opening(&opening, &position, limits)? {
                opening.act(&mut position, act)?;
                match (act, task) {
                    (Act::Take(colour), _) => {
                        lines.push(format!("SWAP{} {}", step / 2, if colour == seat { "NO" } else { "YES" }))
                    }
                    (Act::Stone(point), Task::Keep) => lines.push(format!("MOVE5C {}", spaced(point))),
                    (Act::Stone(point), Task::Offer { .. }) => lines.push(format!("MOVE5 {}", spaced(point))),
                    (Act::Stone(point), _) => {
                        lines.push(format!("MOVE{} {}", position.stones().len(), spaced(point)))
                    }
                    (Act::Declare(count), _) => lines[0] += &format!(" {count}"),
                    (Act::Decline, _) => unreachable!("the rule has nothing to decline"),
                }
            }
            if !matches!(opening.task(), Some(Task::Declare { .. })) {
                return Ok(lines);
            }
        }
    })?;
    if step == 5 {
        lines.insert(0, "MOVE5 REFRESH".into());
        lines.push("MOVE5 DONE".into());
    }
    Ok(lines.into_iter().map(|line| format!("MESSAGE SOOSORV {line}")).collect())
}

fn spaced(point: Point) -> String {
    format!("{} {}", point.x, point.y)
}
