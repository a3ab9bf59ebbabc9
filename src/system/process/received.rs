//! What reading from a child's pipe has in common on every system.

/// What came of waiting for output.
#[derive(PartialEq, Eq)]
pub(crate) enum Received {
    Bytes,
    Nothing,
    Closed,
}

/// The most bytes that one read takes.
pub(super) const READ_SIZE: usize = 16 << 10;
