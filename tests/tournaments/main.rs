//! `pentad match` and `pentad report`, run as a user runs them.
//!
//! This program is also the engine that they are given: see [`mock`].

mod folder;
mod forfeits;
mod mock;
mod resuming;
mod scoring;

use libtest_mimic::Arguments;

/// Lists test functions for the harness.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}
use trials;

fn main() {
    if std::env::var_os(mock::SWITCH).is_some() {
        return mock::run();
    }
    let trials = [scoring::trials(), forfeits::trials(), resuming::trials()];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}
