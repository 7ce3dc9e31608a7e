# The grid: one fit per feature set, classifier, split and seed. And the chosen model.

cost_of_fit = lambda w: fit_cost(study, w.feature_set, w.classifier, w.split)
is_chosen = lambda w: (w.feature_set, w.classifier) == settings.chosen_model
priority_of_fit = lambda w: CHOSEN if is_chosen(w) else math.log1p(cost_of_fit(w).seconds)


rule fit:
    input:
        train=train_matrices,
        test=lambda w: matrices(w.feature_set, study.parts_of(w.split, "test", "validation")),
    output:
        predictions=CACHE / "fits/{feature_set}/{classifier}/{split}/{seed}.{key}.npz",
    log:
        LOGS / "fit/{feature_set}/{classifier}/{split}/{seed}.{key}.log",
    priority: priority_of_fit
    group:
        lambda w: "short_fits" if cost_of_fit(w).seconds < 60 else None
    resources:
        **requests(cost_of_fit),
    params:
        function="models.fitting:fit_and_predict",
        split=lambda w: study.split_for(w.classifier, w.split),
        classifier=lambda w: study.classifiers[w.classifier],
        seed=lambda w: int(w.seed),
    run:
        call(input, output, params, log)


# Only with chosen=best. It looks at train rows alone.
rule choose_model:
    input:
        evaluations=lambda _: evaluations(),
    output:
        table=TABLES / "selection.csv",
    log:
        LOGS / "choose_model.log",
    priority: CHOSEN
    resources:
        **SMALL,
    params:
        function="evaluation.summary:choose_model",
        recipes=study.recipes(settings.models),
        margin=settings.ranking_margin,
    run:
        call(input, output, params, log)


# The model that is explained and exported: condition `all`, at the first seed.
rule fit_chosen:
    input:
        features=chosen_matrices,
        selection=selection(),
    output:
        model=CACHE / "chosen/{key}.pickle",
    log:
        LOGS / "fit_chosen/{key}.log",
    priority: CHOSEN
    resources:
        **requests(lambda _: chosen_cost(study, ALL, fits=1)),
    params:
        function="models.chosen:fit_chosen",
        split=study.splits[ALL],
        candidates=study.recipes(settings.candidates),
        seed=settings.seeds[0],
    run:
        call(input, output, params, log)
