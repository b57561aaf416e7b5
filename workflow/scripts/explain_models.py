"""What each model relies on, how the chosen ones respond, and the formulas of the simple ones."""

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.explain.dominance import dominance_table
from roughdx.analyses.explain.effects import LEADING, effect_table
from roughdx.analyses.explain.formulas import FormulaTables
from roughdx.analyses.explain.importance import importance_tables, importances
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import load_estimates
from roughdx.evaluation.permutation_importance import LOSSES
from roughdx.jobs.job import current_job
from roughdx.models.final import final_risks
from roughdx.models.formula import FORMULA
from roughdx.models.saved import SUFFIX
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.records import MODELS, read_json

job = current_job()
study, cases, trained = job.study, Cases.load(job.inputs["cases"]), job.each("model")
primary, names = job.params["primary"], LevelNames(cases, job.params["show_levels"])
losses = {model: read_json(folder / LOSSES) for model, folder in trained.items()}
scores = Facts.load({"scores": job.inputs["scores"]})
(choice,) = scores.table(study, "leader")
shown = [choice[column].value for column in ("recommended", "model") if column in choice]
ranked = importances(losses[shown[0]], primary).items()
leading = [at for at, lost in ranked if at < len(cases.features) and lost.value > 0][:LEADING]
risks = {
    model: final_risks(
        trained[model] / MODELS / study / f"{model}{SUFFIX}", job.params["trainings"][model], cases
    )
    for model in dict.fromkeys(shown if len(cases.classes) == 2 else shown[:1])
}
formulas = FormulaTables(study, cases, names)
for model in (one for one, folder in trained.items() if (folder / FORMULA).exists()):
    formulas.add(model, saved := read_json(trained[model] / FORMULA))
    if saved["risks"] and model != shown[-1]:
        formulas.add_cost(model, shown[-1], load_estimates(job.inputs["scores"]))
tables = importance_tables(study, cases, losses, primary)
tables += [effect_table(study, cases, risks, leading, names), *formulas.tables.values()]
briers = {row["model"].value: row["brier"].value for row in scores.table(study, "performance")}
tables.append(dominance_table(study, cases.features, losses, briers))
save_tables(job.out, tables)
