exporting = study.step(
    "inference.export:export_model",
    lambda: dict(
        name=chosen(tuple),
        training=chosen(study.fits.final_training),
        languages=chosen_rows(),
        smile_set=chosen(lambda model: settings.smile_set(model.feature_set)),
        sample_rate=settings.sample_rate,
        false_positive_rate=settings.false_positive_rate,
        draws=settings.bootstrap_draws,
        corpus=study.record()["corpus"],
        notice=study.notice,
    ),
    cost=lambda: max(map(study.fits.export_cost, study.candidates)),
)


rule export_model:
    input:
        exporting.inputs,
    output:
        folder=directory(f"{RESULTS}/model"),
    log:
        f"{LOGS}/export_model.log",
    priority: exporting.priority
    resources:
        **exporting.resources,
    run:
        launch(study, exporting, wildcards, output, log)
