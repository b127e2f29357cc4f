"""A person's best result in each mission.

Each new best is a small file of its own, which is never written again. So neither a kill nor a
second window can undo one, and a damaged file loses no other.
"""

import contextlib
import glob
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from game.play.missions import MOST_STARS, Mission, campaign
from game.refusal import Refusal
from game.storage import files


class Feat(Struct, frozen=True):
    mission: str
    stars: Annotated[int, Meta(ge=0, le=MOST_STARS)]
    figure: Annotated[float, Meta(ge=-1e9, le=1e9)]


def honours_folder() -> Path:
    return files.data_folder() / "campaign"


def best_feat(mission: Mission) -> Feat | None:
    best = None
    for path in honours_folder().glob(f"{glob.escape(mission.key)}-*.json"):
        with contextlib.suppress(Refusal):
            feat = files.checked(files.read_fields(path), Feat, path)
            if feat.mission == mission.key and _is_better(mission, feat, best):
                best = feat
    return best


def record(mission: Mission, figure: float, *, assisted: bool = False) -> bool:
    """Returns whether it is a new best."""
    feat = Feat(mission.key, mission.stars_for(figure, assisted=assisted), figure)
    is_new = _is_better(mission, feat, best_feat(mission))
    if is_new:
        files.write_new_record(honours_folder(), mission.key, feat)
    return is_new


def list_feats() -> dict[str, Feat]:
    """By the key of each mission of the campaign that has been played."""
    return {mission.key: feat for mission in campaign() if (feat := best_feat(mission))}


def stars_in(feats: Mapping[str, Feat]) -> int:
    return sum(feat.stars for feat in feats.values())


def _is_better(mission: Mission, feat: Feat, other: Feat | None) -> bool:
    if other is None or feat.stars != other.stars:
        return other is None or feat.stars > other.stars
    return not mission.reaches(other.figure, feat.figure)
