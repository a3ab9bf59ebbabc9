//! The INFO keys, and what their values mean.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::arguments::quote;
use crate::engine::parameters::Assignment;
use crate::engine::{MAX_STRENGTH, parse_level};
use crate::rules::{Rule, Size, Variant};

/// Managers send 2147483647 ms for "no limit", and qpiskvork counts down from there.
const UNLIMITED_MS: u64 = 2_000_000_000;
const CONTINUOUS_BIT: u32 = 2;
const RULE_BITS: u32 = 15;

/// One setting. `None` lifts a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Info {
    TurnTime(Option<Duration>),
    MatchTime(Option<Duration>),
    TimeLeft(Option<Duration>),
    Increment(Duration),
    /// In bytes.
    MaxMemory(Option<u64>),
    /// In bytes.
    HashSize(Option<u64>),
    MaxDepth(Option<u32>),
    MaxNodes(Option<u64>),
    Threads(usize),
    Seed(u64),
    Strength(u8),
    Pondering(bool),
    Book(bool),
    Rule {
        rule: Rule,
        continuous: bool,
    },
    WinLength(u8),
    Game(Variant),
    /// `INFO game` with a name that we do not know, quoted.
    UnknownGame(String),
    /// `INFO param.NAME`, or why it cannot be set.
    Parameter(Result<Assignment, String>),
    /// A known key with a value that it cannot take.
    Bad {
        key: &'static str,
        why: String,
    },
}

type Reader = fn(&str) -> Result<Info>;

pub(super) const KEYS: [(&str, Reader); 16] = [
    ("timeout_turn", |text| Ok(Info::TurnTime(time_limit(natural(text)?)))),
    ("timeout_match", |text| Ok(Info::MatchTime(positive(natural(text)?).and_then(time_limit)))),
    ("time_left", |text| Ok(Info::TimeLeft(time_limit(at_least_zero(text)?)))),
    ("time_increment", |text| Ok(Info::Increment(Duration::from_millis(natural(text)?.min(UNLIMITED_MS))))),
    ("max_memory", |text| Ok(Info::MaxMemory(positive(natural(text)?)))),
    ("hash_size", |text| Ok(Info::HashSize(positive(natural(text)?.saturating_mul(1024))))),
    ("max_depth", |text| {
        Ok(Info::MaxDepth(positive(at_least_zero(text)?).map(|depth| depth.try_into().unwrap_or(u32::MAX))))
    }),
    ("max_node", |text| Ok(Info::MaxNodes(positive(at_least_zero(text)?)))),
    ("thread_num", |text| {
        let count = integer(text)?;
        Ok(Info::Threads(if count < 0 { 1 } else { count.try_into().unwrap_or(usize::MAX) }))
    }),
    ("seed", |text| Ok(Info::Seed(integer(text)? as u64))),
    ("strength", strength),
    ("pondering", |text| Ok(Info::Pondering(natural(text)? > 0))),
    ("book", |text| Ok(Info::Book(natural(text)? > 0))),
    ("rule", rule),
    ("win_length", win_length),
    ("game", |text| Ok(text.parse().map_or_else(|_| Info::UnknownGame(quote(text)), Info::Game))),
];

impl Info {
    /// `None` for a key that we have no use for, which the protocol tells us to ignore.
    pub fn parse(key: &str, value: &str) -> Option<Info> {
        if let Some((_, name)) = key.split_once('.').filter(|(kind, _)| kind.eq_ignore_ascii_case("param")) {
            return Some(Info::Parameter(Assignment::new(name, value).map_err(|why| why.to_string())));
        }
        let (key, read) = KEYS.into_iter().find(|(known, _)| key.eq_ignore_ascii_case(known))?;
        Some(read(value).unwrap_or_else(|why| Info::Bad { key, why: format!("{} {why}", quote(value)) }))
    }
}

fn rule(text: &str) -> Result<Info> {
    let bits = (u32::try_from(integer(text)?).ok().filter(|&bits| bits <= RULE_BITS))
        .context("is not a sum of 1 (exactly five), 2 (continuous), 4 (renju) and 8 (caro)")?;
    Ok(Info::Rule { rule: Rule::from_bits(bits), continuous: bits & CONTINUOUS_BIT != 0 })
}

fn strength(text: &str) -> Result<Info> {
    if let Ok(level) = parse_level(text) {
        return Ok(Info::Strength(level));
    }
    let level = u8::try_from(integer(text)?).ok().filter(|&level| level <= MAX_STRENGTH);
    level.map(Info::Strength).with_context(|| format!("is not from 0 to {MAX_STRENGTH}"))
}

fn win_length(text: &str) -> Result<Info> {
    let length = u8::try_from(integer(text)?).ok().filter(|length| (1..=Size::MAX_SIDE).contains(length));
    length.map(Info::WinLength).with_context(|| format!("is not from 1 to {}", Size::MAX_SIDE))
}

/// Managers written in Python may send a fraction, which is dropped. Huge numbers saturate.
fn integer(text: &str) -> Result<i128> {
    let number = text.parse::<f64>().ok().filter(|number| !number.is_nan()).context("is not a number")?;
    Ok(text.parse().unwrap_or(number as i128))
}

fn natural(text: &str) -> Result<u64> {
    ensure!(integer(text)? >= 0, "is negative");
    at_least_zero(text)
}

fn at_least_zero(text: &str) -> Result<u64> {
    Ok(integer(text)?.max(0).try_into().unwrap_or(u64::MAX))
}

fn positive(number: u64) -> Option<u64> {
    (number > 0).then_some(number)
}

fn time_limit(ms: u64) -> Option<Duration> {
    (ms < UNLIMITED_MS).then(|| Duration::from_millis(ms))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_values_mean_what_managers_mean() {
        for (key, value, meaning) in [
            ("timeout_turn", "0", Info::TurnTime(Some(Duration::ZERO))),
            ("TIMEOUT_MATCH", "0", Info::MatchTime(None)),
            ("time_left", "-40", Info::TimeLeft(Some(Duration::ZERO))),
            ("time_left", "2147480000", Info::TimeLeft(None)),
            ("time_left", "1500.75", Info::TimeLeft(Some(Duration::from_millis(1500)))),
            ("max_memory", "0", Info::MaxMemory(None)),
            ("hash_size", "2048", Info::HashSize(Some(2 << 20))),
            ("max_node", "-1", Info::MaxNodes(None)),
            ("max_node", &"9".repeat(60), Info::MaxNodes(Some(u64::MAX))),
            ("thread_num", "-3", Info::Threads(1)),
            ("seed", "18446744073709551615", Info::Seed(u64::MAX)),
            ("rule", "15", Info::Rule { rule: Rule::Renju, continuous: true }),
        ] {
            assert_eq!(Info::parse(key, value), Some(meaning), "{key} {value}");
        }
    }
}
