//! The values of properties, as they are read and written.

use anyhow::{Context, Result, bail};

use crate::records::evaluation::Evaluation;
use crate::records::note::Shape;
use crate::records::record::{Decision, Reason};
use crate::records::text::excerpt;
use crate::rules::{Cell, Outcome, Point, Side, Variant};

/// The version of our own properties.
pub(super) const VERSION: &str = "1";
/// The comment on a prescribed move, as c-gomoku-cli words it. Other moves have their time: `150ms`.
pub(super) const OPENING_MOVE: &str = "opening move";

pub(super) const SETUPS: [(&str, Cell); 3] =
    [("AB", Cell::Stone(Side::Black)), ("AW", Cell::Stone(Side::White)), ("AE", Cell::Empty)];
pub(super) const MARKS: [(&str, Shape); 4] =
    [("TR", Shape::Triangle), ("SQ", Shape::Square), ("CR", Shape::Circle), ("MA", Shape::Cross)];

/// Whether a record holds the property's meaning, and keeps the property only for its spelling.
pub(crate) fn is_respelt(name: &str) -> bool {
    matches!(name, "RU" | "RE")
}

pub(super) fn parse_point(text: &str) -> Result<Point> {
    match text.trim().to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Point::new(x - b'a', y - b'a')),
        _ => bail!("{} is not a point such as hh", excerpt(text)),
    }
}

/// Reads a point, or a rectangle such as `aa:cc`.
pub(super) fn parse_points(text: &str) -> Result<Vec<Point>> {
    let (one, other) = text.split_once(':').unwrap_or((text, text));
    let (one, other) = (parse_point(one)?, parse_point(other)?);
    let between = |a: u8, b: u8| a.min(b)..=a.max(b);
    Ok(between(one.y, other.y).flat_map(|y| between(one.x, other.x).map(move |x| Point::new(x, y))).collect())
}

pub(crate) fn point_value(point: Point) -> String {
    [point.x, point.y].map(|coordinate| char::from(b'a' + coordinate)).iter().collect()
}

pub(super) fn parse_side(text: &str) -> Option<Side> {
    match text.trim().to_ascii_uppercase().as_str() {
        "B" | "BLACK" | "1" => Some(Side::Black),
        "W" | "WHITE" | "2" => Some(Side::White),
        _ => None,
    }
}

pub(super) fn initial(side: Side) -> &'static str {
    ["B", "W"][side.index()]
}

/// `None` for a void or unknown result.
pub(super) fn parse_result(text: &str) -> Option<Decision> {
    let text = text.to_ascii_uppercase();
    let (winner, margin) = text.split_once('+').unwrap_or((&text, ""));
    let outcome = match winner.trim() {
        "B" | "BLACK" | "1-0" => Outcome::Win(Side::Black),
        "W" | "WHITE" | "0-1" => Outcome::Win(Side::White),
        "0" | "D" | "DRAW" | "1/2-1/2" | "½-½" => Outcome::Draw,
        _ => return None,
    };
    let reason = match margin.trim().chars().next().filter(|_| outcome != Outcome::Draw) {
        Some('T') => Reason::Time,
        Some('F') => Reason::Forfeit,
        Some('R') => Reason::Resignation,
        _ => Reason::Play,
    };
    Some(Decision { outcome, reason })
}

pub(super) fn result_value(Decision { outcome, reason }: Decision) -> String {
    let Outcome::Win(side) = outcome else { return "0".to_owned() };
    let margin = match reason {
        Reason::Play => "",
        Reason::Time => "T",
        Reason::Forfeit => "F",
        Reason::Resignation => "R",
    };
    format!("{}+{margin}", initial(side))
}

pub(super) fn parse_variant(text: &str) -> Result<Variant> {
    let words: Vec<&str> = text.split_whitespace().take(4).collect();
    let [VERSION, game, rule @ ..] = &words[..] else {
        bail!("this Pentad reads version {VERSION} of the PENTAD property, not {}", excerpt(text));
    };
    Ok(match (game.parse()?, rule) {
        (Variant::Gomoku(_), [rule]) => Variant::Gomoku(rule.parse()?),
        (Variant::TicTacToe { .. }, [length]) => {
            Variant::TicTacToe { win_length: length.parse().context("the length of a winning row")? }
        }
        (usual, []) => usual,
        _ => bail!("{} does not name a game and its rule", excerpt(text)),
    })
}

pub(super) fn variant_value(variant: Variant) -> String {
    match variant {
        Variant::Gomoku(rule) => format!("{VERSION} {} {rule}", variant.name()),
        Variant::TicTacToe { win_length } => format!("{VERSION} {} {win_length}", variant.name()),
        Variant::ConnectFour => format!("{VERSION} {}", variant.name()),
    }
}

/// `None` for another version, or another program's property of the same name.
pub(super) fn parse_evaluation(text: &str) -> Option<Evaluation> {
    let words: Vec<&str> = text.split_whitespace().take(6).collect();
    let (value, depth, bound, label) = match words[..] {
        [VERSION, value, depth, bound] => (value, depth, bound, None),
        [VERSION, value, depth, bound, label] => (value, depth, bound, Some(label.parse().ok()?)),
        _ => return None,
    };
    Some(Evaluation {
        value: value.parse().ok()?,
        depth: depth.parse().ok()?,
        bound: bound.parse().ok()?,
        label,
    })
}

pub(super) fn evaluation_value(Evaluation { value, depth, bound, label }: Evaluation) -> String {
    format!("{VERSION} {value} {depth} {bound}") + &label.map_or(String::new(), |label| format!(" {label}"))
}

/// Whether a comment's first line could pass for the one that marks a move as prescribed, or gives its time.
pub(super) fn could_be_header(comment: &str) -> bool {
    let first_line = comment.trim_start().lines().next().unwrap_or_default().trim();
    let rest = first_line.strip_prefix(OPENING_MOVE).map(|rest| rest.trim_start_matches([',', ' ']));
    rest == Some("")
        || rest.unwrap_or(first_line).strip_suffix("ms").is_some_and(|it| it.parse::<i64>().is_ok())
}
