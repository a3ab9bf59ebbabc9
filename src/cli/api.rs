//! `pentad api`: the JSON interface, on lines of stdin and stdout.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result};

use super::options::service::ServiceOptions;
use super::output::{fail, print_json};
use crate::app::api::REQUEST_LIMIT;
use crate::server::{Connection, ServiceConfig};

#[derive(clap::Args)]
#[command(after_help = r#"Each line is one request, and each event that answers it repeats its id:

  {"id":"a","action":"analyse","moves":"h8i9","rule":"renju","lines":3,"nodes":20000}
  {"id":"b","action":"stop","target":"a"}

The actions are about, position, play, hint, analyse, evaluate, review, solve, prove, puzzles, judge,
read, write, explore, note, games, import and stop. At the end of its input it finishes the requests
that it has. See docs/api.md."#)]
pub(super) struct Options {
    /// Searches to run at a time, each with a hash table of its own
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    #[command(flatten)]
    service: ServiceOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    // With nobody to read the answers, there is no point in finding them.
    let emit = |event| {
        let printed = print_json(&event).context("cannot write the answer");
        printed.unwrap_or_else(|why| std::process::exit(fail(&why).into()))
    };
    let config = ServiceConfig { jobs: options.jobs.into(), ..options.service.config(1)? };
    let mut connection = Connection::open(&config, emit)?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while input.by_ref().take(REQUEST_LIMIT as u64 + 2).read_until(b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(&line));
        if text.len() > REQUEST_LIMIT || !text.trim().is_empty() {
            connection.take(&text);
        }
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        line.clear();
    }
    connection.close();
    Ok(())
}
