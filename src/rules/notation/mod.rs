//! Moves as people and programs write them. Every reader of moves is built from the parts here.
//!
//! | Notation    | Example      | Meaning                                                     |
//! |-------------|--------------|-------------------------------------------------------------|
//! | Pos         | `h8i9`       | A column letter, and a row number from 1 at the [`FirstRow`]|
//! | Coordinates | `7,7;8,8`    | Column and row from 0 at the top left, as in the protocol   |
//! | Offsets     | `0,0, 1,1`   | Column and row from the centre, as in Gomocup's openings    |
//! | Columns     | `4453`       | Connect Four's columns from 1; `10,4,5` with ten or more    |
//! | Cells       | `519`        | Tic-tac-toe's cells from 1, in reading order                |
//!
//! Numbers alone do not show which notation they are in, so that depends on where they come from:
//! [`parse_game`] reads an argument, [`parse_list`] a line of a file, and [`parse_move`] a typed move.

mod naming;
mod read;
mod write;

pub use naming::FirstRow;
pub(crate) use naming::{NO_MOVES, Notation};
pub(crate) use read::{
    OutsideBoard, is_separator, landing, parse_coordinate, parse_coordinates, parse_game, parse_list,
    parse_move, parse_offsets, parse_points, parse_pos,
};
pub(crate) use write::{letters, offsets, pos, side_name};
