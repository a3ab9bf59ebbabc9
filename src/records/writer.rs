//! Writes games in any format, and keeps a list of what that format had no room for.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::dead_ends::DeadEnds;
use super::format::{Format, Hints};
use super::formats::{piskvork, renlib, sgf, yixin_db};
use super::note::Note;
use super::reader::Reader;
use super::record::{Reason, Record};
use super::tree::NodeId;
use crate::rules::notation::{self, FirstRow, NO_MOVES};
use crate::rules::{Cell, Point, Side};

/// The choices that some formats leave open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    /// For pos notation.
    pub first_row: FirstRow,
    /// For a RenLib library, which does not state its encoding. All else is UTF-8.
    pub encoding: Option<&'static Encoding>,
}

/// The two library formats merge all games into one, so they are written only by [`Writer::finish`].
pub(crate) struct Writer {
    format: Format,
    style: Style,
    library: renlib::Library,
    database: yixin_db::Database,
    dropped: BTreeSet<&'static str>,
    dead_ends: DeadEnds,
}

impl Writer {
    pub fn new(format: Format, style: Style) -> Writer {
        let (library, database, dropped, dead_ends) = Default::default();
        Writer { format, style, library, database, dropped, dead_ends }
    }

    /// `name` is that of the file, on which the order of the names in a rec file depends.
    pub fn write(&mut self, out: &mut impl Write, name: &Path, record: &Record) -> Result<()> {
        self.note_losses(name, record);
        match self.format {
            Format::Sgf => Ok(sgf::write(out, record)?),
            Format::RenLib => self.library.add(record),
            Format::YixinDatabase => {
                let dead_ends = self.database.add(record)?;
                self.dead_ends.add(record, &dead_ends, self.style.first_row);
                Ok(())
            }
            _ => self.write_main_line(out, name, &record.in_turns()?),
        }
    }

    fn write_main_line(&self, out: &mut impl Write, name: &Path, record: &Record) -> Result<()> {
        let points = record.points();
        let line = match self.format {
            Format::Psq => return Ok(piskvork::write_psq(out, record)?),
            Format::Rec => return Ok(piskvork::write_rec(out, name, record)?),
            _ if points.is_empty() => NO_MOVES.to_owned(),
            Format::Pos => record.notation(self.style.first_row).pos(&points),
            Format::Offset => notation::offsets(&points, record.size),
            Format::Coordinates => points.iter().map(Point::to_string).collect::<Vec<_>>().join(";"),
            format => bail!("Pentad reads {}, but does not write it", format.name()),
        };
        Ok(writeln!(out, "{line}")?)
    }

    /// Ends the file, and says in a sentence what was left out of it, if anything was.
    pub fn finish(self, out: &mut impl Write) -> Result<Option<String>> {
        match self.format {
            Format::RenLib => self.library.write(out, self.style.encoding)?,
            Format::YixinDatabase => self.database.write(out)?,
            _ => {}
        }
        let dropped = Vec::from_iter(self.dropped).join(", ");
        let dropped =
            (!dropped.is_empty()).then(|| format!("{} has no room for: {dropped}", self.format.name()));
        Ok(dropped.into_iter().chain(self.dead_ends.warning()).reduce(|one, other| format!("{one}; {other}")))
    }

    fn note_losses(&mut self, name: &Path, record: &Record) {
        use Format::{Psq, Rec, RenLib, Sgf, YixinDatabase as Db};
        let format = self.format;
        if format == Sgf {
            return;
        }
        let mut lose = |what, present: bool, kept_by: &[Format]| {
            if present && !kept_by.contains(&format) {
                self.dropped.insert(what);
            }
        };
        let (tree, line) = (&record.tree, record.main_line());
        let details = [&record.title, &record.date, &record.remark, &record.opening_rule];
        let is_from_psq = format == Psq && record.psq.is_some();
        let implied_size = record.assumed_variant().classic_size();
        let ends_off_board = record.decision.is_some_and(|decision| decision.reason != Reason::Play);
        lose("names", record.names.iter().any(|name| !name.is_empty()), &[Psq, Rec]);
        lose("the rule", record.variant.is_some() && !is_from_psq, &[Db]);
        lose("the board's size", format != Rec && record.size != implied_size, &[Psq, Db]);
        lose("the board's size", format == Rec && record.size != piskvork::REC_SIZE, &[]);
        lose("the result", record.decision.is_some() && !is_from_psq && !piskvork::holds_result(record), &[]);
        lose("the result", ends_off_board, &[Psq, Rec]);
        lose("the result", is_from_psq && piskvork::loses_winner(record, name), &[]);
        lose("game details", details.iter().any(|text| !text.is_empty()), &[]);
        lose("game details", !record.event.is_empty() && !is_from_psq, &[]);
        lose("the moves after a pass or a later set-up", line.is_cut, &[RenLib, Db]);
        lose("set-up stones, which became moves", !line.setup.is_empty(), &[Db]);
        lose("the side to move", line.side_at(0) != Side::after(line.setup.len()), &[RenLib, Db]);
        for node in tree.preorder() {
            lose("variations", tree.is_variation(node), &[RenLib, Db]);
            lose("passes", tree.play(node).is_some_and(|play| play.point.is_none()), &[RenLib, Db]);
            for note in tree.notes(node) {
                match note {
                    Note::Comment(_) => lose("comments", true, &[RenLib, Db]),
                    Note::Label(..) => lose("labels", true, &[RenLib, Db]),
                    Note::Mark(..) => lose("marks", true, &[]),
                    Note::Time(_) => lose("times", true, &[Psq, Rec]),
                    Note::Evaluation(evaluation) => {
                        let has_point = tree.play(node).is_some_and(|play| play.point.is_some());
                        let is_verdict = has_point && matches!(evaluation.label, Some('w' | 'l'));
                        lose("scores", true, if is_verdict { &[RenLib, Db] } else { &[Db] });
                    }
                    // A library can only add stones, by playing them.
                    Note::Setup(_, Cell::Empty | Cell::Dead) if node != NodeId::ROOT => {
                        lose("variations that remove stones", format == RenLib, &[]);
                    }
                    Note::Other { name, .. } if renlib::keeps(name) => lose("marks", true, &[RenLib]),
                    Note::Other { name, .. } => lose("other SGF properties", !sgf::is_respelt(name), &[]),
                    Note::Setup(..) | Note::ToMove(_) => {}
                }
            }
        }
    }
}

/// One game as SGF, which holds all that a record does.
pub(crate) fn to_sgf(record: &Record) -> String {
    let mut bytes = Vec::new();
    sgf::write(&mut bytes, record).expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("SGF is written as UTF-8")
}

/// The inverse of [`to_sgf`].
pub(crate) fn from_sgf(text: &str) -> Result<Record> {
    let hints = Hints { format: Some(Format::Sgf), encoding: Some(UTF_8), ..Hints::default() };
    let mut reader = Reader::open(Cursor::new(text.to_owned()), Path::new(""), hints)?;
    let record = reader.next_game()?.context("the text holds no game")?;
    ensure!(reader.next_game()?.is_none(), "the text holds more than one game");
    Ok(record)
}
