//! The page's server, and the queue of requests that `pentad api` shares with it.

mod guard;
mod page;
mod queue;
mod socket;

use std::net::TcpListener;

use anyhow::Result;
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};

pub(crate) use queue::{Connection, ServiceConfig};

/// Serves the page and its socket until the process ends.
pub(crate) fn serve(listener: TcpListener, config: ServiceConfig) -> Result<()> {
    let routes = Router::new()
        .route("/api", get(socket::connect))
        .fallback(get(page::file))
        .layer(middleware::from_fn(guard::admit))
        .with_state(config);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Events are small, and must not wait for more to fill a packet.
        Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?)
    })
}
