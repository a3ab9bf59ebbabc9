//! Answers one request after another.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

use super::request::{Action, Request, failure};
use super::{board, exercise, files, play, proof, tree::GameTree};
use crate::app::analysis::{Analysis, POSITION_TIME};
use crate::app::json::{self, objects};
use crate::app::opening::{Advice, AdviceJson};
use crate::app::play::explain;
use crate::app::puzzles::{Finder, PUZZLE_NODES, PuzzleJson};
use crate::app::review::{Review, ReviewJson, ReviewedMove};
use crate::app::scope::Scope;
use crate::app::solve::Question;
#[cfg(feature = "native")]
use crate::database::Database;
use crate::engine::{Engine, Evaluation, FULL_STRENGTH, MAX_THREADS, NAMED_LEVELS, parse_level};
use crate::platform::panics::recover;
use crate::platform::threads::cores;
use crate::platform::time::Instant;
use crate::rules::opening::OpeningRule;
use crate::rules::{Rule, Size, Variant};
use crate::search::{Limits, Stop};

/// Unless it is asked for, an analysis tells of its progress no more often than this.
const PROGRESS_GAP: Duration = Duration::from_millis(50);
const USUAL_LINES: usize = 3;

objects! {
    About {
        format: &'static str, version: u32, release: &'static str, cores: usize, database: bool,
        rules: Vec<&'static str>, opening_rules: Vec<NamedOpeningRule>, levels: Vec<NamedLevel>,
        /// By game.
        sizes: BTreeMap<&'static str, Vec<String>>,
    }
    NamedOpeningRule { name: &'static str, renju: bool, least_side: u8 }
    NamedLevel { name: &'static str, level: u8 }
    Hint { r#move: String, reason: String, opening: Option<AdviceJson> }
    Evaluated { format: &'static str, version: u32, to_move: json::Side, value: json::Score, policy: Vec<MoveChance> }
    MoveChance { r#move: String, probability: f32 }
    AnnotatedReview { #[serde(flatten)] review: ReviewJson, tree: GameTree }
    Puzzles { puzzles: Vec<PuzzleJson> }
}

#[derive(Default)]
pub(crate) struct Service {
    pub engine: Engine,
    #[cfg(feature = "native")]
    pub database: Option<Database>,
}

fn timed(time: Duration) -> Limits {
    Limits { turn_time: Some(time), ..Limits::default() }
}

impl Service {
    /// Passes on the request's events. There is always a final one, and nothing comes after it.
    pub fn answer(&mut self, request: &Request, stop: &Stop, emit: &mut dyn FnMut(Value)) {
        let event = |mut fields: Value, is_final: bool| {
            (fields["id"], fields["final"]) = (request.id.clone(), is_final.into());
            fields
        };
        let options = self.engine.options.clone();
        let mut progress = |fields| {
            if request.progress.unwrap_or(true) {
                emit(event(fields, false));
            }
        };
        // A verdict must rest on the engine's own search.
        #[cfg(feature = "native")]
        if matches!(request.action, Action::Analyse | Action::Hint | Action::Play) {
            self.engine.database = self.database.clone().map(|database| std::sync::Arc::new(database) as _);
        } else if self.engine.database.take().is_some() {
            self.engine.forget();
        }
        let answer = recover(|| self.carry_out(request, stop, &mut progress));
        self.engine.options = options;
        emit(match answer {
            Some(Ok(mut fields)) => {
                if stop.is_raised() {
                    fields["stopped"] = true.into();
                }
                if let Some(why) = self.engine.database_fault.take() {
                    fields["warning"] = format!("{why:#}").into();
                }
                event(fields, true)
            }
            Some(Err(why)) => failure(&request.id, why),
            None => failure(&request.id, "Pentad failed on this request"),
        });
    }

    fn carry_out(
        &mut self,
        request: &Request,
        stop: &Stop,
        progress: &mut dyn FnMut(Value),
    ) -> Result<Value> {
        let (first_row, engine) = (request.first_row()?, &mut self.engine);
        if let Some(threads) = request.threads {
            ensure!(usize::from(threads) <= MAX_THREADS, "threads is past the limit of {MAX_THREADS}");
            engine.options.threads = threads.into();
        }
        engine.options.book &= request.book.unwrap_or(true);
        // A search that is not on the clock gives the same answer whatever came before it.
        if request.is_search() && request.time()?.is_none() {
            engine.forget();
        }
        match request.action {
            Action::About => Ok(json!(self.about())),
            Action::Stop => Ok(json!({})),
            Action::Position => {
                let (record, position) = request.legal_position()?;
                Ok(json!(board::json(&record, &position, first_row)))
            }
            Action::Read => Ok(json!(files::read(request)?)),
            Action::Write => Ok(json!(files::write(request)?)),
            Action::Play => Ok(json!(play::play(request, engine, stop)?)),
            Action::Analyse => self.analyse(request, stop, progress),
            Action::Evaluate => Ok(json!(evaluate(request, engine)?)),
            Action::Hint => Ok(json!(hint(request, engine, stop)?)),
            Action::Review => {
                let (record, limits) = (request.record_until()?, request.limits(Limits::default(), stop)?);
                if request.threads.is_none() && limits.turn_time.is_none() {
                    engine.options.threads = 1;
                }
                let notation = record.notation(first_row);
                let tell = |each: &ReviewedMove| progress(json!(each.json(notation)));
                let review =
                    Review::under(request.opening_terms()?, record, first_row, engine, &limits, tell)?;
                let tree = GameTree::of(&review.annotated()?, first_row);
                Ok(json!(AnnotatedReview { review: review.object(), tree }))
            }
            Action::Solve => solve(request, engine, stop),
            Action::Prove => Ok(json!(proof::prove(request, engine, stop, |it| progress(json!(it)))?)),
            Action::Judge => Ok(json!(exercise::judge(request, engine, stop, |it| progress(json!(it)))?)),
            Action::Puzzles => {
                let limits =
                    request.limits(Limits { nodes: Some(PUZZLE_NODES), ..Limits::default() }, stop)?;
                let found = Finder { moves: 3..=10, limits, seen: HashSet::new(), proves_all: false }
                    .find(&request.record_until()?, engine)?;
                Ok(json!(Puzzles { puzzles: found.iter().map(|puzzle| puzzle.json(first_row)).collect() }))
            }
            #[cfg(feature = "native")]
            Action::Explore | Action::Note | Action::Games | Action::Import => super::database::answer(
                self.database.as_ref().context("no database was named when Pentad started")?,
                request,
            ),
            #[cfg(not(feature = "native"))]
            Action::Explore | Action::Note | Action::Games | Action::Import => {
                bail!("this build of Pentad has no database")
            }
        }
    }

    fn analyse(&mut self, request: &Request, stop: &Stop, progress: &mut dyn FnMut(Value)) -> Result<Value> {
        let ((record, position), first_row) = (request.position()?, request.first_row()?);
        ensure!(position.ending().is_none(), "the game is over ({})", record.summary(first_row));
        let lines = Some(request.lines.unwrap_or(USUAL_LINES));
        let limits = Limits { lines, ..request.limits(timed(POSITION_TIME), stop)? };
        let mut told = Instant::now();
        let analysis = Analysis::of(
            &position,
            &request.scope(&position)?,
            first_row,
            &mut self.engine,
            &limits,
            |so_far| {
                if request.progress == Some(true) || told.elapsed() >= PROGRESS_GAP {
                    told = Instant::now();
                    progress(so_far.json());
                }
            },
        )?;
        Ok(analysis.json())
    }

    fn about(&self) -> About {
        let levels = NAMED_LEVELS.iter().chain([&FULL_STRENGTH]);
        #[cfg(feature = "native")]
        let has_database = self.database.is_some();
        #[cfg(not(feature = "native"))]
        let has_database = false;
        let opening_rule = |rule: &OpeningRule| NamedOpeningRule {
            name: rule.name,
            renju: rule.is_for_renju(),
            least_side: rule.least_side(),
        };
        let sizes = |variant: Variant| {
            let all = (1..=Size::MAX_SIDE)
                .cartesian_product(1..=Size::MAX_SIDE)
                .map(|(width, height)| Size { width, height });
            (
                variant.name(),
                all.filter(|&size| variant.check_size(size).is_ok()).map(|size| size.to_string()).collect(),
            )
        };
        About {
            format: "pentad-about",
            version: 1,
            release: env!("CARGO_PKG_VERSION"),
            cores: cores(),
            database: has_database,
            rules: Rule::ALL.map(Rule::name).into(),
            opening_rules: OpeningRule::ALL.map(opening_rule).into(),
            sizes: [Variant::default(), Variant::TICTACTOE, Variant::ConnectFour].map(sizes).into(),
            levels: levels.map(|&(name, level)| NamedLevel { name, level }).collect(),
        }
    }
}

fn evaluate(request: &Request, engine: &mut Engine) -> Result<Evaluated> {
    let (record, position) = request.legal_position()?;
    let (notation, Evaluation { value, mut policy }) =
        (record.notation(request.first_row()?), engine.evaluate(&[&position])?.remove(0));
    policy.sort_by(|one, other| other.1.total_cmp(&one.1));
    let chance = |(point, probability)| MoveChance { r#move: notation.name(point), probability };
    Ok(Evaluated {
        format: "pentad-evaluation",
        version: 1,
        to_move: position.turn().into(),
        value: value.into(),
        policy: policy.into_iter().map(chance).collect(),
    })
}

fn hint(request: &Request, engine: &mut Engine, stop: &Stop) -> Result<Hint> {
    let ((record, position), first_row) = (request.position()?, request.first_row()?);
    ensure!(position.ending().is_none(), "the game is over");
    if let Some(level) = &request.level {
        (engine.options.strength, engine.options.seed) = (parse_level(&level.to_string())?, request.seed);
    }
    let mut scope = Scope { balance: None, ..request.scope(&position)? };
    // A game whose opening is marked as over has had its swaps.
    let is_settled = (1..=position.stones().len()).contains(&request.record()?.opening);
    scope.opening.take_if(|_| is_settled && request.opening_terms().is_ok_and(|terms| terms.rule.is_none()));
    let limits = Limits { analysis: true, ..request.limits(Limits::default(), stop)? };
    let (notation, is_plain) =
        (record.notation(first_row), scope.opening.is_none() && scope.is_complete(&position));
    let (report, advice) = if is_plain {
        (engine.search(&position, &limits, |_| {})?, None)
    } else {
        Analysis::of(&position, &scope, first_row, engine, &limits, |_| {})
            .map(|it| (it.report, it.advice))?
    };
    Ok(Hint {
        r#move: notation.name(advice.as_ref().and_then(Advice::first_stone).unwrap_or(report.best_move())),
        reason: advice.as_ref().map_or_else(|| explain(&position, &report, notation), |it| it.hint(notation)),
        opening: advice.map(|advice| advice.json(notation)),
    })
}

fn solve(request: &Request, engine: &mut Engine, stop: &Stop) -> Result<Value> {
    let fours_only = match request.method.as_deref() {
        None | Some("any") => false,
        Some("vcf") => true,
        Some(other) => bail!("the method is any or vcf, not {other:?}"),
    };
    let ((record, position), first_row) = (request.position()?, request.first_row()?);
    let Request { all_moves, weak, defences, nodes, .. } = *request;
    let (time, stop, whole_line) = (request.time()?, stop.clone(), !weak && !all_moves);
    let question = Question {
        all_moves,
        weak,
        no_book: !engine.options.book,
        fours_only,
        defences,
        whole_line,
        first_row,
        stop,
        time,
        nodes,
    };
    let name = record.name_of_moves(first_row).unwrap_or_else(|| "diagram".into());
    Ok(json!(question.answer(position, &name, engine)?))
}
