#!/usr/bin/env python3
"""Measures an engine's time from launch to its first move, and its peak memory. Linux only.

usage: scripts/check-limits.py ENGINE
"""

import itertools
import re
import subprocess
import sys
import time
from pathlib import Path

RULES = (0, 1, 4, 8, 9)
QUIET_POSITION = "BOARD\n7,7,1\n10,10,2\n3,12,1\n8,8,2\nDONE\n"
MIB = 1 << 20


def converse(engine: Path, script: str, moves: int) -> tuple[float, float]:
    """The milliseconds from launch until that many moves have come, and the peak memory in MiB."""
    launched = time.perf_counter()
    with subprocess.Popen(engine, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        child.stdin.write(script)
        child.stdin.flush()
        replies = (line for line in child.stdout if re.match(r"\d+,\d+", line))
        if len(list(itertools.islice(replies, moves))) < moves:
            sys.exit("the engine ended early")
        elapsed = 1000 * (time.perf_counter() - launched)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
        assert peak
        return elapsed, int(peak[1]) / 1024


def slowest_start(engine: Path, turn: int) -> float:
    boards = itertools.product(RULES, (15, 26))
    settings = f"INFO timeout_turn {turn}\nINFO max_memory {350 * MIB}\n"
    scripts = (f"START {size}\n{settings}INFO rule {rule}\n{QUIET_POSITION}" for rule, size in boards)
    return max(converse(engine, script, 1)[0] for script in scripts)


def peak_memory(engine: Path, limit: int, threads: int) -> float:
    """One process plays every rule and then Connect Four, asking for a table as large as it may have."""
    script = f"INFO max_memory {limit * MIB}\nINFO hash_size 99999999\nINFO thread_num {threads}\n"
    script += "INFO timeout_turn 400\n"
    script += "".join(f"START 26\nINFO rule {rule}\n{QUIET_POSITION}" for rule in RULES)
    script += "INFO game connect4\nRECTSTART 9,7\nBEGIN\n"
    return converse(engine, script, len(RULES) + 1)[1]


def peak_memory_of_changing_tables(engine: Path, limit: int) -> float:
    """The time for a move sizes the table, so these games free one and take another."""
    turns = (150, 140, 250, 60, 100, 400)
    script = f"INFO max_memory {limit * MIB}\n"
    for turn, rule in zip(turns, itertools.cycle(RULES)):
        script += f"START 15\nINFO rule {rule}\nINFO timeout_turn {turn}\n{QUIET_POSITION}"
    return converse(engine, script, len(turns))[1]


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    engine = Path(sys.argv[1]).resolve()
    for turn in (0, 50, 200, 1000):
        print(f"timeout_turn {turn}: the slowest first move took {slowest_start(engine, turn):.0f} ms")
    for limit, threads in ((32, 1), (32, 1024), (64, 1024), (350, 1), (350, 1024)):
        print(f"max_memory {limit} MiB, {threads} threads: peak {peak_memory(engine, limit, threads):.1f} MiB")
    for limit in (32, 52, 70):
        print(f"max_memory {limit} MiB, changing tables: {peak_memory_of_changing_tables(engine, limit):.1f} MiB")


if __name__ == "__main__":
    main()
