#!/usr/bin/env python3
"""An engine that makes its swap2 choices at random, and leaves all else to a real engine.

    pentad match ENGINE scripts/swap2-at-random.py --set 2:arg=ENGINE --swap2 --rule standard

ENGINE must be a whole path. Random stones lie within three cells of the centre.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import takewhile

SPREAD: int = 3
# By the stones on the board: how many each allowed answer places, where none means SWAP.
ANSWERS: dict[int, list[int]] = {0: [3], 3: [0, 1, 2], 5: [0, 1]}


def choose(size: int, stones: list[str]) -> str | None:
    """None if it takes white, whose next move is the real engine's to find."""
    count = random.choice(ANSWERS[len(stones)])
    near = range(max(0, size // 2 - SPREAD), min(size, size // 2 + SPREAD + 1))
    free = [point for x in near for y in near if (point := f"{x},{y}") not in stones]
    return None if count == 1 else " ".join(random.sample(free, count)) or "SWAP"


def commands() -> Iterator[str]:
    """The lines for the real engine, which answers the manager itself."""
    lines, size = (line.strip() for line in sys.stdin), 15
    for line in lines:
        if line.startswith("START "):
            size = int(line.split()[1])
        if line != "SWAP2BOARD":
            yield line
            continue
        stones = list(takewhile(lambda stone: stone != "DONE", lines))
        if answer := choose(size, stones):
            print(answer, flush=True)
        else:
            yield from ["BOARD", *(f"{stone},{2 - ply % 2}" for ply, stone in enumerate(stones)), "DONE"]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, text=True) as engine:
        for command in commands():
            print(command, file=engine.stdin, flush=True)
            if command == "END":
                break


if __name__ == "__main__":
    main()
