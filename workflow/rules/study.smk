from abuse_acoustics.corpus.clips import SYNTHETIC_MARKER
from abuse_acoustics.planning.costs import BOOKKEEPING

study = open_study(workflow, config)
settings = study.settings
RESULTS, CACHE, LOGS = study.results, study.cache, study.results / "logs"


report: "../report/workflow.rst"


wildcard_constraints:
    **dict.fromkeys(["feature_set", "classifier", "condition", "language", "variant"], "[^/]+"),
    split="train|test",
    seed=r"\d+",
    key="[0-9a-f]{16}",


# Results with fixed names depend on a stamp that is named after all that they are made from.
rule note_change:
    output:
        study.ledger.stamp_pattern,
    log:
        f"{CACHE}/logs/{{key}}.log",
    priority: BOOKKEEPING
    localrule: True
    run:
        study.stamp(wildcards.key)


recording = study.step(
    "report.record:write_record", lambda: dict(record=study.record(), notice=study.notice)
)


rule record_run:
    input:
        recording.inputs,
    output:
        **({"marker": f"{RESULTS}/{SYNTHETIC_MARKER}"} if study.notice else {}),
        path=f"{RESULTS}/run.json",
    log:
        f"{LOGS}/record_run.log",
    priority: recording.priority
    localrule: True
    resources:
        **recording.resources,
    run:
        launch(study, recording, wildcards, output, log)
