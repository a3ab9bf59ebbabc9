//! A new game in one page: Nim. Take any number of sticks from one heap; whoever takes the last wins.
//!
//! `cargo run --example nim` lets the search play both sides.

use pentad::{Game, Outcome, Side, best_move, minimax};

#[derive(Clone)]
struct Nim {
    heaps: [u8; 3],
    turn: Side,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Take {
    heap: usize,
    sticks: u8,
}

impl Game for Nim {
    type Move = Take;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self, moves: &mut Vec<Take>) {
        for (heap, &size) in self.heaps.iter().enumerate() {
            moves.extend((1..=size).map(|sticks| Take { heap, sticks }));
        }
    }

    fn play(&mut self, take: Take) {
        self.heaps[take.heap] -= take.sticks;
        self.turn = !self.turn;
    }

    fn undo(&mut self, take: Take) {
        self.heaps[take.heap] += take.sticks;
        self.turn = !self.turn;
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heaps == [0; 3]).then_some(Outcome::Win(!self.turn))
    }
}

fn main() {
    const DEPTH: u32 = 12;
    let mut game = Nim { heaps: [3, 4, 5], turn: Side::Black };
    while let Some((take, score)) = best_move(&game, DEPTH) {
        assert_eq!(score, minimax(&game, DEPTH), "alpha-beta is only a faster way to the same value");
        println!(
            "{:?}: {} takes {} from heap {} ({score})",
            game.heaps,
            game.turn,
            take.sticks,
            take.heap + 1
        );
        game.play(take);
    }
    println!("{} wins", !game.turn);
}
