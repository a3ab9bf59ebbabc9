//! A share of some work, so that several machines can divide it without talking to each other.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};

/// One of several equal shares of a job. Written `I/N`, with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Shard> {
        let parse = |(number, count): (&str, &str)| number.trim().parse().ok().zip(count.trim().parse().ok());
        let (number, count) = text.split_once('/').and_then(parse).context("a shard is written like 2/8")?;
        ensure!((1..=count).contains(&number), "shards count from 1 to {count}");
        Ok(Shard { number, count })
    }
}
