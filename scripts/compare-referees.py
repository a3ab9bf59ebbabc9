#!/usr/bin/env python3
"""Plays one deterministic match under `pentad match` and under c-gomoku-cli, and compares them.

Prints how many games agree in every move and in the result, and what each referee cost.
The CPU time is the referee's own, without its engines. Linux only.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RULES = {"freestyle": 0, "standard": 1, "renju": 4}
HASH_BYTES = 16 << 20

Cost = tuple[float, float]
Referee = Callable[[argparse.Namespace, Path], Cost]


def run(command: list[str | Path]) -> Cost:
    """Runs a referee, and returns its wall time and its own CPU time in seconds."""
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    # Until it is reaped, the process still shows the time of all its threads.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    wall = time.monotonic() - started
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.wait() != 0:
        sys.exit(f"{command[0]} failed")
    return wall, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_pentad(args: argparse.Namespace, sgf: Path) -> Cost:
    results = sgf.with_suffix(".jsonl")
    command = [args.pentad, "match", args.engine, args.engine, "--out", results]
    command += ["--rule", args.rule, "--games", str(args.games), "--openings", args.openings]
    command += ["--draw-after", "200", "--info", f"max_memory={HASH_BYTES}"]
    for number, nodes in enumerate(args.nodes, 1):
        command += ["--set", f"{number}:name=e{number}", "--set", f"{number}:nodes={nodes}"]
    cost = run(command)
    subprocess.run([args.pentad, "convert", results, sgf], check=True)
    return cost


def run_peer(args: argparse.Namespace, sgf: Path) -> Cost:
    command = [args.peer, "-each", f"cmd={args.engine}", f"maxmemory={HASH_BYTES}"]
    for number, nodes in enumerate(args.nodes, 1):
        command += ["-engine", f"name=e{number}", f"nodes={nodes}"]
    command += ["-rule", str(RULES[args.rule]), "-boardsize", "15", "-games", str(args.games)]
    command += ["-repeat", "-drawafter", "200", "-sgf", sgf]
    return run(command + ["-openings", f"file={args.openings}", "type=pos"])


def games(sgf: Path) -> dict[tuple[int, str], tuple[list[str], str]]:
    """Maps each game's opening pair and black's name to its moves and its winner."""
    found = {}
    for game in sgf.read_text().split("(;")[1:]:
        number, black, result = (re.findall(name + r"\[(.*?)\]", game)[0] for name in ("GN", "PB", "RE"))
        moves = re.findall(r";[BW]\[(..)\]", game)
        # c-gomoku-cli leaves a renju foul out of its record.
        if re.search(r"GC\[(overline|double)", game):
            moves.pop()
        found[(int(number) - 1) // 2, black] = moves, result[0]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", help="the pentad program")
    parser.add_argument("peer", help="the c-gomoku-cli program")
    parser.add_argument("engine", help="an engine that is deterministic under a node limit")
    parser.add_argument("openings", help="15x15 openings in pos notation, one for each two games")
    parser.add_argument("--rule", choices=RULES, default="freestyle")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--nodes", type=int, nargs=2, default=[300, 600])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    costs: dict[Referee, list[Cost]] = {run_pentad: [], run_peer: []}
    agreeing = []
    for _ in range(args.repeats):
        with tempfile.TemporaryDirectory() as folder:
            records = [Path(folder, name) for name in ("ours.sgf", "theirs.sgf")]
            for referee, sgf in zip(costs, records):
                costs[referee].append(referee(args, sgf))
            ours, theirs = map(games, records)
        agreeing.append(sum(theirs.get(key) == game for key, game in ours.items()))

    print(f"{args.rule}: of {args.games} games, {agreeing} agree")
    for index, kind in enumerate(["wall time", "own CPU time"]):
        our_cost, their_cost = (statistics.median(cost[index] for cost in runs) for runs in costs.values())
        print(f"median {kind}: pentad {our_cost:.2f} s, c-gomoku-cli {their_cost:.2f} s")
    sys.exit(min(agreeing) < args.games)


if __name__ == "__main__":
    main()
