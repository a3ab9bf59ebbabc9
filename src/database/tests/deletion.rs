//! Deleting positions that other lines reach too.

use super::*;

fn delete_after(database: &Database, moves: &str) -> (usize, usize) {
    let deleted = database.forget_after(&position(RENJU, moves), |_| true, false).unwrap();
    (deleted.positions, deleted.spared)
}

#[test]
fn a_position_that_another_line_reaches_stays_with_its_note_and_moves_to_that_line() {
    let (_folder, database) = scratch();
    import(&database, &[renju(";B[hh](;W[gi];B[ij];W[ff]C[keep me];B[aa])(;W[ff];B[ij])")], false);
    assert_eq!(delete_after(&database, "h8g9"), (1, 1));
    assert_eq!(entry(&database, "h8f6i10g9").comment(), "keep me");
    assert_eq!(exported(&database), ";B[hh](;W[gi])(;W[ff];B[ij];W[gi]C[keep me];B[aa])");
    assert_eq!(delete_after(&database, "h8"), (5, 0));
    assert_eq!((exported(&database).as_str(), database.census().unwrap()), (";B[hh]", [0, 0, 2]));
}

#[test]
fn a_filter_can_look_behind_the_positions_that_it_keeps() {
    let (_folder, database) = scratch();
    import(&database, &[renju(";B[hh];W[ii](;B[aa]SCORE[1 0 0 0 l];W[bb])(;B[jj])")], false);
    let is_lost = |entry: &Entry| entry.current().and_then(Evaluation::verdict) == Some('l');
    let delete =
        |looks_past_kept| database.forget_after(&position(RENJU, "h8"), is_lost, looks_past_kept).unwrap();
    assert_eq!([delete(false).positions, delete(true).positions], [0, 2]);
    assert_eq!(exported(&database), ";B[hh];W[ii];B[jj]");
}

#[test]
fn a_verdict_that_is_deleted_is_no_longer_backed_up() {
    let (_folder, database) = scratch();
    analyse(&database, "h8i9", 8, &[(Score::estimate(50), "j9")]);
    label(&database, "h8i9a1", 'w');
    assert!(value(&database, "h8i9").0.is_win());
    database.forget(&position(RENJU, "h8i9a1")).unwrap();
    assert_eq!(value(&database, "h8i9"), (Score::estimate(50), 8));
}
