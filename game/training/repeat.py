"""Doing a run again from its start, with each change that its user made, at the same moment."""

from pathlib import Path

from game.refusal import Refusal
from game.training.config import RunConfig, stored_config
from game.training.folder import read_progress, read_state
from game.training.progress import Progress
from game.training.run import Run


def first_config(original: Progress) -> RunConfig:
    """As the run began, but with a budget of the steps that it has had."""
    if not original.origin:
        raise Refusal("that run is from version 0.1, which did not keep how it began")
    if not original.step:
        raise Refusal("that run has not finished a step, so there is nothing to repeat")
    config = stored_config(original.config.world, original.config.method, original.origin.settings)
    return config.changed({"generations": original.step})


def repeat(source: Path, path: Path, workers: int) -> Run:
    original = read_progress(source)
    config = first_config(original)
    assert original.origin
    ancestor = original.origin.ancestor
    if ancestor and not config.rules.fits(ancestor):
        raise Refusal(f"{source} is damaged: its ancestor does not fit its world")
    examples = read_state(source).get("examples")
    return Run.start(path, config, workers, ancestor, examples, planned=original.changes)
