//! Whole trees through the formats that hold them.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::rules::Point;
use crate::rules::symmetry::PositionKey;

/// Legal enough for any format: no move lands on a stone. `unique` keeps the notes apart.
fn random_tree(rng: &mut Rng) -> Record {
    let mut record = game("");
    let mut nodes = vec![NodeId::ROOT];
    for unique in 0..rng.usize(..60) {
        let parent = nodes[nodes.len() - 1 - rng.usize(..nodes.len().min(6))];
        let (line, point) = (MainLine::to(&record.tree, parent), Point::new(rng.u8(5..10), rng.u8(5..10)));
        if line.stones().contains_key(&point) {
            continue;
        }
        let play = Play { side: line.to_move(), point: (rng.u8(..12) > 0).then_some(point) };
        let node = record.tree.find_or_add(parent, play).unwrap();
        if record.tree.notes(node).is_empty() && rng.bool() {
            record.tree.annotate(node, Note::Comment(format!("<{unique}> ]\\ 五\nsecond\nthird")));
            record.tree.annotate(node, Note::Label(Point::new(rng.u8(..15), 1), format!("é{unique}")));
        }
        nodes.push(node);
    }
    record
}

#[test]
fn a_tree_goes_through_sgf_and_renlib_unchanged() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let record = Record { variant: None, ..random_tree(&mut rng) };
        let (library, dropped) = write_as(Format::RenLib, "", &record).unwrap();
        let copy = through(Format::Sgf, &read_one("", library.clone()));
        assert_eq!((to_sgf(&copy), dropped), (to_sgf(&record), None));
        assert_eq!(write_as(Format::RenLib, "", &copy).unwrap().0, library);
    }
}

/// Each position's comment lines, and the keys of the positions that its labels point to.
fn by_position(record: &Record) -> BTreeMap<PositionKey, (Vec<String>, Vec<PositionKey>)> {
    let mut found: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    positions::for_each(record, |_, diagram| {
        let keys = diagram.keys(record.setting());
        let (lines, labels) = found.entry(keys.canonical().0).or_default();
        for note in diagram.notes {
            match note {
                Note::Comment(text) => lines.extend(text.lines().map(String::from)),
                Note::Label(point, _) => labels.push(keys.after(point).canonical().0),
                _ => {}
            }
        }
        lines.sort();
        labels.sort();
        labels.dedup();
        Ok(())
    })
    .unwrap();
    found
}

#[test]
fn a_yixin_database_keeps_every_position_with_its_notes() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let record = random_tree(&mut rng);
        let copy = through(Format::YixinDatabase, &record);
        assert_eq!(by_position(&copy), by_position(&record));
        assert_eq!(copy.tree.preorder().count(), by_position(&record).len());
    }
}

#[test]
fn a_label_of_a_symmetric_position_is_where_rapfi_looks_and_comes_back_on_its_move() {
    let record = read_one("", "(;RU[renju];B[hh]LB[ii:A];W[ii])");
    let mut bytes = Vec::new();
    let packed = write_as(Format::YixinDatabase, "", &record).unwrap().0;
    std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(&packed[..]), &mut bytes).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("@BTXT@66A"));
    let copy = through(Format::YixinDatabase, &record);
    let label = copy.tree.notes(copy.node_after(1).unwrap()).iter().find_map(Note::as_label);
    assert_eq!(label, Some((copy.points()[1], "A")));
}

#[test]
fn a_librarys_labels_are_verdicts_both_ways() {
    let scored =
        "(;B[hh](;W[ig]SCORE[1 29982 0 3 l])(;W[hg]SCORE[1 -29971 0 3 w])(;W[aa]SCORE[1 -29500 0 3 w]))";
    let (library, dropped) = write_as(Format::RenLib, "", &read_one("", scored)).unwrap();
    let labelled = scored.replace("[hh]", "[hh]LB[ig:L20][hg:W31][aa:W]");
    assert_eq!((to_sgf(&read_one("", library.clone())), dropped), (to_sgf(&read_one("", labelled)), None));
    let old_style =
        [&library[..20], b"\x78\x00\x69\xc1\0\x01a\0\x68\xc1\0\x01c\0\x01\x41\0\x01ab\0\0"].concat();
    let tree = read_one("", old_style).tree;
    let verdicts = tree.preorder().skip(2).map(|node| tree.evaluation(node).and_then(Evaluation::verdict));
    assert_eq!(verdicts.collect::<Vec<_>>(), [Some('w'), Some('l'), None]);
    // Neither may turn into the other.
    let mixed = read_one("", "(;B[hh]LB[ig:a][hg:Best](;W[ig])(;W[hg]SCORE[1 -29971 0 3 w]))");
    assert_eq!(to_sgf(&through(Format::RenLib, &mixed)), to_sgf(&mixed));
}

#[test]
fn what_follows_a_move_onto_a_stone_is_named_when_it_is_left_out() {
    let record = read_one("", "(;RU[renju];B[hh];W[hh]C[oops];B[aa]C[after])");
    let warning = "the line h8 h8 ends on a stone, so the moves h8 a1 and the comments \"oops\" \"after\" were left out";
    assert_eq!(write_as(Format::YixinDatabase, "", &record).unwrap().1.as_deref(), Some(warning));
}

#[test]
fn sgf_keeps_what_it_does_not_understand() {
    let sgf = "(;FF[4]GM[4]CA[UTF-8]SZ[15]PENTAD[1 gomoku renju]RU[Soosõrv 8]RE[W+Resign]GC[two\nlines]AB[aa]KM[5.5]\n\
               ;W[hh]5A[gg][ii]C[opening move, 7ms\n\tA note]LB[zz:off the board]TR[ab]\n\
               (;B[]XY[a\\]b];N[no move])\n(;AE[hh]PL[W]))\n";
    assert_eq!(to_sgf(&read_one("", sgf)), sgf);
}

#[test]
fn what_a_format_drops_is_named() {
    let record = read_one("", "(;PB[Ann]XY[1];B[hh]C[good]TR[aa](;W[ii])(;W[jj]))");
    let dropped = |format| write_as(format, "", &record).unwrap().1.unwrap_or_default();
    assert_eq!(dropped(Format::Sgf), "");
    assert_eq!(
        dropped(Format::Psq),
        "psq has no room for: comments, marks, other SGF properties, variations"
    );
    assert_eq!(dropped(Format::RenLib), "lib has no room for: marks, names, other SGF properties");
    assert_eq!(write_as(Format::Psq, "", &read_one("game.psq", PSQ)).unwrap().1, None);
    let refusal = write_as(Format::Pos, "", &read_one("", "(;AB[aa][bb]PL[B])")).unwrap_err();
    assert!(refusal.to_string().contains("2 black and 0 white stones"));
}

#[test]
fn a_position_after_a_pass_has_the_same_side_to_move_again() {
    let record = read_one("", "(;B[hh];W[];B[ii];W[aa])");
    assert!(record.main_line().is_cut && pos(&record.points()) == "h8");
    let after = |moves| record.up_to(record.node_after(moves).unwrap()).unwrap().replay().0;
    assert_eq!([2, 3, 4].map(|moves| after(moves).turn()), [Side::Black, Side::White, Side::Black]);
    assert_eq!((after(4).stones().len(), record.node_after(5)), (3, None));
}
