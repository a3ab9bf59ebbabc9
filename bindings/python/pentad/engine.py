"""The engine. Each method is a request of the JSON interface, and docs/api.md describes its fields and its answer."""

from __future__ import annotations

import base64
import functools
import operator
import os
import pathlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._requests import Answer, Fields, Path, ask, decode
from .answers import (
    Analysis,
    Evaluated,
    Hint,
    ProofResult,
    ProofSearch,
    Puzzle,
    Puzzles,
    Review,
    ReviewedMove,
    Side,
    Solution,
)
from .database import Database
from .position import FirstRow, Position, batch, checked
from .records import Record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Engine:
    """Searches one position at a time, without the GIL. Ctrl-C stops a search, and raises KeyboardInterrupt.

    `level` is a number up to 100 or a name such as "club". With `seed`, a lower level repeats its choices. Only `play`
    and `hint` heed the two. `threads=0` takes every core. `time` is in seconds, and any limit replaces the default.
    """

    def __init__(
        self,
        *,
        level: int | str | None = None,
        seed: int | None = None,
        threads: int = 1,
        hash_mib: int | None = None,
        book: bool = True,
        network: Path | None = None,
        database: Database | Path | None = None,
    ) -> None:
        hash_bytes = None if hash_mib is None else operator.index(hash_mib) << 20
        if not 0 <= threads <= 1024 or (hash_bytes is not None and not 0 < hash_bytes <= 1 << 40):
            raise _native.PentadError("threads runs from 0 to 1024, and hash_mib from 1 to 1,048,576")
        weights = None if network is None else pathlib.Path(network).read_bytes()
        path = database.path if isinstance(database, Database) else database
        self._make_service = functools.partial(_native.Service, threads, hash_bytes, weights, path)
        self._services: dict[int, _native.Service] = {}
        self._settings = {"level": level, "seed": seed, "book": book}
        # A bad level is refused now, rather than at the first move.
        self.request("play")

    @property
    def _service(self) -> _native.Service:
        """A forked process has none of its parent's threads, so it needs an engine of its own."""
        if os.getpid() not in self._services:
            self._services[os.getpid()] = self._make_service()
        return self._services[os.getpid()]

    def stop(self) -> None:
        """From another thread or a `progress` function: the search ends, and gives what it has found."""
        self._service.stop()

    def request(
        self, action: str, *, progress: Callable[[dict[str, Any]], object] | None = None, **fields: object
    ) -> dict[str, Any]:
        """Any request, with its answer as plain data."""
        return ask(self._service, {**self._settings, **fields, "action": action}, progress)

    def _ask(
        self,
        action: str,
        kind: type[Answer],
        fields: Fields,
        progress: Callable[[Any], object] | None = None,
        told: type | None = None,
    ) -> Answer:
        if progress is not None and not callable(progress):
            raise TypeError("progress must be a function")
        hear = progress and (lambda event: progress(decode(told or kind, event)))
        return decode(kind, self.request(action, progress=hear, **fields))

    def play(
        self, position: Position, *, time: float | None = None, nodes: int | None = None, depth: int | None = None
    ) -> str:
        """The engine's move at its level, within a second by default. The position stays as it is."""
        return self.hint(position, time=time, nodes=nodes, depth=depth).move

    def hint(
        self, position: Position, *, time: float | None = None, nodes: int | None = None, depth: int | None = None
    ) -> Hint:
        """The same move, with the reason for it."""
        return self._ask("hint", Hint, {**_named(position), "time": time, "nodes": nodes, "depth": depth})

    def analyse(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        lines: int | None = None,
        only: Iterable[str] | None = None,
        exclude: Iterable[str] | None = None,
        opening_rule: str | None = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """The best three lines, or so many, after five seconds by default."""
        limits = {"time": time, "nodes": nodes, "depth": depth, "lines": lines}
        scope = {"only": _moves(only), "exclude": _moves(exclude), "opening_rule": opening_rule}
        return self._ask("analyse", Analysis, {**_named(position), **limits, **scope}, progress)

    def review(
        self,
        game: Position | Record,
        *,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[ReviewedMove], object] | None = None,
    ) -> Review:
        """Judges each move. `Record.from_tree(review.tree)` is the game with its lessons, if rows count from the top."""
        return self._ask("review", Review, {**_game(game), "time": time, "nodes": nodes}, progress, ReviewedMove)

    def puzzles(self, game: Position | Record, *, nodes: int | None = None) -> list[Puzzle]:
        """The forced wins that the game offered."""
        return self._ask("puzzles", Puzzles, {**_game(game), "nodes": nodes}).puzzles

    def solve(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        method: Literal["any", "vcf"] = "any",
        defences: bool = False,
        all_moves: bool = False,
    ) -> Solution:
        """Who wins: exactly in the small games, and by a forced win in gomoku."""
        question = {"method": method, "defences": defences, "all_moves": all_moves}
        return self._ask("solve", Solution, {**_named(position), "time": time, "nodes": nodes, **question})

    def prove(
        self,
        position: Position,
        *,
        side: Side | None = None,
        time: float | None = None,
        nodes: int | None = None,
        out: Path | None = None,
        progress: Callable[[ProofSearch], object] | None = None,
    ) -> ProofResult:
        """Looks for a proof that `side` wins, by default the one that has just moved. `out` is a new file for it."""
        if out is not None and pathlib.Path(out).exists():
            raise FileExistsError(f"{out} exists already")
        fields = {**_named(position), "side": side, "time": time, "nodes": nodes}
        found = self._ask("prove", ProofResult, fields, progress, ProofSearch)
        if out is not None and found.result == "proved":
            if found.base64 is None:
                raise _native.PentadError("it is proved, but the file of a proof cannot name a diagram")
            pathlib.Path(out).write_bytes(base64.b64decode(found.base64))
        return found

    def evaluate(self, position: Position) -> Evaluated:
        """The network's own value and policy, with no search."""
        return self._ask("evaluate", Evaluated, _named(position))

    def evaluate_batch(self, positions: Iterable[Position]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The same for many positions of one rule and size, on the engine's threads.

        The values are the win chances of the sides to move. The policies are laid out as `pentad.boards` are.
        """
        import numpy as np

        natives, shape = batch(positions)
        values, policies = self._service.evaluate(natives)
        return np.frombuffer(values, np.float32), np.frombuffer(policies, np.float32).reshape(shape)


def _named(position: Position) -> Fields:
    return checked(position).__getstate__()


def _game(game: Position | Record) -> Fields:
    return {"record": game.sgf} if isinstance(game, Record) else _named(game)


def _moves(moves: Iterable[str] | None) -> str | list[str] | None:
    return moves if moves is None or isinstance(moves, str) else list(moves)


def verify(path: Path, *, first_row: FirstRow = "top") -> tuple[Position, Side]:
    """Checks a proof without the engine, and gives its position and its winner. A hole raises PentadError."""
    board, winner = _native.verify(pathlib.Path(path).read_bytes())
    return Position.from_sgf(board.sgf(), first_row=first_row), winner
