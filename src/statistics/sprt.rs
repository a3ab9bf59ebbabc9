//! The generalised sequential probability ratio test, on pairs of games.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::elo::expected_score;
use super::{PairScore, Pentanomial};

/// H0 says that the first engine is `elo0` ahead, and H1 that it is `elo1` ahead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hypotheses {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

impl Hypotheses {
    pub fn new([elo0, elo1]: [f64; 2], alpha: f64, beta: f64) -> Result<Hypotheses> {
        let ordered = -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0;
        ensure!(ordered, "an SPRT needs -1000 <= ELO0 < ELO1 <= 1000, not {elo0},{elo1}");
        for rate in [alpha, beta] {
            ensure!(0.0 < rate && rate < 0.5, "alpha and beta lie between 0 and 0.5, unlike {rate}");
        }
        Ok(Hypotheses { elo0, elo1, alpha, beta })
    }
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

/// A test in progress. It ends at the first pair that takes the ratio past a bound.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    /// The pairs that the test has used.
    pentanomial: Pentanomial,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub verdict: Option<Verdict>,
}

impl Sprt {
    pub fn new(hypotheses: Hypotheses) -> Sprt {
        let Hypotheses { alpha, beta, .. } = hypotheses;
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        Sprt { hypotheses, pentanomial: Pentanomial::default(), llr: 0.0, lower, upper, verdict: None }
    }

    /// A test that has taken these pairs, and was undecided before the last of them.
    pub fn of(hypotheses: Hypotheses, pentanomial: Pentanomial) -> Sprt {
        let mut test = Sprt { pentanomial, ..Sprt::new(hypotheses) };
        test.judge();
        test
    }

    /// Runs a test until it decides or `scores` end.
    pub fn over(hypotheses: Hypotheses, mut scores: impl Iterator<Item = PairScore>) -> Sprt {
        let mut test = Sprt::new(hypotheses);
        while test.verdict.is_none()
            && let Some(score) = scores.next()
        {
            test.add(score);
        }
        test
    }

    pub fn pairs(&self) -> u64 {
        self.pentanomial.pairs()
    }

    /// Takes one more pair into an undecided test.
    pub fn add(&mut self, score: PairScore) {
        debug_assert_eq!(self.verdict, None);
        self.pentanomial.add(score);
        self.judge();
    }

    fn judge(&mut self) {
        let likelihood = |elo| self.pentanomial.log_likelihood(expected_score(elo));
        self.llr = likelihood(self.hypotheses.elo1) - likelihood(self.hypotheses.elo0);
        if self.llr >= self.upper {
            self.verdict = Some(Verdict::H1);
        } else if self.llr <= self.lower {
            self.verdict = Some(Verdict::H0);
        }
    }
}
