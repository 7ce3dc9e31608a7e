# Audio → the store → a matrix per feature set, language and part → the tables that users open.

batch_of = lambda w: audio_for(w.extractors, w.language).value[slice(*map(int, w.batch.split("-")))]
cost_of_batch = lambda w: extraction_cost(study, PASSES[w.extractors], batch_of(w))


rule extract_clips:
    output:
        done=CACHE / "extracted/{extractors}/{language}/{batch}.{key}",
    log:
        LOGS / "extract_clips/{extractors}/{language}/{batch}.{key}.log",
    priority: EXTRACTION
    group:
        lambda w: "gpu_extraction" if cost_of_batch(w).gpus else "extraction"
    resources:
        **requests(cost_of_batch),
        gpu=lambda w: cost_of_batch(w).gpus,
    params:
        function="features.extraction:extract_clips",
        clips=lambda w: Keyed(batch_of(w), audio_for(w.extractors, w.language).key),
        extractors=lambda w: keyed(PASSES[w.extractors]),
        root=study.root,
        store=study.store,
    run:
        call(input, output, params, log, resources.gpu)


rule gather_matrix:
    input:
        after=lambda w: extraction(w.feature_set, w.language, w.part),
    output:
        matrix=CACHE / "matrices/{feature_set}/{language}/{part}.{key}",
    log:
        LOGS / "gather_matrix/{feature_set}/{language}/{part}.{key}.log",
    priority: GATHERING
    group:
        "blocks"
    resources:
        **requests(lambda w: table_cost(study, w.feature_set, seconds=0.1)),
    params:
        function="features.extraction:gather_matrix",
        clips=lambda w: study.audio(w.language, w.part),
        feature_set=lambda w: w.feature_set,
        extractor=lambda w: settings.extractor(w.feature_set),
        root=study.root,
        store=study.store,
    run:
        call(input, output, params, log)


rule write_feature_table:
    input:
        features=lambda w: matrices(w.feature_set, [p for p in study.parts if p[0] == w.language]),
    output:
        table=RESULTS / "features/{feature_set}/{language}.parquet",
    log:
        LOGS / "write_feature_table/{feature_set}/{language}.log",
    priority: SUMMARY
    group:
        "feature_tables"
    resources:
        **requests(lambda w: table_cost(study, w.feature_set, seconds=0.2)),
    params:
        function="report.clip_tables:write_feature_table",
        clips=lambda w: keyed(study.languages[w.language]),
    run:
        call(input, output, params, log)


rule list_clips:
    input:
        features=lambda _: matrices(settings.voicing_set),
    output:
        table=report(TABLES / "clips.csv", caption="../report/clips.rst", category="Corpus"),
    log:
        LOGS / "list_clips.log",
    priority: SUMMARY
    resources:
        **requests(lambda _: table_cost(study, settings.voicing_set)),
    params:
        function="report.clip_tables:write_clip_table",
        clips=study.all_clips,
        extractor=settings.extractor(settings.voicing_set),
    run:
        call(input, output, params, log)
