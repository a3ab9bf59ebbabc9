//! The JSON interface on a WebSocket: each message is one request or one event.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use tokio::sync::mpsc::unbounded_channel;

use super::queue::{Connection, ServiceConfig};
use crate::app::api::REQUEST_LIMIT;
use crate::platform::threads::STACK_BYTES;

pub(super) async fn connect(State(config): State<ServiceConfig>, upgrade: WebSocketUpgrade) -> Response {
    // A request that is somewhat too long gets the interface's own error, rather than a closed socket.
    let upgrade = upgrade.max_message_size(4 * REQUEST_LIMIT).max_frame_size(4 * REQUEST_LIMIT);
    upgrade.on_upgrade(|socket| async move {
        converse(socket, &config).await.unwrap_or_else(|why| log::info!("a connection ended: {why:#}"));
    })
}

async fn converse(mut socket: WebSocket, config: &ServiceConfig) -> Result<()> {
    let (emitter, mut events) = unbounded_channel();
    let mut connection = Connection::open(config, move |event| drop(emitter.send(event.to_string())))?;
    let (requests, waiting) = mpsc::channel::<Message>();
    // Reading a large file takes a while, during which the server goes on.
    thread::Builder::new().name("requests".into()).stack_size(STACK_BYTES).spawn(move || {
        waiting
            .into_iter()
            .for_each(|message| connection.take(&String::from_utf8_lossy(&message.into_data())));
        connection.stop_all();
        connection.close();
    })?;
    loop {
        tokio::select! {
            Some(event) = events.recv() => socket.send(Message::text(event)).await?,
            message = socket.recv() => match message.transpose()? {
                Some(message @ (Message::Text(_) | Message::Binary(_))) => requests.send(message)?,
                Some(_) => {}
                None => return Ok(()),
            },
        }
    }
}
