//! What goes in comes out as it was written.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::Path;

use fastrand::Rng;

use super::*;
use crate::records::{Format, Hints, MainLine, NodeId, Note, Play, Reader, Style, Writer};
use crate::rules::symmetry::{Keys, PositionKey, Symmetry};
use crate::rules::{Point, Size};

/// Its moves come from so few points that many lines transpose. Each note is of its own.
fn random_tree(rng: &mut Rng, unique: &mut i16) -> Record {
    let symmetry = rng.choice(Symmetry::all(RENJU, Size::square(15))).unwrap();
    let (mut record, mut nodes) = (renju(""), vec![NodeId::ROOT]);
    for _ in 0..rng.usize(1..50) {
        let parent = nodes[rng.usize(nodes.len() / 2..nodes.len())];
        let (line, point) =
            (MainLine::to(&record.tree, parent), symmetry.apply(Point::new(rng.u8(6..9), rng.u8(7..9))));
        if !line.stones().contains_key(&point) {
            let play = Play { side: line.to_move(), point: Some(point) };
            nodes.push(record.tree.find_or_add(parent, play).unwrap());
        }
    }
    for node in record.tree.preorder().skip(1).collect::<Vec<_>>() {
        *unique += 1;
        let (tree, depth) = (&mut record.tree, *unique as u32);
        let score = [
            Score::estimate(rng.i32(-500..500)),
            Score::win_in(depth as usize % 300),
            Score::loss_in(depth as usize % 300),
        ];
        let point = tree.first_child(node).and_then(|child| tree.play(child)?.point).filter(|_| rng.bool());
        let notes = [
            Note::Comment(format!("note {unique}\nbetter is j{unique}")),
            Note::Label(point.unwrap_or(Point::new(rng.u8(..15), rng.u8(..5))), format!("n{unique}")),
            Note::Evaluation(Evaluation::of(score[rng.usize(..3)], depth)),
        ];
        tree.notes_mut(node).extend(notes.into_iter().filter(|_| rng.u8(..3) == 0));
    }
    record
}

#[derive(Debug, Default, PartialEq)]
struct Notes<P> {
    comment_lines: BTreeSet<String>,
    labels: BTreeSet<(P, String)>,
    evaluation: Option<Evaluation>,
}

/// The notes of all `records`, gathered by `place`, with each label's point named by `name`.
fn gather<K: Ord, P: Ord>(
    records: &[Record],
    place: impl Fn(&[Point]) -> K,
    name: impl Fn(&[Point], Point) -> P,
) -> BTreeMap<K, Notes<P>> {
    let mut found = BTreeMap::new();
    for (tree, node) in
        records.iter().flat_map(|record| record.tree.preorder().map(move |node| (&record.tree, node)))
    {
        let line = MainLine::to(tree, node).points();
        let blank = || Notes { comment_lines: BTreeSet::new(), labels: BTreeSet::new(), evaluation: None };
        let notes = found.entry(place(&line)).or_insert_with(blank);
        notes.comment_lines.extend(tree.comment(node).lines().map(String::from));
        let labels = tree.notes(node).iter().filter_map(Note::as_label);
        notes.labels.extend(labels.map(|(point, text)| (name(&line, point), text.into())));
        if let Some(new) =
            tree.evaluation(node).filter(|new| notes.evaluation.is_none_or(|old| new.outranks(old)))
        {
            notes.evaluation = Some(new);
        }
    }
    found
}

fn by_line(records: &[Record]) -> BTreeMap<Vec<Point>, Notes<Point>> {
    gather(records, <[Point]>::to_vec, |_, point| point)
}

fn by_position(records: &[Record]) -> BTreeMap<PositionKey, Notes<PositionKey>> {
    let keys = |line: &[Point]| line.iter().copied().fold(Keys::of(&position(RENJU, "")), Keys::after);
    gather(records, |line| keys(line).key(), |line, point| keys(line).after(point).key())
}

fn through(format: Format, record: &Record) -> Record {
    let (mut bytes, mut writer, name) = (Vec::new(), Writer::new(format, Style::default()), Path::new(""));
    writer.write(&mut bytes, name, record).unwrap();
    writer.finish(&mut bytes).unwrap();
    Reader::open(Cursor::new(bytes), name, Hints::default()).unwrap().next_game().unwrap().unwrap()
}

/// A point holds one label, so of several there, any may stay. Every point must keep one, and get no other.
fn assert_holds<K: Ord + std::fmt::Debug, P: Ord + std::fmt::Debug>(
    got: BTreeMap<K, Notes<P>>,
    wanted: BTreeMap<K, Notes<P>>,
) {
    assert!(got.keys().eq(wanted.keys()), "{got:?} {wanted:?}");
    for (got, wanted) in got.values().zip(wanted.values()) {
        assert_eq!((&got.comment_lines, got.evaluation), (&wanted.comment_lines, wanted.evaluation));
        let has_point = |point: &P| got.labels.iter().any(|label| label.0 == *point);
        assert!(
            got.labels.is_subset(&wanted.labels) && wanted.labels.iter().all(|it| has_point(&it.0)),
            "{got:?} {wanted:?}"
        );
    }
}

#[test]
fn random_trees_come_back_in_every_format_on_the_right_points_and_with_nothing_else() {
    let mut rng = Rng::with_seed(27);
    for _ in 0..60 {
        let ((_folder, database), mut unique) = (scratch(), 0);
        let trees: Vec<Record> = (0..rng.usize(1..5)).map(|_| random_tree(&mut rng, &mut unique)).collect();
        for some in trees.chunks(rng.usize(1..3)).chain([&trees[..1]]) {
            import(&database, some, false);
        }
        let [exported] = database.studies(None).unwrap().try_into().unwrap();
        assert_eq!(exported.points()[..trees[0].points().len()], trees[0].points());
        assert_eq!(through(Format::Pos, &exported).points(), exported.points());
        assert_holds(by_line(&[through(Format::Sgf, &exported)]), by_line(&trees));
        assert_holds(by_position(&[through(Format::YixinDatabase, &exported)]), by_position(&trees));

        // A library holds a proof as a label, and no estimate or depth.
        let (mut library, mut wanted) = (by_line(&[through(Format::RenLib, &exported)]), by_line(&trees));
        library.values_mut().for_each(|notes| notes.labels.retain(|label| !label.1.starts_with(['W', 'L'])));
        for notes in wanted.values_mut() {
            let proof = notes.evaluation.and_then(Evaluation::score).filter(|score| score.is_proven());
            notes.evaluation = proof.map(|score| Evaluation::of(score, 0));
        }
        assert_holds(library, wanted);
    }
}

#[test]
fn one_tree_comes_back_as_the_same_text() {
    for tree in [
        ";B[hh];W[ig];B[ii]C[Better is j9]",
        ";B[hh];W[hg](;B[ii];W[ff];B[jf];W[aa])(;B[jf];W[ff];B[ii];W[ob])",
        ";B[hh]LB[hi:A]TR[aa](;W[hi]HO[1];B[];W[aa])(;W[hg]SCORE[1 -35 18 3])",
        "(;B[hh])(;AB[aa][bb]PL[W];W[cc]C[A diagram])",
    ] {
        let (_folder, database) = scratch();
        import(&database, &[renju(tree)], true);
        assert_eq!(exported(&database), tree);
    }
}

#[test]
fn notes_are_found_in_every_orientation_and_a_label_on_every_image() {
    let (_folder, database) = scratch();
    let noted = position(RENJU, "h8i9k8");
    database.set_label(&noted, Point::new(1, 2), "A").unwrap();
    database.set_comment(&noted, "two\nlines").unwrap();
    analyse(&database, "h8i9k8", 12, &[(Score::estimate(35), "b3c4")]);
    for (index, symmetry) in Symmetry::all(RENJU, noted.size()).enumerate() {
        let moves: Vec<Point> = noted.stones().iter().rev().map(|&point| symmetry.apply(point)).collect();
        let (entry, b3) =
            (entry(&database, &crate::rules::notation::pos(&moves)), symmetry.apply(Point::new(1, 2)));
        assert_eq!(
            (entry.comment().as_str(), entry.own_line()[0], entry.labels()),
            ("two\nlines", b3, vec![(b3, "A")])
        );
        assert_eq!(entry.comment_turned_from().as_deref(), (index > 0).then_some(noted.stones()));
    }
    assert!(database.entry(&position(Variant::default(), "h8i9k8")).unwrap().is_none());
    database.set_label(&position(RENJU, "h8"), Point::new(8, 8), "A").unwrap();
    let points: BTreeSet<_> =
        entry(&database, "h8").labels().iter().map(|label| (label.0.x, label.0.y)).collect();
    assert_eq!(points, BTreeSet::from([(6, 6), (6, 8), (8, 6), (8, 8)]));
    database.set_label(&position(RENJU, "h8"), Point::new(6, 6), "").unwrap();
    assert_eq!(entry(&database, "h8").labels(), []);
}

#[test]
fn an_export_from_a_position_has_what_leads_to_it_and_what_follows_by_any_order() {
    let (_folder, database) = scratch();
    let tree = ";B[hh]C[Start](;W[hg];B[ii];W[aa])(;W[ff];B[ii];W[hg];B[bb])(;W[oo])";
    import(&database, &[renju(tree)], false);
    let from = to_sgf(&database.studies(Some(&position(RENJU, "h8h7"))).unwrap()[0]).replace('\n', "");
    assert!(from.ends_with(";B[hh]C[Start](;W[hg];B[ii];W[aa])(;W[ff];B[ii];W[hg];B[bb]))"), "{from}");
}

#[test]
fn a_games_remark_stays_with_the_game() {
    let (_folder, database) = scratch();
    let games = ["C[First];B[hh];W[aa]", "C[Second];B[hh];W[bb]"].map(renju);
    assert_eq!(import(&database, &games, true), Imported { games: 2, known: 0, studied: 0 });
    assert_eq!(import(&database, &[renju("C[More];B[hh];W[aa]")], true).known, 1);
    let remarks = all_games(&database, &Filter::default())
        .unwrap()
        .into_iter()
        .map(|mut it| it.1.take_opening_comment());
    assert_eq!(remarks.collect::<Vec<_>>(), ["First\nMore", "Second"]);
    assert_eq!(database.census().unwrap()[2], 0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_players_tree_comes_back_whole() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/records/real/yamaguchi-tree.sgf");
    let mut reader = Reader::open(std::fs::File::open(&path).unwrap(), &path, Hints::default()).unwrap();
    let ((_folder, database), tree) = (scratch(), reader.next_game().unwrap().unwrap());
    import(&database, std::slice::from_ref(&tree), false);
    let library = through(Format::RenLib, &database.studies(None).unwrap()[0]);
    assert_eq!((library.tree.count_plays(), library.points()), (tree.tree.count_plays(), tree.points()));
    assert_holds(by_line(&[library]), by_line(&[tree]));
}
