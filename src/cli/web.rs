//! `pentad web`: serves the page on loopback, with the JSON interface behind it.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};

use super::options::service::ServiceOptions;
use super::output::tell;
use crate::server;

#[derive(clap::Args)]
#[command(after_help = "A browser keeps games by address, so each port has its own. See docs/web.md.")]
pub(super) struct Options {
    /// The port on this machine; 0 picks a free one
    #[arg(long, default_value_t = 5515)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    service: ServiceOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let config = options.service.config(0)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))
        .with_context(|| format!("cannot listen on port {}; choose another with --port", options.port))?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    tell("Pentad is serving its page at that address. Ctrl-C ends it.");
    if !options.no_open
        && let Err(why) = open::that_detached(&address)
    {
        tell(&format!("No browser could be started ({why}), so open the address yourself."));
    }
    server::serve(listener, config)
}
