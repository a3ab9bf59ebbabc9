//! The error for a command line that makes no sense.

use std::fmt;

/// Wrong usage that clap cannot see. It ends the program with clap's status, 2.
#[derive(Debug)]
pub(super) struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
