//! The names of the strength levels.

use anyhow::{Context, Result};

/// Full strength.
pub(crate) const MAX_STRENGTH: u8 = 100;

pub(crate) const FULL_STRENGTH: (&str, u8) = ("full strength", MAX_STRENGTH);

/// Weakest first. Each wins about four games in five against the one before it.
pub(crate) const NAMED_LEVELS: [(&str, u8); 7] = [
    ("beginner", 0),
    ("novice", 15),
    ("casual", 30),
    ("club", 45),
    ("strong", 60),
    ("expert", 75),
    ("master", 90),
];

/// Reads a name or a number.
pub(crate) fn parse_level(text: &str) -> Result<u8> {
    let named =
        NAMED_LEVELS.iter().chain([&FULL_STRENGTH]).find(|level| level.0.eq_ignore_ascii_case(text.trim()));
    let number = text.trim().parse().ok().filter(|&level| level <= MAX_STRENGTH);
    named.map(|level| level.1).or(number).with_context(|| {
        format!(
            "levels run from 0 to {MAX_STRENGTH}, or are {}",
            NAMED_LEVELS.map(|level| level.0).join(", ")
        )
    })
}

/// A level as `45 (club)`, or as its number alone if it has no name.
pub(crate) fn describe_level(level: u8) -> String {
    let named = NAMED_LEVELS.iter().find(|named| named.1 == level);
    named.map_or(level.to_string(), |(name, _)| format!("{level} ({name})"))
}
