//! A game as the list of its acts, which are the words that a person types in `pentad play`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::board::{self, Board};
use super::request::Request;
use super::tree::GameTree;
use crate::app::json::{self, Winner, objects};
use crate::app::opening;
use crate::app::play::{Action, GameClock, GameState, Seats, Session};
use crate::engine::{Engine, parse_level};
use crate::records::{Decision, Reason, Record};
use crate::rules::notation::Notation;
use crate::rules::opening::{Choice, Opening, Task};
use crate::rules::{Outcome, Position, Side};
use crate::search::{Limits, Stop};

/// Several times the cells of the largest board, which leaves room for taking moves back.
const MOST_ACTS: usize = 5_000;

objects! {
    Play {
        acts: Vec<String>, said: String, status: String, players: [Seat; 2], seat: json::Side,
        engine_to_act: bool, result: Option<Winner>, opening: Option<OpeningStep>, position: Board,
        tree: Option<GameTree>, can_undo: bool, manner: Option<Reason>,
        /// Black's and white's milliseconds.
        left_ms: Option<[u64; 2]>,
    }
    Seat { name: String, engine: bool }
    OpeningStep { task: Option<String>, choices: Vec<String>, offers: Vec<String>, points: Vec<String> }
}

/// The player who is to act, as the clock numbers them.
fn actor(session: &Session) -> usize {
    session.game().seats.order(session.game().seat_to_act())
}

/// Replays the acts, lets the engine add its own if it is asked to think, and describes the game.
pub(super) fn play(request: &Request, engine: &mut Engine, stop: &Stop) -> Result<Play> {
    ensure!(request.acts.len() <= MOST_ACTS, "a game has at most {MOST_ACTS} acts");
    let (opening_rule, setting) = (request.opening_terms()?.rule, request.setting()?);
    let players = [0, 1].map(|seat| request.players.as_ref().map(|entrants| entrants[seat].player()));
    let game = GameState::new(setting, Seats::new(players.clone()), request.first_row()?);
    engine.options.strength =
        request.level.as_ref().map_or(Ok(engine.options.strength), |it| parse_level(&it.to_string()))?;
    engine.options.seed = request.seed;
    let (level, limits) = (engine.options.strength, request.limits(Limits::default(), stop)?);

    let mut session = Session::new(game, std::mem::take(engine), Some(limits));
    let mut carry_out = || {
        if request.games_named() > 0 {
            let (record, _) = request.position()?;
            let end = record.last_node();
            session.load(record, end, false)?;
            session.seat(players.clone());
            session.set_level(level);
        }
        opening_rule.map_or(Ok(()), |rule| session.open_by(rule))?;
        act_and_describe(request, &mut session, stop)
    };
    let answer = carry_out();
    *engine = session.into_engine();
    answer
}

/// Says what the last act did, and gives the clock as it stands after the time of the present turn.
fn replay(
    request: &Request,
    session: &mut Session,
    stop: &Stop,
) -> Result<(Option<String>, Option<GameClock>)> {
    let (fields, first_row, mut said) = (request.clock.as_ref(), request.first_row()?, None);
    let mut clock = fields.map(|it| {
        GameClock::new(it.start_ms.map(Duration::from_millis), Duration::from_millis(it.increment_ms))
    });
    let spent = |index: usize| fields.and_then(|it| *it.spent_ms.get(index)?).map(Duration::from_millis);
    for (index, act) in request.acts.iter().enumerate() {
        let (player, stones) = (actor(session), session.position().stones().len());
        let mut apply = || {
            let action = Action::parse(act, session.position(), first_row)?;
            ensure!(!session.is_slow(&action), "{act} is an action of its own");
            Ok((action == Action::Undo, session.apply(action, stop)?))
        };
        // The last act is the new one, and its refusal is for the person to read.
        let is_new = index + 1 == request.acts.len();
        let (is_undo, text) =
            if is_new { apply()? } else { apply().with_context(|| format!("act {}", index + 1))? };
        said = Some(text);
        let Some(clock) = &mut clock else { continue };
        clock.charge(player, spent(index).unwrap_or_default());
        if is_undo && session.position().stones().len() < stones {
            clock.take_back_to(session.position().stones().len());
        } else if !is_undo && spent(index).is_some() && actor(session) != player {
            clock.press(player, stones);
        }
    }
    if let Some(clock) = clock.as_mut().filter(|_| !session.game().is_over()) {
        clock.charge(actor(session), spent(request.acts.len()).unwrap_or_default());
    }
    Ok((said, clock))
}

fn act_and_describe(request: &Request, session: &mut Session, stop: &Stop) -> Result<Play> {
    let (said, clock) = replay(request, session, stop)?;
    let (mut acts, mut said, notation) =
        (request.acts.clone(), Vec::from_iter(said), session.game().notation());
    let is_flagged =
        !session.game().is_over() && clock.as_ref().is_some_and(|it| it.left(actor(session)).is_zero());
    let on_time = is_flagged
        .then(|| Decision { outcome: Outcome::Win(!session.game().seat_to_act()), reason: Reason::Time });
    if let Some(clock) = &clock {
        session.set_limits(clock.limits(actor(session)));
    }
    // Engines that play each other make one move for each request.
    let is_watched = !session.game().seats.has_person();
    while request.think
        && !is_flagged
        && session.game().is_engines_turn()
        && !(is_watched && acts.len() > request.acts.len())
    {
        for action in session.think(stop)? {
            acts.push(word(&action, notation));
            said.push(session.apply(action, stop)?);
        }
    }
    let (game, line) = (session.game(), session.game().line()?);
    let player =
        |side| Seat { name: game.seats.player(side).name().into(), engine: game.seats.is_engine(side) };
    let record =
        session.record().ok().map(|record| Record { decision: on_time.or(record.decision), ..record });
    let has_resigned = game.is_over() && game.position.ending().is_none();
    Ok(Play {
        acts,
        said: said.join("; "),
        status: if is_flagged {
            format!("{} wins on time", game.title(!game.seat_to_act()))
        } else {
            game.status()
        },
        players: Side::BOTH.map(player),
        seat: game.seat_to_act().into(),
        engine_to_act: game.is_engines_turn() && !is_flagged,
        result: on_time.map(|it| it.outcome).or(game.outcome()).map(Winner::from),
        manner: on_time.map(|it| it.reason).or(has_resigned.then_some(Reason::Resignation)),
        can_undo: !is_flagged && session.can_undo(),
        left_ms: clock
            .map(|clock| Side::BOTH.map(|side| clock.left(game.seats.order(side)).as_millis() as u64)),
        opening: game.opening.as_ref().map(|opening| OpeningStep {
            task: task_in_words(opening, &game.position),
            choices: choices(opening.task()),
            offers: notation.names(opening.offers()),
            points: opening.points(&game.position).into_iter().map(|it| notation.letters(it)).collect(),
        }),
        position: board::json(&line, &game.position, notation.first_row),
        tree: record.map(|record| GameTree::of(&record, notation.first_row)),
    })
}

/// An action of the engine, as a person would type it.
fn word(action: &Action, notation: Notation) -> String {
    match *action {
        Action::Move(point) => notation.name(point),
        Action::Opening(act) => opening::word(act, notation),
        _ => unreachable!("the engine only moves and decides"),
    }
}

/// What the player who is to act must do, where the choices are buttons.
fn task_in_words(opening: &Opening, position: &Position) -> Option<String> {
    Some(match opening.task()? {
        Task::Choose { other: None } => "choose a colour".into(),
        Task::Choose { .. } => "choose a colour, or leave the choice to the opponent".into(),
        Task::Place { .. } => format!("place stone {} ({})", position.stones().len() + 1, position.turn()),
        Task::Declare { .. } => "declare how many fifth moves black is to offer".into(),
        Task::Offer { count } => format!("offer fifth move {} of {count}", opening.offers().len() + 1),
        Task::Keep => "keep one of the offered moves".into(),
    })
}

/// The acts other than stones that the task allows.
fn choices(task: Option<Task>) -> Vec<String> {
    match task {
        Some(Task::Choose { other }) => {
            let other = other.map(|choice| if matches!(choice, Choice::Place(_)) { "add" } else { "offer" });
            ["black", "white"].into_iter().chain(other).map(String::from).collect()
        }
        Some(Task::Declare { most }) => (1..=most).map(|count| format!("declare {count}")).collect(),
        _ => Vec::new(),
    }
}
