//! Tests of the database, and the helpers that they share.

mod damage;
mod deletion;
mod facts;
mod games;
mod search;
mod trees;
mod versions;

use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::engine::Engine;
use crate::records::{Evaluation, Record, from_sgf, to_sgf};
use crate::rules::notation::{FirstRow, parse_game, parse_pos};
use crate::rules::{Position, Rule, Setting, Variant};
use crate::search::{Limits, Line, Report, Score};

const RENJU: Variant = Variant::Gomoku(Rule::Renju);

fn scratch() -> (TempDir, Database) {
    let folder = TempDir::new().unwrap();
    let database = Database::at(&folder.path().join("test.pentad"), Duration::ZERO);
    (folder, database)
}

fn import(database: &Database, records: &[Record], is_played: bool) -> Imported {
    let mut importer = Importer::new(database, FirstRow::Top);
    importer.begin("test");
    records.iter().for_each(|record| importer.add(record.clone(), is_played).unwrap());
    importer.finish().unwrap().0
}

/// `nodes` are SGF.
fn renju(nodes: &str) -> Record {
    from_sgf(&format!("(;RU[renju]{nodes})")).unwrap()
}

fn position(variant: Variant, moves: &str) -> Position {
    parse_game(moves, Setting::classic(variant)).unwrap()
}

fn entry(database: &Database, moves: &str) -> Entry {
    database.entry(&position(RENJU, moves)).unwrap().unwrap()
}

/// The score and the depth.
fn value(database: &Database, moves: &str) -> (Score, u32) {
    entry(database, moves).value().map(|fact| (fact.score, fact.depth)).unwrap()
}

/// Stores a search of all moves that has found these lines.
fn analyse(database: &Database, moves: &str, depth: u32, lines: &[(Score, &str)]) {
    let lines = lines.iter().map(|&(score, moves)| Line { score, moves: parse_pos(moves).unwrap() });
    let report = Report::new(lines.collect(), depth, Duration::ZERO);
    database.add_analysis(&position(RENJU, moves), &report, true).unwrap();
}

fn label(database: &Database, moves: &str, label: char) {
    let change = |old| Evaluation { label: Some(label), ..old };
    database.set_evaluation(&position(RENJU, moves), change).unwrap();
}

/// Does at most this many of the tree's jobs, and says how many there were.
fn grow(builder: &mut TreeBuilder, positions: usize, lines: usize, limits: &Limits) -> usize {
    let mut engine = Engine::default();
    for done in 0..positions {
        let Some(job) = builder.next_job(lines).unwrap() else { return done };
        let keys = crate::rules::symmetry::Keys::of(&job.position);
        let is_excluded = |point| job.excluded.iter().any(|&it| keys.images(it).contains(&point));
        let mut points: Vec<_> = job.position.open_points().filter(|&it| !is_excluded(it)).collect();
        points.retain(|point| {
            if job.only.is_empty() { keys.images(*point)[0] == *point } else { job.only.contains(point) }
        });
        let limits = Limits { lines: Some(job.lines), analysis: true, ..limits.clone() };
        builder
            .add(&job, &engine.search_among(&job.position, &points, &limits, &mut |_| {}).unwrap())
            .unwrap();
    }
    positions
}

/// The studied positions as SGF on one line, from the first move on.
fn exported(database: &Database) -> String {
    let sgf = to_sgf(&database.studies(None).unwrap()[0]);
    sgf.split_once('\n').unwrap().1.replace('\n', "").strip_suffix(')').unwrap().into()
}

fn all_games(database: &Database, filter: &Filter) -> anyhow::Result<Vec<(u32, Record)>> {
    let mut games = Vec::new();
    let keep = |number, game| {
        games.push((number, game));
        Ok(())
    };
    database.for_each_game(filter, keep).map(|()| games)
}
