"""The steps of a whole run."""

from roughdx.config import Params
from roughdx.planning.clinic import add_clinic
from roughdx.planning.papers import add_papers
from roughdx.planning.study import StudyPlan
from roughdx.provenance.keys import Step, software

# Study names start with a letter, so this one cannot clash.
WHOLE = "_whole"


class Plan:
    """`steps` are in an order in which they can run; the last two are figures and report.

    `previews` has, for each study, the steps that end in a report of that study alone, and
    `readings` the step that reads its data.
    """

    def __init__(self, params: Params):
        self.params = params
        self.software, self._display = software(), software(report=True)
        self._scripts = Step(WHOLE, "bundle_scripts", "all", self._display)
        studies = {
            name: self._study(name) for name, study in params.studies.items() if study.enabled
        }
        self.steps = self._reported([step for steps in studies.values() for step in steps], "all")
        self.report = self.steps[-1]
        self.readings = {name: steps[0] for name, steps in studies.items()}
        self.previews = {
            name: self._reported(steps, f"{name}.alone") for name, steps in studies.items()
        }

    @property
    def sources(self) -> list[dict[str, str]]:
        """The raw files that only this folder has: not those with an address and a hash."""
        studies = self.params.studies.values()
        public = {study.data.path for study in studies if study.data.url}
        raws = {raw["path"]: raw for step in self.steps for raw in step.sources.values()}
        return [raw for path, raw in raws.items() if path not in public]

    def _study(self, name: str) -> list[Step]:
        study = StudyPlan(self.params, name, self.software)
        add_papers(study)
        add_clinic(study)
        return study.steps

    def _reported(self, steps: list[Step], name: str) -> list[Step]:
        used = {upstream for step in steps for upstream in step.inputs.values()}
        ends = {step.id: step for step in steps if step not in used}
        facts = Step(WHOLE, "collect_facts", name, self.software, inputs=ends)
        figures = Step(WHOLE, "draw_figures", name, self._display, inputs={"facts": facts})
        parts = {"facts": facts, "scripts": self._scripts}
        report = Step(WHOLE, "render_report", name, self._display, inputs=parts)
        return [*steps, facts, self._scripts, figures, report]
