//! What is drawn or laid out for people to read. Plain values go in, and text comes out.

pub(crate) mod board;
#[cfg(feature = "native")]
pub(crate) mod chart;
pub(crate) mod diagram;
#[cfg(test)]
mod tests;
#[cfg(feature = "native")]
pub(crate) mod tournament;

/// As `1 game` or `2 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
