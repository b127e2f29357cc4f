import json
import pickle
import threading

import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from game import api
from tests.makers import ROOT

SMALL = {"population": 8, "turns": 5, "seed": 3}


def test_the_example_notebook_runs_and_each_cell_may_run_twice(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = json.loads((ROOT / "docs/examples/catch.ipynb").read_text("utf-8"))
    shell, shown = InteractiveShell(), []
    for cell in notebook["cells"]:
        for _ in range(2 if cell["cell_type"] == "code" else 0):
            done = shell.run_cell("".join(cell["source"]))
            done.raise_error()
            shown.append(getattr(done.result, "_repr_html_", str)())
    champion = shell.user_ns["champion"]
    assert (champion.world, champion.voting.vote) == ("python:Catch", "cvb")
    assert champion.test_score > 0.9
    assert len(champion.history) < 100
    assert [sum(mark in html for html in shown) for mark in ("<svg", "<table", "image/gif")] == [
        4,
        2,
        2,
    ]


def test_an_agent_is_short_to_show():
    agent = api.load("best")
    assert len(repr(agent)) < 150
    assert len(agent._repr_html_()) < 300_000


def test_a_callback_sees_each_step_on_its_own_thread_and_can_stop_the_run(tmp_path):
    seen = []

    def callback(step):
        seen.append((step["step"], threading.current_thread(), step["champion"].trained_for))
        return step["step"] == 3

    champion = api.train("legion", "esp", generations=50, callback=callback, **SMALL)
    assert seen == [(step, threading.current_thread(), step) for step in (1, 2, 3)]
    assert champion == api.train("legion", "esp", generations=3, **SMALL)
    assert champion == pickle.loads(pickle.dumps(champion))
    assert list(tmp_path.iterdir()) == []
    seen.clear()
    api.train("legion", "esp", generations=2, callback=callback, **SMALL)
    assert [step for step, *_ in seen] == [1, 2]


def test_an_error_in_a_callback_is_raised_and_the_run_is_saved():
    with pytest.raises(ZeroDivisionError):
        api.train("legion", "esp", "run", callback=lambda step: 1 / (step["step"] - 2) > 0, **SMALL)
    assert len(api.history("run")) == 2


def test_the_same_call_again_returns_or_goes_on_and_another_is_refused():
    settings = {"population": 8, "turns": 5}
    first = api.train("legion", "esp", "run", generations=3, **settings)
    assert api.train("legion", "esp", "run", generations=3, **settings) == first
    longer = api.train("legion", "esp", "run", generations=6, **settings)
    assert longer == api.train("legion", "esp", generations=6, seed=first.seed, **settings)
    for other in ({"turns": 6}, {"start": "paper"}, {"generations": 2}):
        with pytest.raises(api.Refusal):
            api.train("legion", "esp", "run", **settings | {"generations": 6} | other)
    assert api.load("run") == longer
    table = pd.DataFrame(api.history("run"))
    assert list(table["step"]) == [1, 2, 3, 4, 5, 6]
    assert list(longer.history.plot().axes[0].lines[2].get_ydata()) == list(table["test_score"])


def test_a_run_can_start_from_an_agent_and_show_its_progress(capsys, monkeypatch):
    monkeypatch.setattr("game.training.following.is_in_notebook", lambda: True)
    champion = api.train("legion", start="paper", population=8, generations=2, progress=True)
    assert (champion.method, champion.test_score < 5) == ("esp", True)
    assert "100%" in capsys.readouterr().out
