from abuse_acoustics.models.conditions import ALL
from abuse_acoustics.planning.fit_jobs import PERTURBED, REFITTED

final_fits = lambda model: list(study.fits.by_seed(model, ALL).values())
auditing = study.step(
    "evaluation.audit:write_audit",
    lambda: dict(
        original=evaluation(study.chosen_now(ranked)),
        refitted={name: evaluation(model) for name, model in audit_variants(REFITTED).items()},
        original_fits=final_fits(study.chosen_now(ranked)),
        perturbed_fits={
            name: final_fits(model) for name, model in audit_variants(PERTURBED).items()
        },
        clips=study.usable_clips,
        resamples=settings.bootstrap_draws,
    ),
    over=lambda: [{}] if audit_variants(REFITTED) else [],
)


rule write_audit:
    input:
        auditing.inputs,
    output:
        table=report(
            f"{RESULTS}/tables/audit.csv", caption="../report/audit.rst", category="Scores"
        ),
    log:
        f"{LOGS}/write_audit.log",
    priority: auditing.priority
    resources:
        **auditing.resources,
    run:
        launch(study, auditing, wildcards, output, log)


audit_variants = lambda variants: study.variants_of_chosen(variants, ranked)
audit_tables = lambda: auditing.all_made(rules.write_audit.output.table)
audit_files = lambda _: [table.path for table in audit_tables()] or stop(
    "The audit needs a chosen model whose features come from openSMILE. "
    "With chosen=best, run the target 'scores' first."
)
