import os

import hypothesis
import matplotlib
import pytest

from abuse_acoustics.corpus.synthesis import Planted, write_corpus

from studies import LANGUAGES, Study

hypothesis.settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None)
hypothesis.settings.load_profile("seeded")
# Or every study would list the machine's fonts, and compile the package, anew.
os.environ.setdefault("MPLCONFIGDIR", matplotlib.get_cachedir())
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small study that has run. Tests only read it."""
    study = Study(tmp_path_factory.mktemp("finished"))
    write_corpus(study.corpus, Planted(gain=2), LANGUAGES, train_clips=8, test_clips=5)
    study.output = study.run("--cores=2")
    return study


@pytest.fixture
def study(finished, tmp_path):
    """A copy of it, to change."""
    return finished.copy(tmp_path / "study")
