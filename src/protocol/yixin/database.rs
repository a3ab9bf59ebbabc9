//! The position database, as Yixin-Board uses it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::database_command::{DatabaseCommand, Filter, Query, Transfer};
use crate::database::{Database, Entry, Findings, Importer};
use crate::records::text::printable;
use crate::records::{Evaluation, Format, Hints, Note, Reader, Style, Writer};
use crate::rules::{Cell, Point, Position, Setting, Side};
use crate::search::{Report, Score};
use crate::system::new_file::NewFile;

/// In the folder where the engine runs, which is the GUI's.
const USUAL_NAME: &str = "positions.pentad";
/// The GUI waits for our answers, so we wait only this long for another program.
const PATIENCE: Duration = Duration::from_millis(500);

pub(in crate::protocol) struct OpenDatabase {
    database: Database,
    is_used: bool,
    is_read_only: bool,
    /// The position of the last query, which is the one on the GUI's board.
    shown: Option<Position>,
}

impl Default for OpenDatabase {
    fn default() -> OpenDatabase {
        let database = Database::at(Path::new(USUAL_NAME), PATIENCE);
        OpenDatabase { database, is_used: false, is_read_only: false, shown: None }
    }
}

impl OpenDatabase {
    /// Gives the lines of the reply. A failure is only a message, since the GUI expects no ERROR.
    pub fn execute(&mut self, command: DatabaseCommand, setting: Result<Setting>) -> Vec<String> {
        let said = match command {
            DatabaseCommand::Use(is_used) => {
                self.is_used = is_used;
                Ok(Vec::new())
            }
            DatabaseCommand::ReadOnly(is_read_only) => {
                self.is_read_only = is_read_only;
                Ok(Vec::new())
            }
            _ if !self.is_used => Ok(Vec::new()),
            DatabaseCommand::Save => Ok(vec![format!("every change is already saved in {}", self.name())]),
            DatabaseCommand::Query(query, moves) => {
                setting.and_then(|setting| self.query(query, &position(setting, &moves)?))
            }
            DatabaseCommand::Transfer(transfer, path) => {
                setting.and_then(|setting| self.transfer(transfer, &path, setting))
            }
        };
        messages(said)
    }

    /// Stores a search's result, and gives a message if that fails.
    pub fn keep(&self, position: &Position, report: &Report) -> Vec<String> {
        let has_dead_cells = position.size().points().any(|point| position.cell(point) == Cell::Dead);
        let is_wanted = self.is_used && !self.is_read_only && !has_dead_cells && report.depth > 0;
        let stored = if is_wanted { self.database.add_analysis(position, report) } else { Ok(()) };
        messages(stored.map(|()| Vec::new()))
    }

    fn name(&self) -> String {
        printable(&self.database.path().display().to_string())
    }

    fn query(&mut self, query: Query, position: &Position) -> Result<Vec<String>> {
        self.shown = Some(position.clone());
        let database = &self.database;
        let is_a_read = matches!(query, Query::Moves { .. } | Query::Value | Query::Text);
        ensure!(is_a_read || !self.is_read_only, "it is read-only");
        match query {
            Query::Moves { text } => return self.moves(position, text),
            Query::Value => return Ok(vec![value_line(database.entry(position)?.as_ref())]),
            Query::Text => return Ok(vec![text_line(database.entry(position)?.as_ref())]),
            Query::SetValue { label, value, depth } => {
                self.change_evaluation(position, |old| Evaluation {
                    label: label.unwrap_or(old.label),
                    value: value.unwrap_or(old.value),
                    depth: depth.unwrap_or(old.depth),
                    bound: if value.or(depth).is_some() { Evaluation::EXACT } else { old.bound },
                })?;
                return self.query(Query::Value, position);
            }
            Query::SetForced(is_forced) => self.change_evaluation(position, |old| Evaluation {
                label: if is_forced { Some('!') } else { old.label.filter(|&label| label != '!') },
                ..old
            })?,
            // The GUI sends the text of its box whenever that loses the focus, changed or not.
            Query::SetText(text) if database.entry(position)?.as_ref().map_or("", Entry::comment) == text => {
            }
            Query::SetText(text) => database.set_comment(position, &text)?,
            Query::SetLabel(point, text) => {
                ensure!(position.size().contains(point), "{point} is outside the board");
                database.set_label(position, point, &text)?;
            }
            Query::Delete => database.forget(position)?,
            Query::DeleteAfter { filter, is_recursive } => {
                let count = database.forget_after(position, |entry| passes(filter, entry), is_recursive)?;
                let said = vec![format!("deleted {count} positions")];
                return Ok([said, self.moves(position, false)?].concat());
            }
        }
        Ok(Vec::new())
    }

    fn change_evaluation(
        &self,
        position: &Position,
        change: impl FnOnce(Evaluation) -> Evaluation,
    ) -> Result<()> {
        self.database.edit(position, |notes| {
            let evaluation = change(notes.iter().find_map(Note::as_evaluation).unwrap_or_default());
            notes.retain(|note| note.as_evaluation().is_none());
            notes.push(Note::Evaluation(evaluation));
        })
    }

    fn moves(&self, position: &Position, with_text: bool) -> Result<Vec<String>> {
        let found =
            if self.database.exists() { self.database.explore(position)? } else { Findings::default() };
        let mut lines = vec!["DATABASE REFRESH".to_owned()];
        for point in position.open_points() {
            let child = found.moves.iter().find(|each| each.points.contains(&point));
            let label = found.entry.iter().flat_map(Entry::labels).find(|label| label.0 == point);
            if child.is_none() && label.is_none() {
                continue;
            }
            let entry = child.and_then(|child| child.entry.as_ref());
            let tag = entry.and_then(|entry| packed(&tag(entry))).unwrap_or(-1);
            let Evaluation { value, depth, bound, .. } =
                entry.and_then(Entry::evaluation).unwrap_or_default();
            let has_comment = u8::from(entry.is_some_and(|entry| !entry.comment().is_empty()));
            let (Point { x, y }, label) = (point, printable(label.map_or("", |label| label.1)));
            lines.push(format!("DATABASE {x} {y} {tag} {value} {depth} {bound} {has_comment} {label}"));
        }
        lines.push("DATABASE DONE".into());
        lines.extend(with_text.then(|| text_line(found.entry.as_ref())));
        Ok(lines)
    }

    fn transfer(&mut self, transfer: Transfer, path: &Path, setting: Setting) -> Result<Vec<String>> {
        let name = printable(&path.display().to_string());
        ensure!(transfer != Transfer::Import || !self.is_read_only, "it is read-only");
        match transfer {
            Transfer::Open => return self.open(path, setting),
            Transfer::Import => import(&self.database, path, setting).context(name.clone())?,
            Transfer::Split => self.export(path, Format::YixinDatabase, setting)?,
            Transfer::ToLibrary => self.export(path, Format::RenLib, setting)?,
        }
        Ok(vec![format!("{} {name}", if transfer == Transfer::Import { "imported" } else { "wrote" })])
    }

    /// A Yixin database is not changed. It is copied once into one of ours beside it, which is used from then on.
    fn open(&mut self, path: &Path, setting: Setting) -> Result<Vec<String>> {
        let mut database = Database::at(path, PATIENCE);
        if database.exists() && !Database::is_one(path) {
            let mut beside = PathBuf::from(path);
            beside.as_mut_os_string().push(".pentad");
            database = Database::at(&beside, PATIENCE);
            if !database.exists() {
                import(&database, path, setting).with_context(|| path.display().to_string())?;
            }
        }
        database.check()?;
        self.database = database;
        // The GUI takes its title from this.
        Ok(vec![format!("DATABASE LOAD START {}", self.name()), "DATABASE LOAD DONE".into()])
    }

    fn export(&self, path: &Path, format: Format, setting: Setting) -> Result<()> {
        let (mut file, mut writer) = (NewFile::create(path, false)?, Writer::new(format, Style::default()));
        let root = self.shown.clone().unwrap_or_else(|| setting.empty_position());
        for record in self.database.studies(Some(&root))? {
            writer.write(&mut file, path, &record)?;
        }
        writer.finish(&mut file)?;
        file.commit()
    }
}

fn import(database: &Database, path: &Path, setting: Setting) -> Result<()> {
    let (mut reader, mut importer) =
        (Reader::open(File::open(path)?, path, Hints::default())?, Importer::new(database));
    while let Some(mut record) = reader.next_game()? {
        if record.size == setting.size() {
            record.variant.get_or_insert(setting.variant());
        }
        importer.add(record, !reader.format().is_library())?;
    }
    importer.finish().map(drop)
}

fn messages(said: Result<Vec<String>>) -> Vec<String> {
    let lines = said.unwrap_or_else(|why| vec![printable(&format!("the database: {why:#}"))]);
    lines.into_iter().map(|line| format!("MESSAGE {line}")).collect()
}

/// The GUI's board may hold a finished game, or moves after a foul.
fn position(setting: Setting, moves: &[Point]) -> Result<Position> {
    let cells: Vec<_> =
        moves.iter().enumerate().map(|(ply, &point)| (point, Cell::Stone(Side::after(ply)))).collect();
    Position::from_diagram(setting.variant(), setting.size(), &cells, Side::after(moves.len()))
}

fn passes(filter: Filter, entry: &Entry) -> bool {
    let evaluation = entry.evaluation().unwrap_or_default();
    let has = |verdicts: &str| evaluation.label.is_some_and(|label| verdicts.contains(label));
    let plies = Score::from_bits(evaluation.value).plies_to_end().map(|plies| plies + 1);
    match filter {
        Filter::All => true,
        Filter::With(verdicts) => has(verdicts),
        Filter::Without(verdicts) => !has(verdicts),
        Filter::Proven(None) => has("wl") && plies.is_none(),
        Filter::Proven(Some(most)) => has("wl") && plies.is_some_and(|plies| plies <= most),
    }
}

/// What the move to this position is worth to its player: `w7`, `l12`, `63%`, or another verdict.
fn tag(entry: &Entry) -> String {
    let evaluation = entry.evaluation().unwrap_or_default();
    let has_no_length = Score::from_bits(evaluation.value).plies_to_end().is_none();
    match (evaluation.label, entry.score().map(|score| -score)) {
        (Some(label @ ('w' | 'l')), _) if has_no_length => format!("{label}*"),
        (None | Some('w' | 'l'), Some(score)) => match score.plies_to_end() {
            Some(plies) => format!("{}{}", if score.is_win() { 'w' } else { 'l' }, plies + 1),
            None => format!("{}%", ((100.0 * score.win_chance()) as u8).min(99)),
        },
        (label, _) => label.filter(char::is_ascii_graphic).map(String::from).unwrap_or_default(),
    }
}

/// The GUI draws up to four characters, packed into one number.
fn packed(tag: &str) -> Option<i32> {
    tag.bytes().take(4).map(i32::from).reduce(|packed, byte| packed << 8 | byte)
}

fn value_line(entry: Option<&Entry>) -> String {
    let Evaluation { value, depth, bound, label } = entry.and_then(Entry::evaluation).unwrap_or_default();
    let label = label.map_or(if entry.is_some() { -1 } else { 0 }, |label| label as i32);
    let tag = entry.map(tag).unwrap_or_default();
    format!("DATABASE ONE {label} {value} {depth} {bound} {tag}").trim_end().into()
}

/// The GUI reads on over line ends until the closing quote.
fn text_line(entry: Option<&Entry>) -> String {
    let lines: Vec<String> = entry.map_or("", Entry::comment).split('\n').map(printable).collect();
    format!("DATABASE TEXT \"{}\"", lines.join("\n").replace('\\', "\\\\").replace('"', "\\\""))
}
