//! Plays pairs of games on all threads. Experiments, `tune` and the test in `learn` share it.
//!
//! A pair is two games from one opening, with the colours exchanged.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::game::{self, Conditions, PlayedGame, Player, Seat};
use crate::gomoku::nnue::Network;
use crate::learn::openings::OpeningGenerator;
use crate::learn::{random_stream, small_engine};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Position, Setting};
use crate::search::Stop;

const OPENING_NODES: u64 = 2_000;
const OPENING_BALANCE: i32 = 90;

pub(crate) struct Runner {
    /// Pair n is played on board n modulo their number.
    pub boards: Vec<Setting>,
    /// A board that has no book gets generated openings.
    pub books: Vec<(Setting, Vec<Vec<Point>>)>,
    pub seed: u64,
    pub conditions: Conditions,
}

/// A pair to be played.
pub(crate) struct Pairing {
    pub number: u64,
    pub players: [Player; 2],
    /// The first engine's half points in the games that an earlier run has played.
    pub played: [Option<u8>; 2],
}

pub(crate) enum Event {
    /// A game has just ended, in which engine number `black` had black.
    Game { pair: u64, black: usize, game: PlayedGame },
    /// Pairs are told in the order given, so that no decision depends on threads or kills.
    Pair { pair: u64, half_points: u8 },
}

impl Runner {
    pub fn new(boards: Vec<Setting>, seed: u64) -> Runner {
        Runner { boards, books: Vec::new(), seed, conditions: Conditions::default() }
    }

    pub fn board(&self, pair: u64) -> Setting {
        self.boards[(pair % self.boards.len() as u64) as usize]
    }

    /// How many of the first `pairs` are played on `board`.
    pub(super) fn pairs_on(&self, board: Setting, pairs: u64) -> u64 {
        let count = |boards: &[Setting]| boards.iter().filter(|&&other| other == board).count() as u64;
        let length = self.boards.len() as u64;
        pairs / length * count(&self.boards) + count(&self.boards[..(pairs % length) as usize])
    }

    /// Plays on the current rayon pool until the pairings end or `stop` is raised, which `listen` may do.
    pub fn run(
        &self,
        pairings: impl Iterator<Item = Pairing> + Send,
        stop: &Stop,
        listen: impl FnMut(Event) -> Result<()> + Send,
    ) -> Result<()> {
        let shared = Mutex::new((listen, BTreeMap::new(), 0));
        let lock = || shared.lock().expect("listening does not panic");
        pairings.take_while(|_| !stop.is_raised()).enumerate().par_bridge().try_for_each(
            |(place, pairing)| {
                let Some(half_points) = self.play(&pairing, stop, |event| lock().0(event))? else {
                    return Ok(());
                };
                let (listen, waiting, told) = &mut *lock();
                waiting.insert(place, Event::Pair { pair: pairing.number, half_points });
                while !stop.is_raised()
                    && let Some(event) = waiting.remove(told)
                {
                    *told += 1;
                    listen(event)?;
                }
                Ok(())
            },
        )
    }

    /// Plays the games that the pair lacks, and gives its half points unless it was stopped.
    fn play(&self, pairing: &Pairing, stop: &Stop, tell: impl Fn(Event) -> Result<()>) -> Result<Option<u8>> {
        let mut half_points = pairing.played.iter().flatten().sum();
        if pairing.played.contains(&None) {
            let opening = self.opening(pairing.number)?;
            let mut seats =
                pairing.players.each_ref().map(|player| Seat::new(player, &opening, self.conditions));
            for black in (0..2).filter(|&black| pairing.played[black].is_none()) {
                let Some(game) = game::play(&mut seats, &opening, black, self.conditions, stop) else {
                    return Ok(None);
                };
                half_points += game.half_points;
                tell(Event::Game { pair: pairing.number, black, game })?;
            }
        }
        Ok(Some(half_points))
    }

    /// It does not depend on the players. Each further lap of a book is turned or mirrored.
    fn opening(&self, pair: u64) -> Result<Position> {
        let setting = self.board(pair);
        if let Some((_, book)) = self.books.iter().find(|(board, _)| *board == setting) {
            let (round, length) = (self.pairs_on(setting, pair), book.len() as u64);
            let symmetries = Vec::from_iter(Symmetry::all(setting.variant(), setting.size()));
            let symmetry = symmetries[(round / length % symmetries.len() as u64) as usize];
            let moves = book[(round % length) as usize].iter().map(|&point| symmetry.apply(point));
            return Position::from_moves(setting.variant(), setting.size(), &Vec::from_iter(moves));
        }
        let stones = 3..=(setting.size().cells() / 4).min(8);
        let generator = OpeningGenerator { setting, stones, nodes: OPENING_NODES, balance: OPENING_BALANCE };
        let mut judge = small_engine(&Network::embedded(), &[], OPENING_NODES);
        (generator.make(&mut judge, &mut random_stream(self.seed, pair)))
            .with_context(|| format!("{} has no even openings", setting.gomoku_name()))
    }
}
