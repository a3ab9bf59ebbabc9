"""Games as files hold them."""

from __future__ import annotations

import base64
import copy
import functools
import pathlib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._requests import Path, ask, decode
from .answers import Description, Game, Winner
from .position import FirstRow, Position, checked


@dataclass(frozen=True)
class Record:
    """A game with its players, variations and notes, all of which its SGF holds."""

    sgf: str

    @classmethod
    def of(cls, position: Position, *, black: str = "", white: str = "", event: str = "", date: str = "") -> Record:
        tree = cls(checked(position).to_sgf()).tree
        return cls.from_tree({**tree, "black": black, "white": white, "event": event, "date": date})

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any]) -> Record:
        """From a tree object of the JSON interface, whose rows count from the top."""
        return cls(ask(None, {"action": "write", "tree": dict(tree)})["text"])

    @functools.cached_property
    def _read(self) -> dict[str, Any]:
        return ask(None, {"action": "read", "record": self.sgf})

    @property
    def tree(self) -> dict[str, Any]:
        """All of it, as the tree object of the JSON interface."""
        return dict(copy.deepcopy(self._read["tree"]))

    @functools.cached_property
    def description(self) -> Description:
        return decode(Description, self._read["games"][0])

    @property
    def black(self) -> str:
        return self.description.black

    @property
    def white(self) -> str:
        return self.description.white

    @property
    def result(self) -> Winner | None:
        """The stated result, or else the one that the moves give."""
        return self.description.result

    def position(self, until: int | None = None, *, first_row: FirstRow = "top") -> Position:
        """After so many moves, or else at the end. A puzzle's position is its first."""
        return Position._of({"record": self.sgf, "until": until, "first_row": first_row})

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """In the format that the name's ending says, such as .sgf, .psq, .lib or .svg. It warns of what that drops."""
        file = pathlib.Path(path)
        written = ask(
            None, {"action": "write", "record": self.sgf, "name": file.name, "format": file.suffix[1:].lower()}
        )
        with file.open("wb" if overwrite else "xb") as out:
            out.write(written["text"].encode() if "text" in written else base64.b64decode(written["base64"]))
        for warning in written["warnings"]:
            warnings.warn(warning, stacklevel=2)

    def _repr_svg_(self) -> str:
        return str(ask(None, {"action": "write", "record": self.sgf, "format": "svg"})["text"])


def read_games(
    path: Path, *, game: Game | None = None, rule: str | None = None, size: int | str | None = None
) -> list[Record]:
    """Every game of a file in any format that Pentad reads. The board is for the games that name none."""
    board = Position(game=game, rule=rule, size=size)._board if game or rule or size else None
    try:
        return [Record(sgf) for sgf in _native.read_games(pathlib.Path(path).read_bytes(), path, board)]
    except _native.PentadError as error:
        raise _native.PentadError(f"{path}: {error}") from None
