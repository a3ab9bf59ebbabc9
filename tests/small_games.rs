//! Tic-tac-toe and Connect Four against their slow oracles: the plain rules, and minimax.

use std::collections::HashMap;

use fastrand::Rng;
use pentad::{
    Cell, ConnectFour, Engine, Game, Limits, Options, Outcome, Point, Position, Score, Side, Size, TicTacToe,
    Variant, best_move, minimax,
};

const CLASSIC: Variant = Variant::TicTacToe { win_length: 3 };

/// A game that hides its hash key.
#[derive(Clone)]
struct Keyless<G>(G);

impl<G: Game> Game for Keyless<G> {
    type Move = G::Move;

    fn turn(&self) -> Side {
        self.0.turn()
    }

    fn legal_moves(&self, moves: &mut Vec<G::Move>) {
        self.0.legal_moves(moves);
    }

    fn play(&mut self, mv: G::Move) {
        self.0.play(mv);
    }

    fn undo(&mut self, mv: G::Move) {
        self.0.undo(mv);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    fn evaluate(&self) -> i32 {
        self.0.evaluate()
    }
}

fn moves<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}

/// An unfinished position of up to `stones` random moves.
fn random_position(variant: Variant, size: Size, stones: usize, rng: &mut Rng) -> Position {
    let mut position = Position::new(variant, size).unwrap();
    for _ in 0..stones {
        if position.place(rng.choice(moves(&position)).unwrap()).unwrap().is_some() {
            position.take_back();
        }
    }
    position
}

fn engine(threads: usize) -> Engine {
    let mut options = Options::default();
    (options.threads, options.hash_size) = (threads, Some(1 << 20));
    Engine::new(options)
}

fn limits(depth: Option<u32>, nodes: Option<u64>) -> Limits {
    let mut limits = Limits::default();
    (limits.depth, limits.nodes) = (depth, nodes);
    limits
}

/// Plays one random game on both forms of the rules, and then takes it all back.
fn follows_the_rules<G>(mut position: Position, as_move: fn(Point) -> G::Move, rng: &mut Rng)
where
    G: Game<Move: Ord> + for<'p> TryFrom<&'p Position, Error: std::fmt::Debug>,
{
    let state = |game: &G| (game.turn(), game.outcome(), game.key(), game.evaluate(), moves(game));
    let (mut game, mut history) = (G::try_from(&position).unwrap(), Vec::new());
    while position.ending().is_none() {
        let mut lists = [moves(&game), position.open_points().map(as_move).collect()];
        lists.iter_mut().for_each(|list| list.sort());
        assert!(lists[0] == lists[1], "{position:?}");
        let point = rng.choice(moves(&position)).unwrap();
        history.push((as_move(point), state(&game)));
        game.play(as_move(point));
        position.play(point);
        assert_eq!((game.turn(), game.outcome()), (position.turn(), position.outcome()), "{position:?}");
        assert!(state(&game) == state(&G::try_from(&position).unwrap()), "{position:?}");
    }
    for (mv, before) in history.into_iter().rev() {
        game.undo(mv);
        assert!(state(&game) == before, "{position:?}");
    }
}

#[test]
fn tictactoe_follows_the_rules() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let size = Size::new(rng.u8(3..9), rng.u8(3..7));
        let variant = Variant::TicTacToe { win_length: rng.u8(1..=size.width) };
        let dead = [(Point::new(1, 2), if rng.bool() { Cell::Dead } else { Cell::Empty })];
        let position = Position::from_diagram(variant, size, &dead, Side::Black).unwrap();
        follows_the_rules::<TicTacToe>(position, |point| point, &mut rng);
    }
}

#[test]
fn connect4_follows_the_rules_on_every_size() {
    let mut rng = Rng::with_seed(2);
    let sizes = (4..=26).flat_map(|width| (4..=26).map(move |height| Size::new(width, height)));
    for position in sizes.filter_map(|size| Position::new(Variant::ConnectFour, size).ok()) {
        follows_the_rules::<ConnectFour>(position, |point| point.x, &mut rng);
    }
}

fn equals_minimax<G: Game>(game: &G, position: &Position, depth: u32, engines: &mut [Engine]) {
    let value = minimax(game, depth);
    let (mv, score) = best_move(game, depth).unwrap();
    assert_eq!(score, value, "{position:?}");
    assert_eq!(best_move(&Keyless(game.clone()), depth).unwrap().1, value, "{position:?}");

    let mut after = game.clone();
    after.play(mv);
    let reply = minimax(&after, depth - 1);
    assert_eq!(reply.plies_to_end().map(|plies| plies + 1), value.plies_to_end(), "{position:?}");
    assert!(value.plies_to_end().is_some() || reply == -value, "{position:?}");

    let mut limits = limits(Some(depth), None);
    limits.analysis = true;
    for engine in engines {
        assert_eq!(engine.search(position, &limits, |_| {}).unwrap().score(), value, "{position:?}");
    }
}

#[test]
fn alpha_beta_equals_minimax() {
    let (mut rng, mut engines) = (Rng::with_seed(3), [engine(1), engine(3)]);
    for _ in 0..60 {
        let variant = Variant::TicTacToe { win_length: rng.u8(3..=4) };
        let position = random_position(variant, Size::square(4), rng.usize(3..10), &mut rng);
        equals_minimax(&TicTacToe::try_from(&position).unwrap(), &position, rng.u32(1..=5), &mut engines);
    }
    for _ in 0..60 {
        let position = random_position(Variant::ConnectFour, Size::new(6, 5), rng.usize(..22), &mut rng);
        equals_minimax(&ConnectFour::try_from(&position).unwrap(), &position, rng.u32(1..=6), &mut engines);
    }
}

/// Finds every unfinished position that play can reach from `position`.
fn collect_open(position: &mut Position, found: &mut HashMap<Vec<Cell>, Position>) {
    let cells = position.size().points().map(|point| position.cell(point)).collect();
    if position.ending().is_none() && found.insert(cells, position.clone()).is_none() {
        for point in moves(position) {
            position.play(point);
            collect_open(position, found);
            position.undo(point);
        }
    }
}

#[test]
fn tictactoe_is_optimal_in_every_open_position() {
    let (mut open, mut engine) = (HashMap::new(), engine(1));
    collect_open(&mut Position::new(CLASSIC, Size::square(3)).unwrap(), &mut open);
    assert_eq!(open.len(), 4_520);
    for mut position in open.into_values() {
        let value_of = |position: &mut Position, point| {
            position.play(point);
            let value = -minimax(position, 9);
            position.undo(point);
            value
        };
        let chosen = engine.search(&position, &limits(None, Some(1_000_000)), |_| {}).unwrap().best_move();
        let best = moves(&position).into_iter().map(|point| value_of(&mut position, point)).max();
        assert_eq!(Some(value_of(&mut position, chosen)), best, "{position:?}");
    }
}

#[test]
fn the_engine_gives_every_connect4_line_its_true_value() {
    let (mut rng, mut engine) = (Rng::with_seed(4), engine(2));
    for _ in 0..40 {
        let position = random_position(Variant::ConnectFour, Size::new(5, 4), 11, &mut rng);
        let report = engine.search(&position, &limits(None, Some(u64::MAX)).with_lines(3), |_| {}).unwrap();
        assert_eq!(report.lines.len(), position.open_points().count().min(3));
        assert_eq!(report.score(), best_move(&position, 20).unwrap().1);
        assert!(report.lines.is_sorted_by_key(|line| -line.score));
        for line in report.lines {
            let mut end = position.clone();
            line.moves.iter().for_each(|&point| end.play(point));
            assert_eq!(end.outcome() == Some(Outcome::Draw), line.score == Score::DRAW);
            assert!(line.score.plies_to_end().is_none_or(|plies| plies == line.moves.len()), "{line:?}");
        }
    }
}

#[test]
fn connect4_gets_a_sound_move_from_any_budget() {
    let mut rng = Rng::with_seed(5);
    for size in [Size::new(7, 6), Size::new(9, 6), Size::new(14, 8)] {
        for nodes in [0, 100, 3_000, 60_000] {
            let position = random_position(Variant::ConnectFour, size, 9, &mut rng);
            let report = engine(1).search(&position, &limits(None, Some(nodes)), |_| {}).unwrap();
            assert!(report.nodes <= nodes, "{report:?}");
            let mut after = position.clone();
            after.play(report.best_move());
            assert!(!minimax(&after, 1).is_win() || minimax(&position, 2).is_loss(), "{position:?}");
        }
    }
}

#[test]
fn connect4_diagrams_that_the_solver_cannot_take_are_still_played() {
    let stones = |cell| (0..4).map(move |x| (Point::new(x, 5), cell));
    let threat = (3..6).map(|y| (Point::new(6, y), Cell::Stone(Side::White)));
    for bottom_row in [Cell::Dead, Cell::Stone(Side::Black)] {
        let cells: Vec<_> = stones(bottom_row).chain(threat.clone()).collect();
        let position =
            Position::from_diagram(Variant::ConnectFour, Size::new(7, 6), &cells, Side::White).unwrap();
        let report = engine(1).search(&position, &limits(None, Some(10_000)), |_| {}).unwrap();
        assert_eq!((report.best_move(), report.score()), (Point::new(6, 2), Score::win_in(1)));
    }
}
