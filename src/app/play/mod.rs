//! Playing a game, against the engine or between two people.
//!
//! A front end holds a [`Session`]. It turns what a person does into an [`Action`], applies it, and shows
//! the sentence that comes back. On the engine's turn, it asks the session for the actions instead.

mod action;
mod browsing;
mod clock;
mod drill;
mod game_state;
mod hint;
mod marks;
mod negotiation;
mod opponent;
mod saved;
mod seats;
mod session;
#[cfg(test)]
mod tests;

pub(crate) use action::{Action, example_move, first_word};
pub(crate) use browsing::Direction;
pub(crate) use clock::GameClock;
pub(crate) use game_state::GameState;
pub(crate) use hint::explain;
pub(crate) use marks::{Content, Emphasis, Mark};
pub(crate) use saved::may_be_ours;
pub(crate) use seats::{Player, Seats};
pub(crate) use session::Session;
