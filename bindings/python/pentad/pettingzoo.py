"""A PettingZoo environment for each of Pentad's games. It needs `pip install pentad[pettingzoo]`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._native import PentadError
from .position import Position, checked

Observation = dict[str, NDArray[np.int8]]


class Environment(AECEnv[str, Any, Any]):
    """The agents are "black" and "white". An action is the index of a cell, row by row from the top.

    The `observation` has two planes: the agent's own stones, and the other's. A win earns 1 and a loss -1.
    An action that the `action_mask` rules out loses at once.
    """

    metadata = {"name": "pentad_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, start: Position | None = None, render_mode: str | None = None) -> None:
        self.start = Position() if start is None else checked(start).copy()
        if self.start.is_over or render_mode not in [None, *self.metadata["render_modes"]]:
            raise PentadError("the start must be a game that goes on, and render_mode None, ansi or human")
        self.render_mode = render_mode
        self.possible_agents = ["black", "white"]
        width, height = self.start.size
        shapes = {"observation": (height, width, 2), "action_mask": (width * height,)}
        self.action_spaces = {agent: spaces.Discrete(width * height) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, shape, np.int8) for name, shape in shapes.items()})
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.position = self.start.copy()
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.position.to_move
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        board = self.position.to_numpy() * (1 if agent == "black" else -1)
        mask = np.zeros(board.size, np.int8)
        if agent == self.position.to_move:
            mask[list(self.position.legal_cells())] = 1
        return {"observation": np.stack([board == 1, board == -1], axis=-1).astype(np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        if action is None or not self.action_spaces[agent].contains(action):
            raise PentadError(f"{action!r} is not the index of a cell")
        other, move = "white" if agent == "black" else "black", self.position.legal_cells().get(int(action))
        if move:
            self.position.push(move)
        result = self.position.result if move else other
        if result:
            self.rewards = {each: 0 if result == "draw" else 1 if each == result else -1 for each in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = other
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that must be freed."""


def env(start: Position | None = None, render_mode: str | None = None) -> Environment:
    """The games begin at `start`, or else on the empty board of freestyle gomoku."""
    return Environment(start, render_mode)
