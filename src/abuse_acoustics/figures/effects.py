"""Figures of effect sizes: by language, and against SHAP."""

from pathlib import Path

import seaborn

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.features.names import readable
from abuse_acoustics.figures.style import drawable, printed_figure

# From Okabe and Ito's colour-blind-safe palette.
_BLUE, _ORANGE = "#0072B2", "#D55E00"
_NAMED_FEATURES = 8
_LEADER_LINE = {"arrowstyle": "-", "color": "0.7", "linewidth": 0.4, "relpos": (0, 0.5)}


def draw_effect_sizes(
    tests: Path, notice: str, class_name: str, top_features: int, dpi: int, png: Path, pdf: Path
) -> None:
    cles = read_csv(tests).pivot(index="feature", columns="language", values="cles")
    strongest = (cles.mean(axis="columns") - 0.5).abs().nlargest(top_features).index
    cles = cles.loc[strongest].rename(index=lambda name: drawable(readable(name)), columns=drawable)
    inches = (max(0.42 * cles.shape[1], 2) + 3.6, 0.22 * len(cles) + 1.6)
    scale = f"CLES (over 0.5: higher in {drawable(class_name)} clips)"
    with printed_figure(
        inches, [*cles.index, *cles.columns, scale], notice, dpi, png, pdf
    ) as figure:
        axes = figure.subplots()
        seaborn.heatmap(
            cles,
            ax=axes,
            cmap="PuOr_r",
            vmin=0,
            vmax=1,
            annot=True,
            fmt=".2f",
            linewidths=0.5,
            cbar_kws={"label": scale},
            xticklabels=True,
            yticklabels=True,
        )
        axes.set(title="Largest effect sizes, by language", xlabel="", ylabel="")
        axes.set_xticklabels(cles.columns, rotation=40, ha="right", rotation_mode="anchor")
        axes.tick_params(axis="y", rotation=0)
        axes.tick_params(length=0)


def draw_agreement(agreement: Path, notice: str, dpi: int, png: Path, pdf: Path) -> None:
    features = read_csv(agreement)
    top = features.head(_NAMED_FEATURES)
    key = [f"{row.shap_rank}  {drawable(row.name)}" for row in top.itertuples()]
    with printed_figure((7, 3.6), key, notice, dpi, png, pdf) as figure:
        if features.empty:
            figure.text(0.5, 0.5, "Left out: an encoder's features have no names.", ha="center")
            return
        axes = figure.subplots()
        kinds = [(False, "Other features", _BLUE, "o"), (True, "Important by MWU", _ORANGE, "^")]
        for important, label, colour, marker in kinds:
            part = features[features["important"] == important]
            axes.scatter(
                part["mean_cles"],
                part["mean_abs_shap"],
                s=16,
                c=colour,
                marker=marker,
                label=f"{label} ({len(part):,})",
                alpha=0.8,
                linewidths=0,
            )
        for line, point in enumerate(top[["mean_cles", "mean_abs_shap"]].to_numpy()):
            axes.annotate(
                key[line],
                point,
                xytext=(1.08, 0.97 - 0.09 * line),
                textcoords="axes fraction",
                va="center",
                size=7,
                arrowprops=_LEADER_LINE,
            )
        axes.axvline(0.5, color="0.6", linewidth=0.6, zorder=0)
        axes.set(title="SHAP against Mann-Whitney", ylabel="Mean absolute SHAP value")
        axes.set_xlabel("Mean CLES over languages (0.5: no difference)")
        axes.legend(loc="lower left", bbox_to_anchor=(1.01, 0), frameon=False)
