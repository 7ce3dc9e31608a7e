"""Users' text stays text wherever it is written."""

import csv
from urllib.parse import unquote

import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st

from abuse_acoustics.common.files import path_safe
from abuse_acoustics.common.tables import latex_text, read_csv, write_csv

NAMES = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1)


@given(names=st.lists(NAMES, min_size=1))
@example(names=["NA", "None", "", "=1+1", "'=1", "-x", "@a", "हिन्दी"])
@example(names=["007", "1e3"])
def test_names_survive_a_csv_and_are_no_formulas(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    write_csv(pd.DataFrame({"speaker": names, "lead": -1.5}), path)
    assert read_csv(path).to_dict("list") == {"speaker": names, "lead": [-1.5] * len(names)}
    with path.open(encoding="utf-8", newline="") as file:
        assert not [row for row in csv.reader(file) if row[0].startswith(tuple("=+-@"))]


@given(NAMES)
@example("../{a}/$b%2F")
def test_a_name_becomes_one_plain_part_of_a_path(name):
    safe = path_safe(name)
    assert unquote(safe) == name
    assert not set(safe) & set("/{}$'\"") and not safe.startswith(".")


def test_latex_commands_are_spelt_out():
    assert latex_text(r"\input{a_b} & 5% $") == r"\textbackslash{}input\{a\_b\} \& 5\% \$"
