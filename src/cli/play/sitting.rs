//! The game being played, and what each action does to it. It prints nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;

use super::action::{Action, HELP};
use super::player::Player;
use super::saving;
use super::swap2::Negotiation;
use crate::engine::{Engine, MAX_STRENGTH, OpeningDecision};
use crate::records::{Conclusion, Decision, Hints, Manner, Record};
use crate::rules::notation::{move_name, side_name};
use crate::rules::opening::SWAP2;
use crate::rules::{Ending, IllegalMove, Outcome, Point, Position, Side, Variant};
use crate::search::{Limits, Line, Stop};

/// So that games vary, the engine's first moves are any of its few best that score nearly alike.
const VARIED_PLIES: usize = 4;
const VARIED_LINES: usize = 4;
const VARIED_MARGIN: i32 = 15;

pub(super) struct Sitting {
    pub position: Position,
    pub players: [Player; 2],
    pub engine: Engine,
    pub hint: Option<Point>,
    /// Whether this game is the one that `--resume` would bring back.
    pub kept: Result<bool>,
    limits: Limits,
    resigned: Option<Side>,
    /// Whether new games begin with swap2, and the one in progress.
    uses_swap2: bool,
    negotiation: Option<Negotiation>,
    /// The stones that swap2 settled, which cannot be taken back.
    settled: usize,
    /// The file that `save` may replace without being told to.
    own_file: Option<PathBuf>,
    rng: Rng,
}

impl Sitting {
    pub fn new(position: Position, players: [Player; 2], engine: Engine, limits: Limits) -> Sitting {
        let rng = engine.options.seed.map_or_else(Rng::new, Rng::with_seed);
        Sitting {
            position,
            players,
            engine,
            hint: None,
            kept: Ok(false),
            limits,
            resigned: None,
            uses_swap2: false,
            negotiation: None,
            settled: 0,
            own_file: None,
            rng,
        }
    }

    pub fn use_swap2(&mut self) -> Result<()> {
        SWAP2.step_at(self.position.variant(), self.position.stones().len())?;
        (self.uses_swap2, self.negotiation) = (true, Some(Negotiation::default()));
        Ok(())
    }

    /// The seat of the player who is to act.
    fn seat(&self) -> Side {
        self.negotiation
            .map_or(self.position.turn(), |negotiation| negotiation.seat(self.position.stones().len()))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|side| Outcome::Win(!side)).or(self.position.ending().map(Ending::outcome))
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    pub fn has_person(&self) -> bool {
        self.players.iter().any(|player| *player != Player::Engine)
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.is_over() && self.players[self.seat().index()] == Player::Engine
    }

    /// The side's colour is added only if the two names are the same.
    fn name(&self, side: Side) -> String {
        let [black, white] = self.players.each_ref().map(Player::name);
        if black == white { self.title(side) } else { self.players[side.index()].name().into() }
    }

    /// `Ann (black)`
    pub fn title(&self, side: Side) -> String {
        format!("{} ({})", self.players[side.index()].name(), side_name(self.position.variant(), side))
    }

    /// Whose turn it is, or the result.
    pub fn status(&self) -> String {
        match (self.outcome(), self.resigned, self.position.ending()) {
            (None, ..) => match self.negotiation {
                Some(negotiation) => format!(
                    "{}: {}",
                    self.name(self.seat()),
                    negotiation.prompt(self.position.stones().len())
                ),
                None => format!("{} to move", self.title(self.seat())),
            },
            (Some(Outcome::Draw), ..) => "The game is a draw".into(),
            (Some(Outcome::Win(side)), Some(_), _) => format!("{} wins by resignation", self.name(side)),
            (Some(Outcome::Win(side)), _, Some(Ending::Foul(foul))) => {
                format!("{} wins by a foul ({foul})", self.name(side))
            }
            (Some(Outcome::Win(side)), ..) => format!("{} wins", self.name(side)),
        }
    }

    /// Does an action, and says what happened. After an error nothing has changed.
    /// `stop` cuts a hint's search short.
    pub fn apply(&mut self, action: Action, stop: &Stop) -> Result<String> {
        let said = match action {
            Action::Move(point) => self.check(point).map(|()| self.place(point))?,
            Action::TakeBlack => {
                ensure!(self.is_choosing(), "there is no colour to choose now");
                self.take_colour(Side::Black)
            }
            Action::AddTwo => {
                let negotiation = self.negotiation.as_mut().context("stones are added only in swap2")?;
                negotiation.add_two(self.position.stones().len())?;
                format!("{} adds two stones", self.name(self.seat()))
            }
            Action::Hint | Action::Save(_) if self.negotiation.is_some() => {
                bail!("the colours must be chosen first")
            }
            Action::Undo => self.undo()?,
            Action::Resign => {
                ensure!(!self.is_over() && self.has_person(), "there is no game to resign");
                self.resigned = Some(self.person_to_act());
                format!("{} resigns", self.name(self.person_to_act()))
            }
            Action::Load(path) => {
                self.load(&path, Hints::default())?;
                format!("Loaded {}: {}", path.display(), self.position.variant())
            }
            Action::Again => {
                self.begin(Position::new(self.position.variant(), self.position.size())?, None);
                self.engine.options.seed = self.engine.options.seed.map(|_| self.rng.u64(..));
                if self.uses_swap2 {
                    self.use_swap2()?;
                }
                "A new game".into()
            }
            Action::Hint => return self.give_hint(stop),
            Action::Save(path) => return self.save(path),
            Action::Level(level) => {
                self.engine.options.strength = level;
                return Ok(format!("The engine plays at level {level}"));
            }
            Action::Help => return Ok(HELP.into()),
            Action::Quit => return Ok(String::new()),
        };
        self.after_change();
        Ok(said)
    }

    /// What the engine does on its turn.
    pub fn think(&mut self, stop: &Stop) -> Result<Vec<Action>> {
        if self.negotiation.is_none() {
            return Ok(vec![Action::Move(self.good_move(stop)?)]);
        }
        Ok(
            match self.engine.decide_opening(
                SWAP2,
                &self.position,
                &Limits { stop: stop.clone(), ..self.limits.clone() },
            )? {
                OpeningDecision::TakeBlack => vec![Action::TakeBlack],
                OpeningDecision::TakeWhite(point) => vec![Action::Move(point)],
                OpeningDecision::Offer(points) => {
                    let adds = (!self.position.stones().is_empty()).then_some(Action::AddTwo);
                    adds.into_iter().chain(points.into_iter().map(Action::Move)).collect()
                }
            },
        )
    }

    fn good_move(&mut self, stop: &Stop) -> Result<Point> {
        let is_full_strength = self.engine.options.strength == MAX_STRENGTH;
        let varies = is_full_strength
            && self.position.stones().len() < VARIED_PLIES
            && self.position.variant() != Variant::ConnectFour;
        self.engine.options.lines = if varies { VARIED_LINES } else { 1 };
        let report = self.engine.search(
            &self.position,
            &Limits { stop: stop.clone(), ..self.limits.clone() },
            |_| {},
        )?;
        let margin = if report.score().plies_to_end().is_some() { 0 } else { VARIED_MARGIN };
        let equals: Vec<&Line> =
            report.lines.iter().filter(|line| line.score >= report.score() - margin).collect();
        Ok(self.rng.choice(equals).map_or(report.best_move(), |line| line.moves[0]))
    }

    /// Does what [`Sitting::think`] chose.
    pub fn apply_all(&mut self, actions: Vec<Action>) -> Result<String> {
        let said: Result<Vec<_>> =
            actions.into_iter().map(|action| self.apply(action, &Stop::default())).collect();
        Ok(said?.join("; "))
    }

    fn is_choosing(&self) -> bool {
        self.negotiation.is_some_and(|negotiation| negotiation.is_choosing(self.position.stones().len()))
    }

    /// Ends swap2, seating the player who is to act at `colour`.
    fn take_colour(&mut self, colour: Side) -> String {
        let seat = self.seat();
        let said = format!("{} takes {colour}", self.name(seat));
        self.players.rotate_left(usize::from(seat != colour));
        (self.negotiation, self.settled) = (None, self.position.stones().len());
        said
    }

    /// A foul is refused like any other slip, unless there is nothing else to play.
    fn check(&self, point: Point) -> Result<()> {
        ensure!(!self.is_over(), "the game is over; type again for another, or undo");
        let name = move_name(self.position.variant(), point);
        match self.position.check(point) {
            Err(IllegalMove::Occupied) => bail!("{name} is occupied"),
            checked => checked?,
        }
        if let Some(foul) = self.position.foul(point) {
            let is_cornered = self.position.open_points().all(|point| self.position.foul(point).is_some());
            ensure!(
                is_cornered,
                "{name} is forbidden: it makes {} {foul}",
                if foul == crate::Foul::Overline { "an" } else { "a" }
            );
        }
        Ok(())
    }

    fn place(&mut self, point: Point) -> String {
        let choice = if self.is_choosing() { self.take_colour(Side::White) + "; " } else { String::new() };
        let said =
            format!("{choice}{} plays {}", self.name(self.seat()), move_name(self.position.variant(), point));
        self.position.place(point).expect("the move was checked");
        said
    }

    /// The side to move, unless that is the engine.
    fn person_to_act(&self) -> Side {
        let turn = self.seat();
        if self.players[turn.index()] == Player::Engine { !turn } else { turn }
    }

    /// Takes back a resignation, or else the last move of a person with the engine's answer to it.
    fn undo(&mut self) -> Result<String> {
        if self.resigned.take().is_some() {
            return Ok("The game goes on".into());
        }
        let ply = self.last_move_of_a_person().context("there is no move to take back")?;
        let names: Vec<String> = self.position.stones()[ply..]
            .iter()
            .map(|&point| move_name(self.position.variant(), point))
            .collect();
        while self.position.stones().len() > ply {
            self.position.take_back();
        }
        Ok(format!("Took back {}", names.join(" and ")))
    }

    /// Its ply. The stones of swap2 are nobody's moves.
    fn last_move_of_a_person(&self) -> Option<usize> {
        let by_person = |&ply: &usize| self.players[Side::after(ply).index()] != Player::Engine;
        (self.settled..self.position.stones().len()).rfind(by_person).filter(|_| self.negotiation.is_none())
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        ensure!(!self.is_over(), "the game is over");
        let level = std::mem::replace(&mut self.engine.options.strength, MAX_STRENGTH);
        let hint = self.good_move(stop);
        self.engine.options.strength = level;
        let hint = *self.hint.insert(hint?);
        Ok(format!("Hint: {}", move_name(self.position.variant(), hint)))
    }

    fn record(&self) -> Record {
        let mut record =
            Record::new(Some(self.position.variant()), self.position.size(), self.position.stones());
        record.names =
            self.players.each_ref().map(|player| player.recorded_name(self.engine.options.strength));
        let manner = if self.resigned.is_some() { Manner::Resignation } else { Manner::Play };
        record.opening = self.settled;
        record.decision = self.outcome().map(|outcome| Decision { outcome, manner });
        record
    }

    fn save(&mut self, path: Option<PathBuf>) -> Result<String> {
        let path = path.or(self.own_file.clone()).unwrap_or_else(saving::fresh_path);
        let is_own = self.own_file.as_ref() == Some(&path);
        ensure!(is_own || !path.is_file(), "{} exists; choose another name", path.display());
        saving::write(&self.record(), &path, is_own)?;
        Ok(format!("Saved {}", self.own_file.insert(path).display()))
    }

    /// The players of a game of ours take their seats again; any other game is left to those present.
    pub fn load(&mut self, path: &Path, hints: Hints) -> Result<()> {
        let record = saving::read(path, hints, &self.position)?;
        let (position, conclusion) = record.replay();
        if let Conclusion::Contradicted { legal, why } = conclusion {
            bail!("cannot load {}: at move {}, {why}", path.display(), legal + 1);
        }
        let resigned = match record.decision {
            Some(Decision { outcome: Outcome::Win(side), manner: Manner::Resignation }) => Some(!side),
            _ => None,
        };
        self.begin(position, resigned);
        let mut as_saved = self.record();
        (as_saved.names, as_saved.opening) = (record.names.clone(), record.opening);
        let is_ours = saving::holds_only(path, &as_saved);
        let levels = record.names.each_ref().map(|name| Player::recorded_level(name));
        if is_ours && record.names.iter().all(|name| !name.is_empty()) || levels != [None; 2] {
            let player = |seat: usize| {
                levels[seat].map_or(Player::Person(record.names[seat].clone()), |_| Player::Engine)
            };
            (self.players, self.settled) = ([player(0), player(1)], record.opening);
            self.engine.options.strength = levels[0].or(levels[1]).unwrap_or(self.engine.options.strength);
        }
        let is_unfinished = saving::unfinished_path().is_some_and(|unfinished| unfinished == path);
        self.kept = Ok(is_unfinished);
        self.own_file = (is_ours && !is_unfinished).then(|| path.into());
        Ok(())
    }

    fn begin(&mut self, position: Position, resigned: Option<Side>) {
        (self.position, self.resigned, self.own_file) = (position, resigned, None);
        (self.negotiation, self.settled) = (None, 0);
        self.engine.forget();
    }

    /// Keeps the game at once, so that no way of leaving can lose it.
    fn after_change(&mut self) {
        self.hint = None;
        let is_begun = self.last_move_of_a_person().is_some() || self.settled > 0 && self.has_person();
        if is_begun && !self.is_over() {
            self.kept =
                saving::keep_unfinished(&self.record(), matches!(self.kept, Ok(false))).map(|()| true);
        } else if matches!(std::mem::replace(&mut self.kept, Ok(false)), Ok(true)) {
            saving::drop_unfinished();
        }
    }
}
