#!/usr/bin/env python3
"""Gives the prover every first move of the page's puzzles, and checks that each one that it proves is judged right."""

import argparse
import json
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PUZZLES = Path(__file__).parent.parent / "web/page/puzzles.jsonl"
LETTERS = "abcdefghijklmno"
# As in web/page/state/exercise.js.
JUDGING_NODES = 70_000_000


def ask(pentad: str, requests: list[dict[str, object]]) -> list[dict[str, Any]]:
    lines = "".join(json.dumps({**request, "progress": False}) + "\n" for request in requests)
    events = subprocess.run([pentad, "api"], input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in events.splitlines()]


def check(pentad: str, nodes: int, puzzle: dict[str, Any]) -> Counter[str]:
    sgf, side = puzzle["sgf"], puzzle["to_move"]
    position = ask(pentad, [{"action": "judge", "record": sgf}])[0]["position"]
    closed = {stone["point"] for stone in position["stones"]} | set(position["forbidden"])
    diagram = sgf.splitlines()[0]
    records = {
        move: f"{diagram};{side[0].upper()}[{column}{row}])"
        for column in LETTERS
        for number, row in enumerate(LETTERS, 1)
        if (move := f"{column}{number}") not in closed
    }
    proofs = ask(pentad, [{"action": "prove", "record": it, "until": 1, "nodes": nodes} for it in records.values()])
    wins = [move for move, proof in zip(records, proofs, strict=True) if proof["result"] == "proved"]
    answers = ask(pentad, [{"action": "judge", "record": sgf, "move": it, "nodes": JUDGING_NODES} for it in wins])
    for move, answer in zip(wins, answers, strict=True):
        if answer["verdict"] != "right":
            print(f"{move} is proved, but judged {answer['verdict']} in {diagram})")
    return Counter([proof["result"] for proof in proofs] + [answer["verdict"] for answer in answers])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", help="the path of the program")
    parser.add_argument("--nodes", type=int, default=20_000, help="for the prover, on each move")
    parser.add_argument("--jobs", type=int, default=2)
    args, totals = parser.parse_args(), Counter[str]()
    puzzles = map(json.loads, PUZZLES.read_text(encoding="utf-8").splitlines())
    with ThreadPoolExecutor(args.jobs) as pool:
        for counts in pool.map(lambda puzzle: check(args.pentad, args.nodes, puzzle), puzzles):
            totals.update(counts, puzzles=1)
            print(dict(totals), flush=True)
    raise SystemExit(not 0 < totals["proved"] == totals["right"])


if __name__ == "__main__":
    main()
