//! `pentad web`: serves the page on loopback, with the JSON interface behind it.

mod guard;
mod page;
mod socket;

use std::io::{self, Write};
use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::net::TcpListener;

use super::options::connection::{Equipment, ServiceOptions};
use super::output::tell;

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
    let equipment = options.service.equipment(0)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve(options, equipment))
}

async fn serve(options: &Options, equipment: Equipment) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))
        .await
        .with_context(|| format!("cannot listen on port {}; choose another with --port", options.port))?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    tell("Pentad is serving its page at that address. Ctrl-C ends it.");
    if !options.no_open
        && let Err(why) = open::that_detached(&address)
    {
        tell(&format!("No browser could be started ({why}), so open the address yourself."));
    }
    let routes = Router::new()
        .route("/api", get(socket::connect))
        .fallback(get(page::file))
        .layer(middleware::from_fn(guard::admit))
        .with_state(equipment);
    // Events are small, and must not wait for more to fill a packet.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, routes).await?)
}
