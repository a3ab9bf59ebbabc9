//! The error for a command line that makes no sense.

/// Wrong usage that clap cannot see. It ends the program with clap's status, 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(pub String);
