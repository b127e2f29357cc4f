"""A study's file: the arms to compare, and the claims to judge by them."""

import hashlib
import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ai.settings import Settings, Voting
from game.budget import Budget, overlaid, overridden
from game.options import (
    as_typed,
    make_group,
    options_of,
    refuse_inert,
    refuse_overruled,
    refuse_unknown,
    revised,
    values_of,
)
from game.refusal import Refusal, unknown
from game.storage.files import ASSETS
from game.storage.toml import keyed, read_toml, with_files
from game.training.config import RunConfig, groups_of, make_config
from game.training.request import inert_settings, requested_config
from game.worlds.registry import find_world

MAX_ARMS = 200


class Repeats(Settings, frozen=True):
    runs: Annotated[int, Meta(ge=1, le=1000, description="runs of each arm")] = 31


class _ArmFields(Struct, forbid_unknown_fields=True):
    """An arm as its file has it."""

    method: str
    label: Annotated[str, Meta(max_length=100)] = ""
    settings: dict[str, Any] = {}
    same_work_as: str = ""  # an arm whose training ticks, seed by seed, are this one's budget
    also_tested: dict[str, dict[str, Any]] = {}  # labels for its champions under other settings
    published: float | None = None
    world: str = ""  # if not the study's


class Arm(_ArmFields):
    """An arm with all its settings."""

    has_own_budget: bool = False
    reduced: bool = False  # whether a flag gave it less than its file did
    note: str = ""  # follows its label, if that may speak of a budget that a flag replaced

    @property
    def key(self) -> str:
        """Tells its runs from all others in a study's folder."""
        return f"{self.label} = {self.same_work_as}" if self.same_work_as else self.label

    @property
    def slug(self) -> str:
        """A folder's name, which differs for keys that differ only in signs or case."""
        words = re.sub(r"[^a-z0-9]+", "-", self.key.lower()).strip("-")
        digest = hashlib.sha256(self.key.encode()).hexdigest()[:6]
        return words if words == self.key else f"{words[:40]}-{digest}"


class Claim(Struct, forbid_unknown_fields=True):
    better: str
    worse: str
    text: str = ""
    measure: Literal["score", "seconds", "games"] = "score"  # the others are what a run took


class _File(Struct, forbid_unknown_fields=True):
    world: str = ""
    title: str = ""
    runs: Any = Repeats().runs
    first_seed: Annotated[int, Meta(ge=0, le=10**9)] = 1
    methods: list[str] = []
    settings: dict[str, Any] = {}
    sweep: dict[str, Any] = {}
    arms: list[_ArmFields] = []
    claims: list[Claim] = []


@dataclass(frozen=True)
class Study:
    title: str
    runs: int
    arms: list[Arm]  # each with all its settings
    claims: list[Claim]
    first_seed: int = 1

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.runs)

    @property
    def labels(self) -> list[str]:
        return [arm.label for arm in self.arms] + [n for arm in self.arms for n in arm.also_tested]

    @property
    def worlds(self) -> list[str]:
        return list(dict.fromkeys(arm.world for arm in self.arms))

    def shown(self, label: str) -> str:
        return label + self.arm(label).note

    def arm(self, label: str) -> Arm:
        """The one that has this label, as its own or among those that it is also tested under."""
        return next(arm for arm in self.arms if label == arm.label or label in arm.also_tested)

    def config(self, arm: Arm, seed: int) -> RunConfig:
        return make_config(arm.world, arm.method, {**arm.settings, "seed": seed})


def built_in_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(ASSETS.glob("studies/*.toml"))}


def open_study(name: str, runs: object = None, budget: Mapping[str, object] | None = None) -> Study:
    path = built_in_studies().get(name, Path(name).expanduser())
    if not path.suffix and path.name == name:
        raise unknown("study", name, built_in_studies())
    fields = read_toml(path)
    for key in fields.keys() - set(_File.__struct_fields__):
        raise unknown(f"key in {path}:", key, _File.__struct_fields__)
    for key in ("arms", "claims"):
        if isinstance(tables := fields.get(key), list):
            fields[key] = [keyed(t, path) if isinstance(t, dict) else t for t in tables]
    try:
        file = msgspec.convert(fields, _File)
    except msgspec.ValidationError as error:
        raise Refusal(f"{path} is not a study: {error}") from error
    arms = _arms_of(file, path)
    if budget:
        for arm in arms:
            _replace_budget(arm, budget)
    _match_work(arms, path)
    count = make_group(Repeats, {"runs": file.runs if runs is None else runs}).runs
    study = Study(file.title or path.stem, count, arms, file.claims, file.first_seed)
    _check(study, path)
    return study


def _arms_of(file: _File, path: Path) -> list[Arm]:
    """Shared and swept settings go to the arms that can use them, and have none of their own."""
    plain = [*map(_ArmFields, file.methods), *file.arms]
    sweep, shared = keyed(file.sweep, path), keyed(file.settings, path)
    for name, values in sweep.items():
        if not (isinstance(values, list) and values):
            raise Refusal(f"{path} sweeps {name} over no list; write {name} = [one, another]")
        if name in shared:
            raise Refusal(f"{path} both sets and sweeps {name}; keep one")
    if not 0 < len(plain) * math.prod(map(len, sweep.values())) <= MAX_ARMS:
        raise Refusal(f"{path} needs from 1 to {MAX_ARMS} arms; list some methods, or sweep less")
    arms: list[Arm] = []
    known: dict[str, Any] = {}
    used: set[str] = set()
    for fields in plain:
        if not (fields.world or file.world):
            raise Refusal(f'{path} names no world; add a line such as world = "robots"')
        world = find_world(fields.world or file.world).name
        method, own = fields.method.lower(), keyed(fields.settings, path)
        options = options_of(*groups_of(world, method))
        has_own_budget = bool(own.keys() & options_of(Budget))
        fixed = {*own, *options_of(Budget)} if has_own_budget or fields.same_work_as else {*own}
        free = options.keys() - fixed
        common = {name: value for name, value in shared.items() if name in free}
        names = [name for name in sweep if name in free]
        known |= options
        for values in itertools.product(*(sweep[name] for name in names)):
            swept = dict(zip(names, values, strict=True))
            settings = with_files(overridden(common, swept) | own, options, path)
            config = make_config(world, method, settings)
            inert = inert_settings(config).keys()
            asked = (settings.keys() - inert) | own.keys()
            requested_config(world, method, {name: settings[name] for name in asked})
            used |= {*common, *swept} - inert
            suffix = "".join(f", {name}={as_typed(value)}" for name, value in swept.items())
            tested = {
                label + suffix: with_files(keyed(changes, path), options, path)
                for label, changes in fields.also_tested.items()
            }
            label = (fields.label or method) + suffix
            same_work_as, published = fields.same_work_as, fields.published
            arms.append(
                Arm(method, label, settings, same_work_as, tested, published, world, has_own_budget)
            )
    for name in sorted({*sweep, *shared} - used):
        if name not in known:
            raise unknown(f"setting in {path}:", name, known)
        raise Refusal(f"{path} gives {name} to all arms, but it affects none; leave it out")
    return arms


def _replace_budget(arm: Arm, budget: Mapping[str, object]) -> None:
    planned = make_config(arm.world, arm.method, arm.settings).budget
    arm.settings = overlaid(arm.settings, budget)
    asked = make_config(arm.world, arm.method, arm.settings).budget
    limits, planned_limits = values_of(asked), values_of(planned)
    # A limit of another kind may end a run at any point.
    arm.reduced = any(limits[name] < planned_limits.get(name, math.inf) for name in limits)
    if arm.has_own_budget and asked != planned:
        arm.note = f" ({'cut' if arm.reduced else 'raised'} to {asked})"


def _match_work(arms: list[Arm], path: Path) -> None:
    by_label = {arm.label: arm for arm in arms}
    for arm in arms:
        if not arm.same_work_as:
            continue
        swept = arm.same_work_as + "".join(re.findall(r", \w+=.*", arm.label))
        if arm.same_work_as not in by_label and swept in by_label:
            arm.same_work_as = swept  # the arm of that name with the same swept values
        if arm.same_work_as not in by_label:
            raise unknown("arm", arm.same_work_as, by_label)
        if arm.has_own_budget:
            raise Refusal(f"{path} gives {arm.label!r} a budget and same_work_as; keep one")
        if by_label[arm.same_work_as].same_work_as:
            raise Refusal(f"in {path}, same_work_as must name an arm that has a budget of its own")
        arm.reduced = by_label[arm.same_work_as].reduced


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
    for claim in study.claims:
        if study.arm(claim.better).world != study.arm(claim.worse).world:
            raise Refusal(f"{path} compares {claim.better!r} with an arm of another world")
    for arm in study.arms:
        if "seed" in arm.settings:
            raise Refusal(f"{path} sets a seed, but a study's runs count up from its first_seed")
        config = study.config(arm, 1)
        for values in arm.also_tested.values():
            refuse_unknown(values, (Voting, type(config.rules)), arm.world)
            rules, voting = revised(config.rules, config.voting, values)
            config.home.check_voting(voting)
            config.home.check_lookahead(voting)
            refuse_overruled(values, rules)
            reasons = rules.inert() | voting.inert()
            refuse_inert(values, reasons, values_of(rules, voting), config.values())
