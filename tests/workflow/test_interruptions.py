"""However a run ends, the next one finishes it with the results of a clean run."""

import os
import resource
import shutil
import signal
import time
from base64 import urlsafe_b64encode

import psutil
import pytest

from studies import Study, Work, replace_in

UNDER_WAY = 2
FITS, CLIPS = 15, 26


@pytest.fixture
def unstarted(finished, tmp_path):
    study = Study(tmp_path / "study")
    shutil.copytree(finished.corpus, study.corpus)
    return study


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stored(study):
    clips = list(study.folder.glob("feature-store/v1/*/*/[!.]*.npy"))
    return len(clips), len(list(study.results.glob(".cache/fits/**/*.npz")))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


ENDINGS = {
    "ctrl-c": lambda main, workers: os.killpg(main.pid, signal.SIGINT),
    "kill -9": lambda main, workers: main.kill(),
    "killed workers": lambda main, workers: [worker.kill() for worker in workers],
}


@pytest.mark.parametrize(
    ("ending", "stage"),
    [("ctrl-c", 0), ("ctrl-c", 1), ("kill -9", 0), ("kill -9", 1), ("killed workers", 0)],
)
def test_an_interrupted_run_resumes(unstarted, finished, ending, stage):
    main = unstarted.start("scores", "--cores=2", start_new_session=True)
    wait_for(lambda: stored(unstarted)[stage] >= 4)
    workers = psutil.Process(main.pid).children()
    ENDINGS[ending](main, workers)
    output, _ = main.communicate(timeout=60)
    assert main.returncode != 0 and workers, output
    if ending == "ctrl-c":
        assert output.splitlines()[-1].startswith("Interrupted. To go on"), output
        assert output.count("Interrupted") == 1 and "failed" not in output
    wait_for(lambda: all(map(is_gone, workers)))
    clips, fits = stored(unstarted)
    if ending == "kill -9":
        unstarted.run("--unlock")
    shutil.rmtree(unstarted.results / "logs")
    unstarted.run("scores")
    work = Work(unstarted.results / "logs")
    assert len(work.extracted) == CLIPS - clips
    assert len(work.fits) <= FITS - fits + UNDER_WAY
    assert unstarted.table("scores").equals(finished.table("scores"))
    assert unstarted.contents().items() <= finished.contents().items()


@pytest.mark.parametrize("why", ["stopped as it finished", "--forcerun", "named as a target"])
def test_a_job_that_runs_again_hides_no_missing_result(study, finished, why):
    (study.results / "tables/clips.csv").unlink()
    arguments = []
    if why == "--forcerun":
        arguments = ["--forcerun", "combine_scores"]
    elif why == "named as a target":
        fit = next(study.results.glob(".cache/fits/**/*.npz"))
        fit.unlink()
        arguments = [str(fit.relative_to(study.folder))]
    else:
        marker = urlsafe_b64encode(b"results/tables/scores.csv").decode()
        (study.folder / ".snakemake/incomplete" / marker).write_text("{}")
    study.run("scores", *arguments)
    assert study.differs_from(finished) == set()


def test_a_run_that_could_not_write_resumes(unstarted, finished):
    def with_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    output = unstarted.run(succeeds=False, preexec_fn=with_small_files)
    assert "Make room, then" in output.splitlines()[-1] and "Traceback" not in output
    unstarted.run()
    assert unstarted.differs_from(finished) == set()


def test_a_damaged_entry_of_the_store_is_extracted_again(study, finished):
    entry = next(study.folder.glob("feature-store/v1/*/*/*.npy"))
    entry.write_bytes(entry.read_bytes()[:200])
    shutil.rmtree(study.results)
    assert len(study.rerun("features").extracted) == 1
    assert study.contents().items() <= finished.contents().items()


def test_a_crash_in_opensmile_names_the_clip(unstarted, tmp_path):
    package = unstarted.use_own_checkout(tmp_path / "checkout")
    frames = ((unstarted.corpus / "SC_audio_Borrith/Abuse_3.wav").stat().st_size - 44) // 2
    crash = f"len(samples) == {frames} and __import__('os').abort(); smile.run()"
    replace_in(package / "features/smile/running.py", "smile.run()", crash)
    output = unstarted.run("features", succeeds=False)
    assert "signal 6" in output and "SC_audio_Borrith/Abuse_3.wav" in output
    assert "Traceback" not in output


def test_two_runs_share_a_store(unstarted, finished, tmp_path):
    unstarted.settings["feature_store"] = str(tmp_path / "store")
    studies = [unstarted, unstarted.copy(tmp_path / "other")]
    for process in [study.start("scores") for study in studies]:
        output, _ = process.communicate(timeout=300)
        assert process.returncode == 0, output
    assert all(study.table("scores").equals(finished.table("scores")) for study in studies)
    assert len(list(tmp_path.glob("store/v1/*/*/*"))) == CLIPS
