//! `pentad match`, `report` and `check`, run as a user runs them.
//!
//! This program is also the engine that they are given: see [`mock`] and [`seeded`].

mod checking;
mod engines;
mod evidence;
mod folder;
mod forfeits;
mod mock;
mod publishing;
mod resuming;
mod scoring;
mod seeded;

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
        return seeded::fault().map_or_else(mock::run, seeded::run);
    }
    let trials = [
        scoring::trials(),
        forfeits::trials(),
        resuming::trials(),
        engines::trials(),
        evidence::trials(),
        publishing::trials(),
        checking::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}
