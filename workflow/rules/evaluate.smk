# Predictions → scores with intervals → Table 1, the ranking, the baselines and the audit.


rule score_model:
    input:
        fits=lambda w: fits(w.feature_set, w.classifier),
    output:
        evaluation=CACHE / "evaluations/{feature_set}/{classifier}.{key}.pickle",
    log:
        LOGS / "score_model/{feature_set}/{classifier}.{key}.log",
    priority: SUMMARY
    group:
        "scoring"
    resources:
        **SMALL,
    params:
        function="evaluation.scores:score_model",
        clips=study.clips,
        splits=SPLITS,
        seeds=settings.seeds,
        resamples=settings.bootstrap_draws,
    run:
        call(input, output, params, log)


rule write_predictions:
    input:
        fits=lambda w: fits(w.feature_set, w.classifier),
    output:
        table=RESULTS / "predictions/{feature_set}/{classifier}.parquet",
    log:
        LOGS / "write_predictions/{feature_set}/{classifier}.log",
    priority: SUMMARY
    group:
        "scoring"
    resources:
        **requests(lambda _: table_cost(study, seconds=0.2)),
    params:
        function="evaluation.scores:write_predictions",
        clips=study.clips,
        splits=SPLITS,
        seeds=settings.seeds,
    run:
        call(input, output, params, log)


rule combine_scores:
    input:
        evaluations=lambda _: evaluations(),
    output:
        scores=report(TABLES / "scores.csv", caption="../report/scores.rst", category="Scores"),
        intervals=TABLES / "intervals.csv",
    log:
        LOGS / "combine_scores.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="evaluation.summary:combine_scores",
        models=settings.models,
    run:
        call(input, output, params, log)


rule rank_models:
    input:
        evaluations=lambda _: evaluations(),
    output:
        summary=report(TABLES / "summary.csv", caption="../report/summary.rst", category="Scores"),
        latex=TABLES / "summary.tex",
        latex_intervals=TABLES / "summary_intervals.tex",
        ranking=report(TABLES / "ranking.csv", caption="../report/ranking.rst", category="Scores"),
        differences=TABLES / "differences.csv",
    log:
        LOGS / "rank_models.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="evaluation.summary:rank_models",
        recipes=study.recipes(settings.models),
        margin=settings.ranking_margin,
        notice=study.notice,
    run:
        call(input, output, params, log)


rule fit_baselines:
    input:
        features=lambda _: matrices(settings.baseline_set),
    output:
        evaluations=CACHE / "baselines/{key}.pickle",
    log:
        LOGS / "fit_baselines/{key}.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="evaluation.baselines:fit_baselines",
        # Balanced, or uneven classes would make a weak feature look useless and flatter the model.
        classifier=keyed_classifier(Classifier(LOGISTIC, {"class_weight": "balanced"})),
        clips=study.clips,
        splits=SPLITS,
        resamples=settings.bootstrap_draws,
    run:
        call(input, output, params, log)


rule compare_with_baselines:
    input:
        evaluations=lambda _: evaluations(),
        baselines=lambda _: jobs.path(rules.fit_baselines.output.evaluations),
    output:
        table=report(TABLES / "baselines.csv", caption="../report/baselines.rst", category="Scores"),
    log:
        LOGS / "compare_with_baselines.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="evaluation.baselines:compare_with_baselines",
        recipes=study.recipes(settings.models),
    run:
        call(input, output, params, log)


# The chosen model is trained anew on the REFITTED variants, and only tested on the PERTURBED.
rule write_audit:
    input:
        evaluations=lambda _: evaluations(audited("", *REFITTED)),
        fits=lambda _: [
            path
            for split in study.of_condition(ALL)
            for model in audited("", *PERTURBED)
            for path in fits(*model, [split])
        ],
    output:
        table=report(TABLES / "audit.csv", caption="../report/audit.rst", category="Scores"),
    log:
        LOGS / "write_audit.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="evaluation.audit:write_audit",
        clips=study.clips,
        splits=keyed(list(study.of_condition(ALL).values())),
        resamples=settings.bootstrap_draws,
    run:
        call(input, output, params, log)
