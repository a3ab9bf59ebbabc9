//! `pentad database show`: one position, and the moves from it.

use anyhow::Result;
use itertools::Itertools;

use super::filter::FilterOptions;
use super::position::PositionOptions;
use crate::app::explorer;
use crate::cli::output::{print_json, print_lines};
use crate::database::{Continuation, Database, Entry, Findings, Tally};
use crate::records::Record;
use crate::report::diagram;
use crate::rules::notation::{Notation, side_name};
use crate::rules::{Position, Setting, Side};
use crate::search::Fact;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print the position as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionOptions,
    #[command(flatten)]
    filter: FilterOptions,
}

pub(super) fn run(database: &Database, options: &Options) -> Result<()> {
    let position = options.position.position()?;
    let found = database.explore(&position, &options.filter.details()?)?;
    let notation = Notation::new(Setting::of(&position), options.position.input.first_row);
    if options.json {
        return print_json(&explorer::json(&found, &position, notation));
    }
    let record = options.position.input.game_of(options.position.moves.as_deref().unwrap_or_default())?;
    let mut lines = diagram::draw(&record, false, notation.first_row);
    lines.extend([String::new(), format!("{}: {}", notation.setting, results(&found.tally, notation))]);
    if found.tally.games() == 0 && found.entry.is_none() {
        let [games, _, studied] = database.census()?;
        lines.push(format!(
            "It has {games} games and {studied} studied positions in all; --rule and --size choose the board"
        ));
    }
    lines.extend(found.entry.iter().flat_map(|entry| describe(entry, notation)));
    lines.extend(table(&found, &position, notation));
    let game = |(number, record): &(u32, Record)| {
        format!("Game {number}: {}; {}", record.players(), record.summary(notation.first_row))
    };
    lines.extend((!found.games.is_empty()).then(String::new).into_iter().chain(found.games.iter().map(game)));
    print_lines(lines)
}

fn results(tally: &Tally, notation: Notation) -> String {
    let [black, white] = Side::BOTH.map(|side| side_name(notation.setting.variant(), side));
    match (tally.games(), tally.results) {
        (0, _) => "no games".into(),
        (games, [blacks, whites, draws, _]) => {
            format!("{games} games; {black} won {blacks}, {white} {whites}, and {draws} were drawn")
        }
    }
}

/// The stored analysis and notes, in lines.
pub(in crate::cli) fn describe(entry: &Entry, notation: Notation) -> Vec<String> {
    let line = notation.line(entry.own_line());
    let analysis = entry.own_value().map(|own| match own.depth {
        _ if entry.evaluation().is_some_and(|it| it.verdict() == Some('d')) => "Stored: a draw".into(),
        0 => format!("Stored: {} {line}", own.score),
        depth => format!("Stored: {} at depth {depth} {line}", own.score),
    });
    let backed_up = entry.backed_up.map(|Fact { score, depth }| match score.is_proven() {
        true => format!("The opening tree gives {score}"),
        false => format!("The opening tree gives {score} at depth {depth}"),
    });
    let comment = entry.comment();
    let notes = comment.trim().lines().map(|line| format!("Note: {line}"));
    let turned = entry.comment_turned_from().map(|moves| {
        format!(
            "The note is on the line {}, so a point that it names may lie elsewhere here",
            notation.pos(&moves)
        )
    });
    analysis.into_iter().chain(backed_up).chain(notes).chain(turned).collect()
}

fn table(found: &Findings, position: &Position, notation: Notation) -> Vec<String> {
    let labels = found.entry.as_ref().map(Entry::labels).unwrap_or_default();
    let row = |each: &Continuation| {
        let share =
            each.tally.share(position.turn()).map_or(String::new(), |share| format!("{:.0}%", 100.0 * share));
        let score = each.value().map_or(String::new(), |fact| fact.score.to_string());
        let depth = each.depth().map_or(String::new(), |depth| depth.to_string());
        let labels =
            labels.iter().filter(|label| each.points.contains(&label.0)).map(|label| label.1).unique();
        let mark = each.entry.as_ref().and_then(|entry| match entry.evaluation()?.mark()? {
            '!' => Some("marked"),
            'x' => Some("blocked"),
            _ => None,
        });
        let comment = each.entry.as_ref().map(Entry::comment).unwrap_or_default();
        let notes = labels.chain(mark).chain(comment.trim().lines().next()).join(": ");
        let (name, games) = (notation.name(each.points[0]), each.tally.games());
        format!("{name:<4} {games:>8} {share:>7} {score:>7} {depth:>6}  {notes}")
    };
    let heading = [String::new(), "move    games  points   score  depth  note".into()];
    heading.into_iter().filter(|_| !found.moves.is_empty()).chain(found.moves.iter().map(row)).collect()
}
