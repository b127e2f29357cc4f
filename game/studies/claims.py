"""A study's claims, judged together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.studies.plan import Claim, Study
from game.studies.statistics import corrected, hedges_g, judge, mean_and_margin
from game.worlds.registry import find_world


class Finding(NamedTuple):
    """A claim as its report has it."""

    text: str
    sides: tuple[str, str]  # each one's label and figure
    effect: str
    p: str
    corrected_p: str
    verdict: str


def findings(
    study: Study,
    sample_of: Callable[[str, str], Sequence[float]],
    caveats_of: Callable[[Claim], str],
) -> list[Finding]:
    """`sample_of` gives a label's runs by a measure."""
    samples = [
        [sample_of(label, claim.measure) for label in (claim.better, claim.worse)]
        for claim in study.claims
    ]
    signs = [-1 if _is_lower_better(study, claim) else 1 for claim in study.claims]
    alone = [
        judge(*pair, lower_is_better=sign < 0) for pair, sign in zip(samples, signs, strict=True)
    ]
    found = []
    for place, (claim, together) in enumerate(zip(study.claims, corrected(alone), strict=True)):
        labels = [study.shown(claim.better), study.shown(claim.worse)]
        unit = "" if claim.measure == "score" else f" {claim.measure}"
        better, worse = (
            f"{label}: {mean_and_margin(sample)}{unit}"
            for label, sample in zip(labels, samples[place], strict=True)
        )
        verdict = together.word + caveats_of(claim)
        if alone[place].word != together.word:
            verdict += f" (it {alone[place].word} without Holm's correction)"
        effect = hedges_g(*samples[place])
        found.append(
            Finding(
                text=claim.text or f"{labels[0]} beats {labels[1]}{unit and f' in{unit}'}.",
                sides=(better, worse),
                effect="" if effect is None else f"{signs[place] * effect:.2f}",
                p=_shown(alone[place].p),
                corrected_p=_shown(together.p),
                verdict=verdict,
            )
        )
    return found


def _is_lower_better(study: Study, claim: Claim) -> bool:
    return claim.measure != "score" or find_world(study.arm(claim.better).world).lower_is_better


def _shown(p: float | None) -> str:
    return "" if p is None else f"{p:.2g}"
