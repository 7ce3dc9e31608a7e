# The grid: one fit per feature set, classifier, split and seed, after its search if it has one.
# And the chosen model.


include: "protocols.smk"


cost_of_fit = lambda w: fit_cost(study, w.feature_set, w.classifier, w.split)
is_chosen = lambda w: (w.feature_set, w.classifier) == settings.chosen_model
priority_of_fit = lambda w: CHOSEN if is_chosen(w) else math.log1p(cost_of_fit(w).seconds)
test_matrices = lambda w: matrices(w.feature_set, study.parts_of(w.split, "test", "validation"))
searched_matrices = lambda w: matrices(w.feature_set, study.parts_of(w.split, "train"))


rule search_parameters:
    input:
        features=searched_matrices,
    output:
        pick=CACHE / "picks/{feature_set}/{classifier}/{split}/{seed}.{key}.pickle",
    log:
        LOGS / "search_parameters/{feature_set}/{classifier}/{split}/{seed}.{key}.log",
    priority: lambda w: CHOSEN if is_chosen(w) else math.log1p(cost_of_search(w).seconds)
    group:
        lambda w: "short_searches" if cost_of_search(w).seconds < 60 else None
    resources:
        **requests(cost_of_search),
    params:
        function="models.search:search_parameters",
        clips=lambda w: study.train_clips(w.split),
        serves_new_language=lambda w: study.serves_new_language(w.split),
        model=lambda w: ModelName(w.feature_set, w.classifier),
        classifier=lambda w: study.classifiers[w.classifier],
        seed=lambda w: int(w.seed),
        memo=lambda w: memo(
            w,
            "models.search",
            searched_matrices(w),
            study.train_clips(w.split),
            study.serves_new_language(w.split),
        ),
    run:
        call(input, output, params, log)


rule tabulate_picks:
    input:
        picks=lambda _: [path for model, *fit in SEARCHED for path in picks(*model, *fit)],
    output:
        table=TABLES / "search.csv",
    log:
        LOGS / "tabulate_picks.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="evaluation.searches:tabulate_picks",
        fits=keyed([(*study.splits[split].described, seed) for _, split, seed in SEARCHED]),
    run:
        call(input, output, params, log)


search_table = rules.tabulate_picks.output if SEARCHED else []


rule fit:
    input:
        train=train_matrices,
        test=test_matrices,
        picks=lambda w: picks(w.feature_set, w.classifier, w.split, w.seed),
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
        memo=lambda w: memo(
            w,
            "models.fitting",
            train_matrices(w) + test_matrices(w),
            study.split_for(w.classifier, w.split),
        ),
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
        picks=lambda _: chosen_picks(ALL),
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
