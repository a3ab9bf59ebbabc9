//! Pentad's own proofs, as a tree in which each move has its verdict. A proof is verified before it is believed.

use std::collections::HashSet;

use anyhow::{Result, anyhow};

use crate::proof::{self, Answer, Proof, Strategy};
use crate::records::evaluation::Evaluation;
use crate::records::format::{Hints, Warning};
use crate::records::note::Note;
use crate::records::record::Record;
use crate::records::tree::{NodeId, Play, Tree};
use crate::rules::notation::Notation;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Side, Size};
use crate::search::Score;
use crate::verify::verify;

/// About as many of the winner's moves as the programs that open libraries can bear.
const MOST_ANSWERS: usize = 250_000;

pub fn fits(head: &[u8]) -> bool {
    proof::is_of_format(proof::FORMAT, head)
}

pub fn read(bytes: &[u8], hints: &Hints, warnings: &mut Vec<Warning>) -> Result<Record> {
    let proof = Proof::from_bytes(bytes)?;
    let position = &proof.claim.position;
    unfold(&proof, Record::new(Some(position.variant()), position.size(), position.stones()), hints, warnings)
}

/// Verifies the proof, and adds it to `record`, whose main line leads to the claim's position.
pub(crate) fn unfold(
    proof: &Proof,
    mut record: Record,
    hints: &Hints,
    warnings: &mut Vec<Warning>,
) -> Result<Record> {
    let Proof { claim, strategy } = proof;
    let notation = Notation::new(claim.setting(), hints.first_row);
    let verified = verify(proof).map_err(|hole| anyhow!(hole.describe(notation)))?;
    let (position, sizes) = (&claim.position, strategy.sizes());
    let least_size =
        strategy.least_size_within(&sizes, hints.most_answers.unwrap_or(MOST_ANSWERS), <[Answer]>::len);
    warnings.extend((least_size > 1).then_some(Warning::Pruned { positions: least_size - 1 }));

    let (start, symmetry) = (record.last_node(), Symmetry::identity(position.size()));
    let mut unfolding = Unfolding {
        tree: &mut record.tree,
        strategy,
        size: position.size(),
        winner: claim.winner,
        plies_by_node: &verified.plies_by_node,
        sizes: &sizes,
        least_size,
        seen: HashSet::new(),
    };
    if position.turn() == claim.winner {
        unfolding.judge(start, Score::win_in(verified.plies));
        strategy
            .answers(strategy.root())
            .iter()
            .try_for_each(|answer| unfolding.play(start, answer, symmetry))?;
    } else {
        unfolding.judge(start, Score::loss_in(verified.plies));
        unfolding.replies(start, strategy.root(), symmetry)?;
    }
    Ok(record)
}

struct Unfolding<'a> {
    tree: &'a mut Tree,
    strategy: &'a Strategy,
    size: Size,
    winner: Side,
    plies_by_node: &'a [u16],
    sizes: &'a [u32],
    /// A node with fewer answers after it gets its verdict and nothing more.
    least_size: u32,
    seen: HashSet<proof::NodeId>,
}

impl Unfolding<'_> {
    /// The hardest reply comes first, and a pass last.
    fn replies(&mut self, parent: NodeId, node: proof::NodeId, symmetry: Symmetry) -> Result<()> {
        let mut answers = self.strategy.answers(node).to_vec();
        answers.sort_by_key(|answer| (answer.reply.is_none(), !self.sizes[answer.next.index()]));
        for answer in answers {
            let child = self.add(parent, !self.winner, answer.reply, symmetry)?;
            self.judge(child, Score::win_in(self.plies_after(&answer) + 1));
            self.play(child, &answer, symmetry)?;
        }
        Ok(())
    }

    fn play(&mut self, parent: NodeId, answer: &Answer, symmetry: Symmetry) -> Result<()> {
        let child = self.add(parent, self.winner, Some(answer.play), symmetry)?;
        self.judge(child, Score::loss_in(self.plies_after(answer)));
        if self.sizes[answer.next.index()] < self.least_size {
            Ok(())
        } else if self.seen.insert(answer.next) {
            self.replies(child, answer.next, Symmetry::numbered(self.size, answer.symmetry).then(symmetry))
        } else {
            self.tree.annotate(
                child,
                Note::Comment("This position, or its mirror image, is in another line.".into()),
            );
            Ok(())
        }
    }

    fn plies_after(&self, answer: &Answer) -> usize {
        self.plies_by_node[answer.next.index()].into()
    }

    fn add(
        &mut self,
        parent: NodeId,
        side: Side,
        point: Option<Point>,
        symmetry: Symmetry,
    ) -> Result<NodeId> {
        self.tree.add(parent, Some(Play { side, point: point.map(|point| symmetry.apply(point)) }))
    }

    /// `score` is for the side to move.
    fn judge(&mut self, node: NodeId, score: Score) {
        self.tree.annotate(node, Note::Evaluation(Evaluation::of(score, 0)));
    }
}
