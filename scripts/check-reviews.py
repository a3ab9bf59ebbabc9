#!/usr/bin/env python3
"""Reviews seeded games that a low level loses, and judges second tries in them. It needs the Python package."""

import argparse
import itertools
from typing import Any

import pentad

RULES = ["freestyle", "standard", "renju", "caro"]
CHECKING_NODES = 1_000_000


def lost_game(seed: int) -> tuple[pentad.Position, str] | None:
    """With an even seed, the loser has white in freestyle."""
    rule, loser = ("freestyle", "white") if seed % 2 == 0 else (RULES[seed // 4 % 4], ["black", "white"][seed // 2 % 2])
    weak, strong = pentad.Engine(level=[0, 15, 30][seed % 3], seed=seed), pentad.Engine(level=60, seed=seed)
    game = pentad.Position(rule=rule)
    while not game.is_over:
        game.push((weak if game.to_move == loser else strong).play(game, nodes=20_000))
    return None if game.result in (loser, "draw") else (game, loser)


def plies_to_loss(engine: pentad.Engine, position: pentad.Position, move: str) -> float:
    score = engine.analyse(position, only=[move], nodes=CHECKING_NODES).lines[0].score
    return -score.proven if score.proven and score.proven < 0 else float("inf")


def check(game: pentad.Position, loser: str) -> dict[str, int]:
    """Tries the review's own move, the network's likeliest other, and a corner."""
    engine = pentad.Engine(book=False)
    review = engine.request("review", record=game.to_sgf())
    moment: dict[str, Any] = review["moves"][review["turned_at"] - 1]
    counts = {"games": 1, "offered": int(moment["side"] == loser and moment["fault"] is not None)}
    position = pentad.Record(game.to_sgf()).position(moment["number"] - 1)
    likely = [it.move for it in engine.evaluate(position).policy if it.move not in (moment["played"], moment["best"])]
    played = plies_to_loss(engine, position, moment["played"])
    for move in {moment["best"], *likely[:1], position.legal_moves[0]}:
        verdict = engine.request("judge", record=position.to_sgf(), reviewed=moment, move=move)["verdict"]
        if verdict == "right" and played < float("inf") and plies_to_loss(engine, position, move) <= played:
            print(f"{move} was praised, but loses as fast as {moment['played']} in {position!r}")
            verdict = "praised wrongly"
        counts[verdict] = counts.get(verdict, 0) + 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    half, totals = parser.parse_args().games // 2, dict[str, int]()
    halves = [itertools.islice(filter(None, map(lost_game, itertools.count(first, 2))), half) for first in (0, 1)]
    for game, loser in itertools.chain(*zip(*halves)):
        for name, count in check(game, loser).items():
            totals[name] = totals.get(name, 0) + count
        print(totals, flush=True)
    raise SystemExit(totals["offered"] < totals["games"] or "praised wrongly" in totals)


if __name__ == "__main__":
    main()
