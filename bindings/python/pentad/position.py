"""Positions, by the rules of each game."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from . import _native
from ._requests import Fields, encode
from .answers import Game, Side, Winner

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FirstRow = Literal["top", "bottom"]


class Position:
    """A game as it stands. A move is a string such as "h8", or in Connect Four a column such as "4".

    The board is freestyle gomoku on 15x15 unless the arguments name another. `first_row` says where row 1 is.
    """

    __slots__ = ("_board", "_first_row")

    def __init__(
        self,
        moves: str | Iterable[str] = "",
        *,
        game: Game | None = None,
        rule: str | None = None,
        size: int | str | tuple[int, int] | None = None,
        win_length: int | None = None,
        first_row: FirstRow = "top",
    ) -> None:
        size = "x".join(map(str, size)) if isinstance(size, tuple) else size
        board = {"game": game, "rule": rule, "size": size, "win_length": win_length}
        self.__setstate__({"moves": moves if isinstance(moves, str) else list(moves), "first_row": first_row, **board})

    @classmethod
    def from_sgf(cls, sgf: str, *, first_row: FirstRow = "top") -> Position:
        """The end of a record's main line, which may begin with a diagram."""
        if not isinstance(sgf, str):
            raise TypeError(f"expected the text of a record, not {type(sgf).__name__}")
        return cls._of({"record": sgf, "first_row": first_row})

    @classmethod
    def _of(cls, fields: Fields) -> Position:
        position = cls.__new__(cls)
        position.__setstate__(fields)
        return position

    def __getstate__(self) -> Fields:
        """The fields that name it in a request."""
        return {"record": self._board.sgf(), "first_row": self._first_row}

    def __setstate__(self, fields: Fields) -> None:
        self._first_row = fields["first_row"]
        self._board = _native.Board(encode({"action": "position", **fields}), self._first_row)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._board.size()

    @property
    def to_move(self) -> Side:
        return self._board.to_move()

    @property
    def result(self) -> Winner | None:
        return self._board.result()

    @property
    def is_over(self) -> bool:
        return self.result is not None

    @property
    def moves(self) -> list[str]:
        """The stones, oldest first."""
        return self._board.stones()

    @property
    def legal_moves(self) -> list[str]:
        """They leave out renju's fouls, unless there is nothing else to play."""
        return [move for move, _ in self._board.legal_moves()]

    @property
    def fouls(self) -> dict[str, str]:
        """The foul that the side to move would commit on each forbidden point."""
        return dict(self._board.fouls())

    def legal_cells(self) -> dict[int, str]:
        """The legal moves, by the indices of their cells in a flattened array."""
        return {cell: move for move, cell in self._board.legal_moves()}

    def push(self, move: str, *, allow_foul: bool = False) -> None:
        """Makes a move. A foul is refused like an impossible move, unless it is allowed, and then it loses."""
        self._board.push(move, allow_foul)

    def pop(self) -> str:
        """Takes back the newest stone."""
        move = self._board.pop()
        if move is None:
            raise _native.PentadError("there is no move to take back")
        return move

    def copy(self) -> Position:
        twin = type(self).__new__(type(self))
        twin._board, twin._first_row = self._board.copy(), self._first_row
        return twin

    __copy__ = copy

    def to_sgf(self) -> str:
        return self._board.sgf()

    def to_numpy(self) -> NDArray[np.int8]:
        """The board, as `boards` gives it."""
        board: NDArray[np.int8] = boards([self])[0]
        return board

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._board == other._board

    def __str__(self) -> str:
        return self._board.diagram()

    def __repr__(self) -> str:
        return f"<pentad.Position {' '.join(self.moves) or 'empty'}: {self.result or f'{self.to_move} to move'}>"

    def _repr_svg_(self) -> str:
        return self._board.svg()


def checked(position: object) -> Position:
    if not isinstance(position, Position):
        raise TypeError(f"expected a pentad.Position, not {type(position).__name__}")
    return position


def batch(positions: Iterable[Position]) -> tuple[Sequence[_native.Board], tuple[int, int, int]]:
    """The boards, and the shape of an array that has a number for each of their cells."""
    natives = [checked(position)._board for position in positions]
    sizes = {board.size() for board in natives}
    if len(sizes) > 1:
        raise _native.PentadError("the positions must have one size")
    width, height = sizes.pop() if sizes else (0, 0)
    return natives, (len(natives), height, width)


def boards(positions: Iterable[Position]) -> NDArray[np.int8]:
    """An array by position, row from the top, and column. It has 1 for black, -1 for white and 0 for no stone."""
    # NumPy takes longer to import than the commands take to start.
    import numpy as np

    natives, shape = batch(positions)
    return np.frombuffer(bytearray(_native.cells(natives)), np.int8).reshape(shape)
