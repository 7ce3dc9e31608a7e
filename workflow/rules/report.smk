# How the results were made, and the page that tells what they show.

is_target = lambda name: any(str(one).endswith(name) for one in workflow.dag_settings.targets)
EXTRACTORS = {name: settings.extractor(name) for name in settings.feature_sets}
ENCODER_SETS = [name for name, one in EXTRACTORS.items() if not one.has_named_features]
TONE_SETS = [name for name, one in EXTRACTORS.items() if one.reads_audio and one.has_named_features]
# The report shows an audit and few-shot curves that are current, or that this run makes.
extras = lambda: {"audit": audit_table(), "few_shot": few_shot_files(is_target("few_shot"))}
shown = cache(
    lambda suffix: [
        path
        for target, files in extras().items()
        for path in files
        if path.endswith(suffix) and (is_target(target) or all(map(jobs.is_current, files)))
    ]
)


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
        versions=library_versions(*settings.libraries),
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
            *search_table,
            *shown(".csv"),
        ],
        heatmaps=for_each_model(rules.draw_heatmap.output.png),
        figures=lambda _: [
            rules.draw_beeswarm.output.png,
            rules.draw_agreement.output.png,
            rules.draw_effect_sizes.output.png,
            *expand(rules.draw_curve.output.png, curve=CURVES),
            *shown(".png"),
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
        tone_sets=keyed(TONE_SETS),
        encoder_sets=keyed(ENCODER_SETS),
    run:
        call(input, output, params, log)
