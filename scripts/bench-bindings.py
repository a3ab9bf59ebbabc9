#!/usr/bin/env python3
"""Measures the installed Python package and `pentad api`: threads, batches, and jobs."""

import json
import random
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pentad

SECONDS = 3.0
ROUNDS = 3
POSITIONS = 4000
OPENING = {"moves": "h8i9", "rule": "renju"}


def search(_: int) -> int:
    return pentad.Engine().analyse(pentad.Position("h8i9", rule="renju"), time=SECONDS).nodes


def threads() -> None:
    """Two processes show what the machine allows."""
    teams = {"one": (ThreadPoolExecutor, 1), "threads": (ThreadPoolExecutor, 2), "processes": (ProcessPoolExecutor, 2)}
    nodes = dict.fromkeys(teams, 0)
    for name, (executor, count) in [*teams.items()] * ROUNDS:
        with executor(count) as pool:
            nodes[name] += sum(pool.map(search, range(count)))
    for name in ["threads", "processes"]:
        print(f"two {name} search {nodes[name] / nodes['one']:.2f} times as many nodes as one")


def played_positions() -> list[pentad.Position]:
    """From games that follow the network's policy."""
    chance, engine, game = random.Random(1), pentad.Engine(), pentad.Position()
    positions: list[pentad.Position] = []
    while len(positions) < POSITIONS:
        positions.append(game.copy())
        policy = engine.evaluate(game).policy
        game.push(chance.choices(policy, [it.probability for it in policy])[0].move)
        game = pentad.Position() if game.is_over else game
    return positions


def batches() -> None:
    positions, singly, together = played_positions(), 0.0, {1: 0.0, 2: 0.0}
    lines = [json.dumps({"action": "evaluate", "moves": it.moves}) + "\n" for it in positions]
    engines = {count: pentad.Engine(threads=count) for count in together}
    with subprocess.Popen(
        ["pentad", "api"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as api:
        assert api.stdin and api.stdout
        for _ in range(ROUNDS):
            started = time.perf_counter()
            for line in lines:
                api.stdin.write(line)
                assert "policy" in json.loads(api.stdout.readline())
            singly += time.perf_counter() - started
            for count, engine in engines.items():
                engine.evaluate_batch(positions[:1])
                started = time.perf_counter()
                engine.evaluate_batch(positions)
                together[count] += time.perf_counter() - started
    print(f"single requests evaluate {ROUNDS * POSITIONS / singly:.0f} positions a second")
    for count, seconds in together.items():
        print(
            f"a batch on {count} thread(s): {ROUNDS * POSITIONS / seconds:.0f}, or {singly / seconds:.1f} times as many"
        )


def jobs() -> None:
    limits = [{"id": "long", "time": SECONDS}, {"id": "short", "nodes": 2000}]
    text = "".join(json.dumps({"action": "analyse", "progress": False, **OPENING, **it}) + "\n" for it in limits)
    for count in "12":
        started = time.perf_counter()
        command = ["pentad", "api", "--jobs", count]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as api:
            assert api.stdin and api.stdout
            api.stdin.write(text)
            api.stdin.close()
            print(
                f"--jobs {count}:",
                *(f"{json.loads(it)['id']} {time.perf_counter() - started:.2f} s" for it in api.stdout),
            )


if __name__ == "__main__":
    threads()
    batches()
    jobs()
