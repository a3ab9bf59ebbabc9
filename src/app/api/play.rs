//! A game as the list of its acts, which are the words that a person types in `pentad play`.

use anyhow::{Context, Result, ensure};

use super::board::{self, Board};
use super::request::Request;
use super::tree::GameTree;
use crate::app::json::{self, Winner, objects};
use crate::app::opening;
use crate::app::play::{Action, GameState, Player, Seats, Session};
use crate::engine::{Engine, parse_level};
use crate::rules::notation::Notation;
use crate::rules::opening::{Choice, Opening, Task};
use crate::rules::{Position, Side};
use crate::search::{Limits, Stop};

/// Several times the cells of the largest board, which leaves room for taking moves back.
const MOST_ACTS: usize = 5_000;

objects! {
    Play {
        acts: Vec<String>, said: String, status: String, players: [Seat; 2], seat: json::Side,
        engine_to_act: bool, result: Option<Winner>, opening: Option<OpeningStep>, position: Board,
        tree: Option<GameTree>,
    }
    Seat { name: String, engine: bool }
    OpeningStep { task: Option<String>, choices: Vec<String>, offers: Vec<String>, points: Vec<String> }
}

/// Replays the acts, lets the engine add its own if it is asked to think, and describes the game.
pub(super) fn play(request: &Request, engine: &mut Engine, stop: &Stop) -> Result<Play> {
    ensure!(request.acts.len() <= MOST_ACTS, "a game has at most {MOST_ACTS} acts");
    let (opening_rule, setting) = (request.opening_terms()?.rule, request.setting()?);
    let players = [0, 1].map(|seat| request.players.as_ref().map(|names| Player::named(&names[seat])));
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

fn act_and_describe(request: &Request, session: &mut Session, stop: &Stop) -> Result<Play> {
    let (mut acts, mut said, notation) = (request.acts.clone(), Vec::new(), session.game().notation());
    for (number, act) in (1..).zip(&acts) {
        let mut apply = || {
            let action = Action::parse(act, session.position(), notation.first_row)?;
            ensure!(!session.is_slow(&action), "{act} is an action of its own");
            session.apply(action, stop)
        };
        // The last act is the new one, and its refusal is for the person to read.
        let is_new = number == acts.len();
        said = vec![if is_new { apply()? } else { apply().with_context(|| format!("act {number}"))? }];
    }
    // Engines that play each other make one move for each request.
    let is_watched = !session.game().seats.has_person();
    while request.think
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
    Ok(Play {
        acts,
        said: said.join("; "),
        status: game.status(),
        players: Side::BOTH.map(player),
        seat: game.seat_to_act().into(),
        engine_to_act: game.is_engines_turn(),
        result: game.outcome().map(Winner::from),
        opening: game.opening.as_ref().map(|opening| OpeningStep {
            task: task_in_words(opening, &game.position),
            choices: choices(opening.task()),
            offers: notation.names(opening.offers()),
            points: opening.points(&game.position).into_iter().map(|it| notation.letters(it)).collect(),
        }),
        position: board::json(&line, &game.position, notation.first_row),
        tree: session.record().ok().map(|record| GameTree::of(&record, notation.first_row)),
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
