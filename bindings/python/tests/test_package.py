"""The installed package, as a user has it. scripts/check-packages.sh runs these."""

import _thread
import copy
import dataclasses
import json
import multiprocessing
import pickle
import signal
import subprocess
import threading
import typing
from pathlib import Path

import numpy as np
import pentad
import pytest
from pentad import Engine, PentadError, Position
from pentad.pettingzoo import env
from pettingzoo.test import api_test, seed_test

FOUL = "h8a1g8a3f6a5f7a7"
QUIET = Position("h8i9", rule="renju")
SMALL = Position("h8a1i9o2j8a15i8")


def test_a_position_knows_its_moves_fouls_and_result():
    game = Position(FOUL, rule="renju")
    assert (game.fouls, game.to_move, len(game.legal_moves)) == ({"f8": "double three"}, "black", 216)
    with pytest.raises(PentadError, match="f8 is forbidden: double three"):
        game.push("f8")
    game.push("f8", allow_foul=True)
    assert (game.result, game.legal_moves, game.pop(), game.is_over) == ("white", [], "f8", False)
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == Position(game.moves, rule="renju")
    assert game._repr_svg_().count("<circle") == 8 and str(game).count("X") == 4
    assert Position("444444", game="connect4").legal_moves == list("123567")


def test_moves_after_a_diagram_stay_moves():
    game = Position.from_sgf("(;SZ[15]AB[hh][ih][jh]AW[aa]PL[W];W[gh])")
    game.push("k8")
    assert [move.played for move in Engine().review(game, nodes=100).moves] == ["g8", "k8"]
    for each in [game, Position.from_sgf("(;SZ[15];W[hh];B[ii])"), Position(size=(9, 7))]:
        assert pickle.loads(pickle.dumps(each)) == each


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_engine_searches_in_a_forked_process():
    engine = Engine(threads=2)
    engine.analyse(QUIET, nodes=2000)
    child = multiprocessing.get_context("fork").Process(target=lambda: engine.analyse(QUIET, nodes=2000), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_rows_may_count_from_the_bottom():
    game = Position("a1h8b1h9c1h10d1", first_row="bottom")
    assert Engine().play(game, nodes=100) == "e1" and game.to_numpy()[14, 0] == 1


def test_a_request_gives_the_commands_answer():
    for request in json.loads(Path(__file__).parents[2].joinpath("requests.json").read_text()):
        line = json.dumps({**request, "progress": False})
        printed = json.loads(subprocess.check_output(["pentad", "api"], input=line, text=True))
        answer = Engine().request(**request)
        assert {**answer, "seconds": 0, "id": None, "final": True} == {**printed, "seconds": 0}


def has_its_types(value, kind):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        return all(has_its_types(getattr(value, name), part) for name, part in typing.get_type_hints(kind).items())
    if origin is typing.Literal:
        return value in parts
    if origin is list:
        return all(has_its_types(each, parts[0]) for each in value)
    if origin is dict or not parts:
        return isinstance(value, origin or kind)
    return any(
        value is None if part is type(None) else value is not None and has_its_types(value, part) for part in parts
    )


def test_answers_have_their_types(tmp_path):
    engine, lost = Engine(), Position("a1b1b2c3a3a2c1", game="tictactoe")
    review, proof = engine.review(lost, nodes=5000), engine.prove(SMALL, out=tmp_path / "a.proof")
    assert (review.lost_at, proof.result, pentad.verify(tmp_path / "a.proof")) == (2, "proved", (SMALL, "black"))
    assert "Better is b2" in pentad.Record.from_tree(review.tree).sgf
    solution = engine.solve(Position("121212", game="connect4"))
    assert (solution.result, solution.line) == ("win", ["1"])
    for answer in [review, proof, solution, engine.analyse(QUIET, nodes=500), engine.evaluate(QUIET)]:
        assert has_its_types(answer, type(answer)), answer


def test_a_level_changes_the_play():
    def game(level):
        position, engine = QUIET.copy(), Engine(level=level, seed=1)
        for _ in range(8):
            position.push(engine.play(position, nodes=2000))
        return position

    assert game("beginner") == game(0) != game(100)


def test_a_search_is_stopped_by_another_thread_by_ctrl_c_and_by_an_exception():
    engine, depths = Engine(), []
    # The other thread runs only if the search has released the GIL.
    stopping = threading.Timer(0.2, engine.stop)
    found = engine.analyse(
        QUIET, time=3600, progress=lambda it: depths.append(it.depth) or len(depths) > 1 or stopping.start()
    )
    assert found.depth >= depths[-1]
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        engine.analyse(QUIET, time=3600)
    with pytest.raises(ZeroDivisionError):
        engine.analyse(QUIET, time=3600, progress=lambda _: 1 / 0)
    assert engine.analyse(QUIET, nodes=2000).lines == Engine().analyse(QUIET, nodes=2000).lines


def test_a_batch_agrees_with_single_requests():
    random, game, positions = np.random.default_rng(1), Position(size="9x7"), []
    while len(positions) < 300:
        positions.append(game.copy())
        game = Position(size="9x7") if game.is_over else game
        game.push(str(random.choice(game.legal_moves)))
    engine = Engine(threads=2)
    values, policies = engine.evaluate_batch(positions)
    assert policies.shape == pentad.boards(positions).shape == (300, 7, 9)
    assert not (policies * pentad.boards(positions)).any()
    for position, value, policy in zip(positions, values, policies):
        single, cells = engine.evaluate(position), {move: cell for cell, move in position.legal_cells().items()}
        assert value == pytest.approx(single.value.win_chance, abs=1e-3)
        assert policy.sum() == pytest.approx(0 if position.is_over else 1, abs=1e-4)
        assert all(policy.flat[cells[it.move]] == pytest.approx(it.probability) for it in single.policy)


def test_records_and_the_database(tmp_path):
    record = pentad.Record.of(QUIET, black="Zoë", white="Bob")
    record.save(tmp_path / "a.sgf")
    with pytest.raises(FileExistsError):
        record.save(tmp_path / "a.sgf")
    [read] = pentad.read_games(tmp_path / "a.sgf")
    assert (read.black, read.position(), read.position(1).moves) == ("Zoë", QUIET, ["h8"])
    (tmp_path / "b.pos").write_text("t20")
    assert pentad.read_games(tmp_path / "b.pos", size=20)[0].position() == Position("t20", size=20)
    database = pentad.Database(tmp_path / "club.pentad")
    assert (database.add_file(tmp_path / "a.sgf").games, database.add(read).known) == (1, 1)
    database.note(QUIET, "Ours")
    found = database.explore(Position("h8g7", rule="renju"))
    assert (found.games, found.stored.note) == (1, "Ours")
    assert (database.games(QUIET, {"player": "zoë"}), database.games(where={"player": "ann"})) == ([read], [])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Position("h8h8"), "occupied"),
        (lambda: Position(["h8", "z99"]), "move 2"),
        (lambda: Position(rule="chess"), "chess"),
        (lambda: Position(size=1000), "1000"),
        (lambda: Position(first_row="left"), "left"),
        (lambda: Position().pop(), "no move"),
        (lambda: Position().push("\ud800"), "surrogate"),
        (lambda: Position().push(7), "int"),
        (lambda: Engine(level="grand"), "levels run"),
        (lambda: Engine(threads=10**6), "1024"),
        (lambda: Engine(hash_mib=-1), "hash_mib"),
        (lambda: Engine(network=__file__), "network"),
        (lambda: Engine().analyse("h8"), "Position"),
        (lambda: Engine().analyse(QUIET, time=float("nan")), "range"),
        (lambda: Engine().analyse(QUIET, time=-1), "time"),
        (lambda: Engine().analyse(QUIET, nodes=1e4), "^nodes: .* u64$"),
        (lambda: Engine().analyse(QUIET, only=[]), "no move"),
        (lambda: Engine().evaluate_batch([QUIET, SMALL]), "one rule"),
        (lambda: Engine().evaluate(Position(game="connect4")), "gomoku only"),
        (lambda: pentad.boards([QUIET, Position(size=9)]), "one size"),
        (lambda: pentad.verify(__file__), "not a file of"),
        (lambda: pentad.Database(__file__), "database"),
    ],
)
def test_a_bad_argument_raises_an_error_that_names_the_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("start", [None, QUIET, Position(game="connect4"), Position(game="tictactoe")], ids=repr)
def test_pettingzoo_accepts_the_environment(start):
    api_test(env(start), num_cycles=300)
    seed_test(lambda: env(start))


def test_the_installed_commands_play_a_game(tmp_path):
    command = ["pentad", "match", "pbrain-pentad", "pbrain-pentad", "--games", "2", "--nodes", "300", "--json"]
    report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert report["games"] == 2 and not any(engine["forfeits"] for engine in report["engines"])
