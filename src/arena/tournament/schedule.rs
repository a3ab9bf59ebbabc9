//! Who plays whom from which opening.
//!
//! A round is one opening, which every pairing plays twice: once with each colour. Those two games
//! are a pair. Games are numbered round by round, so a longer match starts like a shorter one.

use serde::{Deserialize, Serialize};

use crate::arena::{Hypotheses, Settings};
use crate::records::results::GameNumber;
use crate::system::shard::Shard;

/// How much of a match to play. Unlike [`Settings`], it may change from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// For each pairing, over all shards.
    pub games: u32,
    pub sprt: Option<Hypotheses>,
}

/// One game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScheduledGame {
    pub number: GameNumber,
    pub round: u64,
    /// Indices among the engines. The first makes the first move after the opening.
    pub engines: [usize; 2],
}

/// All the games of a match.
pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
    games_each: u64,
}

impl Schedule {
    pub fn new(settings: &Settings, plan: Plan) -> Schedule {
        Schedule::among(settings.engines.len(), settings.gauntlet, plan.games)
    }

    fn among(engines: usize, gauntlet: bool, games_each: u32) -> Schedule {
        let hosts = 0..if gauntlet { 1 } else { engines };
        let pairings = hosts.flat_map(|host| (host + 1..engines).map(move |guest| [host, guest])).collect();
        Schedule { pairings, games_each: games_each.into() }
    }

    pub fn games(&self) -> u64 {
        self.pairings.len() as u64 * self.games_each
    }

    fn rounds(&self) -> u64 {
        self.games_each.div_ceil(2)
    }

    /// A shard's games, in order. It gets whole pairs, so that both games meet the same machine.
    pub fn games_of(&self, shard: Shard) -> impl Iterator<Item = ScheduledGame> + Send + '_ {
        let pairings = self.pairings.len() as u64;
        let pairs = (u64::from(shard.number) - 1..self.rounds() * pairings).step_by(shard.count as usize);
        pairs.flat_map(move |pair| {
            let (round, [host, guest]) = (pair / pairings, self.pairings[(pair % pairings) as usize]);
            let games = GameNumber::of_pair(pair).into_iter().zip([[host, guest], [guest, host]]);
            let wanted = (self.games_each - 2 * round).min(2) as usize;
            games.take(wanted).map(move |(number, engines)| ScheduledGame { number, round, engines })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(schedule: &Schedule) -> Vec<ScheduledGame> {
        schedule.games_of(Shard::WHOLE).collect()
    }

    #[test]
    fn every_pairing_plays_each_opening_with_both_colours() {
        let colours = |gauntlet| -> Vec<_> {
            whole(&Schedule::among(3, gauntlet, 2)).iter().map(|scheduled| scheduled.engines).collect()
        };
        assert_eq!(colours(false), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
        assert_eq!(colours(true), [[0, 1], [1, 0], [0, 2], [2, 0]]);
    }

    #[test]
    fn shards_share_out_every_game_once() {
        let schedule = Schedule::among(4, false, 7);
        for count in [1, 2, 5, 100] {
            let shards = (1..=count).map(|number| Shard { number, count });
            let mut merged: Vec<_> = shards.flat_map(|shard| schedule.games_of(shard)).collect();
            merged.sort_by_key(|scheduled| scheduled.number);
            assert_eq!(merged, whole(&schedule));
            assert_eq!(merged.len() as u64, schedule.games());
        }
    }

    #[test]
    fn a_longer_match_contains_a_shorter_one() {
        let longer = whole(&Schedule::among(3, false, 8));
        assert!(whole(&Schedule::among(3, false, 5)).iter().all(|scheduled| longer.contains(scheduled)));
    }
}
