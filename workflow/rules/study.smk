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
    localrule: True
    priority: BOOKKEEPING
    run:
        study.stamp(wildcards.key)


recording = study.step("report.record:write_record", lambda: dict(record=study.record(), notice=study.notice))


rule record_run:
    input:
        recording.inputs,
    output:
        path=f"{RESULTS}/run.json",
    log:
        f"{LOGS}/record_run.log",
    localrule: True
    priority: recording.priority
    resources:
        **recording.resources,
    run:
        launch(study, recording, wildcards, output, log)
