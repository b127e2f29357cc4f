"""Two ways in which an installation can be wrong, each told with its cure."""

import os
import sys

from game.refusal import Refusal


def check_compiler() -> None:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        raise Refusal("the games run only compiled; unset NUMBA_DISABLE_JIT, and start again")


def check_pygame() -> None:
    """Plain pygame installs into pygame-ce's folder. Call this once an import has failed."""
    if "pygame" in sys.modules and not hasattr(sys.modules["pygame"], "IS_CE"):
        python = f'"{sys.executable}" -m pip'
        raise Refusal(
            f"plain pygame has replaced pygame-ce; run {python} uninstall -y pygame pygame-ce, "
            f"and then {python} install pygame-ce"
        )
