#!/usr/bin/env python3
"""Finds the losing move of each game that an experiment decided, and counts the kinds of mistake."""

import argparse
import collections
import itertools
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

# A side with this win chance is still in the game.
LEVEL = 0.35
# A move that gives up less is no mistake, as in a review.
MISTAKE = 0.15
# The policy lists no more moves than this only if it lists the replies to a threat.
MOST_REPLIES = 24
# At the root, a less likely move is searched only shallowly.
UNLIKELY = 0.03


class Loss(NamedTuple):
    board: Json
    moves: list[str]
    opening_length: int
    loser: str


class Api:
    def __init__(self, pentad: Path) -> None:
        self.process = subprocess.Popen([pentad, "api"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send(self, **request: object) -> None:
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def events(self, **request: object) -> Iterator[Json]:
        """The events of this request, up to its final one."""
        assert self.process.stdout
        self.send(id="request", **request)
        for event in map(json.loads, self.process.stdout):
            if "error" in event:
                raise SystemExit(event["error"])
            if event["id"] == "request":
                yield event
                if event["final"]:
                    return
        raise SystemExit("pentad has ended")

    def answer(self, **request: object) -> Json:
        return list(self.events(**request))[-1]


def cost(move: Json) -> float:
    return float(move["best_score"]["win_chance"] - move["score"]["win_chance"])


def losing_move(api: Api, loss: Loss, nodes: int) -> Json | None:
    """The loser's costliest move since it was last level, or since the opening. A review works backwards."""
    since: list[Json] = []
    is_done = False
    for event in api.events(action="review", moves=loss.moves, nodes=nodes, **loss.board):
        if event.get("side") == loss.loser and not is_done:
            since.append(event)
            is_done = event["best_score"]["win_chance"] >= LEVEL or event["number"] <= loss.opening_length + 2
            if is_done:
                api.send(action="stop", target="request")
    return max(since, key=cost, default=None)


def traits(api: Api, board: Json, before: list[str], mistake: Json) -> list[str]:
    def policy(*moves: str) -> dict[str, float]:
        listed = api.answer(action="evaluate", moves=[*before, *moves], **board)["policy"]
        return {it["move"]: it["probability"] for it in listed}

    options = policy()

    def kind(move: str) -> str:
        if len(policy(move)) <= MOST_REPLIES:
            return "a threat"
        return "a defence" if len(options) <= MOST_REPLIES else "a quiet move"

    played, best = mistake["played"], mistake["best"]
    found = [f"{kind(played)} instead of {kind(best)}"]
    if options.get(best, 0) < UNLIKELY:
        found.append("the policy finds the better move unlikely")
    if mistake["score"]["proven"]:
        found.append("the review proves that the move loses")
    return found


def decided_games(results: Path) -> Iterator[Loss]:
    """The file's first line has the settings, and each other a game."""
    for game in map(json.loads, results.read_text().splitlines()[1:]):
        if game["half_points"] != 1 and game["finish"] != "time":
            rule, size = game["league"].split(":")
            black_won = (game["half_points"] == 2) == (game["black"] == 0)
            opening, moves = (re.findall(r"[a-z]\d+", game[part]) for part in ("opening", "moves"))
            yield Loss({"rule": rule, "size": size}, opening + moves, len(opening), "white" if black_won else "black")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pentad", type=Path)
    parser.add_argument("results", type=Path, help="the --out file of `pentad experiment`")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--nodes", type=int, default=300_000, help="for each move of a review")
    args = parser.parse_args()
    api, counts = Api(args.pentad), collections.Counter[str]()
    for loss in itertools.islice(decided_games(args.results), args.games):
        mistake = losing_move(api, loss, args.nodes)
        if mistake is None or cost(mistake) < MISTAKE:
            counts["no single move loses the game"] += 1
            continue
        board, before = loss.board, loss.moves[: mistake["number"] - 1]
        found = traits(api, board, before, mistake)
        counts.update(found)
        moment = f"{mistake['played']} for {mistake['best']} costs {cost(mistake):.0%}"
        print(f"{board['rule']} {board['size']} {''.join(before)}: {moment}; {'; '.join(found)}", flush=True)
    for trait, count in counts.most_common():
        print(f"{count:4} {trait}")


if __name__ == "__main__":
    main()
