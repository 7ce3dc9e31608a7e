"""Describe a corpus and its findings in words, for the terminal and the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from abuse_acoustics.common.text import counted
from abuse_acoustics.corpus.clips import SPLITS, Clip, Corpus, Finding


def overview_rows(clips: list[Clip]) -> list[dict[str, str]]:
    """One row per language and split."""
    parts = defaultdict(list)
    for clip in clips:
        if clip.audio.digest and not clip.audio.fault:
            parts[clip.language, clip.split].append(clip)
    return [
        {
            "language": language,
            "split": split,
            "clips": f"{len(part):,}",
            "hours": f"{sum(clip.audio.seconds for clip in part) / 3600:.2f}",
            "abusive": f"{sum(clip.abusive for clip in part) / len(part):.0%}",
            "speakers": str(len({clip.speaker for clip in part} - {""}) or "unknown"),
            "formats": _tally(clip.audio.format for clip in part),
            "sample rates": _tally(f"{clip.audio.rate} Hz" for clip in part),
        }
        for language in sorted({language for language, _ in parts})
        for split in SPLITS
        if (part := parts.get((language, split)))
    ]


def overview_text(corpus: Corpus) -> str:
    if not (rows := overview_rows(corpus.clips)):
        return ""
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def findings_text(kind: str, findings: list[Finding], most: int | None = None) -> str:
    if not findings:
        return ""
    lines = [f"{counted(len(findings), kind)}:"]
    lines += [f"- {finding}" for finding in findings[:most]]
    if most and len(findings) > most:
        lines.append("- … 'abuse-acoustics check' lists the rest.")
    return "\n".join(lines)


def _tally(values: Iterable[str]) -> str:
    counts = Counter(values).most_common()
    return counts[0][0] if len(counts) == 1 else ", ".join(f"{name} ({n})" for name, n in counts)
