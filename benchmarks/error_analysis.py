"""What the error analysis adds to a study, from the logs of one whole run.

python benchmarks/error_analysis.py CORPUS FOLDER [SETTING=VALUE ...]
"""

import re
import sys
from collections import Counter
from pathlib import Path

from measuring import run_workflow

RULES = (
    *("gather_outcomes", "list_errors", "score_subgroups", "draw_curve"),
    *("explain_errors", "encode_errors", "write_error_page"),
)


def cpu_seconds(logs: Path) -> Counter[str]:
    """By rule."""
    found: Counter[str] = Counter()
    for log in logs.rglob("*.log"):
        seconds = re.findall(r"with ([\d.]+) s of CPU", log.read_text())
        found[log.relative_to(logs).parts[0].removesuffix(".log")] += sum(map(float, seconds))
    return found


def main(corpus: str, folder: str, *settings: str) -> None:
    Path(folder).mkdir(parents=True)  # A run from nothing.
    run_workflow("all", Path(folder), f"corpus={Path(corpus).absolute()}", *settings)
    seconds = cpu_seconds(Path(folder, "results/logs"))
    for rule in RULES:
        print(f"{rule:20}{seconds[rule]:8.1f} s")
    added = sum(seconds[rule] for rule in RULES)
    rest = seconds.total() - added
    print(f"{added:.1f} s of CPU on top of {rest:.1f} s: {added / rest:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
