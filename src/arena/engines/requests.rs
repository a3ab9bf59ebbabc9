//! The commands that a referee sends, each as lines ended by LF.

use std::time::Duration;

use crate::arena::EngineSettings;
use crate::rules::{Point, Position, Setting, Size, Variant};

pub(crate) fn start_command(board: Setting) -> String {
    let game = match board.variant() {
        Variant::Gomoku(_) => String::new(),
        other => format!("INFO game {}\n", other.name()),
    };
    game + &start_request(board.size())
}

pub(crate) fn start_request(Size { width, height }: Size) -> String {
    if width == height { format!("START {width}\n") } else { format!("RECTSTART {width},{height}\n") }
}

pub(crate) fn info_commands(board: Setting, engine: &EngineSettings, folder: Option<&str>) -> String {
    const TOURNAMENT: u64 = 2;
    let millis = |time: Duration| time.as_millis() as u64;
    let rule = match board.variant() {
        Variant::Gomoku(rule) => ("rule", Some(rule.bits().into())),
        Variant::TicTacToe { win_length } => ("win_length", Some(win_length.into())),
        Variant::ConnectFour => ("rule", None),
    };
    let ours = [
        rule,
        ("game_type", Some(TOURNAMENT)),
        ("timeout_turn", engine.tc.map(|tc| millis(tc.turn_limit()))),
        ("timeout_match", Some(engine.tc.map_or(0, |tc| millis(tc.game.duration())))),
        ("time_increment", engine.tc.map(|tc| millis(tc.increment.duration())).filter(|&time| time > 0)),
        ("max_depth", engine.depth.map(u64::from)),
        ("max_node", engine.nodes),
        ("max_memory", Some(engine.memory_bytes())),
        ("thread_num", engine.threads.map(u64::from)),
    ];
    let ours = ours.map(|(key, value)| (key, value.map(|value| value.to_string())));
    let ours = ours.into_iter().chain([("folder", folder.map(String::from))]);
    // The user's value replaces ours, since even passing through ours can cost a large allocation.
    let ours = ours.filter(|(key, _)| !engine.info.iter().any(|(own, _)| own.eq_ignore_ascii_case(key)));
    let ours = ours.filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)));
    ours.chain(engine.info.iter().map(|(key, value)| format!("INFO {key} {value}\n"))).collect()
}

pub(crate) fn swap2_request(stones: &[Point]) -> String {
    format!("SWAP2BOARD\n{}DONE\n", stones.iter().map(|point| format!("{point}\n")).collect::<String>())
}

pub(crate) fn move_request(position: &Position, knows_the_rest: bool) -> String {
    match position.stones() {
        [] => "BEGIN\n".to_owned(),
        [.., last] if knows_the_rest => format!("TURN {last}\n"),
        stones => board_request(stones),
    }
}

pub(crate) fn board_request(stones: &[Point]) -> String {
    // Field 1 is the engine's own stone, and the last stone is the opponent's.
    let line = |(ply, point)| format!("{point},{}\n", 1 + (stones.len() - ply) % 2);
    format!("BOARD\n{}DONE\n", stones.iter().enumerate().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_marks_stones_from_the_engines_side() {
        let stones = [Point::new(7, 7), Point::new(8, 8), Point::new(6, 7)];
        let position = Position::from_moves(Variant::default(), Size::square(15), &stones).unwrap();
        assert_eq!(move_request(&position, false), "BOARD\n7,7,2\n8,8,1\n6,7,2\nDONE\n");
        assert_eq!(move_request(&position, true), "TURN 6,7\n");
    }
}
