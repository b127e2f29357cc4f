"""python -m tests.benchmarks [NAME ...]: measures, and prints tables for the docs."""

import argparse
import os
import subprocess
import sys
import tempfile

NAMES = (
    "games",
    "foraging",
    "neat_python",
    "births",
    "outside",
    "environments",
    "sizes",
    "start",
    "window",
)
LONG = (
    "evolution",
    "drill",
    "first_start",
    "ladder",
    "passing",
    "provinces",
    "battle",
    "campaign",
    "features",
    "thresholds",
    "actor_critic",
    "hour",
)  # only when they are named

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES + LONG))
    for name in parser.parse_args().names or NAMES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"LEGION_LAB_DATA": folder, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
            print(f"\n## {name}\n", flush=True)
            # Apart, since a child's peak memory starts at its parent's.
            code = f"from tests.benchmarks.{name} import main; main()"
            subprocess.run([sys.executable, "-c", code], check=True)
