import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = [sys.executable, str(Path(__file__).parents[2] / "main.py")]


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    @property
    def json(self):
        return json.loads(self.printed)


def timed(*words, program=PROGRAM):
    """Run the program, and measure its time and its peak memory."""
    began = time.perf_counter()
    with subprocess.Popen([*program, *map(str, words)], stdout=subprocess.PIPE, text=True) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, words
    units = 2**20 if sys.platform == "darwin" else 2**10
    return Timed(time.perf_counter() - began, usage.ru_maxrss / units, printed)


def result(*words):
    return timed(*words, "--json").json


def header(*names):
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    def shown(cell):
        return cell if isinstance(cell, str) else f"{cell:,.{0 if abs(cell) >= 100 else 2}f}"

    print("| " + " | ".join(map(shown, cells)) + " |", flush=True)
