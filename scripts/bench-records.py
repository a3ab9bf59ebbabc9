#!/usr/bin/env python3
"""Measures how `pentad convert` and `pentad report` scale from 10,000 to 100,000 games.

The games are those of a results file, repeated under new numbers. Needs GNU time.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000)
COMMANDS = (
    "convert games.jsonl games.sgf --force",
    "convert games.sgf copy.sgf --force",
    "convert games.sgf games.pos --force",
    "report games.jsonl",
)


def write_games(source: Path, count: int, path: Path) -> None:
    header, *lines = map(json.loads, source.read_text(encoding="utf-8").splitlines())
    games = sorted((line for line in lines if "number" in line), key=lambda game: game["number"])
    with path.open("w", encoding="utf-8") as out:
        print(json.dumps(header), file=out)
        for number, game in zip(range(1, count + 1), itertools.cycle(games)):
            print(json.dumps(game | {"number": number}), file=out)


def measure(pentad: Path, command: str, folder: str) -> tuple[float, float]:
    """Returns the CPU time in seconds and the peak memory in MiB."""
    timed = ["time", "--format=%U %S %M", str(pentad), *command.split()]
    done = subprocess.run(timed, cwd=folder, check=True, capture_output=True, text=True)
    user, system, kibibytes = map(float, done.stderr.split()[-3:])
    return user + system, kibibytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", type=Path, help="the pentad program")
    parser.add_argument("results", type=Path, help="a results file of pentad match")
    args = parser.parse_args()

    costs: dict[str, list[tuple[float, float]]] = {command: [] for command in COMMANDS}
    for count in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_games(args.results, count, Path(folder, "games.jsonl"))
            for command, runs in costs.items():
                runs.append(min(measure(args.pentad.resolve(), command, folder) for _ in range(3)))
    for command, ((few, few_memory), (many, many_memory)) in costs.items():
        print(f"{command}: {few:.2f} s to {many:.2f} s, {few_memory:.1f} MiB to {many_memory:.1f} MiB")


if __name__ == "__main__":
    main()
