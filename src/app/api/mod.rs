//! The JSON interface. A request goes in, and events with its `id` come out, of which the last is `final`.
//!
//! No request depends on an earlier one. The transports, which are `pentad api`, `pentad web` and the page's
//! worker, pass both on unchanged.

mod board;
#[cfg(feature = "native")]
mod database;
mod exercise;
mod fields;
mod files;
mod play;
mod proof;
mod request;
mod service;
#[cfg(test)]
mod tests;
mod tree;
#[cfg(all(test, feature = "native"))]
mod typescript;

pub(crate) use request::{REQUEST_LIMIT, Request, failure};
pub(crate) use service::Service;
