//! The Gomocup protocol, as `pbrain-pentad` speaks it.
//!
//! ```text
//! reader thread:  stdin -> lines -> parser -> queue
//! session thread:                             queue -> dispatch -> session -> output -> stdout
//! ```
//!
//! The [`Session`] knows games and limits but no syntax, and nothing of the [`Yixin`] dialect.

mod arguments;
mod block;
mod command;
mod diagnostics;
mod dispatch;
mod exchange;
#[cfg(test)]
mod fuzz;
mod game_clock;
mod info;
mod launch;
mod output;
mod parser;
mod queue;
mod session;
mod stone_list;
mod yixin;

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;
use std::{env, thread};

use crate::gomoku::nnue::Network;
use crate::platform::threads::on_deep_stack;
use crate::system::lines::Lines;
use exchange::Exchange;
use launch::Launch;
use output::Output;
use parser::Parser;
use queue::Queue;
use session::Session;
use yixin::dialect::Yixin;

/// Runs the `pbrain-pentad` program on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    run_with(env::args_os().collect()).into()
}

/// Runs the `pbrain-pentad` program on these arguments, of which the first is its name, and gives its exit status.
pub fn run_with(arguments: Vec<std::ffi::OsString>) -> u8 {
    let launched = Instant::now();
    diagnostics::install();
    let (settings, network, notices) = match Launch::new(&arguments, |name| env::var(name).ok()) {
        Launch::Serve { settings, network, notices } => (settings, network, notices),
        Launch::Print(text) => {
            // A reader that has left needs no help.
            let _ = io::stdout().write_all(text.as_bytes());
            return 0;
        }
        Launch::Refuse(why) => {
            diagnostics::report(why);
            return 2;
        }
    };
    let session = on_deep_stack(move || {
        let mut session = Session::default();
        if let Some(path) = network {
            let network = Network::read(&path).map_err(|why| io::Error::other(format!("{why:#}")))?;
            session.engine.use_network(network.into());
        }
        settings.into_iter().for_each(|info| session.apply(info));
        session.notices = notices;
        session.charge_next_move(launched.elapsed());
        serve(io::stdin(), &mut io::stdout(), session)
    });
    match session.flatten() {
        Ok(()) => 0,
        Err(error) => {
            diagnostics::report(error);
            1
        }
    }
}

/// Answers commands until END, the end of `input`, or a closed `output`.
fn serve(input: impl Read + Send + 'static, output: &mut dyn Write, mut session: Session) -> io::Result<()> {
    let queue = Arc::new(Queue::default());
    let readers_end = Arc::clone(&queue);
    thread::Builder::new().name("reader".into()).spawn(move || {
        // However the reader ends, the session must not wait for it.
        let _ = catch_unwind(AssertUnwindSafe(|| read_commands(input, &readers_end)));
        readers_end.close();
    })?;
    let (mut output, mut yixin) = (Output::new(output), Yixin::default());
    while let Some((command, interrupt)) = queue.pop() {
        let exchange = Exchange::new(&interrupt, &mut session, &mut output);
        if dispatch::execute(exchange, command, &mut yixin).is_break() || output.is_closed() {
            break;
        }
        if let Some(mover) = session.side_to_ponder()
            && let Some(stop) = queue.until_next_command()
        {
            session.ponder(mover, stop);
        }
    }
    queue.close();
    Ok(())
}

fn read_commands(input: impl Read, queue: &Queue) {
    let mut lines = Lines::new(input);
    let mut parser = Parser::default();
    while !queue.is_closed()
        && let Some(Ok(line)) = lines.next()
    {
        log::trace!("read {:?}", line.text);
        parser.feed(&line, &mut |command| queue.push(command, lines.last_read()));
    }
    parser.finish(|command| queue.push(command, lines.last_read()));
}
