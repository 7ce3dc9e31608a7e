"""Read fields out of paths, as the setting `path_pattern` describes them."""

import re
import unicodedata

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Finding
from abuse_acoustics.corpus.suffixes import without_suffix

_TOKEN = re.compile(r"(\{[^{}/]*\}|\*\*/|\*|\?)")
_FIELD = re.compile(r"\{([^:]+)(?::([1-9]\d{0,2}))?\}")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "*": "[^/]*?", "?": "[^/]"}


class PathPattern:
    """
    >>> PathPattern("{speaker:2}???{label:1}*.wav").read("wav/03a01Wa.wav")
    ['03', 'W']
    """

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.fields: list[str] = []
        text = unicodedata.normalize("NFC", typed).replace("\\", "/").removeprefix("./")
        if re.search(r"\{[^{}:]*\}\{[^{}:]*\}", text):
            raise self._error("has two fields with nothing between them. Give a width: {speaker:2}")
        parts = "".join(map(self._expression, _TOKEN.split(text)))
        if not self.fields:
            raise self._error("has no field, such as {label}")
        # A pattern without folders describes the file's name, wherever the file lies.
        self._regex = re.compile(parts if "/" in text else f"(?:.*/)?{parts}", re.IGNORECASE)
        self._has_suffix = "." in text.rpartition("/")[2]

    def read(self, file: str) -> list[str] | None:
        file = unicodedata.normalize("NFC", file)
        match = self._regex.fullmatch(file if self._has_suffix else without_suffix(file))
        match = match or self._regex.fullmatch(without_suffix(file))
        return [value.strip() for value in match.groups()] if match else None

    def misfit(self, where: str) -> Finding:
        remedy = "Widen the pattern (* stands for any text), or move the file out of the corpus"
        return Finding(where, f"does not fit the path_pattern '{self.typed}'", remedy)

    def fits_nothing(self, files: list[str]) -> InputError:
        example = f"such as {files[0]}" if files else "and there is no audio file"
        return self._error(f"fits no file. It must match paths from the corpus's folder, {example}")

    def _expression(self, token: str) -> str:
        if field := _FIELD.fullmatch(token):
            name, width = field[1].strip(), field[2]
            if name in self.fields:
                return f"(?P=f{self.fields.index(name)})"
            self.fields.append(name)
            return f"(?P<f{len(self.fields) - 1}>[^/]{f'{{{width}}}' if width else '+?'})"
        if "{" in token or "}" in token:
            raise self._error("has a brace out of place. Write fields as {label} or {speaker:2}")
        return _WILDCARDS.get(token) or re.escape(token)

    def _error(self, what: str) -> InputError:
        return InputError(f"Setting 'path_pattern': '{self.typed}' {what}.")
