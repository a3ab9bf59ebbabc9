#!/usr/bin/env python3
"""Measures `pentad prove`: its speed against a plain loop around `solve`, kills, shards, and the built-in book."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

POINTS = [f"{column}{row}" for column in "abcdefghijklmno" for row in range(1, 16)]
START = ["h8", "h9", "i9"]
NODES = 1_000_000
CORES = 2
KILLS = 20
GAMES = 200


def ask(program: str, command: str) -> dict[str, Any]:
    done = subprocess.run([program, *command.split(), "--json"], check=True, capture_output=True)
    return dict(json.loads(done.stdout))


def wins_by_plain_loop(program: str, moves: list[str]) -> bool:
    """With black to move: a million nodes, and where they fail, the engine's move and then every reply."""
    limits = f"--moves {''.join(moves)} --nodes {NODES} --threads 1 --no-book"
    result = ask(program, f"solve {limits}")["result"]
    if result != "unknown":
        return bool(result == "win")
    moves = [*moves, ask(program, f"analyse {limits}")["lines"][0]["moves"][0]]
    return all(wins_by_plain_loop(program, [*moves, reply]) for reply in POINTS if reply not in moves)


def speed(program: str, out: Path) -> None:
    started = time.perf_counter()
    proved = ask(program, f"prove --moves {''.join(START)} --out {out} --threads {CORES}")
    prover = time.perf_counter() - started
    print(f"prove, with verifying: {proved['result']} in {prover:.1f} s", flush=True)
    # It uses one core, so its processor time is its time on an idle machine.
    before = sum(os.times()[2:4])
    is_won = all(wins_by_plain_loop(program, [*START, reply]) for reply in POINTS if reply not in START)
    loop = sum(os.times()[2:4]) - before
    print(f"the plain loop: {is_won} in {loop:.1f} s; the ratio is {prover / loop:.3f}")


def kills(program: str, out: Path) -> None:
    """What a kill loses is the processor time that the run had, less what its work folder has gained."""
    command, chance = f"prove --moves h8i9 --side black --out {out} --threads {CORES}", random.Random(1)
    kept, most_lost = 0.0, 0.0
    for _ in range(KILLS):
        seconds = chance.uniform(0.3, 2.5)
        with subprocess.Popen([program, *command.split()]) as run:
            time.sleep(seconds)
            assert run.poll() is None, "the proof ended before its kill"
            run.kill()
        before, kept = kept, ask(program, f"{command} --hours 1e-9")["processor_seconds"]
        most_lost = max(most_lost, CORES * seconds - (kept - before))
    print(f"{KILLS} kills lost at most {most_lost:.1f} s each; then {ask(program, command)['result']}")
    print(f"valid: {ask(program, f'verify {out}')['valid']}")


def shards(program: str, out: Path) -> None:
    started, command = time.perf_counter(), f"prove --moves {''.join(START)} --out {out} --threads 1 --shard"
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda shard: ask(program, f"{command} {shard}/2"), [1, 2]))
    sizes = [path.stat().st_size for path in sorted(Path(f"{out}.work").glob("*.jobs"))]
    print(
        f"two shards: {[it['result'] for it in answers]} in {time.perf_counter() - started:.1f} s; bytes of work {sizes}"
    )
    print(f"valid: {ask(program, f'verify {out}')['valid']}")


def wins_against_chance(program: str, rule: str, seed: int) -> bool:
    """The engine has black and the clock 10/1. White plays at random, within a distance that varies by game."""
    chance, left = random.Random(seed), 10_000.0
    reach = [1, 2, 3, 14][seed % 4]
    stones: list[tuple[int, ...]] = []
    engine = Path(program).with_name("pbrain-pentad")
    with subprocess.Popen(engine, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as run:
        assert run.stdin and run.stdout
        run.stdin.write(f"START 15\nINFO rule {rule}\nINFO timeout_turn 1000\nINFO timeout_match 10000\n")
        request = "BEGIN"
        while left > 0:
            started = time.perf_counter()
            run.stdin.write(f"INFO time_left {left:.0f}\n{request}\n")
            stones.append(tuple(map(int, next(line for line in run.stdout if line[0].isdigit()).split(","))))
            left -= 1000 * (time.perf_counter() - started)
            moves = ";".join(f"{x},{y}" for x, y in stones)
            over = ask(program, f"solve --rule {rule} --moves {moves} --nodes 1 --no-book --hash 1 --threads 1")
            if over["plies"] == 0:
                return bool(over["result"] == "loss") and left > 0
            free = [(x, y) for x in range(15) for y in range(15) if (x, y) not in stones]
            stones.append(
                chance.choice([(x, y) for x, y in free if any(max(abs(x - a), abs(y - b)) <= reach for a, b in stones)])
            )
            request = "TURN {},{}".format(*stones[-1])
    return False


def book(program: str, _: Path) -> None:
    for name, rule in [("freestyle", "0"), ("standard", "1")]:
        print(
            f"{name}: {sum(wins_against_chance(program, rule, seed) for seed in range(GAMES))} wins of {GAMES}",
            flush=True,
        )


def main() -> None:
    measures = {measure.__name__: measure for measure in [speed, kills, shards, book]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", help="the program, with pbrain-pentad beside it")
    parser.add_argument("measures", nargs="+", choices=measures)
    options = parser.parse_args()
    for name in options.measures:
        with tempfile.TemporaryDirectory() as folder:
            measures[name](options.pentad, Path(folder, "bench.proof"))


if __name__ == "__main__":
    main()
