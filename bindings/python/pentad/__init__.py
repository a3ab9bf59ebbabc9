"""Gomoku, renju, caro, tic-tac-toe and Connect Four: the rules, a strong engine, records and a database.

>>> import pentad
>>> game = pentad.Position("h8i9", rule="renju")
>>> game.push(pentad.Engine().analyse(game, nodes=2000).best_move)
"""

from . import answers
from ._native import PentadError
from .database import Database
from .engine import Engine, verify
from .position import Position, boards
from .records import Record, read_games

__all__ = ["Database", "Engine", "PentadError", "Position", "Record", "answers", "boards", "read_games", "verify"]
