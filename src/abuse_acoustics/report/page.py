"""Put findings, tables and figures into one HTML file that needs nothing else."""

import base64
import json
from pathlib import Path
from typing import Any

import yaml

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.common.text import number
from abuse_acoustics.corpus.clips import Clip, Finding
from abuse_acoustics.evaluation.columns import Pair
from abuse_acoustics.evaluation.estimates import FEWEST_SPEAKERS, ROUGH_UNDER
from abuse_acoustics.features.matrix import LanguageRows
from abuse_acoustics.models.selection import chosen_rows, selected
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report import sections, subgroups, tuning
from abuse_acoustics.report.caveats import rank_test_notes
from abuse_acoustics.report.claims import is_chosen_over_chance
from abuse_acoustics.report.comparison import comparison_tables, is_adima
from abuse_acoustics.report.encoders import encoder_tables
from abuse_acoustics.report.findings import answers
from abuse_acoustics.report.glossary import model_terms
from abuse_acoustics.report.protocol import protocol_paragraph
from abuse_acoustics.report.results import Results
from abuse_acoustics.report.templates import rendered
from abuse_acoustics.report.verdict import limits, verdict
from abuse_acoustics.splits.conditions import ALL


def write_report(
    record: Path,
    features: list[Path],
    selection: list[Path],
    tables: list[Path],
    heatmaps: list[Path],
    figures: list[Path],
    clips: list[Clip],
    overlaps: list[Finding],
    models: list[Pair],
    named: Pair | None,
    tone_sets: list[str],
    encoder_sets: list[str],
    page: Path,
) -> None:
    """Tables and figures go by their files' names. `named` is None with chosen=best."""
    run, chosen = json.loads(record.read_bytes()), selected(selection) or named
    assert chosen
    frames = {path.stem: read_csv(path) for path in tables + selection}
    languages = chosen_rows(features, selection, [clip for clip in clips if not clip.audio.fault])
    pictures = dict(zip(models, heatmaps, strict=True)), {path.stem: path for path in figures}
    class_name = run["settings"]["class_name"]
    results = Results(frames, chosen, overlaps, class_name, tone_sets, encoder_sets)
    page.write_text(report_html(results, run, clips, languages, *pictures), "utf-8")


def report_html(
    results: Results,
    run: dict[str, Any],
    clips: list[Clip],
    languages: list[LanguageRows],
    heatmaps: dict[Pair, Path],
    figures: dict[str, Path],
) -> str:
    """`run` is the record of the run, and the paths are PNG files."""
    chosen = results.chosen
    agreement = results.rows("shap_vs_mwu_summary")[0]
    is_comparable = not run["corpus"]["synthetic"] and is_adima(clips)
    dpi = run["settings"]["figures"]["dpi"]
    return rendered(
        "resources/report.html",
        parts="resources/report_parts.html",
        styles=["resources/page.css", "resources/report.css"],
        run=run,
        settings_text=yaml.safe_dump(
            run["settings"], allow_unicode=True, sort_keys=False, default_flow_style=None
        ),
        languages=len({clip.language for clip in clips if not clip.audio.fault}),
        chosen=model_title(*chosen),
        class_name=results.class_name,
        verdict=verdict(results),
        limits=list(limits(results)),
        model_terms=model_terms(heatmaps),
        answers=answers(results),
        confusion_table=subgroups.confusion_table(results),
        subgroup_tables=subgroups.subgroup_tables(results),
        shares_speakers=results.shares_speakers,
        rough_under=ROUGH_UNDER,
        corpus_tables=sections.corpus_tables(results, clips),
        score_tables=sections.score_tables(results),
        selection_tables=sections.selection_tables(results),
        search_tables=tuning.search_tables(results),
        encoder_tables=encoder_tables(results),
        few_shot_tables=tuning.few_shot_tables(results),
        protocol=protocol_paragraph(run["settings"], clips, "few_shot" in results.tables),
        baseline_tables=sections.baseline_tables(results),
        feature_tables=sections.feature_tables(results),
        audit_tables=sections.audit_tables(results),
        comparison_tables=comparison_tables(results, languages) if is_comparable else [],
        agreement=agreement,
        rank_correlation=number(agreement["rank_correlation"]),
        rank_test_notes=rank_test_notes(results, clips, run["settings"]["mann_whitney"]["alpha"]),
        is_across_languages=results.best["condition"] != ALL,
        is_chosen_over_chance=is_chosen_over_chance(results),
        has_encoder=bool(results.encoder_sets),
        any_adapts=results.tables["ranking"]["adapts"].any(),
        fewest_speakers=FEWEST_SPEAKERS,
        heatmaps={model_title(*model): _embedded(path, dpi) for model, path in heatmaps.items()},
        figures={name: _embedded(path, dpi) for name, path in figures.items()},
    )


def _embedded(png: Path, dpi: int) -> dict[str, object]:
    content = png.read_bytes()
    pixels_across = int.from_bytes(content[16:20])  # where a PNG's header has it
    source = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    return {"source": source, "inches": round(pixels_across / dpi, 2)}
