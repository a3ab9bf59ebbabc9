//! Studying with `pentad`, as a player does: diagrams, rows from the bottom, reviews, puzzles and opening rules.

mod common;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use common::{folder_with, json, pentad};
use serde_json::Value;

const DIAGRAM: &str = "(;FF[4]GM[4]SZ[15]AB[hh][ih][jh]AW[hj][ij][jj]PL[W])";
const LOST_AT_8: &str = "h8i7i9g7j8h10j7g9j9j10k8g8i8l8g10h9l9f7m10i6n11";

/// The stdout and stderr of a command that succeeds. Each `/` of `input` is a new line.
fn both(folder: impl AsRef<Path>, arguments: &str, input: &str) -> (String, String) {
    let output = common::command(folder, arguments).write_stdin(input.replace('/', "\n")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn every_command_gives_a_diagram_its_side_to_move() {
    let folder = folder_with("d.sgf", DIAGRAM);
    let shown = json(&folder, "show d.sgf --json");
    assert_eq!([&shown["to_move"], &shown["moves"], &shown["setup"]["white"]], ["white", "", "h10i10j10"]);
    for method in ["any", "vcf"] {
        let solution = json(&folder, &format!("solve d.sgf --json --nodes 5000 --method {method}"));
        assert_eq!((&solution["result"], &solution["plies"]), (&"win".into(), &3.into()));
        assert!(solution["line"][0].as_str().unwrap().ends_with("10"));
    }
    assert_eq!(json(&folder, "analyse d.sgf --json --nodes 2000")["to_move"], "white");
    assert!(both(&folder, "play --load d.sgf --black Ann --white Bob", "g10/a1/k10").0.contains("Bob wins"));
}

#[test]
fn set_up_stones_that_could_have_been_played_are_still_listed_as_moves() {
    let folder = folder_with("d.sgf", "(;AB[hh][aa]AW[ig];W[bb])");
    assert_eq!(json(&folder, "show d.sgf --json")["moves"], "h8i7a1b2");
    let (moves, warning) = both(&folder, "convert d.sgf - --to pos", "");
    assert!(moves == "h8i7a1b2\n" && warning.contains("set-up stones"), "{warning}");
}

#[test]
fn rows_can_count_from_the_bottom_everywhere() {
    let folder = folder_with("g.sgf", "(;B[hn];W[aa];B[in];W[ac];B[jn];W[ae];B[kn];W[gn])");
    let run = |arguments: &str, input| both(&folder, &format!("{arguments} --first-row bottom"), input).0;
    let moves = "h2a15i2a13j2a11k2g2";
    assert_eq!(run("convert g.sgf - --to pos", ""), format!("{moves}\n"));
    assert!(run("convert - - --to sgf", moves).contains(";B[hn];W[aa]"));
    assert!(run("show g.sgf", "").contains("\n15  O ") && run("show g.sgf --json", "").contains(moves));
    assert_eq!(run("solve g.sgf", ""), format!("{moves} win in 1: l2\n"));
    assert_eq!(run("solve", moves), run("solve g.sgf", ""));
    assert!(run(&format!("analyse --moves {moves} --nodes 500 --lines 1"), "").ends_with(" l2\n"));
    assert!(run("play --load g.sgf", "hint/l2").contains("Hint: l2, which wins at once"));
    let by_variable =
        common::command(&folder, "convert g.sgf - --to pos").env("PENTAD_FIRST_ROW", "bottom").output();
    assert_eq!(common::printed(by_variable.unwrap()).unwrap().trim(), moves);
}

#[test]
fn a_list_that_can_be_read_two_ways_says_so() {
    let folder = folder_with("a.txt", "7,7;6,6;5,5\n");
    let (moves, warning) = both(&folder, "convert a.txt - --to pos", "");
    assert!(moves == "o15n14m13\n" && warning.contains("offsets") && warning.contains("--from coordinates"));
    assert_eq!(
        both(&folder, "convert a.txt - --to pos --from coordinates", ""),
        ("h8g7f6\n".into(), String::new())
    );
    assert_eq!(both(&folder, "solve --game connect4", "4 4 5 3"), ("4;4;5;3 -2\n".into(), String::new()));
    assert!(both(&folder, "solve --game connect4", "4 4").1.contains("after the first space are ignored"));
}

#[test]
fn no_output_replaces_or_joins_an_input() {
    let folder = folder_with("g.sgf", "(;B[hh])");
    for arguments in [
        "show g.sgf --svg g.sgf",
        "convert g.sgf ./g.sgf",
        "analyse g.sgf --sgf g.sgf",
        "puzzles g.sgf -o g.sgf",
    ] {
        assert!(pentad(&folder, &format!("{arguments} --force")).unwrap_err().contains("it is the input"));
    }
    (0..2).for_each(|_| drop(pentad(&folder, "convert . all.sgf --force").unwrap()));
    assert_eq!(pentad(&folder, "convert all.sgf - --to pos").unwrap(), "h8\n");
}

#[test]
fn a_review_teaches_and_its_game_gives_a_puzzle() {
    let folder = folder_with("game.pos", LOST_AT_8);
    let review = pentad(&folder, "analyse game.pos --rule renju --nodes 30000 --sgf notes.sgf").unwrap();
    assert!(
        review.contains("The game was lost at move 8 (white g9)") && review.contains("Now black wins by"),
        "{review}"
    );
    let notes = json(&folder, "show notes.sgf --json");
    assert!(notes["moves"] == LOST_AT_8 && notes["nodes"].as_u64() > Some(25));
    assert!(fs::read_to_string(folder.path().join("notes.sgf")).unwrap().contains("Better is"));

    let puzzle = json(&folder, "puzzles notes.sgf --nodes 5000 --json -o puzzles.sgf");
    assert_eq!(json(&folder, "solve puzzles.sgf --json --nodes 20000")["result"], "win");
    let first = puzzle["solution"][0].as_str().unwrap();
    let played = both(&folder, "play --puzzles puzzles.sgf --nodes 5000", &format!("a1/{first}")).0;
    assert!(played.contains("a1 is ") && played.contains(&format!("{first}: right")), "{played}");
}

#[test]
fn a_finished_game_is_kept_and_any_game_of_a_file_loads_at_any_move() {
    let folder = folder_with("two.sgf", "(;B[aa])(;PB[Cy]PW[Di];B[hh]C[Mine.];W[ii];B[jj])");
    let played = both(&folder, "play --game ttt --black Ann --white Bob", "1/2/5/3/9/review/save won").0;
    assert!(
        played.contains("type review") && played.contains("Better is") && played.contains("Saved won.sgf"),
        "{played}"
    );
    assert_eq!(json(&folder, "show pentad/games/game-1.sgf --json")["result"], "black");
    let studied = both(
        &folder,
        "play --black Ann --white Bob --nodes 500",
        "load two #2 @1/numbers/a1/analyse/save copy",
    )
    .0;
    assert!(
        studied.contains("Note: Mine.") && studied.contains(" O2") && studied.contains("\n5 "),
        "{studied}"
    );
    let copy = json(&folder, "show copy.sgf --json");
    assert_eq!(
        (&copy["black"], &copy["moves"], &copy["nodes"]),
        (&"Cy".into(), &"h8i9j10".into(), &4.into())
    );
}

#[test]
fn a_person_meets_the_engine_under_an_opening_rule() {
    let folder = tempfile::tempdir().unwrap();
    let played =
        both(&folder, "play --opening-rule yamaguchi --level club --nodes 500", "h9/h8/h9/j10/17/2").0;
    for part in
        ["renju", "move 1 is at the centre", "from 1 to 16", "Player declares 2 fifth moves", "Pentad takes"]
    {
        assert!(played.contains(part), "no {part:?} in {played}");
    }
}

#[test]
fn an_output_in_an_input_folder_keeps_its_own_games() {
    let folder = folder_with("one.sgf", "(;SZ[15];B[hh])");
    fs::write(folder.path().join("two.sgf"), "(;SZ[15];B[aa])").unwrap();
    for command in ["convert . one.sgf --force", "puzzles . -o one.sgf --force"] {
        assert!(pentad(&folder, command).unwrap_err().contains("with games of its own"));
    }
    assert_eq!(pentad(&folder, "convert one.sgf - --to pos").unwrap(), "h8\n");
}

#[test]
fn an_output_in_an_input_folder_keeps_its_notes_too() {
    let folder = folder_with("a.sgf", "(;B[hh];W[ii])");
    let noted = "(;PB[Ann];B[hh]C[an evening of notes](;W[ii])(;W[hi]))";
    fs::write(folder.path().join("all.sgf"), noted).unwrap();
    assert!(pentad(&folder, "convert . all.sgf --force").unwrap_err().contains("among the inputs"));
    assert_eq!(fs::read_to_string(folder.path().join("all.sgf")).unwrap(), noted);
    for name in ["all.lib", "one.psq"] {
        pentad(&folder, &format!("convert a.sgf {name}")).unwrap();
        assert!(
            pentad(&folder, &format!("convert . {name} --force")).unwrap_err().contains("among the inputs")
        );
    }
}

#[test]
fn an_opening_rule_without_its_number_gets_a_question() {
    for (name, ours) in [("taraguchi", "taraguchi-10"), ("Soosõrv", "soosyrv-8")] {
        let refusal = pentad(".", &format!("play --opening-rule {name}")).unwrap_err();
        assert!(refusal.contains("which do you mean") && refusal.contains(ours), "{refusal}");
    }
}

#[test]
fn the_numbers_of_a_list_are_held_against_its_moves() {
    let read = |list| both(".", "convert - - --to pos", list);
    assert_eq!(read("1. h8/1... i9/2. j10 g7"), ("h8i9j10g7\n".into(), String::new()));
    assert_eq!(read("1. h8 2. i9/3. j10//h8g7f6"), ("h8i9j10\nh8g7f6\n".into(), String::new()));
    for list in ["1. h8 i9/2. j10/3. k11 f6", "1. h8 i9/2. j10 g7/4. k11 f6"] {
        assert!(read(list).1.contains("line 3: the number does not fit"));
    }
}

#[test]
fn a_bad_line_among_positions_costs_only_its_own_answer() {
    let folder = folder_with("a.pos", "h8i9\nh8i\n1. h8 zz\n2. j9\n1. h8 h8\nh8g8\n");
    let output = common::command(&folder, "analyse --all a.pos --nodes 50 --json").output().unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let answers = lines.map(Result::unwrap).map(|it| (it["number"].as_u64().unwrap(), it["error"].is_null()));
    assert_eq!(answers.collect::<Vec<_>>(), [(1, true), (2, false), (3, false), (4, false), (5, true)]);
    assert!(!output.status.success());
}

#[test]
fn a_loaded_game_is_kept_only_once_it_changes() {
    let folder = folder_with("open.sgf", "(;SZ[15];B[hh];W[ii])");
    let won = "(;SZ[15];B[hh];W[aa];B[ih];W[ac];B[jh];W[ae];B[kh];W[ag];B[lh])";
    fs::write(folder.path().join("won.sgf"), won).unwrap();
    let kept = |name| fs::read_to_string(folder.path().join("pentad").join(name)).unwrap();
    both(&folder, "play --black Ann --white Bob", "a1/save mine");
    both(&folder, "play --black Cy --white Di", "load open/load open/load won/note important");
    assert!(kept("unfinished.sgf").contains("Ann") && kept("games/game-1.sgf").contains("important"));
    let (said, _) = both(&folder, "play --black Cy --white Di", "load mine/b2/save mine");
    assert!(said.contains("Bob plays b2") && said.contains("Saved mine.sgf"), "{said}");
}

#[test]
fn a_foreign_puzzles_wrong_try_is_not_its_solution() {
    let folder = folder_with("p.sgf", "(;SZ[15]AB[hh][ih][jh]AW[cc][dc][ec]PL[B](;B[aa];W[bc])(;B[gh]))");
    let (said, warned) = both(&folder, "play --puzzles p.sgf --nodes 2000", "a1/g8");
    assert!(
        (said.clone() + &warned).contains("a1 is wrong: white wins by") && said.contains("g8: right"),
        "{said}"
    );
    assert!(both(&folder, "solve p.sgf --nodes 100", "").1.contains("--until 0"));
}

#[test]
fn notes_are_joined_by_whole_lines_and_never_doubled() {
    let folder = folder_with("h.sgf", "(;SZ[15]RU[renju]RE[1-0];B[hh]C[a win];W[ii])");
    let run = |command: &str| pentad(&folder, &format!("database d {command}")).unwrap();
    let note = ["database", "d", "note", "not a win", "--rule", "renju", "--moves", "h8"];
    assert_cmd::cargo::cargo_bin_cmd!("pentad").args(note).current_dir(&folder).assert().success();
    for _ in 0..2 {
        for command in ["import h.sgf", "export h.lib --force", "import h.lib --rule renju"] {
            run(command);
        }
    }
    assert_eq!(run("show --rule renju --moves h8").matches("a win").count(), 2);
    assert_eq!(json(&folder, "show h.sgf --json")["result"], "black");
}

fn first_moves(analysis: &Value) -> Vec<&str> {
    analysis["lines"].as_array().unwrap().iter().map(|line| line["moves"][0].as_str().unwrap()).collect()
}

#[test]
fn an_analysis_keeps_to_the_moves_that_are_asked_for() {
    let analyse = |flags: &str| json(".", &format!("analyse --nodes 3000 --json --hash 1 {flags}"));
    assert_eq!(first_moves(&analyse("--moves h8 --only a1,h9")), ["h9", "a1"]);
    let others = analyse("--moves h8 --exclude h9i9 --lines 8");
    assert!(
        first_moves(&others).iter().all(|it| !["g7", "g8", "g9", "h7", "h9", "i7", "i8", "i9"].contains(it))
    );
    assert_eq!(first_moves(&analyse("--game connect4 --moves 44 --only 1")), ["1"]);
    assert_eq!(first_moves(&analyse("--game tictactoe --moves b2 --exclude a1")).len(), 1);
    assert!(pentad(".", "analyse --moves h8 --only h8").unwrap_err().contains("h8 cannot be played"));

    // The best of some moves says nothing of the position.
    let folder = tempfile::tempdir().unwrap();
    pentad(&folder, "analyse --moves h8 --only a1 --no-book --hours 0.00001 --database db").unwrap();
    let stored = json(&folder, "database db show --moves h8 --json");
    assert!(stored["stored"]["score"].is_null() && stored["moves"][0]["score"]["estimate"].is_i64());
}

#[test]
fn the_most_even_moves_are_far_more_even_than_the_best() {
    // Short searches pick the candidates, so one position alone may come out far from even.
    let median = |flags: &str| {
        let mut scores = ["h8i9", "h8h9", "h8j9", "h8j10", "h8h10"].map(|moves| {
            let command = format!("analyse --no-book --moves {moves} --nodes 100000 --lines 1 --json{flags}");
            json(".", &command)["lines"][0]["score"]["estimate"].as_i64().unwrap().abs()
        });
        scores.sort_unstable();
        scores[2]
    };
    let [best, one, two] = ["", " --balance 1", " --balance 2"].map(median);
    assert!(best > 300 && one < 100 && two < 100, "{best} {one} {two}");
}

#[test]
fn fifth_moves_differ_and_the_last_gives_the_value() {
    for (flags, count) in [("rif", 2), ("yamaguchi --offers 5", 5), ("soosyrv-8 --offers 8", 8)] {
        let analysis =
            json(".", &format!("analyse --moves h8h9h10h7 --nodes 20000 --json --opening-rule {flags}"));
        let (opening, moves) = (&analysis["opening"], first_moves(&analysis));
        let offer = opening["decisions"].as_array().unwrap().iter().find(|it| it["task"] == "offer").unwrap();
        assert_eq!(
            (&offer["acts"], &offer["score"]),
            (&moves[..count].into(), &analysis["lines"][count - 1]["score"])
        );
        // The stones mirror in column h.
        let folded = moves.iter().map(|it| (it.as_bytes()[0].abs_diff(b'h'), &it[1..]));
        assert_eq!(folded.collect::<HashSet<_>>().len(), moves.len());
    }
    let refusal = pentad(".", "analyse --moves h8h9h10h7 --opening-rule yamaguchi").unwrap_err();
    assert!(refusal.contains("--offers gives it"), "{refusal}");
}

#[test]
fn a_swap_takes_the_better_colour_in_an_analysis_a_hint_and_a_review() {
    for (moves, colour) in [("h8a1i8", "black"), ("a1h8a15", "white")] {
        let swap = json(".", &format!("analyse --moves {moves} --nodes 5000 --json --opening-rule swap2"))["opening"].take();
        assert!(
            swap["decisions"][0]["acts"][0] == colour && swap["score"]["win_chance"].as_f64() > Some(0.7),
            "{swap}"
        );
    }
    let folder = folder_with("g.sgf", "(;RU[Soosyrv-8];B[hh];W[hi];B[jj];W[ih];B[ii]FA[ig][ji];W[gg])");
    let hinted = both(&folder, "play --swap2 --black Ann --white Bob --nodes 2000", "h8/a1/i8/hint").0;
    assert!(hinted.contains("Hint: white swaps, and takes black"), "{hinted}");

    let review = json(&folder, "analyse g.sgf --nodes 5000 --json")["moves"].take();
    let (swap, fifths) =
        (&review[3]["advice"]["decisions"][0], review[4]["advice"]["fifths"].as_array().unwrap());
    assert_eq!((&swap["task"], fifths.len()), (&"swap".into(), 3));
    assert_eq!(
        review[3]["score"]["estimate"].as_i64(),
        fifths[2]["score"]["estimate"].as_i64().map(|it| -it)
    );
}

#[test]
fn an_opening_rule_of_renju_implies_renju_in_a_request() {
    let lines = |field: &str| {
        let request =
            format!(r#"{{"action":"analyse","moves":"h8h9j10","nodes":3000,"progress":false,{field}}}"#);
        serde_json::from_str::<Value>(&both(".", "api", &request).0).unwrap()["lines"][0].take()
    };
    let implied = lines(r#""opening_rule":"soosyrv-8""#);
    assert!(implied == lines(r#""rule":"renju""#) && implied != lines(r#""rule":"freestyle""#));
    assert_eq!(lines(r#""only":["a1"]"#)["moves"][0], "a1");
}
