//! Real Gomocup games and openings. They are not ours to ship, so these tests are ignored by default.

use std::fs;
use std::path::PathBuf;

use super::spellings::spellings;
use super::*;

pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path)
}

#[test]
#[ignore = "needs ../shared/data"]
fn all_games_replay_to_their_results_and_survive_sgf() {
    let index = fs::read_to_string(data("psq/INDEX.txt")).unwrap();
    assert_eq!(index.lines().count(), 200);
    for line in index.lines() {
        let [name, rule, size, moves, winner, ending] = line.split(';').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let text = fs::read_to_string(data("psq").join(name)).unwrap();
        let record = read_one(name, text.as_str());
        assert_eq!(
            (record.size, record.points().len()),
            (size.parse().unwrap(), moves.parse().unwrap()),
            "{name}"
        );
        assert_eq!(written(Format::Psq, &through(Format::Sgf, &record)), text, "{name}");
        for bytes in spellings(&text).into_iter().chain([text.replace(',', " , ").into_bytes()]) {
            assert_eq!(read_one(name, bytes), record, "{name}");
        }

        let variant = Variant::Gomoku(rule.parse().unwrap());
        assert!(record.variant.is_none_or(|stated| stated == variant), "{name}");
        let found = match (Record { variant: Some(variant), ..record }).replay().1 {
            Conclusion::Ended(Ending::Row(side)) => format!("{side} five"),
            Conclusion::Ended(Ending::Foul(_)) => "white foul".to_owned(),
            Conclusion::Ended(Ending::Full) => "draw full".to_owned(),
            Conclusion::Undecided => "unknown other".to_owned(),
            other => format!("{other:?}"),
        };
        assert_eq!(found, format!("{winner} {ending}"), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn all_opening_files_load() {
    let scratch = tempfile::NamedTempFile::new().unwrap();
    let paths = fs::read_dir(data("openings")).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| !path.ends_with("SOURCES.txt")).collect();
    assert!(paths.len() > 20);
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let size =
            Size::square(if name.contains("freestyle20") || name.contains("piskvork") { 20 } else { 15 });
        let rule = Rule::ALL.into_iter().find(|rule| name.contains(rule.name())).unwrap_or_default();
        let load = |path: &Path| read_openings(path, Variant::Gomoku(rule), size).unwrap();
        let (text, openings) = (fs::read_to_string(&path).unwrap(), load(&path));
        let as_written = text.lines().map(|line| line.replace(' ', "")).filter(|line| !line.is_empty());
        assert!(
            as_written
                .eq(openings.iter().map(|it| crate::rules::notation::offsets(it, size).replace(' ', ""))),
            "{name}"
        );
        for bytes in spellings(&text) {
            fs::write(&scratch, bytes).unwrap();
            assert_eq!(load(scratch.path()), openings, "{name}");
        }
    }
}
