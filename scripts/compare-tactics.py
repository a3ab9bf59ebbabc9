#!/usr/bin/env python3
"""Counts the renju puzzles that two engines prove in a second each, and plays ENGINE's wins out against PEER.

usage: scripts/compare-tactics.py PENTAD ENGINE PEER PUZZLES...

A puzzle is a line `size;black|white;black's x,y points;white's`. Of those on 15x15 whose counts fit the
side to move, every tenth is used. The program PENTAD judges the games.
"""

import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Self

EVERY: int = 10
ORDERS_TRIED: int = 2000
CLAIM: re.Pattern[str] = re.compile(r"\b(?:ev|Eval) (\S+)")
POINT: re.Pattern[str] = re.compile(r"\d+,\d+")
# Rapfi drops a command that comes just after its move.
PAUSE_SECONDS: float = 0.02


class Engine:
    def __init__(self, path: Path) -> None:
        self.child = subprocess.Popen(path, cwd=path.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.send(
            "START 15", "INFO rule 4", "INFO timeout_turn 1000", "INFO timeout_match 0", "INFO max_memory 367001600"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.communicate()

    def send(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self.child.stdin, flush=True)

    def move(self, moves: list[str]) -> tuple[str, bool]:
        """Its move, and whether it claims a proven win."""
        time.sleep(PAUSE_SECONDS)
        self.send("BOARD", *(f"{point},{1 + (len(moves) - ply) % 2}" for ply, point in enumerate(moves)), "DONE")
        score = ""
        for line in self.child.stdout or ():
            if POINT.match(line):
                return line.strip(), score.startswith("+M")
            if claim := CLAIM.search(line):
                score = claim[1]
        sys.exit(f"{self.child.args!s} ended with no move")


def puzzles(files: list[str]) -> Iterator[list[str]]:
    """Each as a game's moves, black first."""
    for line in (line for file in files for line in Path(file).read_text().splitlines()):
        size, mover, black, white = (field.split() for field in line.split(";"))
        if size == ["15"] and len(black) - len(white) == int(mover == ["white"]):
            yield [point for pair in zip_longest(black, white) for point in pair if point]


def show(pentad: Path, moves: list[str]) -> subprocess.CompletedProcess[bytes]:
    command = [str(pentad), "show", "--rule", "renju", "--json", "--moves", ";".join(moves)]
    return subprocess.run(command, check=False, capture_output=True)


def in_legal_order(pentad: Path, puzzle: list[str]) -> list[str]:
    """A diagram has no order, and in some orders black would foul on the way."""
    moves, chance = list(puzzle), random.Random(0)
    for _ in range(ORDERS_TRIED):
        shown = show(pentad, moves)
        if shown.returncode == 0 and not json.loads(shown.stdout)["result"]:
            return moves
        for side in (0, 1):
            moves[side::2] = chance.sample(moves[side::2], len(moves[side::2]))
    sys.exit(f"no legal game leads to {';'.join(puzzle)}")


def is_won(pentad: Path, attacker: Engine, defender: Engine, puzzle: list[str], first: str) -> bool:
    moves = [*in_legal_order(pentad, puzzle), first]
    while not (outcome := json.loads(show(pentad, moves).stdout)["result"]):
        moves.append((defender if (len(moves) - len(puzzle)) % 2 else attacker).move(moves)[0])
    return str(outcome) == ("black", "white")[len(puzzle) % 2]


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    pentad, ours, theirs = (Path(path).resolve() for path in sys.argv[1:4])
    count = our_proofs = their_proofs = failures = 0
    for puzzle in islice(puzzles(sys.argv[4:]), 0, None, EVERY):
        with Engine(ours) as engine, Engine(theirs) as peer:
            (first, is_proven), (_, is_proven_by_peer) = engine.move(puzzle), peer.move(puzzle)
            count, our_proofs, their_proofs = count + 1, our_proofs + is_proven, their_proofs + is_proven_by_peer
            if is_proven and not is_won(pentad, engine, peer, puzzle, first):
                failures += 1
                print("claimed but not won:", ";".join(puzzle), flush=True)
            elif is_proven_by_peer and not is_proven:
                print("proved only by the peer:", ";".join(puzzle), flush=True)
    print(f"{count} puzzles: {ours.name} proves {our_proofs}, {theirs.name} {their_proofs}; {failures} claims failed")


if __name__ == "__main__":
    main()
