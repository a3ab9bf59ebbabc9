#!/usr/bin/env python3
"""Checks with the solver that the engine's moves on 7x6 keep the result, at a real clock.

    scripts/connect4-play.py target/release --games 200
    scripts/connect4-play.py target/release --positions Test_L3_R1 Test_L2_R1

In games the engine moves first, against opponents from random to all but perfect.
"""

import argparse
import functools
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable

WIDTH, HEIGHT = 7, 6

# From the moves so far, as in "4453", to a column.
Player = Callable[[str], str]
# From the moves so far to the mover's result: 1, 0 or -1.
Oracle = Callable[[str], int]


class Program:
    def __init__(self, *command: str) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, *lines: str) -> str:
        """Sends the lines, and returns the first answer that is not a MESSAGE."""
        assert self.process.stdin and self.process.stdout
        print(*lines, sep="\n", file=self.process.stdin, flush=True)
        answer: str = next(line for line in self.process.stdout if not line.startswith("MESSAGE "))
        return answer.strip()


class Engine(Program):
    def __init__(self, folder: str, *settings: str) -> None:
        super().__init__(os.path.join(folder, "pbrain-pentad"))
        self.slowest = 0.0
        self.ask("INFO game connect4", *settings, "RESTART")

    def move(self, moves: str) -> str:
        stones = [
            f"{int(column) - 1},{HEIGHT - 1 - moves[:ply].count(column)},{1 + (len(moves) - ply) % 2}"
            for ply, column in enumerate(moves)
        ]
        started = time.monotonic()
        reply = self.ask("BOARD", *stones, "DONE")
        self.slowest = max(self.slowest, time.monotonic() - started)
        return str(int(reply.split(",")[0]) + 1)


def is_won(moves: str) -> bool:
    """Whether the last move made four in a row."""
    own = {(int(moves[ply]), moves[:ply].count(moves[ply])) for ply in range(len(moves) - 1, -1, -2)}
    steps = [(1, 0), (0, 1), (1, 1), (1, -1)]
    return any(all((x + i * dx, y + i * dy) in own for i in range(4)) for x, y in own for dx, dy in steps)


def open_columns(moves: str) -> list[str]:
    return [column for column in map(str, range(1, WIDTH + 1)) if moves.count(column) < HEIGHT]


def opponents(folder: str, rng: random.Random) -> list[Player]:
    def careless(moves: str) -> str:
        return rng.choice(open_columns(moves))

    def careful(moves: str) -> str:
        def is_safe(after: str) -> bool:
            return not any(is_won(after + reply) for reply in open_columns(after))

        return rng.choice([column for column in open_columns(moves) if is_safe(moves + column)] or open_columns(moves))

    def searcher(limit: str, slips: float) -> Player:
        engine = Engine(folder, f"INFO {limit}")
        return lambda moves: careful(moves) if len(moves) == 1 or rng.random() < slips else engine.move(moves)

    depths = [searcher(f"max_depth {depth}", 0.1) for depth in (2, 4, 8)]
    return [careless, careful, *depths, searcher("max_node 1000000", 0.2), searcher("max_node 1000000", 0)]


def check_games(engine: Engine, result: Oracle, rivals: list[Player], count: int) -> tuple[int, int]:
    checked = faults = 0
    for game in range(count):
        engine.ask("RESTART")
        moves = ""
        while not is_won(moves) and open_columns(moves):
            if len(moves) % 2:
                moves += rivals[game % len(rivals)](moves)
                continue
            moves += engine.move(moves)
            checked += 1
            if result(moves) != -1:
                faults += 1
                print(f"the last move of {moves} gives up the win")
                break
    return checked, faults


def check_positions(engine: Engine, result: Oracle, paths: list[str]) -> tuple[int, int]:
    checked = faults = 0
    for path in paths:
        with open(path, encoding="utf-8-sig") as file:
            cases = [line.split()[:2] for line in file if line.strip()]
        for moves, score in cases:
            engine.ask("RESTART")
            moves += engine.move(moves)
            checked += 1
            if -result(moves) != max(-1, min(1, int(score))):
                faults += 1
                print(f"the last move of {moves} changes the result")
    return checked, faults


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", help="holds pentad and pbrain-pentad")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--games", type=int)
    task.add_argument("--positions", nargs="+", metavar="FILE", help="lines of `moves score`")
    parser.add_argument("--turn", type=int, default=1000, help="milliseconds for a move (default 1000)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    engine = Engine(options.folder, f"INFO timeout_turn {options.turn}")
    solver = Program(os.path.join(options.folder, "pentad"), "solve", "--game=connect4", "--weak", "--threads=1")
    result = functools.cache(lambda moves: int(solver.ask(moves).split()[1]))
    if options.positions:
        checked, faults = check_positions(engine, result, options.positions)
    else:
        rivals = opponents(options.folder, random.Random(options.seed))
        checked, faults = check_games(engine, result, rivals, options.games)
    print(f"{checked} moves checked, {faults} faults; the slowest took {engine.slowest * 1000:.0f} ms")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
