//! Prints a game's review as text.

use anyhow::Result;

use super::graph;
use crate::app::review::{Review, ReviewedMove};
use crate::cli::output::print_lines;
use crate::rules::Side;
use crate::rules::notation::side_name;

pub(super) fn print(review: &Review) -> Result<()> {
    let (record, variant) = (&review.record, review.record.assumed_variant());
    let assumed = if record.variant.is_none() { " (assumed; --rule names another)" } else { "" };
    let mut lines = vec![record.players(), format!("{variant}, {}{assumed}", record.size), String::new()];
    lines.push("move  side   played   score  chance".into());
    lines.extend(review.moves.iter().map(|each| row(review, each)));
    lines.extend([String::new(), format!("The win chance of {}:", side_name(variant, Side::Black))]);
    lines.extend(graph::text(review));
    let lessons = [review.advice(), review.comments()].concat();
    lines.extend((!lessons.is_empty()).then(String::new).into_iter().chain(lessons));
    lines.extend([String::new(), format!("Result: {}", record.summary(review.notation.first_row))]);
    lines.extend(review.conclusion());
    print_lines(lines)
}

fn row(review: &Review, each: &ReviewedMove) -> String {
    let (number, score, best_score) = (each.number, each.played.score, each.best.score);
    let side = side_name(review.record.assumed_variant(), each.side);
    let [played, best] = [&each.played, &each.best].map(|line| review.notation.name(line.moves[0]));
    let chance = 100.0 * best_score.win_chance();
    let remark = each
        .remark()
        .map_or(String::new(), |fault| format!("  {fault}; {best} gives {best_score} ({chance:.0}%)"));
    format!("{number:4}  {side:5}  {played:6}  {score:>6}  {:5.0}%{remark}", 100.0 * score.win_chance())
}
