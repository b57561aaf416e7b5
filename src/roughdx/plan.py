"""From params.yaml to the steps of a run."""

from roughdx.config import Params
from roughdx.provenance.keys import Step, software
from roughdx.study_plan import StudyPlan

# Study names start with a letter, so this one cannot clash.
WHOLE = "_whole"


class Plan:
    """`steps` are in an order in which they can run; the last renders the report.

    `previews` has, for each study, the steps that end in a report of that study alone.
    """

    def __init__(self, params: Params):
        self.params = params
        self.software, self._display = software(), software(report=True)
        studies = {
            name: StudyPlan(params, name, self.software).steps
            for name, study in params.studies.items()
            if study.enabled
        }
        self.steps = self._reported([step for steps in studies.values() for step in steps], "all")
        self.report = self.steps[-1]
        self.previews = {
            name: self._reported(steps, f"{name}.alone") for name, steps in studies.items()
        }

    def _reported(self, steps: list[Step], name: str) -> list[Step]:
        used = {upstream for step in steps for upstream in step.inputs.values()}
        ends = {step.id: step for step in steps if step not in used}
        facts = Step(WHOLE, "collect_facts", name, self.software, inputs=ends)
        report = Step(WHOLE, "render_report", name, self._display, inputs={"facts": facts})
        return [*steps, facts, report]
