"""Figures of effect sizes: by language, and against SHAP."""

from functools import partial
from pathlib import Path

import numpy as np

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.figures import grids
from abuse_acoustics.figures.lettering import drawable, text_inches, wrapped
from abuse_acoustics.figures.style import BLUE, COLUMN_INCHES, ORANGE, printed_figure

_NAMED_FEATURES = 8
_LEADER_LINE = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.4, "relpos": (0, 0.5)}


def draw_effect_sizes(
    tests: Path, notice: str, class_name: str, top_features: int, dpi: int, png: Path, pdf: Path
) -> None:
    cles = read_csv(tests).pivot(index="feature", columns="language", values="cles")
    cles = cles.loc[(cles.mean(axis="columns") - 0.5).abs().nlargest(top_features).index]
    names = list(map(grids.feature_name, cles.index))
    languages = list(grids.short_names(list(cles.columns)).values())
    scale = wrapped(f"CLES (over 0.5: higher in {drawable(class_name)} clips)", COLUMN_INCHES - 0.6)
    width = max(COLUMN_INCHES, grids.NARROWEST_CELL_INCHES * (len(languages) + 1))
    # Slanted names would push the rows, and their own names, to the right.
    longest = max(map(text_inches, languages))
    degrees = 0 if longest + 0.1 < width / len(languages) else 90
    inches = width, 0.27 * len(names) + (longest if degrees else 0.1) + 0.65
    title = "Largest effect sizes, by language"
    with printed_figure(
        inches, [*names, *languages, scale], notice, dpi, png, pdf, title
    ) as figure:
        axes = figure.subplots()
        # Every other row of the mesh is empty, to hold a name.
        rows = np.full((2 * len(names) - 1, len(languages)), np.nan)
        rows[::2] = cles
        edges = np.arange(len(languages) + 1) - 0.5, np.arange(len(rows) + 1) / 2 - 0.25
        mesh = axes.pcolormesh(*edges, rows, cmap="PuOr_r", vmin=0, vmax=1, ec="white", lw=0.5)
        write = partial(axes.text, ha="center", va="center_baseline", in_layout=False)
        for (row, column), value in np.ndenumerate(cles.to_numpy()):
            text = "" if np.isnan(value) else grids.short_number(f"{value:.2f}")
            write(column, row, text, color=grids.ink_on(mesh.cmap(value)))
        grids.name_rows(axes, names, above=0.34)
        grids.name_columns(axes, languages, range(len(languages)), degrees)
        axes.set_ylim(len(names) - 0.7, -0.7)
        grids.colour_bar(figure, mesh, scale)


def draw_agreement(agreement: Path, notice: str, dpi: int, png: Path, pdf: Path) -> None:
    features = read_csv(agreement)
    if features.empty:
        why = "Left out: an encoder's features have no names, and so no tests."
        with printed_figure((COLUMN_INCHES, 0.2), [], f"{why} {notice}", dpi, png, pdf):
            return
    top = features.head(_NAMED_FEATURES)
    key = [f"{row.shap_rank}: {grids.feature_name(row.feature)}" for row in top.itertuples()]
    footer, title = "\n".join([*key, notice]).strip(), "SHAP against Mann-Whitney"
    with printed_figure((COLUMN_INCHES, 2.6), [], footer, dpi, png, pdf, title) as figure:
        axes = figure.subplots()
        kinds = [(False, "Other", BLUE, "o", 8), (True, "Important by the tests", ORANGE, "^", 20)]
        for important, label, colour, marker, size in kinds:
            part = features[features["important"] == important]
            axes.scatter(
                part["mean_cles"],
                part["mean_abs_shap"],
                s=size,
                c=colour,
                marker=marker,
                label=f"{label} ({len(part):,})",
                alpha=0.8,
                linewidths=0,
            )
        for line, row in enumerate(top.itertuples()):
            axes.annotate(
                str(row.shap_rank),
                (row.mean_cles, row.mean_abs_shap),
                xytext=(1.04, 0.97 - 0.09 * line),
                textcoords="axes fraction",
                va="center",
                arrowprops=_LEADER_LINE,
            )
        axes.axvline(0.5, color="0.6", linewidth=0.6, zorder=0)
        axes.set(xlabel="Mean CLES (0.5: no difference)", ylabel="Mean absolute SHAP value")
        axes.legend(
            loc="lower right", bbox_to_anchor=(1.08, 1), ncols=2, handletextpad=0, columnspacing=0.5
        )
