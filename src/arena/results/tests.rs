//! Seeded fuzzing of the results file, from its reader to its report.

use std::io::Cursor;

use crate::arena::Standings;
use crate::records::results::ResultsReader;
use crate::records::tests::fuzz::{check_survives, damage};
use crate::records::text::Text;

#[test]
fn damaged_results_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut accepted = 0;
    let samples = [
        include_str!("../../../tests/samples/match-v1.jsonl"),
        include_str!("../../../tests/samples/match-v1-searches.jsonl"),
    ];
    for sample in samples.iter().cycle().take(3000) {
        let mut bytes = sample.as_bytes().to_vec();
        damage(&mut bytes, &mut random);
        let reader = || ResultsReader::new(Text::new(Cursor::new(bytes.clone()), None).unwrap());
        let (mut games, mut standings) = (reader(), Standings::default());
        while let Ok(Some(record)) = games.next_record() {
            check_survives(&record);
        }
        if reader().for_each(|item| standings.add(item)).is_ok() {
            assert!(standings.report(standings.planned_test()).unwrap().games <= 6);
            accepted += 1;
        }
    }
    assert!(accepted > 100, "{accepted}");
}
