# Which test clips the chosen model gets wrong, for whom and why, and the page that plays them.

from abuse_acoustics.study.error_jobs import audio_shards, explaining_cost

# One split or, under cross-validation, a split per fold.
TESTING = study.of_condition(ALL)
AUDIO_SHARDS = audio_shards(study)
outcomes = lambda _: jobs.path(rules.gather_outcomes.output.outcomes)
predictions = lambda models: [
    jobs.path(rules.write_predictions.output.table, **model._asdict()) for model in models
]


rule gather_outcomes:
    input:
        predictions=lambda _: predictions(settings.candidates),
        selection=selection(),
    output:
        outcomes=CACHE / "outcomes/{key}.pickle",
    log:
        LOGS / "gather_outcomes/{key}.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="evaluation.outcomes:gather_outcomes",
        clips=study.clips,
        candidates=study.recipes(settings.candidates),
        seed=settings.seeds[0],
    run:
        call(input, output, params, log)


rule list_errors:
    input:
        outcomes=outcomes,
        predictions=lambda _: predictions(settings.models),
    output:
        errors=report(TABLES / "errors.csv", caption="../report/errors.rst", category="Errors"),
        confusion=TABLES / "confusion.csv",
    log:
        LOGS / "list_errors.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="evaluation.errors:list_errors",
        seed=settings.seeds[0],
    run:
        call(input, output, params, log)


rule score_subgroups:
    input:
        outcomes=outcomes,
    output:
        table=report(TABLES / "subgroups.csv", caption="../report/subgroups.rst", category="Errors"),
    log:
        LOGS / "score_subgroups.log",
    priority: SUMMARY
    resources:
        **requests(lambda _: table_cost(study, seconds=1 + len(study.clips.value) / 1_000)),
    params:
        function="evaluation.subgroups:write_subgroups",
        grouping=settings.grouping,
        resamples=settings.bootstrap_draws,
    run:
        call(input, output, params, log)


rule explain_errors:
    input:
        outcomes=outcomes,
        features=chosen_matrices,
        picks=lambda w: chosen_picks(w.split),
    output:
        drivers=CACHE / "drivers/{split}.{key}.json",
    log:
        LOGS / "explain_errors/{split}.{key}.log",
    priority: SUMMARY
    group:
        "error_drivers"
    resources:
        **requests(lambda w: explaining_cost(study, w.split)),
        gpu=lambda w: explaining_cost(study, w.split).gpus,
    params:
        function="analysis.drivers:explain_errors",
        split=lambda w: TESTING[w.split],
        candidates=study.recipes(settings.candidates),
        seed=settings.seeds[0],
        most_clips=settings.shap_clips,
        root=study.root,
    run:
        call(input, output, params, log, resources.gpu)


rule encode_errors:
    input:
        outcomes=outcomes,
    output:
        audio=RESULTS / "errors_audio/{shard}.js",
    log:
        LOGS / "encode_errors/{shard}.log",
    priority: SUMMARY
    group:
        "error_audio"
    resources:
        **requests(lambda _: table_cost(study, seconds=10)),
    params:
        function="report.error_audio:encode_errors",
        root=study.root,
        shard=lambda w: int(w.shard),
        shards=len(AUDIO_SHARDS),
    run:
        call(input, output, params, log)


error_audio = expand(rules.encode_errors.output.audio, shard=AUDIO_SHARDS)


rule write_error_page:
    input:
        outcomes=outcomes,
        errors=rules.list_errors.output.errors,
        drivers=lambda _: [jobs.path(rules.explain_errors.output.drivers, split=s) for s in TESTING],
        after=error_audio,
    output:
        page=RESULTS / "errors.html",
    log:
        LOGS / "write_error_page.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="report.error_page:write_error_page",
        audio=list(map(jobs.name, error_audio)),
        corpus_name=keyed(study.record.name),
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)
