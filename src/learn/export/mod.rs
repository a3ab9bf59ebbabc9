//! Self-play games in formats that other programs read. `docs/learning.md` describes their fields.

mod json_lines;
mod numpy;

use std::io::Write;

use anyhow::Result;

use crate::records::played_game::PlayedGame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub(crate) enum Export {
    #[strum(serialize = "jsonl")]
    JsonLines,
    #[strum(serialize = "npy")]
    NumPy,
}

impl Export {
    pub const ALL: [Export; 2] = [Export::JsonLines, Export::NumPy];

    /// Also its extension.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The export of this name or extension, in any letter case.
    pub fn named(name: &str) -> Option<Export> {
        Export::ALL.into_iter().find(|export| export.name().eq_ignore_ascii_case(name))
    }

    pub fn begin<W: Write>(self, out: W) -> Result<Exporter<W>> {
        Ok(Exporter { out, array: (self == Export::NumPy).then(numpy::Array::new).transpose()? })
    }
}

/// Takes games one at a time, and keeps none in memory.
pub(crate) struct Exporter<W> {
    out: W,
    /// `None` for JSON lines.
    array: Option<numpy::Array>,
}

impl<W: Write> Exporter<W> {
    pub fn add(&mut self, game: &PlayedGame) -> Result<()> {
        match &mut self.array {
            Some(array) => array.add(game),
            None => Ok(json_lines::write(&mut self.out, game)?),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.array.map_or(Ok(()), |array| array.write(&mut self.out))
    }
}
