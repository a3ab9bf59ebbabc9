//! One game, whatever format it came in.

use crate::rules::notation::{letters, side_name};
use crate::rules::{Ending, IllegalMove, Outcome, Point, Position, Side, Size, Variant};

/// A game. Its moves are on the board and alternate from black, but need not be legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// `None` if the file does not say.
    pub variant: Option<Variant>,
    pub size: Size,
    pub moves: Vec<Move>,
    /// How many of the moves were prescribed.
    pub opening: usize,
    /// Black's and white's. Like the other texts, empty if unknown.
    pub names: [String; 2],
    /// The result that the file states.
    pub decision: Option<Decision>,
    pub remark: String,
    pub title: String,
    pub event: String,
    pub date: String,
    pub(super) psq: Option<PsqDetails>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub point: Point,
    pub time_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decision {
    pub outcome: Outcome,
    pub manner: Manner,
}

/// How a result came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// On the board, or in a way that the file does not name.
    Play,
    Time,
    Forfeit,
    Resignation,
}

/// What only Piskvork and Gomocup's judge care about, kept so that a file can be written back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PsqDetails {
    /// Each player's speed class; 0 is a human.
    pub levels: [u8; 2],
    /// Whether the player who is named second has black.
    pub swapped: bool,
    pub status: Option<i32>,
    /// 0 for a draw, or 1 or 2 for a winner counted from the end of the opening; and the league.
    pub judgement: Option<(u8, String)>,
}

/// What the rules make of a record's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Undecided,
    /// The last move ended the game.
    Ended(Ending),
    /// The last move was illegal, and lost.
    Illegal(IllegalMove),
    /// More moves follow after this many legal ones, so the record is of some other rule.
    Contradicted {
        legal: usize,
        why: IllegalMove,
    },
}

impl Record {
    /// Far more than any board has cells. It bounds the memory that a broken file can claim.
    pub(super) const MOST_MOVES: usize = 100_000;
    pub(super) const TOO_MANY_MOVES: &str = "the game has more than the limit of 100,000 moves";

    /// A game of which only the moves are known.
    pub fn new(variant: Option<Variant>, size: Size, points: &[Point]) -> Record {
        Record {
            variant,
            size,
            moves: points.iter().map(|&point| Move { point, time_ms: None }).collect(),
            opening: 0,
            names: Default::default(),
            decision: None,
            remark: String::new(),
            title: String::new(),
            event: String::new(),
            date: String::new(),
            psq: None,
        }
    }

    pub fn points(&self) -> Vec<Point> {
        self.moves.iter().map(|each| each.point).collect()
    }

    /// The stated game. Failing that it is freestyle gomoku, or tic-tac-toe on a board too small for it.
    pub fn assumed_variant(&self) -> Variant {
        let fits = Variant::default().check_size(self.size).is_ok();
        self.variant.unwrap_or(if fits { Variant::default() } else { Variant::TicTacToe { win_length: 3 } })
    }

    /// Plays the moves as far as they are legal. The assumed game must be able to use the board.
    pub fn replay(&self) -> (Position, Conclusion) {
        let mut position = Position::new(self.assumed_variant(), self.size).expect("readers check the size");
        for (legal, each) in self.moves.iter().enumerate() {
            if let Err(why) = position.place(each.point) {
                let loses = legal + 1 == self.moves.len() && position.ending().is_none();
                let why = if position.ending().is_some() { IllegalMove::GameOver } else { why };
                let conclusion =
                    if loses { Conclusion::Illegal(why) } else { Conclusion::Contradicted { legal, why } };
                return (position, conclusion);
            }
        }
        let conclusion = position.ending().map_or(Conclusion::Undecided, Conclusion::Ended);
        (position, conclusion)
    }

    /// The stated result, or else the one that the moves give.
    pub fn result(&self) -> Option<Decision> {
        self.decision.or_else(|| match self.replay().1 {
            Conclusion::Ended(ending) => Some(Decision { outcome: ending.outcome(), manner: Manner::Play }),
            Conclusion::Illegal(_) => Some(Decision {
                outcome: Outcome::Win(Side::after(self.moves.len())),
                manner: Manner::Forfeit,
            }),
            Conclusion::Undecided | Conclusion::Contradicted { .. } => None,
        })
    }

    /// The game as it stood after `count` moves.
    pub fn truncate(&mut self, count: usize) {
        if count < self.moves.len() {
            self.moves.truncate(count);
            self.opening = self.opening.min(count);
            self.remark.clear();
            (self.decision, self.psq) = (None, None);
        }
    }

    /// Who played: `Ann (black) against Bob (white)`.
    pub fn players(&self) -> String {
        let [black, white] = Side::BOTH.map(|side| {
            let colour = side_name(self.assumed_variant(), side);
            match self.names[side.index()].as_str() {
                "" => colour.to_owned(),
                name => format!("{name} ({colour})"),
            }
        });
        format!("{black} against {white}")
    }

    /// How the game ended, in words.
    pub fn summary(&self) -> String {
        let (_, conclusion) = self.replay();
        let verdict = match self.result() {
            None => "no result".to_owned(),
            Some(Decision { outcome: Outcome::Draw, .. }) => "a draw".to_owned(),
            Some(Decision { outcome: Outcome::Win(side), manner }) => {
                let manner = match manner {
                    Manner::Play => "",
                    Manner::Time => " on time",
                    Manner::Forfeit => " by forfeit",
                    Manner::Resignation => " by resignation",
                };
                format!("{} wins{manner}", side_name(self.assumed_variant(), side))
            }
        };
        let name = |index: usize| format!("move {} ({})", index + 1, letters(self.moves[index].point));
        let detail = match conclusion {
            Conclusion::Ended(Ending::Foul(foul)) => {
                format!("{} is a foul ({foul})", name(self.moves.len() - 1))
            }
            Conclusion::Illegal(why) => format!("{} is illegal: {why}", name(self.moves.len() - 1)),
            Conclusion::Contradicted { legal, why } => format!("under this rule, at {} {why}", name(legal)),
            Conclusion::Ended(_) | Conclusion::Undecided => self.remark.clone(),
        };
        if detail.is_empty() { verdict } else { format!("{verdict}; {detail}") }
    }
}
