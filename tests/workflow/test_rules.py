"""Each rule's named inputs, parameters and outputs are its function's arguments."""

import inspect
import json
import pkgutil
import subprocess

from abuse_acoustics.bundled import ROOT

from studies import BIN, SMALL

LISTING = f"""
config.update({SMALL!r})

include: {str(ROOT / "workflow/Snakefile")!r}

import json
names = lambda rule: [*rule.input.keys(), *rule.params.keys(), *rule.output.keys()]
named = lambda items: {{n for a, b in items._names.values() for n in range(a, b or a + 1)}}
parts = lambda rule: (rule.input, rule.params, rule.output)
unnamed = lambda rule: [len(items) - len(named(items)) for items in parts(rule)]
found = [(one.params.function, names(one), unnamed(one)) for one in workflow.rules if one.output]
Path("rules.json").write_text(json.dumps(found))
"""


def test_every_rule_fits_its_function(study):
    (study.folder / "Snakefile").write_text(LISTING)
    subprocess.run([BIN / "snakemake", "--list-rules"], cwd=study.folder, check=True)
    rules = json.loads((study.folder / "rules.json").read_text())
    assert len(rules) > 20
    for function, names, unnamed in rules:
        arguments = inspect.signature(pkgutil.resolve_name(f"abuse_acoustics.{function}"))
        assert {*names} - {"function", "after"} == {*arguments.parameters}, function
        assert unnamed == [0, 0, 0], function
