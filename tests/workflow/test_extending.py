"""The examples of docs/development.md, added to a checkout as that page says."""

import re

import numpy as np
import pandas as pd

from abuse_acoustics.bundled import ROOT

from studies import Work, command, replace_in

EXAMPLE = re.compile(
    r"^`([\w/]+\.py)`[^\n]*\n\n```python\n(.*?)```\s+"
    r"In `(\S+)`, add to `(\w+)`:\s+```text\n(.*?)```",
    re.DOTALL | re.MULTILINE,
)


def test_an_extractor_a_splitter_and_an_estimator(study, tmp_path):
    package = study.use_own_checkout(tmp_path / "checkout")
    examples = EXAMPLE.findall((ROOT / "docs/development.md").read_text())
    assert len(examples) == 3
    for module, code, registry, name, line in examples:
        (package / module).write_text(code)
        opening = re.search(f"\n{name} = .\n", (package / registry).read_text())[0]
        replace_in(package / registry, opening, opening + line)
    study.settings |= {
        "results": "extended",
        "feature_sets": ["bands"],
        "feature_settings": {"bands": {"bands": 4}},
        "classifiers": ["ridge"],
        "classifier_settings": {"ridge": {"estimator": "sklearn.linear_model.RidgeClassifier"}},
        "chosen": "paper",
    }
    study.run()
    assert pd.read_parquet(study.results / "features/bands").columns[-1] == "band_3"
    assert "short-clips" in set(study.table("intervals")["condition"])
    assert {seed for _, _, seed in Work(study.results / "logs").fits} == {0}
    assert "estimator/coefficients" in np.load(study.results / "model/weights.npz")
    clip = next(study.corpus.glob("*/*.wav"))
    scored = command("score", study.results / "model", clip, "--explain", env=study.environment)
    assert "band_" in scored.stdout, scored.stderr
