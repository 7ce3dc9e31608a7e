from abuse_acoustics.models.titles import model_title

style = lambda *keys: {key: settings.figures[key] for key in ("dpi", *keys)} | dict(
    notice=study.notice
)
heatmaps = study.step(
    "figures.heatmap:draw_heatmap",
    lambda **model: dict(
        evaluation=evaluation(ModelName(**model)),
        title=model_title(**model),
        **style("colormap", "uar_range"),
    ),
    over=each_model,
)


rule draw_heatmap:
    input:
        heatmaps.inputs,
    output:
        png=report(
            f"{RESULTS}/figures/heatmap.{{feature_set}}.{{classifier}}.png",
            caption="../report/heatmap.rst",
            category="Heatmaps",
            labels={"features": "{feature_set}", "classifier": "{classifier}"},
        ),
        pdf=f"{RESULTS}/figures/heatmap.{{feature_set}}.{{classifier}}.pdf",
    log:
        f"{LOGS}/draw_heatmap/{{feature_set}}/{{classifier}}.log",
    priority: heatmaps.priority
    group:
        "heatmaps"
    resources:
        **heatmaps.resources,
    run:
        launch(study, heatmaps, wildcards, output, log)


beeswarm = study.step(
    "figures.beeswarm:draw_beeswarm",
    lambda: dict(
        shards=shap_shares(),
        title=chosen(lambda model: model_title(*model)),
        class_name="abusive",
        **style("colormap", "top_features"),
    ),
    cost=reading_chosen_rows,
)


rule draw_beeswarm:
    input:
        beeswarm.inputs,
    output:
        png=report(f"{RESULTS}/figures/shap.png", caption="../report/shap.rst", category="Features"),
        pdf=f"{RESULTS}/figures/shap.pdf",
    log:
        f"{LOGS}/draw_beeswarm.log",
    priority: beeswarm.priority
    resources:
        **beeswarm.resources,
    run:
        launch(study, beeswarm, wildcards, output, log)


agreement_figure = study.step(
    "figures.effects:draw_agreement",
    lambda: dict(agreement=agreement.made(rules.compare_shap_with_tests.output.table), **style()),
)


rule draw_agreement:
    input:
        agreement_figure.inputs,
    output:
        png=report(
            f"{RESULTS}/figures/shap_vs_mwu.png",
            caption="../report/shap_vs_mwu.rst",
            category="Features",
        ),
        pdf=f"{RESULTS}/figures/shap_vs_mwu.pdf",
    log:
        f"{LOGS}/draw_agreement.log",
    priority: agreement_figure.priority
    resources:
        **agreement_figure.resources,
    run:
        launch(study, agreement_figure, wildcards, output, log)


effect_sizes = study.step(
    "figures.effects:draw_effect_sizes",
    lambda: dict(tests=tests(), class_name="abusive", **style("top_features")),
)


rule draw_effect_sizes:
    input:
        effect_sizes.inputs,
    output:
        png=report(
            f"{RESULTS}/figures/effect_sizes.png",
            caption="../report/effect_sizes.rst",
            category="Features",
        ),
        pdf=f"{RESULTS}/figures/effect_sizes.pdf",
    log:
        f"{LOGS}/draw_effect_sizes.log",
    priority: effect_sizes.priority
    resources:
        **effect_sizes.resources,
    run:
        launch(study, effect_sizes, wildcards, output, log)
