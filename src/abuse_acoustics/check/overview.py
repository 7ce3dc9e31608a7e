"""Describe a corpus and its findings in words, for the terminal and the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from abuse_acoustics.common.text import aligned, counted
from abuse_acoustics.corpus.clips import SPLITS, Clip, Corpus, Finding

_REST = "'abuse-acoustics check --all' lists the rest."


def overview_rows(clips: list[Clip], class_name: str = "abusive") -> list[dict[str, str]]:
    """One row per language and split."""
    parts = defaultdict(list)
    for clip in clips:
        if clip.audio.digest and not clip.audio.fault:
            parts[clip.language, clip.split].append(clip)
    return [
        {
            "language": language,
            "split": split or "any",
            "clips": f"{len(part):,}",
            "hours": f"{sum(clip.audio.seconds for clip in part) / 3600:.2f}",
            class_name: f"{sum(clip.abusive for clip in part) / len(part):.0%}",
            "speakers": str(len({clip.speaker for clip in part} - {""}) or "unknown"),
            "formats": _tally(clip.audio.format for clip in part),
            "sample rates": _tally(f"{clip.audio.rate} Hz" for clip in part),
        }
        for language in sorted({language for language, _ in parts})
        for split in (*SPLITS, "")
        if (part := parts.get((language, split)))
    ]


def overview_text(corpus: Corpus, class_name: str) -> str:
    if not (rows := overview_rows(corpus.clips, class_name)):
        return ""
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    return aligned(lines)


def understood_text(corpus: Corpus) -> str:
    return "\n".join(corpus.understood)


def findings_text(
    kind: str, findings: list[Finding], most: int | None = None, lists_all: bool = False
) -> str:
    """Findings by cause, for at most `most` causes, each with a count and its first few rows."""
    if not findings:
        return ""
    by_cause = defaultdict(list)
    for finding in findings:
        by_cause[finding.cause or finding.what, finding.remedy].append(finding)
    lines = [f"{counted(len(findings), kind)}:"]
    for (cause, remedy), same in list(by_cause.items())[:most]:
        if len(same) == 1:
            lines.append(f"- {same[0]}")
            continue
        shown = same if lists_all else same[: same[0].shown]
        lines.append(f"- {len(same):,} times, {cause}. {remedy}.")
        lines += [f"    {one.where}: {one.what}" for one in shown]
        if len(shown) < len(same):
            lines.append(f"    … and {len(same) - len(shown):,} more; {_REST}")
    if most and len(by_cause) > most:
        lines.append(f"- … {_REST}")
    return "\n".join(lines)


def _tally(values: Iterable[str]) -> str:
    counts = Counter(values).most_common()
    return counts[0][0] if len(counts) == 1 else ", ".join(f"{name} ({n})" for name, n in counts)
