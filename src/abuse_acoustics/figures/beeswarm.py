"""Figure 2: each test clip's SHAP value for the most influential features."""

from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.shap_values import read_shap
from abuse_acoustics.features.names import readable
from abuse_acoustics.figures.style import drawable, printed_figure

_BINS = 100


def draw_beeswarm(
    shards: list[Path],
    notice: str,
    class_name: str,
    colormap: str,
    top_features: int,
    dpi: int,
    png: Path,
    pdf: Path,
) -> None:
    values = read_shap(shards)
    top = np.argsort(-values.mean_abs, kind="stable")[:top_features]
    labels = [drawable(readable(values.names[column])) for column in top]
    shap = values.shap[:, top]
    edges = np.linspace(shap.min(), shap.max(), _BINS)
    heights = np.column_stack([row + _offsets(column, edges) for row, column in enumerate(shap.T)])
    footer = f"One dot per test clip ({len(shap):,}); {values.method}. {notice}".strip()
    axis = f"SHAP value (right: towards {drawable(class_name)})"
    with printed_figure(
        (7, 0.25 * len(top) + 1.3), [*labels, axis], footer, dpi, png, pdf
    ) as figure:
        axes = figure.subplots()
        axes.axvline(0, color="0.6", linewidth=0.6, zorder=0)
        dots = axes.scatter(
            shap,
            heights,
            c=_low_to_high(values.rows[:, top]),
            cmap=colormap,
            vmin=0,
            vmax=1,
            s=6,
            linewidths=0,
            rasterized=True,
        )
        axes.set_yticks(range(len(top)), labels)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(title=values.title, xlabel=axis)
        axes.set_ylim(len(top) - 0.4, -0.6)
        bar = figure.colorbar(dots, label="Feature value", aspect=40)
        bar.set_ticks([0, 1], labels=["Low", "High"])


def _offsets(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Spread dots in proportion to how many share their bin."""
    bins = np.digitize(values, edges)
    crowding = np.bincount(bins)[bins]
    return np.random.default_rng(0).uniform(-0.4, 0.4, len(values)) * crowding / crowding.max()


def _low_to_high(rows: np.ndarray) -> np.ndarray:
    low, high = np.percentile(rows, [5, 95], axis=0)
    return np.divide(rows - low, high - low, out=np.full(rows.shape, 0.5), where=high > low)
