//! What an analysis of many games does with each: a review, or a search of its last position.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::opening::OpeningTerms;
use super::review::Review;
use super::scope::Scope;
use crate::engine::Engine;
use crate::records::{Conclusion, Record};
use crate::report::counted;
use crate::rules::notation::FirstRow;
use crate::search::Limits;

/// What to do with each game.
pub(crate) struct Job {
    pub always_reviews: bool,
    pub until: Option<usize>,
    pub terms: OpeningTerms,
    pub first_row: FirstRow,
    pub position_limits: Limits,
    pub review_limits: Limits,
}

/// An answer as JSON, and in words.
pub(crate) type Answer = Result<(Value, String)>;

impl Job {
    /// The fields that say which game an answer is about.
    pub fn name(&self, record: Option<&Record>, file: &Path, number: u64) -> Value {
        let mut name = record.map_or(json!({}), |record| json!(record.setting()));
        (name["file"], name["number"]) = (file.display().to_string().into(), number.into());
        if let Some(record) = record {
            let moves = record.at(self.until).as_ref().unwrap_or(record).name_of_moves(self.first_row);
            name["position"] = moves.unwrap_or_else(|| "diagram".into()).into();
        }
        name
    }

    /// A game that has ended is reviewed, and any other has its last position analysed.
    pub fn answer(&self, record: Record, engine: &mut Engine) -> Answer {
        // The answer must not depend on which core had which games.
        engine.forget();
        let has_ended = record.result().is_some() && !record.is_puzzle() && !record.points().is_empty();
        let is_review = self.always_reviews || has_ended && self.until.is_none();
        let (whole, record) = (record.clone(), if is_review { record } else { record.at(self.until)? });
        let (position, conclusion) = record.replay();
        if let Conclusion::Contradicted { legal, why } = conclusion {
            return Err(anyhow!("as {}, at move {} {why}", position.variant(), legal + 1));
        }
        // A file that states a result means a forfeit. Any other has a slip of the pen.
        if let (Conclusion::Illegal(why), None) = (conclusion, record.decision) {
            return Err(anyhow!("as {}, at move {} {why}", position.variant(), record.points().len()));
        }
        if is_review {
            let review =
                Review::under(self.terms, record, self.first_row, engine, &self.review_limits, |_| {})?;
            let faults = review.moves.iter().filter(|each| each.fault().is_some()).count();
            let conclusion =
                review.conclusion().unwrap_or_else(|| "Neither side is far ahead at the end".into());
            return Ok((review.json(), format!("{}. {conclusion}", counted(faults as u64, "fault"))));
        }
        ensure!(position.ending().is_none(), "the game is over");
        let scope = Scope { opening: self.terms.at(&whole, &position)?, ..Scope::default() };
        let analysis =
            Analysis::of(&position, &scope, self.first_row, engine, &self.position_limits, |_| {})?;
        let best = &analysis.report.lines[0];
        Ok((analysis.json(), format!("{} {}", best.score, analysis.notation.line(&best.moves))))
    }
}
