"""From the tests to meaningful and important features, and Table 2."""

from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.analysis.stand_ins import TestedSets, rows_to_test
from abuse_acoustics.common.tables import read_csv, write_csv, write_latex
from abuse_acoustics.common.text import capitalised
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import LanguageRows
from abuse_acoustics.features.names import readable

STATISTICS = [
    f"{label}_{statistic}"
    for label in ("non_abusive", "abusive")
    for statistic in ("mean", "q1", "median", "q3")
]


def select_features(
    features: list[Path],
    selection: list[Path],
    tested_sets: TestedSets,
    clips: list[Clip],
    tests: Path,
    alpha: float,
    min_cles: float,
    notice: str,
    class_name: str,
    meaningful: Path,
    important: Path,
    lower: Path,
    latex: Path,
) -> None:
    tested, languages = read_csv(tests), rows_to_test(features, selection, tested_sets, clips)
    found = meaningful_tests(tested, alpha, min_cles)
    write_csv(found, meaningful)
    tables = {}
    for direction, path in (("higher", important), ("lower", lower)):
        languages_of = found[found["direction"] == direction].groupby("feature", sort=False).size()
        everywhere = list(languages_of.index[languages_of == len(languages)])
        tables[direction] = describe_features(everywhere, languages, tested)
        write_csv(tables[direction], path)
    by_speaker = " by speaker" if tested["p_speakers"].notna().any() else ""
    rule = f"Holm-corrected p{by_speaker} < {alpha} and CLES > {min_cles}"
    _write_table_two(tables["higher"], class_name, f"({rule}). {notice}".strip(), latex)


def meaningful_tests(tested: pd.DataFrame, alpha: float, min_cles: float) -> pd.DataFrame:
    """The tests that pass the paper's one-sided rule (higher), or its mirror (lower).

    In a language whose speakers are known, the p-value by speaker decides.
    """
    is_higher, is_lower = tested["cles"] > min_cles, 1 - tested["cles"] > min_cles
    marked = tested.assign(direction=np.where(is_higher, "higher", "lower"))
    p = tested["p_speakers_holm"].fillna(tested["p_holm"])
    return marked[(p < alpha) & (is_higher | is_lower)]


def describe_features(
    features: list[str], languages: list[LanguageRows], tested: pd.DataFrame
) -> pd.DataFrame:
    """Table 2's row for each feature: its values by class over the corpus, and its mean CLES."""
    columns = pd.Index(languages[0].names()).get_indexer(features)
    values = np.concatenate([part.read()[:, columns] for part in languages], dtype=np.float64)
    abusive = np.concatenate([part.abusive() for part in languages])
    statistics = [
        row
        for of_class in (values[~abusive], values[abusive])
        for row in (of_class.mean(axis=0), *np.percentile(of_class, [25, 50, 75], axis=0))
    ]
    return pd.DataFrame(
        {"feature": features, "name": list(map(readable, features))}
        | dict(zip(STATISTICS, statistics, strict=True))
        | {"mean_cles": tested.groupby("feature")["cles"].mean()[features].to_numpy()}
    )


def _write_table_two(table: pd.DataFrame, class_name: str, caption_end: str, path: Path) -> None:
    rows = [
        [row["name"], *(f"{row[column]:z.2f}" for column in [*STATISTICS, "mean_cles"])]
        for row in table.to_dict("records")
    ]
    write_latex(
        path,
        f"Features that are higher in {class_name} clips in every language {caption_end}",
        [("", 1), (f"Non-{class_name}", 4), (capitalised(class_name), 4), ("", 1)],
        ["Feature", *["Mean", "Q1", "Median", "Q3"] * 2, "CLES"],
        rows or [["None", *[""] * 9]],
    )
