//! How far a network is from the long searches of a yardstick.

use std::io::BufRead;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::losses::Losses;
use super::model::Model;
use super::samples::{Samples, scratch_board};
use super::targets::Targets;
use super::trainer::Trainer;
use crate::gomoku::nnue::Network;
use crate::records::games_file::GamesReader;

/// A position is even if the long search puts its win chance within this of a half.
const EVEN: f32 = 0.4;

/// The positions that are even, those that are proved, and the rest.
pub(crate) struct Yardstick([Samples; 3]);

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Measures {
    pub all: Measure,
    pub even: Measure,
    /// The positions that the long search has proved.
    pub decided: Measure,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Measure {
    pub positions: u64,
    /// The mean of the squared difference in win chance.
    pub squared_error: f64,
    /// Minus the logarithm of the chance that the policy gives the search's move. Lost positions are left out.
    pub policy: f64,
    /// The share of positions in which the policy's favourite is the search's move.
    pub accuracy: f64,
}

impl Yardstick {
    pub fn built_in() -> Yardstick {
        let reader = GamesReader::new(&include_bytes!("../../../networks/yardstick.games")[..]);
        reader.and_then(Yardstick::new).expect("the built-in yardstick is sound")
    }

    pub fn read(path: &Path) -> Result<Yardstick> {
        let reader = GamesReader::open(path)?;
        let is_yardstick = reader.settings.get("yardstick_nodes").is_some();
        ensure!(is_yardstick, "{} holds games, and is not from `pentad yardstick make`", path.display());
        Yardstick::new(reader)
    }

    fn new(mut reader: GamesReader<impl BufRead>) -> Result<Yardstick> {
        let (mut parts, mut board) = (<[Samples; 3]>::default(), scratch_board());
        while let Some(game) = reader.next_game()? {
            let mut samples = Samples::default();
            samples.add(&game, &mut board, 0.0);
            let is_even = samples.list.iter().all(|sample| (sample.target - 0.5).abs() <= EVEN);
            let is_proved = game.moves.iter().all(|searched| searched.score.plies_to_end().is_some());
            parts[if is_even { 0 } else { 2 - usize::from(is_proved) }].append(samples);
        }
        ensure!(parts.iter().any(|part| !part.list.is_empty()), "the yardstick holds no positions");
        Ok(Yardstick(parts))
    }

    pub fn measure(&self, network: &Network) -> Measures {
        let mut trainer = Trainer::new(Model::of(network), Targets::default());
        let parts = self.0.each_ref().map(|part| trainer.validate(part));
        let mut all = Losses::default();
        parts.iter().for_each(|&part| all += part);
        Measures { all: Measure::new(&all), even: Measure::new(&parts[0]), decided: Measure::new(&parts[1]) }
    }
}

impl Measure {
    fn new(losses: &Losses) -> Measure {
        Measure {
            positions: losses.positions as u64,
            squared_error: losses.squared_error / losses.positions.max(1.0),
            policy: losses.policy / losses.policy_positions.max(1.0),
            accuracy: losses.best_moves_found / losses.policy_positions.max(1.0),
        }
    }
}
