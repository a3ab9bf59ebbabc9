//! Joins the won nodes and the strategies of their jobs into one proof.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};

use super::graph::Tree;
use super::node::{Index, Link, Place, State, Win};
use crate::proof::NodeId;
use crate::proof::encoding::{Encoder, decode};
use crate::rules::Point;
use crate::rules::symmetry::Symmetry;

impl Tree {
    /// Writes the proof's file, once the root is won. `strategy_at` gives back what a job has found.
    pub fn write_proof(
        &self,
        mut out: impl Write,
        strategy_at: impl FnMut(Place) -> Result<Vec<u8>>,
    ) -> Result<()> {
        self.claim.write(&mut out)?;
        let size = self.claim.position.size();
        let mut assembly = Assembly { tree: self, strategy_at, written: HashMap::new() };
        let (encoder, symmetry) = (&mut Encoder::new(out, size), Symmetry::identity(size));
        match self.nodes[Tree::ROOT].winner_is_to_move {
            true => assembly.answers(encoder, &[Link { point: None, child: Tree::ROOT, symmetry }], symmetry),
            false => assembly.node(encoder, Tree::ROOT, symmetry),
        }
        .map(drop)
    }

    fn win(&self, index: Index) -> &Win {
        let State::Won(_, win) = &self.nodes[index].state else {
            unreachable!("a won node leads to won nodes")
        };
        win
    }
}

struct Assembly<'a, F> {
    tree: &'a Tree,
    strategy_at: F,
    /// Each node's name in the file, and the symmetry that it was written in. A job's has its first move too.
    written: HashMap<Index, (NodeId, Symmetry, Option<Point>)>,
}

impl<F: FnMut(Place) -> Result<Vec<u8>>> Assembly<'_, F> {
    /// Writes a node of the defender's, as `symmetry` shows it.
    fn node(
        &mut self,
        encoder: &mut Encoder<impl Write>,
        index: Index,
        symmetry: Symmetry,
    ) -> Result<NodeId> {
        if let Some(&(name, then, _)) = self.written.get(&index) {
            encoder.refer(name, then.inverse().then(symmetry))?;
            return Ok(name);
        }
        let Win::Moves(links) = self.tree.win(index) else { unreachable!("no job proves a defender's node") };
        let name = self.answers(encoder, links, symmetry)?;
        self.written.insert(index, (name, symmetry, None));
        Ok(name)
    }

    fn answers(
        &mut self,
        encoder: &mut Encoder<impl Write>,
        links: &[Link],
        symmetry: Symmetry,
    ) -> Result<NodeId> {
        let needs_answer = |link: &&Link| !matches!(self.tree.win(link.child), Win::Job(None, _));
        let links: Vec<&Link> = links.iter().filter(needs_answer).collect();
        encoder.node(links.len(), |encoder| {
            links.into_iter().try_for_each(|link| {
                let reply = link.point.map(|point| symmetry.apply(point));
                self.answer(encoder, reply, link.child, link.symmetry.then(symmetry))
            })
        })
    }

    /// Writes the reply that leads to a node of the winner's, his move there, and what follows.
    fn answer(
        &mut self,
        encoder: &mut Encoder<impl Write>,
        reply: Option<Point>,
        index: Index,
        symmetry: Symmetry,
    ) -> Result<()> {
        let (place, symmetry) = match self.tree.win(index) {
            Win::Job(place, own) => (place.expect("a five needs no answer"), own.then(symmetry)),
            Win::Moves(links) => {
                let Link { point, child, symmetry: next } = links[0];
                encoder.answer(reply, symmetry.apply(point.expect("the winner does not pass")))?;
                return self.node(encoder, child, next.then(symmetry)).map(drop);
            }
        };
        if let Some(&(name, then, Some(play))) = self.written.get(&index) {
            encoder.answer(reply, symmetry.apply(play))?;
            return Ok(encoder.refer(name, then.inverse().then(symmetry))?);
        }
        let strategy = decode(&(self.strategy_at)(place)?, self.tree.claim.position.size())?;
        let first = strategy.answers(strategy.root()).first().context("a job's strategy has no move")?;
        encoder.answer(reply, symmetry.apply(first.play))?;
        let name = encoder.strategy(&strategy, first.next, symmetry)?;
        self.written.insert(index, (name, symmetry, Some(first.play)));
        Ok(())
    }
}
