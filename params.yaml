# Every setting of the workflow. docs/parameters.md gives their limits.

seed: 1 # all splits and all models derive their seeds from this and their names

evaluation: # stratified cross-validation, grouped by id
  folds: 10
  repeats: 5

network: # shared by all networks, so that they compete on equal settings
  hidden: 10 # hidden nodes
  epochs: 1000
  learning_rate: 0.5
  momentum: 0.9
  weight_decay: 0.3 # a fixed prior: it counts for less as the rows grow

ga: # the genetic algorithm that picks a network's initial weights
  population: 50
  generations: 100
  crossover: 0.9 # the chance that a child has two parents
  mutation: 0.02 # the share of genes that change
  elite: 1 # the best chromosomes, which survive unchanged

reduct: # attribute reduction, for models with `inputs: reduct`
  discretisation: equal_width # or equal_frequency, or none
  bins: 4 # four gives the thesis's seven attributes
  search: genetic # or greedy, which does better on dozens of columns
  search_population: 30
  search_generations: 40

models: # a model may override any shared setting that it uses, as in {kind: bp, hidden: 4}
  bp: {kind: bp}
  rs_bp: {kind: bp, inputs: reduct}
  ga_bp: {kind: ga_bp}
  rs_ga_bp: {kind: ga_bp, inputs: reduct}
  svm: {kind: svm}
  logistic: {kind: logistic}
  naive_bayes: {kind: naive_bayes}
  random_forest: {kind: random_forest}

studies:
  wisconsin:
    data:
      path: data/samples/breast-cancer-wisconsin.data # your own tables belong in data/raw/
      columns: # names, for a file without a header
        - sample_id
        - clump_thickness
        - cell_size_uniformity
        - cell_shape_uniformity
        - marginal_adhesion
        - epithelial_cell_size
        - bare_nuclei
        - bland_chromatin
        - normal_nucleoli
        - mitoses
        - class
      label: class
      classes: {"2": benign, "4": malignant} # the labels allowed, and their names
      positive: malignant # what sensitivity is about
      id: sample_id # rows with one id stay in one fold
      range: [1, 10] # any attribute outside this is an error
    holdout: # the thesis's way of testing, beside the cross-validation
      test_share: 0.3
      repeats: 100
      complete_rows: true # only the rows with no missing cell
      grouped: false # the thesis splits rows, not ids
      models: [bp, rs_bp, ga_bp, rs_ga_bp, svm]
    claims: [rs_ga_bp] # the papers whose claims this study judges
