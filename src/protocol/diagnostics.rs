//! Logs and panics. Piskvork reads stderr as if it were stdout, so every line starts `DEBUG `.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Display;
use std::io::{self, Write};

use log::LevelFilter;

pub(super) fn install() {
    let mut logger = env_logger::Builder::new();
    logger.filter_level(LevelFilter::Off);
    logger.parse_filters(&usable_filters(&std::env::var("RUST_LOG").unwrap_or_default()));
    logger.format(|out, record| {
        let text = format_args!("{} {}: {}", record.level(), record.target(), record.args());
        out.write_all(prefixed(text).as_bytes())
    });
    // A program that embeds us may have its own logger.
    let _ = logger.try_init();
    std::panic::set_hook(Box::new(|panic| match Backtrace::capture() {
        trace if trace.status() == BacktraceStatus::Captured => report(format_args!("{panic}\n{trace}")),
        _ => report(panic),
    }));
}

/// Tells of a fault, whether or not logging is on.
pub(super) fn report(fault: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = io::stderr().write_all(prefixed(fault).as_bytes());
}

fn prefixed(text: impl Display) -> String {
    text.to_string().split(['\n', '\r']).map(|line| format!("DEBUG {line}\n")).collect()
}

/// Drops what env_logger would complain of, since its complaint has no prefix.
fn usable_filters(filters: &str) -> String {
    let usable = |filter: &&str| {
        let level = filter.split_once('=').map_or("off", |(_, level)| level);
        !filter.contains('/') && level.parse::<LevelFilter>().is_ok()
    };
    filters.split(',').map(str::trim).filter(usable).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_a_fault_is_prefixed() {
        assert_eq!(prefixed("panicked at:\nboom\rover"), "DEBUG panicked at:\nDEBUG boom\nDEBUG over\n");
    }
}
