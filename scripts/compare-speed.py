#!/usr/bin/env python3
"""Compares two engines' nodes per second on the bench positions, alternating between them.

usage: scripts/compare-speed.py ENGINE PEER [MILLISECONDS]

ENGINE runs on one thread and on two. Each engine's own count of nodes and time is taken from its last MESSAGE that has both.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

POSITIONS = Path(__file__).parent.parent / "src/engine/bench.txt"
RULES = {"freestyle": 0, "standard": 1, "renju": 4}
UNITS = {"": 1, "K": 10**3, "M": 10**6}
NODES = re.compile(r"\b(?:n|Node) (\d+)([KM]?)\b")
TIME = re.compile(r"\b(?:tm|Time) (\d+)(s?)")


@dataclass
class Work:
    nodes: int = 0
    milliseconds: int = 0

    def speed(self) -> float:
        return 1000 * self.nodes / self.milliseconds


def request(position: str, milliseconds: int, threads: int) -> str:
    """The commands that ask for a move in a line of the bench file."""
    setting, moves = position.split()
    rule, size = setting.split(":")
    points = re.findall(r"([a-z])(\d+)", moves)
    stones = [
        f"{ord(column) - ord('a')},{int(row) - 1},{1 + (len(points) - ply) % 2}"
        for ply, (column, row) in enumerate(points)
    ]
    settings = [f"rule {RULES[rule]}", f"timeout_turn {milliseconds}", "timeout_match 0", "max_memory 367001600"]
    settings.append(f"thread_num {threads}")
    return "\n".join([f"START {size}", *(f"INFO {setting}" for setting in settings), "BOARD", *stones, "DONE", ""])


def search(engine: Path, commands: str) -> Work:
    work = Work()
    with subprocess.Popen(engine, cwd=engine.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        child.stdin.write(commands)
        child.stdin.flush()
        for line in child.stdout:
            if re.match(r"\d+,\d+", line):
                break
            nodes, time = NODES.search(line), TIME.search(line)
            if nodes and time:
                work = Work(int(nodes[1]) * UNITS[nodes[2]], int(time[1]) * (1000 if time[2] else 1))
        child.kill()
    return work


def main() -> None:
    if len(sys.argv) not in (3, 4):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    ours, peer = (Path(path).resolve() for path in sys.argv[1:3])
    milliseconds = int(sys.argv[3]) if len(sys.argv) == 4 else 2000
    runs = [(peer, 1, Work()), (ours, 1, Work()), (ours, 2, Work())]
    for position in POSITIONS.read_text().splitlines():
        for engine, threads, total in runs:
            work = search(engine, request(position, milliseconds, threads))
            total.nodes += work.nodes
            total.milliseconds += work.milliseconds
    for (engine, threads, total), (_, _, before) in zip(runs, runs[:1] + runs):
        ratio = total.speed() / before.speed()
        print(f"{engine.name}, {threads} threads: {total.speed():,.0f} nodes/s, {ratio:.2f} times the line above")


if __name__ == "__main__":
    main()
