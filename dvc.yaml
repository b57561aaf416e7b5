# Snakemake owns the graph and decides what is out of date. DVC versions the data and compares runs.
stages:
  run:
    cmd: snakemake --cores all
    always_changed: true
params:
  - params.yaml
metrics:
  - reports/metrics.json
plots:
  - reports/plots/accuracy.csv:
      template: bar_horizontal
      x: accuracy
      y: model
      title: Cross-validated accuracy
  - reports/plots/roc:
      x: false_positive_rate
      y: sensitivity
