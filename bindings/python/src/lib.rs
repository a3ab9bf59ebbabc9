//! `pentad._native`, on which the Python modules beside it build. `_native.pyi` has its types.

mod board;
mod service;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(pentad, PentadError, PyValueError, "Bad input or a failure, with its cause.");

fn error(why: impl Into<anyhow::Error>) -> PyErr {
    PentadError::new_err(format!("{:#}", why.into()))
}

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pentad::{FirstRow, GameRecord};
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::PentadError;
    #[pymodule_export]
    use super::board::{Board, cells};
    use super::error;
    #[pymodule_export]
    use super::service::Service;

    /// Each game of a file as SGF. Those that name no game are played on the `board`.
    #[pyfunction]
    fn read_games(py: Python, bytes: &[u8], name: PathBuf, board: Option<Board>) -> PyResult<Vec<String>> {
        py.detach(|| {
            let games = match board.map(|board| board.position) {
                Some(board) => GameRecord::read_all_as(bytes, &name, board.variant(), board.size()),
                None => GameRecord::read_all(bytes, &name),
            };
            Ok(games.map_err(error)?.iter().map(GameRecord::to_sgf).collect())
        })
    }

    /// The position of a sound proof, and its winner.
    #[pyfunction]
    fn verify(py: Python, bytes: &[u8]) -> PyResult<(Board, String)> {
        let (position, winner) = py.detach(|| pentad::verify_proof(bytes)).map_err(error)?;
        Ok((Board::of(&GameRecord::new(&position, ["", ""]), FirstRow::Top), winner.to_string()))
    }

    #[pyfunction]
    fn run_cli(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pentad::run_cli_with(arguments))
    }

    #[pyfunction]
    fn run_protocol(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pentad::run_protocol_with(arguments))
    }
}
