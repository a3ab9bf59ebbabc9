//! A NumPy structured array with one row for each searched position.

use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, Write};

use anyhow::{Context, Result};
use npyz::{AutoSerialize, DType, Field, TypeWrite, WriteOptions, WriterBuilder};
use serde_json::Value;

use crate::records::games_file::{self, GamesReader};
use crate::records::played_game::{LISTED_MOVES, PlayedGame, WHOLE_SHARE};
use crate::rules::{Outcome, Point, Side, Size};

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
        let header = WriteOptions::new_header_only().dtype(self.dtype()).shape(&[self.rows]);
        header.writer(&mut *out).write_header_only()?;
        let (mut games, mut index) = (GamesReader::new(BufReader::new(self.spool.get_ref()))?, 0);
        while let Some(game) = games.next_game()? {
            self.write_rows(out, &game, index)?;
            index += 1;
        }
        Ok(())
    }

    /// The board's shape is known only now, so a row can have no Rust type.
    fn dtype(&self) -> DType {
        let line = DType::Array(self.width.into(), u8::default_dtype().into());
        let fields = [
            ("version", u8::default_dtype()),
            ("game", i64::default_dtype()),
            ("ply", i16::default_dtype()),
            ("rule", u8::default_dtype()),
            ("to_move", u8::default_dtype()),
            ("board", DType::Array(self.height.into(), line.into())),
            ("played", i16::default_dtype()),
            ("best", i16::default_dtype()),
            ("score", i16::default_dtype()),
            ("win_chance", f32::default_dtype()),
            ("result", f32::default_dtype()),
            ("distribution_moves", <[i16; LISTED_MOVES]>::default_dtype()),
            ("distribution_shares", <[f32; LISTED_MOVES]>::default_dtype()),
        ];
        DType::Record(fields.map(|(name, dtype)| Field { name: name.into(), dtype }).into())
    }

    /// The fields are in the order of [`Array::dtype`].
    fn write_rows(&self, out: &mut impl Write, game: &PlayedGame, index: i64) -> Result<()> {
        let cell = |point: Point| i16::from(point.y) * i16::from(self.width) + i16::from(point.x);
        let colour = |ply| Side::after(ply).index() as u8 + 1;
        let points = Size::new(self.width, self.height).points();
        let mut board: Vec<u8> =
            points.map(|point| if game.setting.size().contains(point) { EMPTY } else { OFF_BOARD }).collect();
        for (ply, &point) in game.opening.iter().enumerate() {
            board[cell(point) as usize] = colour(ply);
        }
        for (searched, ply) in game.moves.iter().zip(game.opening.len()..) {
            let result = match game.outcome {
                Outcome::Win(side) => f32::from(side == Side::after(ply)),
                Outcome::Draw => 0.5,
            };
            let mut listed = [(NO_MOVE, 0.0); LISTED_MOVES];
            for (entry, &(point, share)) in listed.iter_mut().zip(&searched.distribution) {
                *entry = (cell(point), f32::from(share) / f32::from(WHOLE_SHARE));
            }
            put(out, VERSION)?;
            put(out, index)?;
            put(out, ply as i16)?;
            put(out, [game.setting.rule().bits() as u8, colour(ply)])?;
            out.write_all(&board)?;
            put(out, [cell(searched.played), cell(searched.best), searched.score.to_bits()])?;
            put(out, [searched.score.win_chance() as f32, result])?;
            put(out, listed.map(|(cell, _)| cell))?;
            put(out, listed.map(|(_, share)| share))?;
            board[cell(searched.played) as usize] = colour(ply);
        }
        Ok(())
    }
}

fn put<T: AutoSerialize>(out: &mut impl Write, value: T) -> Result<()> {
    Ok(T::writer(&T::default_dtype())?.write_one(out, &value)?)
}
