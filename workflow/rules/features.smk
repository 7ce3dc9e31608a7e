rule extract_clips:
    output:
        done=study.features.batch_pattern,
    log:
        f"{LOGS}/extract_clips/{{variant}}/{{language}}/{{split}}.{{key}}/{{sets}}.{{clips}}.log",
    priority: study.features.extraction.priority
    group:
        "extraction"
    resources:
        **study.features.extraction.resources,
    run:
        launch(study, study.features.extraction, wildcards, output, log)


rule gather_block:
    input:
        study.features.batches,
    output:
        block=study.features.block_pattern,
    log:
        f"{LOGS}/gather_block/{{feature_set}}/{{language}}/{{split}}.{{key}}.log",
    priority: study.features.gathering.priority
    group:
        "blocks"
    resources:
        **study.features.gathering.resources,
    run:
        launch(study, study.features.gathering, wildcards, output, log)


feature_tables = study.step(
    "features.tables:write_feature_table",
    lambda feature_set, language: dict(
        language=study.features.language_rows(feature_set, language)
    ),
    over=lambda: [
        dict(feature_set=name, language=language)
        for name in settings.feature_sets
        for language in study.languages
    ],
    cost=lambda feature_set, language: study.summary_cost(feature_set)._replace(seconds=0.3),
)


rule write_feature_table:
    input:
        feature_tables.inputs,
    output:
        table=f"{RESULTS}/features/{{feature_set}}/{{language}}.parquet",
    log:
        f"{LOGS}/write_feature_table/{{feature_set}}/{{language}}.log",
    priority: feature_tables.priority
    group:
        "feature_tables"
    resources:
        **feature_tables.resources,
    run:
        launch(study, feature_tables, wildcards, output, log)


# Any of openSMILE's sets shows which clips have no voiced frame.
voicing_sets = list(settings.smile_sets)[:1]
clip_table = study.step(
    "features.tables:write_clip_table",
    lambda: dict(
        clips=study.all_clips,
        languages=[rows for name in voicing_sets for rows in study.rows(name)],
    ),
    cost=lambda: study.summary_cost(*voicing_sets),
)


rule list_clips:
    input:
        clip_table.inputs,
    output:
        table=report(
            f"{RESULTS}/tables/clips.csv", caption="../report/clips.rst", category="Corpus"
        ),
    log:
        f"{LOGS}/list_clips.log",
    priority: clip_table.priority
    resources:
        **clip_table.resources,
    run:
        launch(study, clip_table, wildcards, output, log)
