# Which features matter: Mann-Whitney tests, Table 2, SHAP, and how far those agree.

SHARDS = math.ceil(min(len(study.splits[ALL].explained), settings.shap_clips) / 1_000)
shap_shards = lambda _: [
    jobs.path(rules.explain_shard.output.explained, shard=shard) for shard in range(SHARDS)
]
TESTED_SETS = sorted(set(settings.tested_sets.values()))
tested_matrices = lambda _: [path for name in TESTED_SETS for path in matrices(name)]
READS_TESTED = requests(lambda _: table_cost(study, *TESTED_SETS))


rule compare_classes:
    input:
        features=tested_matrices,
        selection=selection(),
    output:
        table=report(TABLES / "mwu.csv", caption="../report/mwu.rst", category="Features"),
    log:
        LOGS / "compare_classes.log",
    priority: SUMMARY
    resources:
        **READS_TESTED,
    params:
        function="analysis.mann_whitney:compare_classes",
        tested_sets=settings.tested_sets,
        clips=study.clips,
    run:
        call(input, output, params, log)


rule select_features:
    input:
        features=tested_matrices,
        selection=selection(),
        tests=rules.compare_classes.output.table,
    output:
        meaningful=TABLES / "meaningful_features.csv",
        important=report(
            TABLES / "important_features.csv",
            caption="../report/important_features.rst",
            category="Features",
        ),
        lower=TABLES / "lower_features.csv",
        latex=TABLES / "important_features.tex",
    log:
        LOGS / "select_features.log",
    priority: SUMMARY
    resources:
        **READS_TESTED,
    params:
        function="analysis.importance:select_features",
        tested_sets=settings.tested_sets,
        clips=study.clips,
        alpha=settings.mann_whitney["alpha"],
        min_cles=settings.mann_whitney["min_cles"],
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)


rule explain_shard:
    input:
        model=lambda _: jobs.path(rules.fit_chosen.output.model),
        features=chosen_matrices,
    output:
        explained=CACHE / "shap/{shard}.{key}.npz",
    log:
        LOGS / "explain_shard/{shard}.{key}.log",
    priority: CHOSEN
    resources:
        **requests(lambda _: chosen_cost(study, ALL, 0, seconds=7e-3 * len(study.clips.value))),
    params:
        function="analysis.explanation:explain_shard",
        most_clips=settings.shap_clips,
        shard=lambda w: int(w.shard),
        shards=SHARDS,
    run:
        call(input, output, params, log)


rule tabulate_shap:
    input:
        shards=shap_shards,
    output:
        table=TABLES / "shap.csv",
    log:
        LOGS / "tabulate_shap.log",
    priority: SUMMARY
    resources:
        **READS_CHOSEN,
    params:
        function="analysis.agreement:tabulate_shap",
    run:
        call(input, output, params, log)


rule compare_shap_with_tests:
    input:
        shards=shap_shards,
        tests=rules.compare_classes.output.table,
        important=rules.select_features.output.important,
        selection=selection(),
    output:
        table=report(
            TABLES / "shap_vs_mwu.csv", caption="../report/shap_vs_mwu.rst", category="Features"
        ),
        summary=TABLES / "shap_vs_mwu_summary.csv",
    log:
        LOGS / "compare_shap_with_tests.log",
    priority: SUMMARY
    resources:
        **READS_CHOSEN,
    params:
        function="analysis.agreement:compare_shap_with_tests",
        tested_sets=settings.tested_sets,
    run:
        call(input, output, params, log)
