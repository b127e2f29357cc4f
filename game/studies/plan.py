"""A study's file: the arms to compare, and the claims to judge by them."""

import hashlib
import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from ai.settings import Settings, Voting
from game.refusal import Refusal, unknown
from game.training.catalog import WORLDS
from game.training.options import (
    as_typed,
    keyed,
    make_group,
    options_of,
    read_config,
    refuse_unknown,
    revised,
)
from game.training.recipe import Recipe, groups_of, make_recipe, overlaid

MAX_ARMS = 200


class Repeats(Settings, frozen=True):
    runs: Annotated[int, Meta(ge=1, le=1000, description="runs of each arm, with seeds from 1")] = (
        31
    )


class Arm(Struct, forbid_unknown_fields=True):
    method: str
    label: Annotated[str, Meta(max_length=100)] = ""
    settings: dict[str, Any] = {}
    same_work_as: str = ""  # an arm whose training games are this one's budget
    also_tested: dict[
        str, dict[str, Any]
    ] = {}  # further labels: its champions under other settings
    published: float | None = None

    @property
    def slug(self) -> str:
        """A folder's name, which differs for labels that differ only in signs or case."""
        words = re.sub(r"[^a-z0-9]+", "-", self.label.lower()).strip("-")
        digest = hashlib.sha256(self.label.encode()).hexdigest()[:6]
        return words if words == self.label else f"{words[:40]}-{digest}"


class Claim(Struct, forbid_unknown_fields=True):
    better: str
    worse: str
    text: str = ""


class _File(Struct, forbid_unknown_fields=True):
    world: str
    title: str = ""
    runs: Any = Repeats().runs
    methods: list[str] = []
    settings: dict[str, Any] = {}
    sweep: dict[str, Any] = {}
    arms: list[Arm] = []
    claims: list[Claim] = []


@dataclass(frozen=True)
class Study:
    title: str
    world: str
    runs: int
    arms: list[Arm]  # each with all its settings
    claims: list[Claim]
    reduced: bool  # whether a smaller budget than the file's was asked for

    @property
    def labels(self) -> list[str]:
        return [arm.label for arm in self.arms] + [n for arm in self.arms for n in arm.also_tested]

    def recipe(self, arm: Arm, seed: int) -> Recipe:
        return make_recipe(self.world, arm.method, {**arm.settings, "seed": seed})


def built_in_studies() -> dict[str, Path]:
    folder = Path(str(resources.files("assets") / "studies"))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def open_study(name: str, runs: object = None, budget: Mapping[str, object] | None = None) -> Study:
    path = built_in_studies().get(name, Path(name).expanduser())
    if not path.suffix and path.name == name:
        raise unknown("study", name, built_in_studies())
    fields = read_config(path)
    for key in fields.keys() - set(_File.__struct_fields__):
        raise unknown(f"key in {path}:", key, _File.__struct_fields__)
    for key in ("arms", "claims"):
        if isinstance(tables := fields.get(key), list):
            fields[key] = [keyed(t, path) if isinstance(t, dict) else t for t in tables]
    try:
        file = msgspec.convert(fields, _File)
    except msgspec.ValidationError as error:
        raise Refusal(f"{path} is not a study: {error}") from error
    world, arms = file.world.lower(), _arms_of(file, path)
    planned = [make_recipe(world, arm.method, arm.settings).budget for arm in arms]
    for arm in arms:
        arm.settings = overlaid(arm.settings, budget or {})
    _match_work(world, arms)
    count = make_group(Repeats, {"runs": file.runs if runs is None else runs}).runs
    steps = make_recipe(world, arms[0].method, arms[0].settings).budget.steps
    reduced = bool(budget) and (steps or 0) < (planned[0].steps or math.inf)
    study = Study(file.title or path.stem, world, count, arms, file.claims, reduced)
    _check(study, path)
    return study


def _arms_of(file: _File, path: Path) -> list[Arm]:
    """Shared and swept settings go to the arms whose methods have them."""
    plain, sweep, shared = (
        [*map(Arm, file.methods), *file.arms],
        keyed(file.sweep, path),
        keyed(file.settings, path),
    )
    for name, values in sweep.items():
        if not (isinstance(values, list) and values):
            raise Refusal(f"{path} sweeps {name} over no list; write {name} = [one, another]")
    if not 0 < len(plain) * math.prod(map(len, sweep.values())) <= MAX_ARMS:
        raise Refusal(f"{path} needs from 1 to {MAX_ARMS} arms; list some methods, or sweep less")
    arms: list[Arm] = []
    used: dict[str, Any] = {}
    for arm in plain:
        method = arm.method.lower()
        known = options_of(*groups_of(file.world.lower(), method))
        used |= known
        names = [name for name in sweep if name in known]
        own = overlaid({k: shared[k] for k in shared if k in known}, keyed(arm.settings, path))
        for values in itertools.product(*(sweep[name] for name in names)):
            swept = dict(zip(names, values, strict=True))
            suffix = "".join(f", {name}={as_typed(value)}" for name, value in swept.items())
            tested = {label + suffix: keyed(v, path) for label, v in arm.also_tested.items()}
            label, settings = (arm.label or method) + suffix, overlaid(own, swept)
            arms.append(
                structs.replace(
                    arm, method=method, label=label, settings=settings, also_tested=tested
                )
            )
    for name in {*sweep, *shared} - used.keys():
        raise unknown(f"setting in {path}:", name, used)
    return arms


def _match_work(world: str, arms: list[Arm]) -> None:
    by_label = {arm.label: arm for arm in arms}
    for arm in (arm for arm in arms if arm.same_work_as):
        if arm.same_work_as not in by_label:
            raise unknown("arm", arm.same_work_as, by_label)
        other = by_label[arm.same_work_as]
        recipe = make_recipe(world, other.method, other.settings)
        values = recipe.values()
        games = (recipe.budget.steps or 0) * values.get("population", 1) * values.get("trials", 1)
        if games:
            arm.settings = overlaid(arm.settings, {"games": games})


def _check(study: Study, path: Path) -> None:
    labels = study.labels
    for label, count in Counter(labels).items():
        if count > 1:
            raise Refusal(f"{path} has two arms with one label, {label!r}; give each its own")
    spellings = {label.replace("-", "_").lower(): label for label in labels}
    for claim in study.claims:
        claim.better, claim.worse = (
            name if name in labels else spellings.get(name.replace("-", "_").lower(), name)
            for name in (claim.better, claim.worse)
        )
    for label in {name for claim in study.claims for name in (claim.better, claim.worse)} - {
        *labels
    }:
        raise unknown("arm", label, labels)
    for arm in study.arms:
        if "seed" in arm.settings:
            raise Refusal(f"{path} sets a seed, but a study's runs have seeds 1, 2 and so on")
        recipe = study.recipe(arm, 1)
        for values in arm.also_tested.values():
            refuse_unknown(values, (Voting, type(recipe.rules)), study.world)
            WORLDS[study.world].check_voting(revised(recipe.rules, recipe.voting, values)[1])
