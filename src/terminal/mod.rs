//! The board in a terminal: on the whole screen, or in plain lines.

mod command;
mod controller;
mod interactive;
mod plain;
mod saving;
mod screen;
mod symbols;

use std::io::{self, IsTerminal};

use anyhow::Result;

pub(crate) use command::HELP;
pub(crate) use controller::Controller;
pub(crate) use saving::{Pick, unfinished_path};

/// Plays until the person leaves. Pipes and dumb terminals get plain lines unasked.
pub(crate) fn run(controller: &mut Controller, greeting: String, is_plain: bool) -> Result<()> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if is_plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        plain::run(controller, &greeting)
    } else {
        interactive::run(controller, greeting)
    }
}
