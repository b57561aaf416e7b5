# The manual as a site. `zensical serve` shows it, and `zensical build --strict` checks its links.
site_name: roughdx
site_description: From a table of clinical cases to an auditable comparison of diagnostic models

theme:
  font: false # Nothing is fetched from another site.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]

nav:
  - Start here: index.md
  - Tutorial:
      - Your first study: your-data.md
  - How-to guides:
      - Say what the columns mean: dictionary.md
      - Keep each patient's rows together: patients.md
      - Deal with columns that leak: leaks.md
      - Test a model for clinical use: clinical-use.md
      - Predict an event over time: follow-up.md
      - Repeat a published validation: rotterdam-gbsg.md
      - Check subgroups and sites: subgroups.md
      - See why a model predicts: why.md
      - Use a model at the bedside: bedside.md
      - Write the paper: paper.md
      - Tune or add a model: tuning.md
      - Tell whether a change helped: comparing-runs.md
      - Check and update a model on new patients: after-the-paper.md
      - Try many settings honestly: sweeps.md
      - Audit a study: auditing.md
      - Use roughdx from Python: python.md
      - Study cell images: cells.md
      - Run a large study: scale.md
  - Reference:
      - Glossary: glossary.md
      - Parameters: parameters.md
      - Tables: tables.md
      - The report: report.md
      - The decision: decision.md
      - Predictions: predictions.md
      - Validating a saved model: validate.md
      - Runs and outputs: workflow.md
      - Small counts: privacy.md
      - Saved models: saved-models.md
      - Performance: performance.md
      - Development: development.md
  - Methods:
      - Evaluation: evaluation.md
      - Intervals and comparisons: intervals.md
      - Clinical statistics: statistics.md
      - Scores with follow-up: time-to-event.md
      - Finding patients and leaks: detection.md
      - Explanations: explanations.md
      - The models: methods.md
      - Splines: splines.md
      - Cox regression: cox.md
      - A published equation: equations.md
      - The papers' experiments: experiments.md
      - Measuring cells: cell-measures.md
      - The clinical benchmark: benchmark.md
