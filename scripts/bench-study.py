#!/usr/bin/env python3
"""Measures a library of a million moves, the position database, and the JSON interface. Needs GNU time."""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

LETTERS = "abcdefghijklmno"
CENTRAL = [(x, y) for x in range(3, 12) for y in range(3, 12)]
KILLS = 50


class Pentad:
    def __init__(self, program: Path, folder: Path, older: "Pentad | None" = None) -> None:
        self.program, self.folder, self.older = str(program.resolve()), folder, older

    def seconds(self, command: str) -> float:
        started = time.perf_counter()
        subprocess.run([self.program, *command.split()], cwd=self.folder, check=True, capture_output=True)
        return time.perf_counter() - started

    def import_afresh(self, name: str) -> float:
        (self.folder / f"{name}.pentad").unlink(missing_ok=True)
        return self.seconds(f"database {name}.pentad import {name}.sgf")

    def measure(self, command: str) -> str:
        timed = ["time", "--format=%e s, %M KiB", self.program, *command.split()]
        return subprocess.run(timed, cwd=self.folder, check=True, capture_output=True, text=True).stderr.splitlines()[
            -1
        ]

    def start(self, command: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        arguments = [self.program, *command.split()]
        return subprocess.Popen(arguments, cwd=self.folder, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def games(self, database: str, moves: str) -> int:
        answer, _ = self.start(f"database {database} show --moves {moves} --json").communicate()
        return int(json.loads(answer)["games"])


def library_nodes(depth: int) -> Iterator[bytes]:
    """Ten moves at each depth, each in a row of its own. One in ten has a comment."""
    for column in range(10):
        flags = (0x80 if column < 9 else 0) | (0x40 if depth == 1 else 0) | (0x08 if column == 0 else 0)
        yield bytes([16 * depth + column + 1, flags]) + (b"A comment\0" if column == 0 else b"")
        if depth > 1:
            yield from library_nodes(depth - 1)


def library(pentad: Pentad) -> None:
    original = b"\xffRenLib\xff\x03\x04" + b"\xff" * 10 + b"\0\0" + b"".join(library_nodes(6))
    (pentad.folder / "tree.lib").write_bytes(original)
    print("1,111,110 moves to SGF:", pentad.measure("convert tree.lib tree.sgf"))
    print("and back to RenLib:", pentad.measure("convert tree.sgf copy.lib"))
    print("unchanged:", (pentad.folder / "copy.lib").read_bytes() == original)


def write_games(path: Path, count: int, first: str) -> None:
    games = ("".join(f"{LETTERS[x]}{y + 1}" for x, y in random.sample(CENTRAL, 29)) for _ in range(count))
    path.write_text("".join(f"{first}{game}\n" for game in games), encoding="utf-8")


def write_club_games(path: Path, count: int, has_remarks: bool) -> None:
    """Games of 30 moves among 500 players. The same count gives the same games."""
    rng = random.Random(count)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            black, white = rng.sample(range(500), 2)
            points = [(0, 0), *rng.sample(CENTRAL, 29)]
            moves = "".join(f";{'BW'[ply % 2]}[{LETTERS[x]}{LETTERS[y]}]" for ply, (x, y) in enumerate(points))
            remark = f"C[Game {number} of the club's league]" if has_remarks else ""
            file.write(f"(;SZ[15]RU[freestyle]PB[Player {black}]PW[Player {white}]RE[B+R]{remark}{moves})\n")


def database(pentad: Pentad) -> None:
    """Each time is the best of three, taken in turns."""
    write_club_games(pentad.folder / "few.sgf", 10_000, has_remarks=True)
    write_club_games(pentad.folder / "many.sgf", 100_000, has_remarks=True)
    write_club_games(pentad.folder / "bare.sgf", 100_000, has_remarks=False)
    rounds = [
        (
            pentad.import_afresh("few"),
            pentad.import_afresh("many"),
            pentad.seconds("database many.pentad games --player 77"),
            pentad.seconds("database many.pentad show --moves a1h8"),
            pentad.older.import_afresh("bare") if pentad.older else 0.0,
        )
        for _ in range(3)
    ]
    few, many, listing, showing, older = map(min, zip(*rounds, strict=True))
    print(f"10,000 games with remarks: {few:.2f} s; 100,000: {many:.2f} s, which is {many / few:.1f} times as long")
    print(f"one player's games: {listing:.3f} s, which is {listing / many:.3f} of the import")
    print(f"a position: {showing * 1000:.0f} ms")
    if pentad.older:
        print(f"the older program, without remarks: {older:.2f} s; ours takes {many / older:.2f} times as long")
        print(f"migrating its database: {pentad.seconds('database bare.pentad show'):.2f} s")


def kills(pentad: Pentad) -> None:
    """Each import is killed at a random moment of its life, and then run again."""
    write_games(pentad.folder / "batch.pos", 1000, "a1")
    lifetime, killed = 0.0, 0
    for batch in range(10 * KILLS):
        child = pentad.start("database killed.pentad import batch.pos")
        time.sleep(random.uniform(0, lifetime))
        if batch > 0:
            child.kill()
        killed += child.wait() != 0
        counts = {pentad.games("killed.pentad", moves) for moves in ("-", "a1")}
        assert counts in ({1000 * batch}, {1000 * batch + 1000}), (batch, counts)
        started = time.perf_counter()
        pentad.start("database killed.pentad import batch.pos").communicate()
        lifetime = max(0.9 * lifetime, time.perf_counter() - started)
        assert pentad.games("killed.pentad", "a1") == 1000 * batch + 1000
        if killed == KILLS:
            break
        write_games(pentad.folder / "batch.pos", 1000, "a1")
    print(f"{killed} kills lost and doubled nothing")


def api(pentad: Pentad) -> None:
    openings = ("".join(f"{LETTERS[x]}{y + 1}" for x, y in random.sample(CENTRAL, 6)) for _ in range(1000))
    requests = "".join(json.dumps({"id": 0, "action": "analyse", "moves": it, "nodes": 1000}) + "\n" for it in openings)
    started = time.perf_counter()
    answers, _ = pentad.start("api").communicate(requests)
    whole = time.perf_counter() - started
    searching = sum(event["seconds"] for event in map(json.loads, answers.splitlines()) if event["final"])
    print(f"1,000 requests: {whole:.2f} s, which is {whole / searching:.2f} times the searches' own time")

    child, delays = pentad.start("api"), []
    for _ in range(20):
        print('{"id":1,"action":"analyse","moves":"h8i9","time":60,"progress":false}', file=child.stdin, flush=True)
        time.sleep(random.uniform(0.05, 0.5))
        started = time.perf_counter()
        print('{"id":2,"action":"stop","target":1}', file=child.stdin, flush=True)
        next(line for line in child.stdout or [] if json.loads(line)["id"] == 1)
        delays.append(time.perf_counter() - started)
    child.communicate()
    print(f"the slowest of 20 stops: {max(delays) * 1000:.0f} ms")


def main() -> None:
    parts = {part.__name__: part for part in (library, database, kills, api)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", type=Path, help="the pentad program")
    parser.add_argument("--only", choices=parts, action="append", help="run this part alone")
    parser.add_argument("--older", type=Path, help="an earlier release's pentad, to compare the import with")
    args = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only or parts:
            older = Pentad(args.older, Path(folder)) if args.older else None
            parts[name](Pentad(args.pentad, Path(folder), older))


if __name__ == "__main__":
    main()
