//! A NumPy structured array, in version 1.0 of the NPY format, with one row for each searched position.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::records::games_file::{self, GamesReader};
use crate::records::played_game::{LISTED_MOVES, PlayedGame, WHOLE_SHARE};
use crate::rules::{Outcome, Point, Side};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The rows begin at a multiple of this many bytes.
const ALIGNMENT: usize = 64;
/// Of our fields. Each row holds it, since the format allows nothing more in its header.
const VERSION: u8 = 1;
const EMPTY: u8 = 0;
const OFF_BOARD: u8 = 3;
const NO_MOVE: i16 = -1;
const CANNOT_SPOOL: &str = "cannot write a temporary file";

/// The header needs the count of rows and the largest board, so the games wait in a temporary file.
pub(super) struct Array {
    spool: BufWriter<File>,
    rows: u64,
    width: u8,
    height: u8,
}

impl Array {
    pub fn new() -> Result<Array> {
        let mut spool = BufWriter::new(tempfile::tempfile().context(CANNOT_SPOOL)?);
        spool.write_all(&games_file::header(&Value::Null)).context(CANNOT_SPOOL)?;
        Ok(Array { spool, rows: 0, width: 0, height: 0 })
    }

    pub fn add(&mut self, game: &PlayedGame) -> Result<()> {
        let size = game.setting.size();
        (self.width, self.height) = (self.width.max(size.width), self.height.max(size.height));
        self.rows += game.moves.len() as u64;
        self.spool.write_all(&games_file::encode(game, games_file::VERSION)).context(CANNOT_SPOOL)
    }

    pub fn write(mut self, out: &mut impl Write) -> Result<()> {
        self.spool.rewind().context(CANNOT_SPOOL)?;
        out.write_all(&self.header())?;
        let (mut games, mut index) = (GamesReader::new(BufReader::new(self.spool.get_ref()))?, 0);
        while let Some(game) = games.next_game()? {
            self.write_rows(out, &game, index)?;
            index += 1;
        }
        Ok(())
    }

    fn header(&self) -> Vec<u8> {
        let Array { rows, width, height, .. } = self;
        let mut text = format!(
            "{{'descr': [('version', '|u1'), ('game', '<i8'), ('ply', '<i2'), ('rule', '|u1'), \
             ('to_move', '|u1'), ('board', '|u1', ({height}, {width})), ('played', '<i2'), ('best', '<i2'), \
             ('score', '<i2'), ('win_chance', '<f4'), ('result', '<f4'), \
             ('distribution_moves', '<i2', ({LISTED_MOVES},)), \
             ('distribution_shares', '<f4', ({LISTED_MOVES},))], 'fortran_order': False, 'shape': ({rows},)}}"
        );
        let length = MAGIC.len() + size_of::<u16>() + text.len() + 1;
        text += &" ".repeat(length.next_multiple_of(ALIGNMENT) - length);
        text.push('\n');
        [MAGIC, &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
    }

    /// The fields are in the order of [`Array::header`].
    fn write_rows(&self, out: &mut impl Write, game: &PlayedGame, index: i64) -> io::Result<()> {
        let cell = |point: Point| i16::from(point.y) * i16::from(self.width) + i16::from(point.x);
        let colour = |ply| Side::after(ply).index() as u8 + 1;
        let points = (0..self.height).flat_map(|y| (0..self.width).map(move |x| Point::new(x, y)));
        let mut board: Vec<u8> =
            points.map(|point| if game.setting.size().contains(point) { EMPTY } else { OFF_BOARD }).collect();
        for (ply, &point) in game.opening.iter().enumerate() {
            board[cell(point) as usize] = colour(ply);
        }
        let mut rows = Vec::new();
        for (searched, ply) in game.moves.iter().zip(game.opening.len()..) {
            let result = match game.outcome {
                Outcome::Win(side) => f32::from(side == Side::after(ply)),
                Outcome::Draw => 0.5,
            };
            let mut listed = [(NO_MOVE, 0.0); LISTED_MOVES];
            for (entry, &(point, share)) in listed.iter_mut().zip(&searched.distribution) {
                *entry = (cell(point), f32::from(share) / f32::from(WHOLE_SHARE));
            }
            rows.push(VERSION);
            rows.extend(index.to_le_bytes());
            rows.extend((ply as i16).to_le_bytes());
            rows.extend([game.setting.rule().bits() as u8, colour(ply)]);
            rows.extend(&board);
            rows.extend([searched.played, searched.best].iter().flat_map(|&point| cell(point).to_le_bytes()));
            rows.extend(searched.score.to_bits().to_le_bytes());
            rows.extend([searched.score.win_chance() as f32, result].iter().flat_map(|it| it.to_le_bytes()));
            rows.extend(listed.iter().flat_map(|(cell, _)| cell.to_le_bytes()));
            rows.extend(listed.iter().flat_map(|(_, share)| share.to_le_bytes()));
            board[cell(searched.played) as usize] = colour(ply);
        }
        out.write_all(&rows)
    }
}
