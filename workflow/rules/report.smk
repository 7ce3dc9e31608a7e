# The report shows an audit that is current, or that this run makes.
is_auditing = lambda: any(target.endswith("audit") for target in study.targets())
shown_audits = lambda: [table for table in audit_tables() if is_auditing() or study.has(table)]
reporting = study.step(
    "report.page:write_report",
    lambda: dict(
        record=recording.made(rules.record_run.output.path),
        clips=study.all_clips,
        overlaps=study.corpus.overlaps,
        chosen=chosen(tuple),
        class_name="abusive",
        chosen_rows=chosen_rows(),
        tables={
            "clips": clip_table.made(rules.list_clips.output.table),
            "intervals": combining.made(rules.combine_scores.output.intervals),
            "summary": ranking.made(rules.rank_models.output.summary),
            "ranking": ranked(),
            "differences": ranking.made(rules.rank_models.output.differences),
            "baselines": baseline_comparison.made(rules.compare_with_baselines.output.table),
            "mwu": tests(),
            "meaningful": selection.made(rules.select_features.output.meaningful),
            "important": selection.made(rules.select_features.output.important),
            "lower": selection.made(rules.select_features.output.lower),
            "agreement": agreement.made(rules.compare_shap_with_tests.output.summary),
            **{"audit": table for table in shown_audits()},
        },
        heatmaps={
            tuple(model): heatmaps.made(rules.draw_heatmap.output.png, **model._asdict())
            for model in study.models
        },
        figures={
            "shap": beeswarm.made(rules.draw_beeswarm.output.png),
            "agreement": agreement_figure.made(rules.draw_agreement.output.png),
            "effect_sizes": effect_sizes.made(rules.draw_effect_sizes.output.png),
        },
    ),
    cost=reading_chosen_rows,
)


rule write_report:
    input:
        reporting.inputs,
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{LOGS}/write_report.log",
    priority: reporting.priority
    localrule: True
    resources:
        **reporting.resources,
    run:
        launch(study, reporting, wildcards, output, log)
