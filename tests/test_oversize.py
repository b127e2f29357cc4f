"""Input that is too large is refused before it is parsed, and the largest real files open."""

import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from game.storage import files
from game.storage.agents import open_agent
from game.storage.records import open_file
from game.training.evaluation import start_match

TURN = b'{"arrival":null,"legions":[[0,0]],"barbarians":[[1,0]],"pillage":1},'
LARGE = {  # the start of a file, what is repeated, and its end
    "weights": (b'"network":{"kind":"layered","weights":[', b"0,", b"0]}}"),
    "turns": (b'"turns":[', TURN, TURN[:-1] + b"]}"),
    "warbands": (b'"turns":[{"pillage":1,"barbarians":[', b"[0,0],", b"[0,0]]}]}"),
    "lists": (b'"played":[', b"[],", b"[]]}"),
}


def write_large(path, kind, size):
    start, middle, end = LARGE[kind]
    Path(path).write_bytes(
        b'{"format":1,"world":"legion",' + start + middle * (size // len(middle)) + end
    )


def write_bomb(folder, size):
    Path(folder).mkdir()
    with zipfile.ZipFile(Path(folder, "checkpoint.npz"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("progress.json", b"[" + b"[]," * (size // 3), compresslevel=1)


@pytest.fixture
def peak():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_file_is_not_parsed(kind, refused, peak):
    write_large("large.json", kind, 20_000_000)
    assert "too large" in refused("evaluate", "large.json")
    assert "over the limit" in refused("train", "legion", "--config", "large.json")
    assert peak() < 110_000_000


def test_a_key_with_thousands_of_dots_is_not_parsed(refused):
    Path("deep.toml").write_text("a" + " . a" * 3000 + " = 1")
    assert "too many dots" in refused("train", "legion", "--config", "deep.toml")


def test_a_packed_checkpoint_is_not_unpacked(refused, peak):
    write_bomb("run", 20_000_000)
    assert "unpacks" in refused("train", "--resume", "run")
    assert peak() < 110_000_000


@pytest.mark.parametrize(
    ("name", "rules"),
    [("idle", {"radius": 24, "turns": 800}), ("robots:scripted", {"ticks": 60_000, "noise": 1})],
)
def test_a_long_replay_opens_even_when_an_editor_has_indented_it(name, rules):
    replay, path = start_match(open_agent(name).changed(rules), 1).replay(), Path("long.json")
    path.write_text(json.dumps(json.loads(files.encode(replay)), indent=1))
    assert path.stat().st_size > files.MAX_SHORT_BYTES
    assert open_file(path) == replay
