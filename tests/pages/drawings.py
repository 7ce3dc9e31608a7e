"""The report's figures, from made-up results."""

import pickle

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.figures.beeswarm import draw_beeswarm
from abuse_acoustics.figures.curves import draw_curve
from abuse_acoustics.figures.effects import draw_agreement, draw_effect_sizes
from abuse_acoustics.figures.few_shot import draw_few_shot
from abuse_acoustics.figures.heatmap import draw_heatmap

from evaluations import evaluated
from reports import outcomes

NOTICE = "Synthetic corpus: this shows the workflow, and says nothing about real speech."
TITLE = "RF on eGeMAPS"


def few_shot_table(languages):
    points = [(name, shots, 0.6 + shots / 200) for name in languages for shots in (0, 5, 50)]
    table = pd.DataFrame(points, columns=["language", "shots", "uar"]).assign(within_uar=0.88)
    for name in ("uar", "within_uar"):
        table[f"{name}_low"], table[f"{name}_high"] = table[name] - 0.1, table[name] + 0.1
    return table.assign(feature_set="egemaps", classifier="rf", note="")


def draw_all(folder, clips, is_right, class_name, few_shot):
    def files(name):
        return {"dpi": 200, "notice": NOTICE} | {k: folder / f"{name}.{k}" for k in ("png", "pdf")}

    random, given = np.random.default_rng(0), folder / "given.npz"
    names = ["x" * 90, *make_extractor({"opensmile": "eGeMAPSv02"}, 16000).names[:19]]
    given.write_bytes(pickle.dumps(evaluated(clips, is_right)))
    draw_heatmap(given, TITLE, colormap="viridis", uar_range=[0.5, 1], **files("heatmap"))
    given.write_bytes(pickle.dumps(outcomes(clips, is_right)))
    for curve in ("roc", "precision_recall", "calibration"):
        draw_curve(given, curve, 200, class_name=class_name, **files(curve))
    write_csv(few_shot, given)
    draw_few_shot(given, **files("few_shot"))
    shap, rows = random.normal(size=(2, 50, len(names)))
    np.savez(given, shap=shap, rows=rows, names=names, method="exact linear SHAP", title=TITLE)
    shown = {"class_name": class_name, "top_features": 20}
    draw_beeswarm([given], colormap="viridis", **shown, **files("shap"))
    cells = [(one, name) for one in {clip.language for clip in clips} for name in names]
    tests = pd.DataFrame(sorted(cells), columns=["language", "feature"])
    write_csv(tests.assign(cles=random.random(len(cells))), given)
    draw_effect_sizes(given, **shown, **files("effect_sizes"))
    cles, size = random.random((2, len(names)))
    agreement = {"feature": names, "name": names, "shap_rank": range(1, 21), "mean_cles": cles}
    write_csv(pd.DataFrame(agreement | {"mean_abs_shap": size, "important": cles > 0.8}), given)
    draw_agreement(given, **files("shap_vs_mwu"))
