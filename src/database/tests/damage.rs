//! A file that is cut or altered gives the right answer, or says that it is damaged.

use std::fs;

use anyhow::Result;
use fastrand::Rng;

use super::versions::{STUDY_V1, STUDY_V2, unpacked};
use super::*;

/// Each of these reads its own part of the file.
fn answers(database: &Database) -> [Result<String>; 6] {
    let explored = |moves| {
        let Findings { tally, entry, moves, games } =
            database.explore(&position(RENJU, moves), &Filter::default())?;
        let moves: Vec<_> = moves.iter().map(|each| (&each.points, each.tally, each.value())).collect();
        Ok(format!("{tally:?} {entry:?} {moves:?} {games:?}"))
    };
    [
        explored("h8"),
        explored("h8j9i7"),
        database.census().map(|counts| format!("{counts:?}")),
        all_games(database, &Filter::default()).map(|games| format!("{games:?}")),
        database.studies(None).map(|trees| trees.iter().map(to_sgf).collect()),
        database.set_comment(&position(RENJU, "h8"), "new").map(|()| String::new()),
    ]
}

/// Gives how many of the damaged files were found out.
fn try_damage(packed: &[u8], damage: impl Fn(&mut Vec<u8>, &mut Rng)) -> usize {
    let ((_folder, database), whole, mut rng) = (scratch(), unpacked(packed), Rng::with_seed(29));
    fs::write(database.path(), &whole).unwrap();
    let right = answers(&database).map(Result::unwrap);
    let is_found_out = |round: &usize| {
        let mut bytes = whole.clone();
        damage(&mut bytes, &mut rng);
        fs::write(database.path(), bytes).unwrap();
        let mut errors = 0;
        for (answer, right) in answers(&database).into_iter().zip(&right) {
            errors += usize::from(answer.is_err());
            match answer {
                Ok(answer) => assert!(answer == *right, "round {round} gives another answer"),
                Err(why) => assert!(format!("{why:#}").contains(" damaged"), "round {round}: {why:#}"),
            }
        }
        errors > 0
    };
    (0..200).filter(is_found_out).count()
}

#[test]
fn two_hundred_cuts_give_no_other_answer() {
    for (packed, page, start) in [(STUDY_V1, 4096, 0), (STUDY_V2, 4100, 16)] {
        let found = try_damage(packed, |bytes, rng| {
            let length = match rng.u8(..4) {
                0 => bytes.len() - rng.usize(1..9),
                1 => rng.usize(1..400),
                2 => start + page * rng.usize(usize::from(start == 0)..bytes.len() / page),
                _ => rng.usize(1..bytes.len()),
            };
            bytes.truncate(length);
        });
        assert!(found > 150, "{found}");
    }
}

#[test]
fn two_hundred_flipped_bits_give_no_other_answer() {
    for packed in [STUDY_V1, STUDY_V2] {
        // Most of a file is blank, where a flip would test nothing.
        let used: Vec<usize> =
            (0..).zip(unpacked(packed)).filter(|it| it.1 != 0 && it.1 != 0xff).map(|it| it.0).collect();
        let found = try_damage(packed, |bytes, rng| {
            let at = if rng.u8(..5) == 0 { rng.usize(..400) } else { used[rng.usize(..used.len())] };
            bytes[at] ^= 1 << rng.u8(..8);
        });
        assert!(found > 80, "{found}");
    }
}

#[test]
fn salvage_saves_all_that_the_damage_has_not_touched() {
    for packed in [STUDY_V1, STUDY_V2] {
        let ((folder, database), whole) = (scratch(), unpacked(packed));
        let salvage = |name: &str, bytes: &[u8]| {
            fs::write(database.path(), bytes).unwrap();
            let new = Database::at(&folder.path().join(name), Duration::ZERO);
            let saved = database.salvage(&new).unwrap();
            assert!(fs::read(database.path()).unwrap() == bytes);
            (new, saved)
        };
        let (copy, all) = salvage("whole", &whole);
        assert!(all.is_whole && all.games == 41);
        let headless = [&[0xaa; 4096], &whole[4096..]].concat();
        for (name, bytes) in [("cut", &whole[..whole.len() - 1]), ("headless", &headless)] {
            let (new, saved) = salvage(name, bytes);
            assert_eq!((saved.games, saved.studied), (all.games, all.studied), "{name}");
            assert!(name == "cut" || !saved.is_whole);
            assert_eq!(entry(&new, "h8a1b2").comment(), "Мой\nход");
            assert_eq!(value(&new, "h8j9i7"), value(&copy, "h8j9i7"));
        }
        let mut flipped = whole.clone();
        let at = whole.windows(10).position(|window| window == b"PB[Player ").unwrap();
        flipped[at - 10] = 0;
        assert!(salvage("flipped", &flipped).1.games >= 15);
        assert!(database.salvage(&copy).unwrap_err().to_string().contains("exists"));
    }
}
