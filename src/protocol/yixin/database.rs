//! The position database, as Yixin-Board uses it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::database_command::{DatabaseCommand, Filter, Query, Transfer};
use super::database_file::{self, DatabaseFile};
use super::database_lines::{move_lines, text_line, value_line};
use crate::database::{self, Entry, Findings};
use crate::engine::Engine;
use crate::records::text::printable;
use crate::records::{Evaluation, Format};
use crate::rules::{Cell, Point, Position, Setting, Side};
use crate::search::{Report, Source};

/// In the folder where the engine runs, which is the GUI's.
const USUAL_NAME: &str = "positions.pentad";

pub(in crate::protocol) struct OpenDatabase {
    file: DatabaseFile,
    is_used: bool,
    /// Whether a Yixin `.db` may lack some of the changes.
    is_changed: bool,
    /// The position of the last query, which is the one on the GUI's board.
    shown: Option<Position>,
}

impl Default for OpenDatabase {
    fn default() -> OpenDatabase {
        OpenDatabase {
            file: DatabaseFile::ours(Path::new(USUAL_NAME)),
            is_used: false,
            is_changed: false,
            shown: None,
        }
    }
}

impl Drop for OpenDatabase {
    fn drop(&mut self) {
        // Nobody listens any more, and our own database has the changes in any case.
        let _ = self.save_changes();
    }
}

impl OpenDatabase {
    /// Gives the lines of the reply. A failure is only a message, since the GUI expects no ERROR.
    pub fn execute(
        &mut self,
        command: DatabaseCommand,
        setting: Result<Setting>,
        engine: &mut Engine,
    ) -> Vec<String> {
        let may_take_back = match &command {
            DatabaseCommand::Use(is_used) => self.is_used && !is_used,
            DatabaseCommand::Query(query, _) => self.is_used && query.changes_values(),
            DatabaseCommand::Transfer(transfer, _) => self.is_used && *transfer == Transfer::Open,
            DatabaseCommand::ReadOnly(_) | DatabaseCommand::Save => false,
        };
        // The hash table may hold what follows from a verdict that is now gone.
        if may_take_back {
            engine.forget();
        }
        let said = match command {
            DatabaseCommand::Use(is_used) => {
                self.is_used = is_used;
                Ok(Vec::new())
            }
            DatabaseCommand::ReadOnly(is_read_only) => {
                self.file.database.is_read_only = is_read_only;
                Ok(Vec::new())
            }
            _ if !self.is_used => Ok(Vec::new()),
            DatabaseCommand::Save => self.save(),
            DatabaseCommand::Query(query, moves) => {
                setting.and_then(|setting| self.query(query, &position(setting, &moves)?))
            }
            DatabaseCommand::Transfer(transfer, path) => {
                setting.and_then(|setting| self.transfer(transfer, &path, setting))
            }
        };
        engine.database = self.is_used.then(|| Arc::new(self.file.database.clone()) as _);
        messages(said)
    }

    /// Stores the result of a search. `is_complete` says that no move was blocked. Gives the messages about it.
    pub fn keep(
        &mut self,
        position: &Position,
        report: &Report,
        is_complete: bool,
        engine: &mut Engine,
    ) -> Vec<String> {
        if let Some(why) = engine.database_fault.take() {
            return messages(Err(why));
        }
        let has_dead_cells = position.size().points().any(|point| position.cell(point) == Cell::Dead);
        let is_wanted =
            self.is_used && !self.file.database.is_read_only && !has_dead_cells && report.depth > 0;
        self.is_changed |= is_wanted;
        let stored =
            if is_wanted { self.file.database.add_analysis(position, report, is_complete) } else { Ok(()) };
        let source = report.source(&report.lines[0]).map(|source| match source {
            Source::Book => "the move's score is from the book".to_owned(),
            Source::Mark => "the move is marked in the database".to_owned(),
            Source::Fact(_) => "the move's score is from the database".to_owned(),
        });
        [messages(Ok(Vec::from_iter(source))), messages(stored.map(|()| Vec::new()))].concat()
    }

    fn save(&mut self) -> Result<Vec<String>> {
        let database = &self.file.database;
        let saved =
            if database.is_read_only || !database.exists() { database.path() } else { self.file.save()? };
        self.is_changed &= database.is_read_only;
        Ok(vec![format!("every change is saved in {}", name(saved))])
    }

    fn save_changes(&mut self) -> Result<()> {
        if self.is_changed { self.save().map(drop) } else { Ok(()) }
    }

    fn query(&mut self, query: Query, position: &Position) -> Result<Vec<String>> {
        self.shown = Some(position.clone());
        let database = &self.file.database;
        let is_a_read = matches!(query, Query::Moves { .. } | Query::Value | Query::Text);
        ensure!(is_a_read || !database.is_read_only, "it is read-only");
        self.is_changed |= !is_a_read;
        match query {
            Query::Moves { text } => return self.moves(position, text),
            Query::Value => return Ok(vec![value_line(database.entry(position)?.as_ref())]),
            Query::Text => return Ok(vec![text_line(database.entry(position)?.as_ref())]),
            Query::SetValue { label, value, depth } => {
                database.set_evaluation(position, |mut old| {
                    // A verdict that is taken away must not live on in the value.
                    if label == Some(None) && old.mark().is_none() && old.verdict().is_some() {
                        old = Evaluation::default();
                    }
                    Evaluation {
                        label: label.unwrap_or(old.label),
                        value: value.unwrap_or(old.value),
                        depth: depth.unwrap_or(old.depth),
                        bound: if value.or(depth).is_some() { Evaluation::EXACT } else { old.bound },
                    }
                })?;
                return self.query(Query::Value, position);
            }
            Query::SetForced(is_forced) => database.set_evaluation(position, |old| {
                old.marked(if is_forced { Some('!') } else { old.mark().filter(|&mark| mark != '!') })
            })?,
            // The GUI sends the text of its box whenever that loses the focus, changed or not.
            Query::SetText(text)
                if database.entry(position)?.map(|it| it.comment()).unwrap_or_default() == text => {}
            Query::SetText(text) => database.set_comment(position, &text)?,
            Query::SetLabel(point, text) => {
                ensure!(position.size().contains(point), "{point} is outside the board");
                database.set_label(position, point, &text)?;
            }
            Query::Delete => database.forget(position)?,
            Query::DeleteAfter { filter, is_recursive } => {
                let deleted = database.forget_after(position, |entry| passes(filter, entry), is_recursive)?;
                let mut said = vec![format!("deleted {} positions", deleted.positions)];
                said.extend(
                    (deleted.spared > 0).then(|| format!("kept {} that other lines reach", deleted.spared)),
                );
                return Ok([said, self.moves(position, false)?].concat());
            }
        }
        Ok(Vec::new())
    }

    fn moves(&self, position: &Position, with_text: bool) -> Result<Vec<String>> {
        let (database, all_games) = (&self.file.database, &database::Filter::default());
        let found =
            if database.exists() { database.explore(position, all_games)? } else { Findings::default() };
        let mut lines = move_lines(&found, position);
        lines.extend(with_text.then(|| text_line(found.entry.as_ref())));
        Ok(lines)
    }

    fn transfer(&mut self, transfer: Transfer, path: &Path, setting: Setting) -> Result<Vec<String>> {
        let is_read_only = self.file.database.is_read_only;
        let (done, warnings) = match transfer {
            Transfer::Open => {
                // A damaged database must not keep the user from opening another.
                let unsaved = self.save_changes().err().map(|why| format!("the last database: {why:#}"));
                (self.file, self.is_changed) = (DatabaseFile::open(path, setting, is_read_only)?, false);
                // The GUI takes its title from this.
                let start = format!("DATABASE LOAD START {}", name(self.file.database.path()));
                return Ok(unsaved.into_iter().chain([start, "DATABASE LOAD DONE".into()]).collect());
            }
            Transfer::Import => {
                ensure!(!is_read_only, "it is read-only");
                self.is_changed = true;
                ("imported", self.file.import(path, setting)?)
            }
            Transfer::Split | Transfer::ToLibrary => {
                let format = if transfer == Transfer::Split { Format::YixinDatabase } else { Format::RenLib };
                let root = self.shown.clone().unwrap_or_else(|| setting.empty_position());
                let records = self.file.database.studies(Some(&root))?;
                ("wrote", Vec::from_iter(database_file::write(&records, path, format, false)?))
            }
        };
        Ok([format!("{done} {}", name(path))]
            .into_iter()
            .chain(warnings.iter().map(|it| printable(it)))
            .collect())
    }
}

fn name(path: &Path) -> String {
    printable(&path.display().to_string())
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
    let evaluation = entry.current().unwrap_or_default();
    let has = |verdicts: &str| evaluation.verdict().is_some_and(|verdict| verdicts.contains(verdict));
    let plies = evaluation.score().and_then(|score| Some(score.known_length()? + 1));
    match filter {
        Filter::All => true,
        Filter::With(verdicts) => has(verdicts),
        Filter::Without(verdicts) => !has(verdicts),
        Filter::Proven(None) => has("wl") && plies.is_none(),
        Filter::Proven(Some(most)) => plies.is_some_and(|plies| plies <= most),
    }
}
