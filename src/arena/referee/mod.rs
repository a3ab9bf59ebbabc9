//! Plays games, one at a time, and judges them.

pub(super) mod adjudication;
pub(super) mod launch;
mod scoresheet;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::arena::MatchSetup;
use crate::arena::engines::log::EngineLog;
use crate::arena::engines::player::{Handshake, Interruption, Player};
use crate::arena::engines::reply::Swap2Reply;
use crate::arena::tournament::schedule::ScheduledGame;
use crate::records::results::{Cause, Finish, GameResult, Winner};
use crate::rules::notation::pos;
use crate::rules::opening::{SWAP2, Step};
use crate::rules::{Outcome, Side};
use launch::Launcher;
use scoresheet::Scoresheet;

/// Takes an engine's index and one of its notices.
type PassOn<'a> = &'a (dyn Fn(usize, String) + Sync);

/// Keeps the processes of one game for the next, unless they misbehaved.
pub(crate) struct Referee<'a> {
    launcher: Launcher<'a>,
    /// By engine.
    handshakes: &'a [Handshake],
    pass_on: PassOn<'a>,
    /// By engine; at most two are running.
    players: Vec<Option<Player<'a>>>,
}

/// The result of a game that was played out, with its reason; or else the side that was interrupted.
type Conclusion = Result<(Outcome, Finish, Option<String>), (Side, Interruption)>;

impl<'a> Referee<'a> {
    pub fn new(launcher: Launcher<'a>, handshakes: &'a [Handshake], pass_on: PassOn<'a>) -> Referee<'a> {
        Referee { launcher, handshakes, pass_on, players: handshakes.iter().map(|_| None).collect() }
    }

    /// Plays one game, unless the match is stopped first. Fails only if a program cannot be started.
    pub fn play(&mut self, mut scheduled: ScheduledGame) -> Result<Option<GameResult>> {
        let MatchSetup { settings, openings, .. } = self.launcher.setup;
        self.dismiss(|engine| settings.restart || !scheduled.engines.contains(&engine));
        let opening = openings.get(scheduled.round);
        // From here on, the engines are in the order black, white.
        scheduled.engines.rotate_left(opening.len() % 2);
        let mut sheet = Scoresheet::new(settings.board, opening)?;

        let conclusion = self.conduct(&mut scheduled, &mut sheet);
        let mut stray_lines = BTreeMap::new();
        for engine in scheduled.engines {
            let lines = self.players[engine].as_mut().map(|player| std::mem::take(&mut player.stray_lines));
            let name = settings.engines[engine].name.clone();
            stray_lines.extend(lines.filter(|lines| lines.count > 0).map(|lines| (name, lines)));
        }
        let (outcome, ending, reason) = match conclusion {
            Ok(verdict) => verdict,
            Err((_, Interruption::Stopped)) => return Ok(None),
            Err((_, Interruption::Failed(why))) => return Err(why),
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
            scores: sheet.reported(|info| info.score),
            depths: sheet.reported(|info| info.depth),
            times_ms: sheet.times_ms,
            stray_lines,
        }))
    }

    fn conduct(&mut self, scheduled: &mut ScheduledGame, sheet: &mut Scoresheet) -> Conclusion {
        for side in Side::BOTH {
            self.seat(*scheduled, side).map_err(|interruption| (side, interruption))?;
        }
        if self.launcher.setup.settings.swap2 {
            self.negotiate(&mut scheduled.engines, sheet)?;
        }
        loop {
            if let Some(verdict) = self.verdict(sheet) {
                return Ok(verdict);
            }
            let side = sheet.position.turn();
            let engine = scheduled.engines[side.index()];
            let player = self.players[engine].as_mut().expect("both sides are seated");
            let answer = player.think(&sheet.position);
            player.notices.drain(..).for_each(|notice| (self.pass_on)(engine, notice));
            let (reply, time) = answer.map_err(|interruption| (side, interruption))?;
            sheet.play(reply, time, player.info).map_err(|forfeit| (side, forfeit.into()))?;
        }
    }

    /// How the game has ended, if it has.
    fn verdict(&self, sheet: &Scoresheet) -> Option<(Outcome, Finish, Option<String>)> {
        let (settings, stones) = (&self.launcher.setup.settings, sheet.moves.len());
        if let Some(ending) = sheet.position.ending() {
            let (finish, reason) = Finish::on_the_board(ending);
            return Some((ending.outcome(), finish, reason));
        }
        if settings.draw_after.is_some_and(|limit| stones >= limit) {
            return Some((Outcome::Draw, Finish::DrawLimit, None));
        }
        let win = settings.adjudicate_win.and_then(|bound| bound.win(&sheet.infos, stones));
        let (outcome, reason) = win.or_else(|| settings.adjudicate_draw?.draw(&sheet.infos, stones))?;
        Some((outcome, Finish::Adjudicated, Some(reason)))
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
    fn seat(&mut self, scheduled: ScheduledGame, side: Side) -> Result<(), Interruption> {
        let (settings, index) = (&self.launcher.setup.settings, scheduled.engines[side.index()]);
        let label = format!("game {} {}", scheduled.number, settings.engines[index].name);
        let seat = &mut self.players[index];
        if let Some(player) = seat {
            player.process.log.label.clone_from(&label);
            // Gomocup gives every game a new process, so failing a second START is no offence.
            let started = player.start(settings.board);
            let Err(Interruption::Forfeit(forfeit)) = started else { return started };
            player.process.log.note(EngineLog::REMARK, format!("is started afresh: {}", forfeit.reason));
            *seat = None;
        }
        let player = seat.insert(self.launcher.launch(index, label)?);
        player.handshake = self.handshakes[index].clone();
        let started = player.start(settings.board);
        // One failure is a forfeit. An engine that can no longer start at all would lose every game unplayed.
        if let Err(Interruption::Forfeit(_)) = started {
            self.launcher.prove_start(index)?.ok_or(Interruption::Stopped)?;
        }
        started
    }

    fn dismiss(&mut self, leaves: impl Fn(usize) -> bool) {
        for (engine, seat) in self.players.iter_mut().enumerate() {
            if let Some(player) = seat.take_if(|_| leaves(engine)) {
                player.process.end();
            }
        }
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss(|_| true);
    }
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
