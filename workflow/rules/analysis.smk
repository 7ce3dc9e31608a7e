chosen_rows = lambda: chosen(lambda model: study.rows(model.feature_set))
reading_chosen_rows = lambda: study.summary_cost(*{model.feature_set for model in study.candidates})
testing = study.step(
    "analysis.mann_whitney:compare_classes",
    lambda: dict(languages=chosen_rows()),
    cost=reading_chosen_rows,
)


rule compare_classes:
    input:
        testing.inputs,
    output:
        table=report(f"{RESULTS}/tables/mwu.csv", caption="../report/mwu.rst", category="Features"),
    log:
        f"{LOGS}/compare_classes.log",
    priority: testing.priority
    resources:
        **testing.resources,
    run:
        launch(study, testing, wildcards, output, log)


tests = lambda: testing.made(rules.compare_classes.output.table)
selection = study.step(
    "analysis.importance:select_features",
    lambda: dict(
        languages=chosen_rows(),
        tests=tests(),
        notice=study.notice,
        class_name="abusive",
        **settings.mann_whitney,
    ),
    cost=reading_chosen_rows,
)


rule select_features:
    input:
        selection.inputs,
    output:
        meaningful=f"{RESULTS}/tables/meaningful_features.csv",
        important=report(
            f"{RESULTS}/tables/important_features.csv",
            caption="../report/important_features.rst",
            category="Features",
        ),
        lower=f"{RESULTS}/tables/lower_features.csv",
        latex=f"{RESULTS}/tables/important_features.tex",
    log:
        f"{LOGS}/select_features.log",
    priority: selection.priority
    resources:
        **selection.resources,
    run:
        launch(study, selection, wildcards, output, log)


explaining = study.step(
    "analysis.explanation:explain_share",
    lambda share: dict(
        training=chosen(study.fits.final_training),
        most_clips=settings.shap_clips,
        share=int(share),
        shares=study.fits.shap_shares,
    ),
    over=lambda: [dict(share=str(share)) for share in range(study.fits.shap_shares)],
    cost=lambda share: max(map(study.fits.shap_cost, study.candidates)),
)


rule explain_share:
    input:
        explaining.inputs,
    output:
        explained=f"{CACHE}/shap/{{share}}.npz",
    log:
        f"{LOGS}/explain_share/{{share}}.log",
    priority: explaining.priority
    resources:
        **explaining.resources,
    run:
        launch(study, explaining, wildcards, output, log)


shap_shares = lambda: explaining.all_made(rules.explain_share.output.explained)
shap_table = study.step(
    "analysis.agreement:tabulate_shap", lambda: dict(shards=shap_shares()), cost=reading_chosen_rows
)


rule tabulate_shap:
    input:
        shap_table.inputs,
    output:
        table=f"{RESULTS}/tables/shap.csv",
    log:
        f"{LOGS}/tabulate_shap.log",
    priority: shap_table.priority
    resources:
        **shap_table.resources,
    run:
        launch(study, shap_table, wildcards, output, log)


agreement = study.step(
    "analysis.agreement:compare_shap_with_tests",
    lambda: dict(
        shards=shap_shares(),
        tests=tests(),
        important=selection.made(rules.select_features.output.important),
    ),
    cost=reading_chosen_rows,
)


rule compare_shap_with_tests:
    input:
        agreement.inputs,
    output:
        table=report(
            f"{RESULTS}/tables/shap_vs_mwu.csv",
            caption="../report/shap_vs_mwu.rst",
            category="Features",
        ),
        summary=f"{RESULTS}/tables/shap_vs_mwu_summary.csv",
    log:
        f"{LOGS}/compare_shap_with_tests.log",
    priority: agreement.priority
    resources:
        **agreement.resources,
    run:
        launch(study, agreement, wildcards, output, log)
