"""Figure 2: each test clip's SHAP value for the most influential features."""

from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.shap_values import read_shap
from abuse_acoustics.figures.grids import colour_bar, feature_name, name_rows
from abuse_acoustics.figures.lettering import drawable, wrapped
from abuse_acoustics.figures.style import COLUMN_INCHES, printed_figure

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
    labels = [feature_name(values.names[column]) for column in top]
    shap = values.shap[:, top]
    edges = np.linspace(shap.min(), shap.max(), _BINS)
    heights = np.column_stack([row + _offsets(column, edges) for row, column in enumerate(shap.T)])
    footer = f"One dot per clip ({len(shap):,}); {values.method}. {notice}".strip()
    axis = wrapped(f"SHAP value (right: towards {drawable(class_name)})", COLUMN_INCHES - 0.4)
    inches = COLUMN_INCHES, 0.25 * len(top) + 1
    with printed_figure(inches, [*labels, axis], footer, dpi, png, pdf, values.title) as figure:
        axes = figure.subplots()
        rows = np.arange(len(top))
        axes.vlines(0 * rows, rows - 0.26, rows + 0.26, color="0.4", linewidth=0.5)
        for row in range(len(top)):
            axes.axhline(row, color="0.85", linewidth=0.4, zorder=0)
        dots = axes.scatter(
            shap,
            heights,
            c=_low_to_high(values.rows[:, top]),
            cmap=colormap,
            vmin=0,
            vmax=1,
            s=3,
            linewidths=0,
            rasterized=True,
        )
        name_rows(axes, labels, above=0.35)
        axes.set(xlabel=axis, ylim=(len(top) - 0.6, -0.75))
        axes.locator_params("x", nbins=5)
        bar = colour_bar(figure, dots, "Feature value")
        bar.set_ticks([0, 1], labels=["Low", "High"])


def _offsets(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Spread dots in proportion to how many share their bin."""
    bins = np.digitize(values, edges)
    crowding = np.bincount(bins)[bins]
    return np.random.default_rng(0).uniform(-0.22, 0.22, len(values)) * crowding / crowding.max()


def _low_to_high(rows: np.ndarray) -> np.ndarray:
    low, high = np.percentile(rows, [5, 95], axis=0)
    return np.divide(rows - low, high - low, out=np.full(rows.shape, 0.5), where=high > low)
