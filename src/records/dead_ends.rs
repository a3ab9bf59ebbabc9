//! Tells of the lines that go on after a move onto a stone. They lead to no position, so no database holds them.

use itertools::Itertools;

use super::main_line::MainLine;
use super::record::Record;
use super::text::excerpt;
use super::tree::{NodeId, Visit};
use crate::rules::notation::FirstRow;

/// A warning names this many lines, and as many moves and comments of each.
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(crate) struct DeadEnds {
    named: Vec<String>,
    count: usize,
}

impl DeadEnds {
    /// Each of `nodes` is a move onto a stone.
    pub fn add(&mut self, record: &Record, nodes: &[NodeId], first_row: FirstRow) {
        self.count += nodes.len();
        let room = MOST_NAMED - self.named.len();
        self.named.extend(nodes.iter().take(room).map(|&node| describe(record, node, first_row)));
    }

    pub fn warning(&self) -> Option<String> {
        let others = self.count - self.named.len();
        let others = (others > 0).then(|| format!("so were {others} more such lines"));
        (self.count > 0).then(|| self.named.iter().chain(&others).join("; "))
    }
}

fn describe(record: &Record, node: NodeId, first_row: FirstRow) -> String {
    let (tree, notation) = (&record.tree, record.notation(first_row));
    let visits = tree.walk().skip_while(|&visit| visit != Visit::Enter(node));
    let visits = visits.take_while(|&visit| visit != Visit::Leave(node));
    let lost = visits.filter_map(|it| if let Visit::Enter(id) = it { Some(id) } else { None }).collect_vec();
    let moves = lost.iter().filter_map(|&id| Some(notation.name(tree.play(id)?.point?))).collect_vec();
    let comments =
        lost.iter().map(|&id| tree.comment(id)).filter(|it| !it.is_empty()).map(excerpt).collect_vec();
    let listed = |words: &[String]| match words.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(" "), rest.len()),
        _ => words.join(" "),
    };
    let comments =
        if comments.is_empty() { String::new() } else { format!(" and the comments {}", listed(&comments)) };
    let line = notation.line(&MainLine::to(tree, node).points());
    format!("the line {line} ends on a stone, so the moves {}{comments} were left out", listed(&moves))
}
