"""The position database."""

import base64
import pathlib
from collections.abc import Iterable
from typing import TypedDict

from . import _native
from ._requests import Path, ask, decode
from .answers import Findings, Import
from .position import Position, checked
from .records import Record


class Filter(TypedDict, total=False):
    """Each field is written as the flag of `pentad database games` is."""

    player: str
    black: str
    white: str
    event: str
    date: str
    result: str


class Database:
    """Games, analysis and notes by position, in a file that the first write makes. Other programs may use it meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = pathlib.Path(path).absolute()
        self._service = _native.Service(1, None, None, self.path)

    def add(self, records: Record | Iterable[Record], *, study: bool = False) -> Import:
        """Adds up to 32 MiB of records at a time. With `study`, they are analysis and count as no games."""
        sgf = records.sgf if isinstance(records, Record) else "".join(record.sgf for record in records)
        if not sgf:
            return Import(games=0, known=0, studied=0, warnings=[])
        return decode(Import, ask(self._service, {"action": "import", "record": sgf, "name": "Python", "study": study}))

    def add_file(self, path: Path, *, rule: str | None = None, study: bool = False) -> Import:
        """Adds a file of up to 23 MiB. The rule is for the games that name none."""
        file = pathlib.Path(path)
        fields = {"base64": base64.b64encode(file.read_bytes()).decode(), "name": file.name, "study": study}
        return decode(Import, ask(self._service, {"action": "import", "rule": rule, "assume": bool(rule), **fields}))

    def explore(self, position: Position, where: Filter | None = None) -> Findings:
        """What is known of the position, and of each move from it."""
        return decode(
            Findings, ask(self._service, {"action": "explore", **checked(position).__getstate__(), "filter": where})
        )

    def games(self, position: Position | None = None, where: Filter | None = None) -> list[Record]:
        """The games that reach the position, in any order of the moves and any mirror image."""
        named = {} if position is None else checked(position).__getstate__()
        return [
            Record(game["sgf"]) for game in ask(self._service, {"action": "games", **named, "filter": where})["games"]
        ]

    def note(self, position: Position, text: str) -> None:
        """Replaces the position's note."""
        ask(self._service, {"action": "note", **checked(position).__getstate__(), "text": text})
