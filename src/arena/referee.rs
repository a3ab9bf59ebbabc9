//! Plays games, one at a time, and judges them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::MatchSetup;
use super::player::{Interruption, Player};
use super::process::Process;
use super::reply::{Reply, Swap2Reply};
use super::results::{Cause, Finish, GameResult, Winner};
use super::schedule::ScheduledGame;
use super::transcript::{EngineLog, Transcript};
use crate::rules::notation::{letters, pos};
use crate::rules::opening::{SWAP2, Step};
use crate::rules::{Ending, IllegalMove, Outcome, Point, Position, Side};

/// Keeps the processes of one game for the next, unless they misbehaved.
pub(super) struct Referee<'a> {
    setup: &'a MatchSetup,
    transcript: Option<Arc<Transcript>>,
    stop: &'a AtomicBool,
    /// By engine; at most two are running.
    players: Vec<Option<Player<'a>>>,
}

/// A game in progress.
struct Scoresheet {
    position: Position,
    /// The stones, and an illegal last move if it was on the board.
    moves: Vec<Point>,
    times_ms: Vec<u32>,
}

impl<'a> Referee<'a> {
    pub fn new(
        setup: &'a MatchSetup,
        transcript: Option<Arc<Transcript>>,
        stop: &'a AtomicBool,
    ) -> Referee<'a> {
        Referee { setup, transcript, stop, players: setup.programs.iter().map(|_| None).collect() }
    }

    /// Plays one game, unless the match is stopped first. Fails only if a program cannot be started.
    pub fn play(&mut self, mut scheduled: ScheduledGame) -> Result<Option<GameResult>> {
        let settings = &self.setup.settings;
        self.dismiss(|engine| settings.restart || !scheduled.engines.contains(&engine));
        let opening = self.setup.openings.get(scheduled.round);
        // From here on, the engines are in the order black, white.
        scheduled.engines.rotate_left(opening.len() % 2);
        let position = Position::from_moves(settings.board.variant(), settings.board.size(), &opening)?;
        let mut sheet = Scoresheet { position, moves: opening.clone(), times_ms: Vec::new() };

        let (outcome, ending, reason) = match self.conduct(&mut scheduled, &mut sheet)? {
            Ok(Some(ending @ Ending::Row(_))) => (ending.outcome(), Finish::Row, None),
            Ok(Some(ending @ Ending::Foul(foul))) => (ending.outcome(), Finish::Foul, Some(foul.to_string())),
            Ok(Some(Ending::Full)) => (Outcome::Draw, Finish::Full, None),
            Ok(None) => (Outcome::Draw, Finish::DrawLimit, None),
            Err((_, Interruption::Stopped)) => return Ok(None),
            Err((side, Interruption::Forfeit(forfeit))) => {
                if let Some(player) = self.players[scheduled.engines[side.index()]].take() {
                    player.process.log.note(EngineLog::REMARK, format!("forfeits: {}", forfeit.reason));
                }
                (Outcome::Win(!side), Finish::Forfeit(forfeit.cause), Some(forfeit.reason))
            }
        };
        let [black, white] = scheduled.engines.map(|engine| settings.engines[engine].name.clone());
        Ok(Some(GameResult {
            number: scheduled.number,
            black,
            white,
            result: Winner::from(outcome),
            ending,
            reason,
            opening: sheet.moves.len() - sheet.times_ms.len(),
            moves: pos(&sheet.moves),
            times_ms: sheet.times_ms,
        }))
    }

    /// Gives the ending on the board, `None` at the draw limit, or the side that was interrupted.
    fn conduct(&mut self, scheduled: &mut ScheduledGame, sheet: &mut Scoresheet) -> Result<Conclusion> {
        for side in Side::BOTH {
            if let Err(interruption) = self.seat(*scheduled, side)? {
                return Ok(Err((side, interruption)));
            }
        }
        if self.setup.settings.swap2
            && let Err(interrupted) = self.negotiate(&mut scheduled.engines, sheet)
        {
            return Ok(Err(interrupted));
        }
        let draw_after = self.setup.settings.draw_after.unwrap_or(usize::MAX);
        while sheet.position.ending().is_none() && sheet.moves.len() < draw_after {
            let side = sheet.position.turn();
            let player =
                self.players[scheduled.engines[side.index()]].as_mut().expect("both sides are seated");
            if let Err(interruption) = take_turn(player, sheet) {
                return Ok(Err((side, interruption)));
            }
        }
        Ok(Ok(sheet.position.ending()))
    }

    /// Conducts swap2, which the first engine opens, and leaves `engines` in the order black, white.
    fn negotiate(
        &mut self,
        engines: &mut [usize; 2],
        sheet: &mut Scoresheet,
    ) -> Result<(), (Side, Interruption)> {
        for step in SWAP2.steps {
            let seat = step.seat;
            let player = self.players[engines[seat.index()]].as_mut().expect("both sides are seated");
            if let Some(colour) = decide(player, step, sheet).map_err(|interruption| (seat, interruption))? {
                engines.rotate_left(usize::from(colour != seat));
                break;
            }
        }
        Ok(())
    }

    /// Gets an engine ready for a game.
    fn seat(&mut self, scheduled: ScheduledGame, side: Side) -> Result<Result<(), Interruption>> {
        let index = scheduled.engines[side.index()];
        let (board, engine) = (self.setup.settings.board, &self.setup.settings.engines[index]);
        let label = format!("game {} {}", scheduled.number, engine.name);
        let seat = &mut self.players[index];
        if let Some(player) = seat {
            player.process.log.label.clone_from(&label);
            // Gomocup gives every game a new process, so failing a second START is no offence.
            match player.start(board) {
                Err(Interruption::Forfeit(forfeit)) => {
                    player
                        .process
                        .log
                        .note(EngineLog::REMARK, format!("is started afresh: {}", forfeit.reason));
                    *seat = None;
                }
                other => return Ok(other),
            }
        }
        let log = EngineLog { transcript: self.transcript.clone(), label };
        let process = Process::spawn(&self.setup.programs[index], engine, log)?;
        Ok(seat.insert(Player::new(process, engine, self.stop)).start(board))
    }

    fn dismiss(&mut self, leaves: impl Fn(usize) -> bool) {
        for (engine, seat) in self.players.iter_mut().enumerate() {
            if let Some(player) = seat.take_if(|_| leaves(engine)) {
                player.process.end();
            }
        }
    }
}

type Conclusion = Result<Option<Ending>, (Side, Interruption)>;

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss(|_| true);
    }
}

fn take_turn(player: &mut Player, sheet: &mut Scoresheet) -> Result<(), Interruption> {
    let (reply, time) = player.think(&sheet.position)?;
    let written = sheet.moves.len();
    let placed = sheet.place(reply);
    if sheet.moves.len() > written {
        sheet.times_ms.push(time.as_millis().try_into().unwrap_or(u32::MAX));
    }
    placed
}

/// One decision of swap2. Gives the colour that the engine takes, unless it leaves that to its opponent.
fn decide(player: &mut Player, step: &Step, sheet: &mut Scoresheet) -> Result<Option<Side>, Interruption> {
    let reply = player.negotiate(&sheet.moves)?;
    if !step.allows(reply.choice()) {
        let reason = format!("gave an answer that {} does not allow at {} stones", SWAP2.name, step.stones);
        return Err(Cause::IllegalMove.of(reason).into());
    }
    if let Swap2Reply::Stones(stones) = &reply {
        stones.iter().try_for_each(|&stone| sheet.place(stone))?;
    }
    Ok(reply.choice().colour())
}

impl Scoresheet {
    fn place(&mut self, reply: Reply) -> Result<(), Interruption> {
        let size = self.position.size();
        let illegal = |written: String, why| Cause::IllegalMove.of(format!("played {written}, but {why}"));
        let point = reply.on_board(size);
        let point =
            point.ok_or_else(|| illegal(format!("{},{}", reply.0, reply.1), IllegalMove::OffBoard(size)))?;
        self.moves.push(point);
        self.position.place(point).map_err(|why| illegal(format!("{point} ({})", letters(point)), why))?;
        Ok(())
    }
}
