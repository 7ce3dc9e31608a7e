# The chosen model, calibrated and with its card, for `abuse-acoustics score`.


rule export_model:
    input:
        model=lambda _: jobs.path(rules.fit_chosen.output.model),
        features=chosen_matrices,
    output:
        description=RESULTS / "model/model.json",
        weights=RESULTS / "model/weights.npz",
        card=RESULTS / "model/MODEL_CARD.md",
    log:
        LOGS / "export_model.log",
    priority: SUMMARY
    resources:
        **requests(lambda _: chosen_cost(study, ALL, fits=4)),
    params:
        function="inference.export:export_model",
        clips=study.clips,
        corpus=study.record,
        false_positive_rate=settings.false_positive_rate,
        resamples=settings.bootstrap_draws,
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)
