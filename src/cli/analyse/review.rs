//! Prints a game's review as text.

use std::io::{self, Write};

use anyhow::Result;

use super::graph;
use crate::app::review::{Fault, Review, ReviewedMove};
use crate::records::text::printable;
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
    lines.extend([String::new(), format!("Result: {}", record.summary())]);
    lines.extend(review.conclusion());
    let mut out = io::stdout().lock();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
}

fn row(review: &Review, each: &ReviewedMove) -> String {
    let ReviewedMove { number, score, best_score, .. } = *each;
    let (side, played) = (side_name(review.record.assumed_variant(), each.side), review.name(each.played));
    let remark = each.fault().map_or(String::new(), |fault| {
        let fault = match fault {
            Fault::Mistake => "mistake",
            Fault::Blunder => "blunder",
            Fault::MissedWin => "missed win",
        };
        format!(
            "  {fault}; {} gives {best_score} ({:.0}%)",
            review.name(each.best),
            100.0 * best_score.win_chance()
        )
    });
    format!("{number:4}  {side:5}  {played:6}  {score:>6}  {:5.0}%{remark}", 100.0 * score.win_chance())
}
