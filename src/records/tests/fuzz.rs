//! Seeded fuzzing: damaged files are read or refused, and whatever is read can be written.

use fastrand::Rng;

use super::*;

const ROUNDS: usize = 800;
#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    b"(", b")", b"[", b"]", b";", b"\\", b",", b"\n", b"\r", b"-", b"0", b"26", b"255", b"\0", b"\xff\xfe", b"\xe4\xb8",
    b"-9223372036854775808", b"SZ[3]", b"SZ[26:5]", b"AB[aa:zz]", b"AW[bb]", b";B[]", b"PSQ[1]", b"CA[gbk]", b"z26",
    b"PENTAD[1 connect4]", b"PENTAD[1 ttt 0]", b"\"", b"#", b"AE[hh]", b"PL[W]", b"1.", b"<", b"&", b"}", b"\x80", b"\x40",
];

pub(crate) fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + random.usize(..12));
    let replacement = match random.u8(..4) {
        0 => Vec::new(),
        1 => vec![random.u8(..)],
        2 => bytes[start..end].repeat(2),
        _ => random.choice(FRAGMENTS).unwrap().to_vec(),
    };
    let end = if random.bool() { end } else { start };
    bytes.splice(start..end, replacement);
}

pub(crate) fn check_survives(record: &Record) {
    assert_eq!(
        to_sgf(&through(Format::Sgf, record)),
        to_sgf(&through(Format::Sgf, &through(Format::Sgf, record)))
    );
    assert_eq!(through(Format::Sgf, record).tree.count_plays(), record.tree.count_plays());
    if let Ok(plain) = record.in_turns() {
        for format in text_formats().filter(|&format| format != Format::Sgf) {
            assert_eq!(through(format, record).points(), plain.points(), "{format:?}");
        }
    }
    for format in [Format::RenLib, Format::YixinDatabase] {
        if write_as(format, "", record).is_ok() {
            through(format, record);
        }
    }
}

#[test]
fn damaged_files_never_panic_and_never_lose_moves() {
    for_each_damaged_record(check_survives);
}

/// `PENTAD_FUZZ_ROUNDS` asks for a longer run.
pub(crate) fn for_each_damaged_record(check: fn(&Record)) {
    let rounds = std::env::var("PENTAD_FUZZ_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(3);
    let ours = text_formats()
        .map(|it| (format!("game.{}", it.name()), written(it, &read_one("game.psq", PSQ)).into()));
    let others = super::samples::SAMPLES.iter().map(|sample| (sample.0.to_owned(), sample.1.to_vec()));
    for (name, original) in ours.chain(others).chain([("games.sgf".to_owned(), SAMPLE_SGF.into())]) {
        let mut accepted = 0;
        for _ in 0..rounds {
            let mut bytes: Vec<u8> = original.clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut bytes, &mut random));
            let variant = (name == "game.pos" && random.bool()).then_some(Variant::ConnectFour);
            if let Ok(games) = read_with(&name, bytes, Hints { variant, ..Hints::default() }) {
                games.iter().for_each(check);
                accepted += 1;
            }
        }
        assert!((rounds / 200..rounds * 19 / 20).contains(&accepted), "{name}: {accepted} tests too little");
    }
}
