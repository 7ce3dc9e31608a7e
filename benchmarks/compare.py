"""Time the workflow and the plain script on one corpus, and check that their scores agree.

    python benchmarks/compare.py CORPUS FOLDER [--sample] [--fast]

In a folder that it has used before, the workflow resumes, and its total is the sum of its logs.
"""

import argparse
import re
import sys
from pathlib import Path

import pandas as pd
from measuring import CORES, Usage, check_agreement, measure, run_workflow, usable_clips

from abuse_acoustics.common.tables import read_csv

_STAGES = {
    **dict.fromkeys(("extract_clips", "gather_matrix"), "features"),
    **{"fit": "fits", "fit_chosen": "shap", "explain_shard": "shap"},
}
_USAGE = re.compile(r"done in (\S+) s, with (\S+) s of CPU and (\d+) MB")


def main(corpus: Path, folder: Path, sample: bool, fast: bool) -> None:
    plain, results, setting = folder / "baseline", folder / "results", f"corpus={corpus.absolute()}"
    plain.mkdir(parents=True, exist_ok=True)
    is_resumed = results.exists()
    ours, jobs = run_workflow("paper", folder, setting), _logged_usage(results / "logs")
    ours = _summed(jobs) if is_resumed else ours
    _show("Workflow, target paper" + ", RESUMED: all logged jobs alone" * is_resumed, jobs, ours)

    clips = usable_clips(corpus, results)
    clips.assign(label=(clips["label"] == "Yes") * 1).to_csv(plain / "manifest.csv", index=False)
    options = ["--sample", results / "features"] * sample
    script = Path(__file__).with_name("baseline.py")
    theirs = measure(sys.executable, script, plain / "manifest.csv", plain, *options)
    jobs = pd.read_csv(plain / "usage.csv")
    theirs = _summed(jobs) if sample else theirs
    _show("Plain script" + ", ESTIMATED from a sample of its jobs" * sample, jobs, theirs)
    print(f"The workflow is {theirs.wall / ours.wall:.2f} times as fast.")
    _check_scores(read_csv(plain / "scores.csv"), read_csv(results / "tables/scores.csv"))

    if fast:
        _compare_fast(folder, setting, theirs)
    if not (results / "report.html").exists():
        extras = run_workflow("all", folder, setting)
        print(f"The default target adds {extras.wall:.1f} s, or {extras.wall / ours.wall:.0%}.")
    print(f"With nothing to do, a run takes {run_workflow('all', folder, setting).wall:.1f} s.")


def _compare_fast(folder: Path, setting: str, script: Usage) -> None:
    (own := folder / "fast").mkdir()
    ours = run_workflow("paper", own, setting, "preset=fast")
    _show("Workflow, preset=fast", _logged_usage(own / "results/logs"), ours)
    exact, fast = (read_csv(one / "results/tables/summary.csv") for one in (folder, own))
    change = (fast["uar"] - exact["uar"])[exact["origin"] == "paper"]
    print(
        f"With preset=fast it is {script.wall / ours.wall:.2f} times as fast. Table 1's UARs move "
        f"by {change.mean():+.4f} on average, from {change.min():+.3f} to {change.max():+.3f}."
    )


def _logged_usage(logs: Path) -> pd.DataFrame:
    rows = (
        [_STAGES.get(log.relative_to(logs).parts[0], "tables and figures"), *map(float, found)]
        for log in logs.rglob("*.log")
        for found in _USAGE.findall(log.read_text())
    )
    return pd.DataFrame(rows, columns=["stage", "busy", "cpu", "peak_mb"])


def _summed(jobs: pd.DataFrame) -> Usage:
    return Usage(jobs["busy"].sum() / CORES, jobs["cpu"].sum(), jobs["peak_mb"].max())


def _show(title: str, jobs: pd.DataFrame, total: Usage) -> None:
    """Stages overlap, so the wall time of each is that of its jobs, divided by the cores."""
    stages = jobs.assign(busy=jobs["busy"] / CORES).groupby("stage")
    table = stages.agg({"busy": "sum", "cpu": "sum", "peak_mb": "max"})
    table.loc["whole run"] = [total.wall, total.cpu, max(total.peak_mb, table["peak_mb"].max())]
    print(title, table.round(1).to_string(header=["wall s", "CPU s", "peak MB"]), "", sep="\n")


def _check_scores(theirs: pd.DataFrame, ours: pd.DataFrame) -> None:
    keys = ["feature_set", "classifier", "condition", "seed", "test"]
    both = theirs.merge(ours, how="left", on=keys)
    check_agreement(both["uar_x"] - both["uar_y"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="for the results of both")
    parser.add_argument("--sample", action="store_true", help="estimate the script's time")
    parser.add_argument("--fast", action="store_true", help="time preset=fast too")
    main(**vars(parser.parse_args()))
