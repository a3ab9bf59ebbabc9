//! What an engine may lack: the protocol's optional commands, other programs' additions, and Pentad's own.

use std::time::Duration;

use super::definition::{BOARDS, Check, STARTS, TURNS};
use super::dialogue::Dialogue;
use super::finding::Checked;
use super::mistake::Mistake;
use super::positions::{QUIET, points};
use crate::arena::engines::reply::Swap2Reply;
use crate::arena::engines::requests::swap2_request;
use crate::rules::opening::SWAP2;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Size};

/// Many engines ignore what they do not know, so a check for a dialect waits less than the others.
const SHORT_WAIT: Duration = Duration::from_millis(1500);

pub(super) const OPTIONAL: &[Check] = &[
    Check::new("rectstart", "plays on a board that is not square", TURNS, |it| {
        it.new_game_on(Size::new(20, 7), &[])?;
        it.turn(Point::new(19, 6)).map(drop)
    }),
    Check::new("swap2", "answers SWAP2BOARD at 0, 3 and 5 stones", TURNS, swap2),
    Check::new("scores", "gives a score and a depth in MESSAGE lines", BOARDS, scores),
    Check::new("yixin-board", "takes Yixin-Board's lower case and YXBOARD", STARTS, yixin_board),
];

pub(super) const PENTAD: &[Check] = &[
    Check::new("tictactoe", "plays INFO game tictactoe", BOARDS, |it| {
        small_game(it, "tictactoe", Size::square(3), "a1a2b1b2", "c1")
    }),
    Check::new("connect4", "plays INFO game connect4", BOARDS, |it| {
        small_game(it, "connect4", Size::new(7, 6), "a6g6a5g5a4g4", "a3")
    }),
];

fn swap2(it: &mut Dialogue) -> Checked {
    let opening = points(QUIET);
    for step in SWAP2.steps {
        it.relaunch()?;
        it.new_game_on(Size::square(15), &[("timeout_turn", 500)])?;
        let stones = &opening[..step.stones];
        it.stones = stones.iter().map(|&stone| (stone, Mistake::IgnoresBoard)).collect();
        it.send(&swap2_request(stones))?;
        let expected = format!("a decision that swap2 allows at {} stones", stones.len());
        let line = it.answer(&expected, it.tested.patience, |line| Swap2Reply::parse(line).is_some())?;
        match Swap2Reply::parse(line.trim()).filter(|reply| step.allows(reply.choice())) {
            Some(Swap2Reply::TakeBlack) => {}
            Some(Swap2Reply::Stones(replies)) => {
                replies.into_iter().try_for_each(|reply| it.place(reply).map(drop))?
            }
            None => return Err(it.wrong_reply(&expected, &line)),
        }
    }
    Ok(())
}

fn scores(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.board(&points(QUIET))?;
    let expected = "a line such as MESSAGE depth 12 ev 35";
    it.info.score.and(it.info.depth).map(drop).ok_or_else(|| it.fault(Mistake::WrongReply, expected, "none"))
}

fn yixin_board(it: &mut Dialogue) -> Checked {
    it.send("start 15\ninfo rule 0\nyxboard\n7,7,1\n8,8,2\ndone\nyxshowforbid")?;
    it.answer("FORBID .", SHORT_WAIT, |line| line.starts_with("FORBID")).map(drop)
}

/// Asks for the one move that wins at once, in each image of the position.
fn small_game(it: &mut Dialogue, game: &str, size: Size, moves: &str, win: &str) -> Checked {
    // An engine that plays at random would pass one position too often.
    for symmetry in Symmetry::all(game.parse().expect("it is one of our games"), size) {
        it.relaunch()?;
        it.inform(&format!("INFO game {game}"))?;
        it.new_game_on(size, &[])?;
        let turned = |pos| points(pos).into_iter().map(|point| symmetry.apply(point)).collect::<Vec<_>>();
        let (point, win) = (it.board(&turned(moves))?, turned(win)[0]);
        if point != win {
            return Err(it.fault(Mistake::WrongRule, format!("{win}, which wins"), point.to_string()));
        }
    }
    Ok(())
}
