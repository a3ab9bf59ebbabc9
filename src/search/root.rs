//! The root of one thread's search: its moves, their order, and aspiration windows.

use super::depth::{Depth, PLY};
use super::node_search::NodeSearch;
use super::parameters::DriverParameters;
use super::report::Line;
use super::score::{Score, Window};
use super::worker::{Searched, Stopped, Worker};

const LONGEST_PV: usize = 128;

struct RootMove<M> {
    mv: M,
    /// From the last search in which this move was the best, or an upper bound if it has lost since.
    score: Option<Score>,
    /// Whether some search of it has ended in no loss.
    has_held: bool,
    pv: Vec<M>,
    nodes: u64,
}

impl<M> RootMove<M> {
    fn score(&self) -> Score {
        self.score.unwrap_or_default()
    }
}

pub(super) struct Root<'s, N: NodeSearch> {
    search: &'s mut N,
    /// The reported lines come first, best first.
    moves: Vec<RootMove<N::Move>>,
    /// How many best lines to find.
    multi_pv: usize,
    parameters: &'s DriverParameters,
}

impl<'s, N: NodeSearch> Root<'s, N> {
    pub fn new(
        search: &'s mut N,
        moves: &[N::Move],
        multi_pv: usize,
        parameters: &'s DriverParameters,
    ) -> Root<'s, N> {
        let multi_pv = multi_pv.clamp(1, moves.len());
        let unsearched = |&mv| RootMove { mv, score: None, has_held: false, pv: Vec::new(), nodes: 0 };
        let mut root = Root { search, moves: moves.iter().map(unsearched).collect(), multi_pv, parameters };
        root.take_win(root.search.earlier_win());
        root
    }

    pub fn search(&mut self) -> &mut N {
        self.search
    }

    pub fn best(&self) -> (N::Move, Score) {
        (self.moves[0].mv, self.moves[0].score())
    }

    pub fn lines(&self) -> Vec<Line<N::Move>> {
        let line = |root: &RootMove<N::Move>| Line {
            score: root.score(),
            moves: [&[root.mv], &root.pv[..]].concat(),
        };
        // A first iteration that is cut short has not scored every line.
        let scored = self.moves[1..self.multi_pv].iter().filter(|root| root.score.is_some());
        self.moves[..1].iter().chain(scored).map(line).collect()
    }

    /// The longest proof among the reported lines, if all of them are proven.
    pub fn proven_plies(&self) -> Option<usize> {
        self.moves[..self.multi_pv]
            .iter()
            .try_fold(0, |longest, root| Some(root.score().plies_to_end()?.max(longest)))
    }

    /// Whether every move but the best is known to lose.
    pub fn is_forced(&self) -> bool {
        let (best, others) = (&self.moves[0], &self.moves[1..]);
        others.is_empty() || !best.score().is_loss() && others.iter().all(|root| root.score().is_loss())
    }

    /// The moves that are proven to lose.
    pub fn lost_moves(&self) -> Vec<N::Move> {
        self.moves.iter().filter(|root| root.score().is_loss()).map(|root| root.mv).collect()
    }

    pub fn nodes_by_move(&self) -> Vec<(N::Move, u64)> {
        self.moves.iter().filter(|root| root.nodes > 0).map(|root| (root.mv, root.nodes)).collect()
    }

    /// The share of all nodes that went into the best move.
    pub fn best_move_percent(&self) -> i32 {
        let total: u64 = self.moves.iter().map(|root| root.nodes).sum();
        (self.moves[0].nodes * 100 / total.max(1)) as i32
    }

    /// Runs one iteration, and says whether its scores are exact.
    /// If it is stopped, a move that had proved better than the favourite has replaced it.
    pub fn deepen(&mut self, worker: &mut Worker, plies: u32) -> Result<bool, Stopped> {
        self.search.take_exactness();
        for line in 0..self.multi_pv {
            self.aspiration_search(worker, line, plies)?;
            for later in (0..line).rev() {
                if self.moves[later].score() < self.moves[later + 1].score() {
                    self.moves.swap(later, later + 1);
                }
            }
        }
        if self.moves[0].score().plies_to_end().is_none() {
            let win = self.search.find_win(worker, self.moves[0].score())?;
            self.take_win(win);
        }
        Ok(self.search.take_exactness())
    }

    /// Puts first a winning move that the node search has found by its own means, if it is a root move.
    fn take_win(&mut self, win: Option<(N::Move, Score)>) {
        if let Some((mv, score)) = win
            && let Some(at) = self.moves.iter().position(|root| root.mv == mv)
        {
            self.moves[at].score = Some(score);
            self.moves[at].pv.clear();
            self.moves[..=at].rotate_right(1);
        }
    }

    /// Finds the best of `moves[first..]`, widening a window round its last score until it holds.
    fn aspiration_search(&mut self, worker: &mut Worker, first: usize, plies: u32) -> Result<(), Stopped> {
        let expected = self.moves[first].score();
        let depth = (plies as Depth - 1) * PLY;
        if expected.is_win() {
            // The proof stands even if this iteration misses it. Only a faster one is news.
            let window = Window { alpha: expected - 1, beta: Score::INFINITE };
            return self.search_moves(worker, first, depth, window).map(drop);
        }
        let widening = expected.value().abs() / self.parameters.aspiration_score_per_widening;
        let mut margin = self.search.aspiration_window() + widening;
        let below = |score: Score, margin: i32| match score - margin {
            alpha if alpha.is_loss() || score.is_win() => -Score::INFINITE,
            alpha => alpha,
        };
        let above = |score: Score, margin: i32| -below(-score, margin);
        let mut window = Window::FULL;
        if plies >= self.parameters.aspiration_depth as u32 {
            window = Window { alpha: below(expected, margin), beta: above(expected, margin) };
        }
        loop {
            let score = self.search_moves(worker, first, depth, window)?;
            margin *= 2;
            if score <= window.alpha {
                window.alpha = below(score, margin);
            } else if score >= window.beta && score.is_win() {
                return self.aspiration_search(worker, first, plies);
            } else if score >= window.beta {
                window.beta = above(score, margin);
            } else {
                return Ok(());
            }
        }
    }

    /// Principal variation search over `moves[first..]`. Each new best move goes to the front.
    fn search_moves(
        &mut self,
        worker: &mut Worker,
        first: usize,
        depth: Depth,
        mut window: Window,
    ) -> Searched {
        let mut best = -Score::INFINITE;
        for at in first..self.moves.len() {
            let (mv, known) = (self.moves[at].mv, self.moves[at].score());
            // Moves may be passed over only while a loss would not rest on leaving them out.
            let scout = match self.search.scout_depth(mv, depth) {
                _ if at == first => None,
                _ if known.is_loss() && known <= best => continue,
                None if !best.is_loss() => continue,
                scout => Some(scout.unwrap_or(0)),
            };
            let nodes_before = worker.nodes();
            let score = self.search_move(worker, at, scout, depth, window)?;
            // A proven loss stands even if this search has missed it.
            let score = if known.is_loss() { score.min(known) } else { score };
            let root = &mut self.moves[at];
            root.nodes += worker.nodes() - nodes_before;
            best = best.max(score);
            if score > window.alpha {
                // A loss that is only a lower bound is no proof.
                if score < window.beta || !score.is_loss() {
                    root.score = Some(score);
                }
                // A cutoff brings no line. The last one is then the best there is, but it proves nothing.
                if score < window.beta || score.plies_to_end().is_some() {
                    root.pv.clear();
                    root.pv.extend(self.search.pv().iter().take(LONGEST_PV));
                }
                self.moves[first..=at].rotate_right(1);
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            } else if score.is_loss() {
                if !known.is_loss() {
                    root.pv.clear();
                }
                root.score = Some(score);
            }
        }
        Ok(best)
    }

    /// Searches one move: first, if it is to be scouted, only to see whether it beats alpha.
    fn search_move(
        &mut self,
        worker: &mut Worker,
        at: usize,
        scout: Option<Depth>,
        full_depth: Depth,
        window: Window,
    ) -> Searched {
        let scouts = scout.into_iter().chain(scout.filter(|&scout| scout < full_depth).map(|_| full_depth));
        let root = &mut self.moves[at];
        let mut search = |depth, window| {
            self.search
                .search_move(worker, root.mv, depth, window)
                .inspect(|score| root.has_held |= !score.is_loss())
        };
        for depth in scouts {
            let score = search(depth, Window::above(window.alpha))?;
            if score <= window.alpha {
                return Ok(score);
            }
            // A proof stands, whether the search for its line finds it again or runs out of time.
            if score.is_win() {
                return Ok(search(full_depth, window).map_or(score, |again| again.max(score)));
            }
        }
        search(full_depth, window)
    }

    /// Settles an iteration that was cut short after the favourite had lost, so that the first line's
    /// score is the position's and not merely that move's.
    ///
    /// If every move has lost, the position lasts as long as the slowest of them may. Otherwise a move
    /// that has held so far replaces the favourite; failing that, it still resists longest. Either way the
    /// score is then no proof, and no better than `estimate`, the score before the iteration.
    pub fn settle_loss(&mut self, estimate: Score) {
        let is_open = |root: &RootMove<N::Move>| !root.score().is_loss();
        if !self.moves.iter().any(is_open) {
            self.moves.sort_by_key(|root| -root.score());
        } else if !is_open(&self.moves[0]) {
            let held = self.moves.iter().position(|root| is_open(root) && root.has_held);
            self.moves[..=held.unwrap_or(0)].rotate_right(1);
            self.moves[0].score = Some(Score::estimate(self.moves[0].score().min(estimate).value()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::clock::Clock;
    use crate::search::limits::Limits;
    use crate::search::transposition::TranspositionTable;
    use crate::search::worker::Control;

    /// Answers each search in turn from a list, and is then stopped.
    struct Scripted {
        scores: std::vec::IntoIter<Score>,
        is_cut: bool,
    }

    impl NodeSearch for Scripted {
        type Move = char;

        fn root_moves(&mut self) -> Vec<char> {
            vec!['a', 'b', 'c']
        }

        fn search_move(&mut self, _: &mut Worker, _: char, _: Depth, window: Window) -> Searched {
            self.scores.next().ok_or(Stopped).inspect(|&score| self.is_cut = score >= window.beta)
        }

        fn pv(&self) -> &[char] {
            if self.is_cut { &[] } else { &['z'] }
        }
    }

    fn best_after(scores: &[Score]) -> (char, Score) {
        let line = first_line_after(1, scores);
        (line.moves[0], line.score)
    }

    fn first_line_after(iterations: u32, scores: &[Score]) -> Line<char> {
        let (limits, table) = (Limits::default(), TranspositionTable::new(0));
        let control = Control::new(&limits, Clock::new(&limits, 1));
        let mut search = Scripted { scores: Vec::from(scores).into_iter(), is_cut: false };
        let moves = search.root_moves();
        let mut root = Root::new(&mut search, &moves, 1, &DriverParameters::DEFAULT);
        let _ = (1..=iterations)
            .try_for_each(|plies| root.deepen(&mut Worker::new(&table, &control), plies).map(drop));
        root.settle_loss(Score::estimate(-50));
        root.lines().remove(0)
    }

    #[test]
    fn a_scouts_win_is_kept_when_the_next_search_misses_it_or_is_stopped() {
        let win = Score::win_in(9);
        assert_eq!(best_after(&[Score::DRAW, win]), ('b', win));
        assert_eq!(best_after(&[Score::DRAW, win, Score::estimate(-10)]), ('b', win));
    }

    #[test]
    fn a_loss_is_claimed_only_when_every_move_has_lost() {
        let (slow, fast) = (Score::loss_in(10), Score::loss_in(4));
        assert_eq!(best_after(&[slow, fast, fast]), ('a', slow));
        assert_eq!(best_after(&[slow, fast]), ('a', Score::estimate(i32::MIN)));
        assert_eq!(best_after(&[slow, fast, Score::DRAW]), ('c', Score::estimate(-50)));
    }

    #[test]
    fn a_stopped_iteration_claims_no_faster_loss_than_the_slowest_moves() {
        let scores = [14, 12, 4, 10].map(Score::loss_in);
        let line = first_line_after(2, &scores);
        assert_eq!((line.moves[0], line.score), ('b', Score::loss_in(12)));
    }

    #[test]
    fn a_line_outlasts_a_cutoff_of_the_aspiration_window() {
        let depth = DriverParameters::DEFAULT.aspiration_depth as u32;
        let mut scores = vec![Score::DRAW; 3 * (depth as usize - 1)];
        scores.push(Score::estimate(500));
        let line = first_line_after(depth, &scores);
        assert_eq!(line, Line { score: Score::estimate(500), moves: vec!['a', 'z'] });
    }
}
