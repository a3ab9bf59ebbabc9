#!/usr/bin/env python3
"""Times Connect Four solvers on files of `moves score` lines, and checks every score.

Each solver is a command that reads one move string a line and prints `moves score`:

    scripts/connect4-speed.py Test_L2_R2 Test_L1_R2 \\
        --solver 'pentad solve --game connect4 --no-book --threads 1' --solver path/to/another

The solvers take turns on slices of each file, so that a busy machine slows them alike.
"""

import argparse
import os
import shlex
import subprocess
import sys


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(solver: str, cases: list[list[str]]) -> tuple[float, int]:
    """The CPU seconds that `solver` takes for `cases`, and how many it gets wrong."""
    before = cpu_seconds()
    moves = "".join(f"{moves}\n" for moves, _ in cases)
    output = subprocess.run(shlex.split(solver), input=moves, capture_output=True, text=True, check=True)
    answers = dict(line.split()[:2] for line in output.stdout.splitlines())
    return cpu_seconds() - before, sum(answers.get(moves) != score for moves, score in cases)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--solver", action="append", required=True, help="the first is the baseline")
    parser.add_argument("--slice", type=int, default=250, help="lines for each turn (default 250)")
    options = parser.parse_args()

    totals = dict.fromkeys(options.solver, 0.0)
    all_wrong = 0
    for path in options.files:
        with open(path, encoding="utf-8-sig") as file:
            cases = [line.split()[:2] for line in file if line.strip()]
        slices = [cases[start : start + options.slice] for start in range(0, len(cases), options.slice)]
        turns = [[run(solver, part) for solver in options.solver] for part in slices]
        for solver, results in zip(options.solver, zip(*turns)):
            seconds, wrong = sum(time for time, _ in results), sum(errors for _, errors in results)
            totals[solver] += seconds
            all_wrong += wrong
            print(f"{os.path.basename(path)}  {seconds:8.2f} s  {wrong} wrong  {solver}", flush=True)
    for solver, seconds in totals.items():
        print(f"total  {seconds:8.2f} s  {seconds / totals[options.solver[0]]:5.2f} x  {solver}")
    return all_wrong > 0


if __name__ == "__main__":
    sys.exit(main())
