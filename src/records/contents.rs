//! Unpacks a file, and tells its format: by its contents where they leave no doubt, and else by its name.

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use lz4_flex::frame::FrameDecoder;

use super::format::{Format, Hints};
use super::formats::*;
use super::text::Text;

/// Enough bytes to tell every binary format.
const HEAD_SIZE: u64 = 4096;
/// Files that share an extension with a record, or that often hold records.
const OTHER_FILES: [(&[u8], &str); 7] = [
    (b"SQLite format 3", "an SQLite database"),
    (b"Pentad database\0", "a Pentad database"),
    (b"redb\x1a", "a Pentad database"),
    (b"!<arch>", "a linker's library"),
    (b"PK\x03\x04", "a ZIP archive, which must be unpacked first"),
    (b"Rar!", "a RAR archive, which must be unpacked first"),
    (b"7z\xbc\xaf", "a 7z archive, which must be unpacked first"),
];

pub(crate) enum Contents {
    Binary(Format, Box<dyn Read>),
    /// With no format, the text is in none that has a mark of its own. It may still be a list of moves.
    Text(Option<Format>, Text),
}

impl Contents {
    /// `name` is the file's, or empty.
    pub fn of(source: impl Read + 'static, name: &Path, hints: &Hints) -> Result<Contents> {
        let (head, source) = peek(source)?;
        let (head, source) = match head[..] {
            _ if binary_pos::fits(&head) => (head, source),
            [0x1f, 0x8b, 8, ..] => peek(Unpacked(MultiGzDecoder::new(source), "gzip"))?,
            [0x04, 0x22, 0x4d, 0x18, ..] => peek(Unpacked(FrameDecoder::new(source), "LZ4"))?,
            _ => (head, source),
        };
        let by_name = Format::of_path(name);
        let is_binary = |format: &Format| format.is_library() || *format == Format::BinaryPos;
        let named = hints.format.map_or_else(|| binary_format(&head, by_name), |named| Ok(Some(named)))?;
        if let Some(format) = named.filter(is_binary) {
            return Ok(Contents::Binary(format, source));
        }
        let mut text = Text::new(source, hints.encoding)?;
        let head = &String::from_utf8_lossy(text.peek()?).trim_start().to_owned();
        // Pentad's own results are JSON, whatever their name.
        let is_json = head.starts_with('{');
        let by_name = by_name.filter(|format| !is_binary(format) && *format != Format::Pos && !is_json);
        ensure!(
            named.is_some() || !head.contains('\0'),
            "its format is unknown: it has zero bytes, as UTF-16 with no byte-order mark does; Pentad reads {}",
            Format::IN_WORDS
        );
        // A rec file has no mark, only a shape.
        let is_rec = !is_json && !move_list::begins_with_a_move(head) && piskvork::fits_rec(head);
        // Its first line is a name, which may look like the mark of another format.
        let by_both = by_name.filter(|&format| format == Format::Rec && is_rec && !piskvork::fits_psq(head));
        let format = named.or(by_both).or_else(|| text_format(head)).or(by_name);
        let format = format.or(is_rec.then_some(Format::Rec));
        Ok(Contents::Text(format, text))
    }

    pub fn format(&self) -> Format {
        match *self {
            Contents::Binary(format, _) | Contents::Text(Some(format), _) => format,
            Contents::Text(None, _) => Format::Pos,
        }
    }
}

/// A decoder, and the name of its packing for its errors.
struct Unpacked<R>(R, &'static str);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|why| match why.kind() {
            ErrorKind::Interrupted => why,
            ErrorKind::UnexpectedEof => {
                io::Error::other(format!("the file ends inside its {} packing, so it is cut short", self.1))
            }
            _ => io::Error::other(format!("its {} packing is damaged: {why}", self.1)),
        })
    }
}

/// The first bytes, and a source that still begins with them.
fn peek(mut source: impl Read + 'static) -> Result<(Vec<u8>, Box<dyn Read>)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_SIZE).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

fn binary_format(head: &[u8], by_name: Option<Format>) -> Result<Option<Format>> {
    if let Some((_, what)) = OTHER_FILES.iter().find(|(magic, _)| head.starts_with(magic)) {
        bail!("it is not a game record, but {what}");
    }
    Ok(if proof::fits(head) {
        Some(Format::Proof)
    } else if renlib::fits(head, by_name == Some(Format::RenLib)) {
        Some(Format::RenLib)
    } else if binary_pos::fits(head) {
        Some(Format::BinaryPos)
    } else {
        yixin_db::fits(head).then_some(Format::YixinDatabase)
    })
}

fn text_format(head: &str) -> Option<Format> {
    type Test = fn(&str) -> bool;
    let tests: [(Format, Test); 9] = [
        (Format::Psq, piskvork::fits_psq),
        (Format::C5, c5::fits),
        (Format::PlayOk, playok::fits),
        (Format::RenjuNet, renjunet::fits),
        (Format::YixinSav, yixin_sav::fits),
        (Format::Sgf, sgf::fits),
        (Format::Bdt, bdt::fits),
        (Format::Diagram, text_diagram::fits),
        (Format::PlayOkLink, playok_link::fits),
    ];
    tests.into_iter().find(|(_, fits)| fits(head)).map(|(format, _)| format)
}
