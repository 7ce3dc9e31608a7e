from abuse_acoustics.planning.fit_jobs import REFITTED
from abuse_acoustics.settings.loading import ModelName


rule fit:
    input:
        study.fits.step.inputs,
    output:
        predictions=study.fits.pattern,
    log:
        f"{LOGS}/fit/{{feature_set}}/{{classifier}}/{{condition}}/{{seed}}.{{key}}.log",
    priority: study.fits.step.priority
    group:
        study.fits.group
    resources:
        **study.fits.step.resources,
    run:
        launch(study, study.fits.step, wildcards, output, log)


each_model = lambda: [model._asdict() for model in study.models]
scoring = study.step(
    "evaluation.scores:score_model",
    lambda **model: dict(
        fits=study.fits.of_model(ModelName(**model)),
        clips=study.usable_clips,
        resamples=settings.bootstrap_draws,
    ),
    over=lambda: each_model() + [model._asdict() for model in audit_variants(REFITTED).values()],
)


rule score_model:
    input:
        scoring.inputs,
    output:
        predictions=f"{RESULTS}/predictions/{{feature_set}}/{{classifier}}.parquet",
        evaluation=f"{CACHE}/evaluations/{{feature_set}}/{{classifier}}.pickle",
    log:
        f"{LOGS}/score_model/{{feature_set}}/{{classifier}}.log",
    priority: scoring.priority
    group:
        "scoring"
    resources:
        **scoring.resources,
    run:
        launch(study, scoring, wildcards, output, log)


evaluation = lambda model: scoring.made(rules.score_model.output.evaluation, **model._asdict())
evaluations = lambda: {tuple(model): evaluation(model) for model in study.models}
combining = study.step("evaluation.summary:combine_scores", lambda: dict(evaluations=evaluations()))


rule combine_scores:
    input:
        combining.inputs,
    output:
        scores=report(
            f"{RESULTS}/tables/scores.csv", caption="../report/scores.rst", category="Scores"
        ),
        intervals=f"{RESULTS}/tables/intervals.csv",
    log:
        f"{LOGS}/combine_scores.log",
    priority: combining.priority
    resources:
        **combining.resources,
    run:
        launch(study, combining, wildcards, output, log)


ranking = study.step(
    "evaluation.summary:rank_models",
    lambda: dict(
        evaluations=evaluations(),
        recipes=study.recipes,
        widths=settings.widths,
        margin=settings.ranking_margin,
        notice=study.notice,
    ),
)


rule rank_models:
    input:
        ranking.inputs,
    output:
        summary=report(
            f"{RESULTS}/tables/summary.csv", caption="../report/summary.rst", category="Scores"
        ),
        latex=f"{RESULTS}/tables/summary.tex",
        ranking=report(
            f"{RESULTS}/tables/ranking.csv", caption="../report/ranking.rst", category="Scores"
        ),
        differences=f"{RESULTS}/tables/differences.csv",
    log:
        f"{LOGS}/rank_models.log",
    priority: ranking.priority
    resources:
        **ranking.resources,
    run:
        launch(study, ranking, wildcards, output, log)


ranked = lambda: ranking.made(rules.rank_models.output.ranking)
chosen = lambda argument: study.chosen(argument, ranked)
baseline_fitting = study.step(
    "evaluation.baselines:fit_baselines",
    lambda: dict(egemaps=study.rows(study.egemaps), resamples=settings.bootstrap_draws),
)


rule fit_baselines:
    input:
        baseline_fitting.inputs,
    output:
        evaluations=f"{CACHE}/evaluations/baselines.pickle",
    log:
        f"{LOGS}/fit_baselines.log",
    priority: baseline_fitting.priority
    resources:
        **baseline_fitting.resources,
    run:
        launch(study, baseline_fitting, wildcards, output, log)


baseline_comparison = study.step(
    "evaluation.baselines:compare_with_baselines",
    lambda: dict(
        evaluations=evaluations(),
        recipes=study.recipes,
        baselines=baseline_fitting.made(rules.fit_baselines.output.evaluations),
    ),
)


rule compare_with_baselines:
    input:
        baseline_comparison.inputs,
    output:
        table=report(
            f"{RESULTS}/tables/baselines.csv", caption="../report/baselines.rst", category="Scores"
        ),
    log:
        f"{LOGS}/compare_with_baselines.log",
    priority: baseline_comparison.priority
    resources:
        **baseline_comparison.resources,
    run:
        launch(study, baseline_comparison, wildcards, output, log)
