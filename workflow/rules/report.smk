# How the results were made, and the page that tells what they show.

# The report shows an audit that is current, or that this run makes.
is_auditing = lambda: any(str(one).endswith("audit") for one in workflow.dag_settings.targets)
shown_audit = cache(lambda: [one for one in audit_table() if is_auditing() or jobs.is_current(one)])


rule record_run:
    output:
        **({"marker": RESULTS / SYNTHETIC_MARKER} if study.notice else {}),
        path=RESULTS / "run.json",
    log:
        LOGS / "record_run.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="report.record:write_record",
        settings=study.keyed_settings,
        corpus=study.record,
        versions=library_versions(),
        notice=study.notice,
    run:
        call(input, output, params, log)


rule write_report:
    input:
        record=rules.record_run.output.path,
        features=chosen_matrices,
        selection=selection(),
        tables=lambda _: [
            rules.list_clips.output.table,
            rules.combine_scores.output.intervals,
            rules.rank_models.output.summary,
            rules.rank_models.output.ranking,
            rules.rank_models.output.differences,
            rules.compare_with_baselines.output.table,
            rules.compare_classes.output.table,
            rules.select_features.output.meaningful,
            rules.select_features.output.important,
            rules.select_features.output.lower,
            rules.compare_shap_with_tests.output.summary,
            *rules.list_errors.output,
            rules.score_subgroups.output.table,
            *shown_audit(),
        ],
        heatmaps=for_each_model(rules.draw_heatmap.output.png),
        figures=[
            rules.draw_beeswarm.output.png,
            rules.draw_agreement.output.png,
            rules.draw_effect_sizes.output.png,
            *expand(rules.draw_curve.output.png, curve=CURVES),
        ],
    output:
        page=RESULTS / "report.html",
    log:
        LOGS / "write_report.log",
    priority: SUMMARY
    localrule: True
    resources:
        **READS_CHOSEN,
    params:
        function="report.page:write_report",
        clips=study.all_clips,
        overlaps=keyed(study.corpus.overlaps),
        models=settings.models,
        named=settings.chosen_model,
        tone_sets=[one for one in settings.feature_sets if "opensmile" in settings.extractor(one).settings],
    run:
        call(input, output, params, log)
