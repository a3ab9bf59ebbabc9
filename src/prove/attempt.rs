//! A proof search on the caller's thread, which keeps its work in memory.

use std::sync::Arc;

use anyhow::Result;

use super::job::{Finding, JOB_NODES, position_after};
use super::solver::Solver;
use super::tree::{Defences, Outcome, Place, Selected, Selection, Tree};
use crate::gomoku::nnue::Network;
use crate::proof::encoding::decode;
use crate::proof::{Claim, Proof};
use crate::search::Stop;

const SOLVER_BYTES: usize = 64 << 20;

pub(crate) struct Attempt {
    tree: Tree,
    solver: Solver,
    /// The strategies of the jobs that were won, one after another, and where each begins.
    strategies: Vec<u8>,
    starts: Vec<usize>,
}

impl Attempt {
    pub fn new(claim: Claim, network: &Arc<Network>) -> Attempt {
        let solver = Solver::new(network, claim.setting().rule(), claim.winner, SOLVER_BYTES);
        Attempt { tree: Tree::new(claim), solver, strategies: Vec::new(), starts: vec![0] }
    }

    /// Runs one job, which takes a fraction of a second as a rule. A job that is stopped is forgotten.
    pub fn advance(&mut self, stop: &Stop) -> Result<()> {
        let selection = Selection { book: None, keeps_to_book: false, shard: (0, 1) };
        let Selected::Job(index) = self.tree.select(Tree::ROOT, selection) else { return Ok(()) };
        let (line, nodes) = (self.tree.line(index), [JOB_NODES, self.tree.rating_nodes(index)]);
        let finding = self.solver.run(&position_after(&self.tree.claim, &line), nodes, stop);
        if stop.is_raised() {
            self.tree.release(index);
            return Ok(());
        }
        let place = Place { file: 0, offset: self.starts.len() as u64 - 1 };
        if let Finding::Won { strategy, .. } = &finding {
            self.strategies.extend(strategy);
            self.starts.push(self.strategies.len());
        }
        self.tree.record(&line, finding, place)
    }

    pub fn outcome(&self) -> Outcome {
        self.tree.outcome(Tree::ROOT)
    }

    pub fn defences(&self) -> Defences {
        self.tree.defences(Tree::ROOT)
    }

    pub fn nodes(&self) -> u64 {
        self.solver.nodes
    }

    /// The memory that grows with the work.
    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.strategies.len()
    }

    /// The proof of a claim that is proved, and its file, which is right only if the claim is no diagram.
    pub fn proof(&self) -> Result<(Proof, Vec<u8>)> {
        let (claim, mut file) = (self.tree.claim.clone(), Vec::new());
        self.tree.write_proof(&mut file, |place| {
            let job = place.offset as usize;
            Ok(self.strategies[self.starts[job]..self.starts[job + 1]].to_vec())
        })?;
        let first_line = file.split_inclusive(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len);
        let strategy = decode(&file[first_line..], claim.position.size())?;
        Ok((Proof { claim, strategy }, file))
    }
}
