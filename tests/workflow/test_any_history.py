"""Any sequence of edits, moves, deletions, narrow targets and kills ends as a clean run does.

HISTORIES=20 tries that many in place of one.
"""

import os
import random
import shutil
import signal
import time
from contextlib import suppress

import pytest

from recordings import voice, write

STEPS = 10


class History:
    def __init__(self, study, seed):
        self.study, self.random = study, random.Random(seed)

    def relabel(self):
        """A Yes and a No change places, so that no language loses a class."""
        table = self.random.choice(sorted(self.study.corpus.glob("annotations/*.csv")))
        header, *rows = (line.split(",") for line in table.read_text().splitlines())
        for row in [self.random.choice([r for r in rows if r[1] == one]) for one in ("Yes", "No")]:
            row[1] = "No" if row[1] == "Yes" else "Yes"
        table.write_text("".join(",".join(row) + "\n" for row in [header, *rows]))

    def replace_a_clip(self):
        path = self.random.choice(sorted(self.study.corpus.glob("*/*.wav")))
        write(path, voice(self.random.uniform(0.5, 2)))
        os.utime(path, (1e9, 1e9))

    def change_a_setting(self):
        choices = {
            "seeds": [[0], [0, 1], [2]],
            "classifiers": [["lr"], ["lr", "rf"], ["adapted", "lr"]],
            "chosen": ["egemaps/lr", "best"],
            "bootstrap_draws": [200, 300],
            "batch_size": [3, 64],
        }
        for name in self.random.sample(sorted(choices), 2):
            self.study.settings[name] = self.random.choice(choices[name])

    def move_the_results(self):
        before = self.study.results
        self.study.settings["results"] = f"moved-{self.random.getrandbits(32)}"
        shutil.copytree(before, self.study.results, copy_function=shutil.copy)

    def delete_a_folder(self):
        folders = [self.study.folder / name for name in (".snakemake", "feature-store")]
        folders += [self.study.results / name for name in (".cache", "tables", "model")]
        shutil.rmtree(self.random.choice(folders), ignore_errors=True)

    def delete_some_files(self):
        files = sorted(path for path in self.study.results.rglob("*") if path.is_file())
        for path in files:
            if ".provenance" not in path.parts and self.random.random() < 0.2:
                path.unlink()

    def run_a_narrow_target(self):
        summary = self.study.settings["results"] + "/tables/summary.csv"
        self.study.run(self.random.choice(["features", "scores", "clean", summary]))

    def kill_a_run(self):
        logs, enough = self.study.results / "logs", self.random.randint(1, 12)
        shutil.rmtree(logs, ignore_errors=True)
        process = self.study.start(start_new_session=True)
        while process.poll() is None and len(list(logs.rglob("*.log"))) < enough:
            time.sleep(0.01)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        self.study.run("--unlock")


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", 1))))
def test_any_history_ends_as_a_clean_run(study, seed):
    history = History(study, seed)
    steps = sorted(name for name in vars(History) if not name.startswith("_"))
    steps += history.random.choices(steps, k=STEPS - len(steps))
    history.random.shuffle(steps)
    for step in steps:
        print(step)
        getattr(history, step)()
    study.run()
    assert study.differs_from(study.from_nothing()) == set()
