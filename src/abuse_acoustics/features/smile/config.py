"""Build one openSMILE configuration from the installed ones.

eGeMAPS and ComParE frame, window and transform the signal in the same way. Doing that once
for both gives the same bits in less time.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SOURCE = "extsource"
_SOURCE_FILE = "shared/standard_external_wave_input.conf.inc"
_INCLUDE = re.compile(r"\\\{(.*)\}")
_OPTION = re.compile(r"\\cm\[(\w+)(?:\(\w\))?(?:\{([^}]*)\})?[^\]]*\]")
_BLOCK_COMMENT = re.compile(r"^\s*/\*.*?\*/", re.DOTALL | re.MULTILINE)
_SECTION = re.compile(r"\[(\w+):(\w+)\]")
_INSTANCE = re.compile(r"instance\[(\w+)\]\.type")
_READS, _WRITES = "reader.dmLevel", "writer.dmLevel"
_SAME_AS_UNSET = {("zeroPadSymmetric", "1")}


@dataclass
class Component:
    name: str
    kind: str
    settings: dict[str, str]

    @property
    def reads(self) -> list[str]:
        lists = (levels for key, levels in self.settings.items() if _is_reader(key))
        return [level for levels in lists for level in _split(levels)]

    def work(self) -> tuple[object, ...]:
        """Equal for two components that compute the same, wherever they buffer it."""
        settings = set(self.settings.items()) - _SAME_AS_UNSET
        return self.kind, frozenset(item for item in settings if not item[0].startswith("writer."))


def sink_name(index: int) -> str:
    return f"sink{index}"


def build_config(root: Path, config_files: Sequence[str], rate: int) -> str:
    """One configuration that sends each file's functionals to its own sink, in order."""
    kept: list[Component] = []
    for index, config_file in enumerate(config_files):
        components = _read_components(root, config_file, rate)
        sink = Component(sink_name(index), "cExternalSink", {_READS: _functionals(components)})
        needed = _feeding(sink, [*components, sink])
        kept += _not_yet_done(needed, kept, f"_{index}" if index else "")
    return _render(kept)


def _functionals(components: list[Component]) -> str:
    """The levels to read. A sink can join them itself, which halves ComParE's start-up."""
    last = next(part for part in components if part.settings.get(_WRITES) == "func")
    return last.settings[_READS if last.kind == "cVectorConcat" else _WRITES]


def _not_yet_done(
    components: list[Component], done: list[Component], suffix: str
) -> list[Component]:
    """One set's components, less those whose results an earlier set already computes."""
    twins = {component.work(): component for component in done}
    renamed = {
        level: level + suffix for part in components if (level := part.settings.get(_WRITES))
    }
    remaining = []
    for component in components:
        own_level = component.settings.get(_WRITES, "")
        for key, levels in component.settings.items():
            if key.endswith(".dmLevel"):
                component.settings[key] = ";".join(renamed[level] for level in _split(levels))
        if twin := twins.get(component.work()):
            renamed[own_level] = twin.settings[_WRITES]
        else:
            remaining.append(component)
    for component in remaining:
        if _WRITES in component.settings:
            component.name += suffix
    return remaining


def _feeding(sink: Component, components: list[Component]) -> list[Component]:
    """The components that the sink depends on, in their stock order."""
    writers = {part.settings[_WRITES]: part for part in components if _WRITES in part.settings}
    needed, waiting = set(), [sink]
    while waiting:
        component = waiting.pop()
        if component.name not in needed:
            needed.add(component.name)
            waiting += [writers[level] for level in component.reads]
    return [component for component in components if component.name in needed]


def _read_components(root: Path, config_file: str, rate: int) -> list[Component]:
    # The options that opensmile.Smile passes.
    options = {
        "source": str(root / _SOURCE_FILE),
        "sink": "",
        "sampleRate": str(rate),
        "bufferModeRbConf": str(root / "shared/BufferModeRb.conf.inc"),
        "frameModeFunctionalsConf": str(root / "shared/FrameModeFunctionals.conf.inc"),
    }
    kinds: dict[str, str] = {}
    sections: dict[str, dict[str, str]] = {}
    section: dict[str, str] = {}
    for line in _lines(root / config_file, options):
        key, _, value = (part.strip() for part in line.partition("="))
        if header := _SECTION.match(line):
            section = sections.setdefault(header[1], {})
        elif instance := _INSTANCE.match(key):
            kinds[instance[1]] = value
        else:
            section[key] = value
    return [Component(name, kind, sections.get(name, {})) for name, kind in kinds.items()]


def _lines(path: Path, options: dict[str, str]) -> Iterator[str]:
    """A file's lines without comments, and with its options and includes filled in."""
    for raw in _BLOCK_COMMENT.sub("", path.read_text("latin-1")).splitlines():
        line = raw.partition("//")[0].strip()
        if not line or line[0] in ";#%":
            continue
        line = _OPTION.sub(lambda option: options.setdefault(option[1], option[2]), line)
        if not (include := _INCLUDE.fullmatch(line)):
            yield line
        elif include[1]:
            yield from _lines(path.parent / include[1], options)


def _render(components: list[Component]) -> str:
    lines = ["[componentInstances:cComponentManager]", "instance[dataMemory].type=cDataMemory"]
    lines += [f"instance[{part.name}].type={part.kind}" for part in components]
    for component in components:
        lines.append(f"[{component.name}:{component.kind}]")
        lines += [f"{key}={value}" for key, value in component.settings.items()]
    return "\n".join(lines) + "\n"


def _is_reader(key: str) -> bool:
    return key.endswith(".dmLevel") and key != _WRITES


def _split(levels: str) -> list[str]:
    return [level.strip() for level in levels.split(";") if level.strip()]
