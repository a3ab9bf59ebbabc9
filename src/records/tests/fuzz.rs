//! Seeded fuzzing: damaged files are read or refused, and whatever is read can be written and drawn.

use fastrand::Rng;

use super::*;

const ROUNDS: usize = 4000;
#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    b"(", b")", b"[", b"]", b";", b"\\", b",", b"\n", b"\r", b"-", b"0", b"26", b"255", b"\0", b"\xff\xfe", b"\xe4\xb8",
    b"-9223372036854775808", b"SZ[3]", b"SZ[26:5]", b"AB[aa:zz]", b"AW[bb]", b";B[]", b"PSQ[1]", b"CA[gbk]", b"z26",
    b"PENTAD[1 connect4]", b"PENTAD[1 ttt 0]", b"\"", b"#",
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
    for format in Format::ALL {
        assert_eq!(through(format, record).points(), record.points(), "{format:?}");
    }
    assert_eq!(diagram::draw(record, true).len(), usize::from(record.size.height) + 1);
    svg::write(&mut std::io::sink(), record).unwrap();
}

#[test]
fn damaged_files_never_panic_and_never_lose_moves() {
    let mut random = Rng::with_seed(3);
    for format in Format::ALL {
        let original = match format {
            Format::Sgf => SAMPLE_SGF.to_owned(),
            _ => written(format, &read_one("game.psq", PSQ)),
        };
        let mut accepted = 0;
        for _ in 0..ROUNDS {
            let mut bytes = original.clone().into_bytes();
            (0..random.u8(1..4)).for_each(|_| damage(&mut bytes, &mut random));
            let variant = (format == Format::Pos && random.bool()).then_some(Variant::ConnectFour);
            match read_with(&format!("game.{}", format.name()), bytes, Hints { variant, size: None }) {
                Ok(games) => {
                    games.iter().for_each(check_survives);
                    accepted += 1;
                }
                Err(error) => assert!(
                    ["line ", "game ", "the file "].iter().any(|it| error.to_string().starts_with(it))
                ),
            }
        }
        assert!(
            (ROUNDS / 50..ROUNDS * 9 / 10).contains(&accepted),
            "{format:?}: {accepted} tests too little"
        );
    }
}
