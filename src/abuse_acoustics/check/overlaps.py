"""Find what makes scores look better or worse than they are: shared audio, speakers, recordings."""

from collections import defaultdict
from collections.abc import Iterator

from abuse_acoustics.corpus.clips import Clip, Corpus, Finding
from abuse_acoustics.corpus.names import listed


def flag_overlaps(corpus: Corpus) -> None:
    """Add a warning to the corpus, and a flag to its clips, for each overlap."""
    flags: dict[str, list[str]] = defaultdict(list)
    usable = corpus.usable
    found = (*_shared_audio(usable), *_shared_speakers(usable), *_shared_recordings(usable))
    for clips, flag, finding in found:
        corpus.overlaps.append(finding)
        for clip in clips:
            flags[clip.id].append(flag)
    corpus.clips = [
        clip._replace(warnings=(*clip.warnings, *flags[clip.id])) if clip.id in flags else clip
        for clip in corpus.clips
    ]


def _shared_audio(clips: list[Clip]) -> Iterator[tuple[list[Clip], str, Finding]]:
    by_audio = defaultdict(list)
    for clip in clips:
        by_audio[clip.audio.digest].append(clip)
    for same in by_audio.values():
        if len(same) == 1:
            continue
        traits = []
        if len({clip.split for clip in same}) > 1:
            traits.append("in train and test")
        if len({clip.abusive for clip in same}) > 1:
            traits.append("with both labels")
        what = f"identical audio {', '.join(traits) or 'under several names'}"
        yield same, what, Finding(listed(clip.id for clip in same), what, "Keep one copy")


def _shared_speakers(clips: list[Clip]) -> Iterator[tuple[list[Clip], str, Finding]]:
    by_speaker = defaultdict(list)
    for clip in clips:
        if clip.speaker:
            by_speaker[clip.speaker].append(clip)
    for speaker, spoken in by_speaker.items():
        if len({clip.split for clip in spoken}) == 1:
            continue
        languages = sorted({clip.language for clip in spoken})
        remedy = "Move the speaker to one side"
        if len(languages) > 1:
            remedy += ", or give different people different ids"
        what = "speaker in train and test"
        yield spoken, what, Finding(f"{speaker} ({', '.join(languages)})", what, remedy)


def _shared_recordings(clips: list[Clip]) -> Iterator[tuple[list[Clip], str, Finding]]:
    by_file = defaultdict(list)
    for clip in clips:
        by_file[clip.file].append(clip)
    what = "recording in train and test"
    for file, segments in by_file.items():
        if len({clip.split for clip in segments}) > 1:
            yield segments, what, Finding(file, what, "Move all its segments to one side")
