# The chosen model, calibrated and with its card, for `abuse-acoustics score`.


# Only with folds: the same export without one fold, whose clips it then labels for the card.
rule label_fold:
    input:
        features=chosen_matrices,
        picks=lambda w: chosen_picks(w.split),
    output:
        labels=CACHE / "labelled_folds/{split}.{key}.npz",
    log:
        LOGS / "label_fold/{split}.{key}.log",
    priority: CHOSEN
    group:
        lambda w: "short_fits" if chosen_cost(study, w.split, fits=5).seconds < 60 else None
    resources:
        **requests(lambda w: chosen_cost(study, w.split, fits=5)),
    params:
        function="inference.cross_validated:label_fold",
        candidates=study.recipes(settings.candidates),
        split=lambda w: study.splits[w.split],
        clips=lambda w: study.train_clips(w.split),
        seed=settings.seeds[0],
        false_positive_rate=settings.false_positive_rate,
    run:
        call(input, output, params, log)


rule export_model:
    input:
        model=lambda _: jobs.path(rules.fit_chosen.output.model),
        features=chosen_matrices,
        folds=lambda _: [
            jobs.path(rules.label_fold.output.labels, split=name)
            for name, split in study.of_condition(ALL).items()
            if split.fold
        ],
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
