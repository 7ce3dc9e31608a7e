# Figure 1 for every model, Figure 2 and the curves for the chosen one, and the effect sizes.

CURVES = ["roc", "precision_recall", "calibration"]


rule draw_heatmap:
    input:
        evaluation=lambda w: evaluations([(w.feature_set, w.classifier)])[0],
    output:
        png=report(
            FIGURES / "heatmap.{feature_set}.{classifier}.png",
            caption="../report/heatmap.rst",
            category="Heatmaps",
            labels={"features": "{feature_set}", "classifier": "{classifier}"},
        ),
        pdf=FIGURES / "heatmap.{feature_set}.{classifier}.pdf",
    log:
        LOGS / "draw_heatmap/{feature_set}/{classifier}.log",
    priority: SUMMARY
    group:
        "heatmaps"
    resources:
        **SMALL,
    params:
        function="figures.heatmap:draw_heatmap",
        title=lambda w: model_title(w.feature_set, w.classifier),
        uar_range=settings.figures["uar_range"],
        colormap=settings.figures["colormap"],
        dpi=settings.figures["dpi"],
        notice=study.notice,
    run:
        call(input, output, params, log)


rule draw_beeswarm:
    input:
        shards=shap_shards,
    output:
        png=report(FIGURES / "shap.png", caption="../report/shap.rst", category="Features"),
        pdf=FIGURES / "shap.pdf",
    log:
        LOGS / "draw_beeswarm.log",
    priority: SUMMARY
    resources:
        **READS_CHOSEN,
    params:
        function="figures.beeswarm:draw_beeswarm",
        top_features=settings.figures["top_features"],
        colormap=settings.figures["colormap"],
        dpi=settings.figures["dpi"],
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)


rule draw_agreement:
    input:
        agreement=rules.compare_shap_with_tests.output.table,
    output:
        png=report(
            FIGURES / "shap_vs_mwu.png", caption="../report/shap_vs_mwu.rst", category="Features"
        ),
        pdf=FIGURES / "shap_vs_mwu.pdf",
    log:
        LOGS / "draw_agreement.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="figures.effects:draw_agreement",
        dpi=settings.figures["dpi"],
        notice=study.notice,
    run:
        call(input, output, params, log)


rule draw_effect_sizes:
    input:
        tests=rules.compare_classes.output.table,
    output:
        png=report(
            FIGURES / "effect_sizes.png", caption="../report/effect_sizes.rst", category="Features"
        ),
        pdf=FIGURES / "effect_sizes.pdf",
    log:
        LOGS / "draw_effect_sizes.log",
    priority: SUMMARY
    resources:
        **SMALL,
    params:
        function="figures.effects:draw_effect_sizes",
        top_features=settings.figures["top_features"],
        dpi=settings.figures["dpi"],
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)


rule draw_curve:
    input:
        outcomes=outcomes,
    output:
        png=report(FIGURES / "{curve}.png", caption="../report/curves.rst", category="Errors"),
        pdf=FIGURES / "{curve}.pdf",
    log:
        LOGS / "draw_curve/{curve}.log",
    wildcard_constraints:
        curve="|".join(CURVES),
    priority: SUMMARY
    group:
        "curves"
    resources:
        **SMALL,
    params:
        function="figures.curves:draw_curve",
        curve=lambda w: w.curve,
        resamples=settings.bootstrap_draws,
        dpi=settings.figures["dpi"],
        class_name=keyed(settings.class_name),
        notice=study.notice,
    run:
        call(input, output, params, log)
