# The target few_shot: how many clips must be labelled for a new language?


# One job makes all the draws, so that a cluster gets tens of them and not thousands.
rule fit_shots:
    input:
        features=chosen_matrices,
        selection=selection(),
        picks=lambda w: chosen_picks(*SHOTS.zero_shot_splits(w.language)),
    output:
        predictions=CACHE / "shots/{language}/{shots}.{key}.npz",
    log:
        LOGS / "fit_shots/{language}/{shots}.{key}.log",
    group:
        lambda w: "short_shots" if SHOTS.cost(w.language).seconds < 60 else None
    resources:
        **requests(lambda w: SHOTS.cost(w.language)),
    params:
        function="models.few_shot:fit_shots",
        candidates=study.recipes(settings.candidates),
        tasks=lambda w: SHOTS.tasks[w.language],
        shots=lambda w: int(w.shots),
        draws=settings.shot_draws,
        seeds=settings.seeds,
    run:
        call(input, output, params, log)


rule tabulate_shots:
    input:
        fits=lambda _: [
            jobs.path(rules.fit_shots.output.predictions, language=language, shots=shots)
            for language, shots in SHOTS.jobs
        ],
        evaluations=lambda _: evaluations(settings.candidates),
        selection=selection(),
    output:
        table=TABLES / "few_shot.csv",
        latex=TABLES / "few_shot.tex",
    log:
        LOGS / "tabulate_shots.log",
    priority: SUMMARY
    localrule: True
    resources:
        **SMALL,
    params:
        function="evaluation.few_shot:tabulate_shots",
        candidates=settings.candidates,
        clips=study.clips,
        shots=settings.shots,
        resamples=settings.bootstrap_draws,
        notice=study.notice,
    run:
        call(input, output, params, log)
        for line in SHOTS.left_out():
            logger.warning(line)


rule draw_few_shot:
    input:
        table=rules.tabulate_shots.output.table,
    output:
        png=FIGURES / "few_shot.png",
        pdf=FIGURES / "few_shot.pdf",
    log:
        LOGS / "draw_few_shot.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="figures.few_shot:draw_few_shot",
        dpi=settings.figures["dpi"],
        notice=study.notice,
    run:
        call(input, output, params, log)
