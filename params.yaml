# yaml-language-server: $schema=params.schema.json
# Every setting of the workflow. docs/parameters.md gives their limits.

seed: 1 # all splits and all models derive their seeds from this and their names

evaluation: # stratified cross-validation, grouped by id
  folds: 10
  repeats: 5
  primary: brier # what ranks the models; or auc, or accuracy

tuning: # a list in place of a model's setting, as in `hidden: [4, 10]`, gives candidates
  folds: 5 # inner folds, which choose candidates, blends and thresholds
  score: brier # or accuracy, or auc

network: # the papers' own method, shared by all networks so that they compete on equal settings
  hidden: 10 # hidden nodes
  epochs: 1000
  learning_rate: 0.5
  momentum: 0.9
  weight_decay: 0.3 # a fixed prior: it counts for less as the rows grow
  trainer: momentum # or gradient, sequential, adaptive, levenberg_marquardt; calibrated for real tables

ga: # the genetic algorithm that picks a network's initial weights
  population: 50
  generations: 100
  crossover: 0.9 # the chance that a child has two parents
  mutation: 0.02 # the share of genes that change
  elite: 1 # the best chromosomes, which survive unchanged

reduct: # attribute reduction, for models with `inputs: reduct`
  discretisation: equal_width # or equal_frequency, entropy, none
  bins: 4 # four gives the thesis's seven attributes
  search: genetic # or greedy; approximate for real tables
  search_population: 30
  search_generations: 40

models: # a model may override any shared setting that it uses, as in {kind: bp, hidden: 4}
  bp: {kind: bp}
  rs_bp: {kind: bp, inputs: reduct}
  ga_bp: {kind: ga_bp}
  rs_ga_bp: {kind: ga_bp, inputs: reduct}
  svm: {kind: svm}
  logistic: {kind: logistic}
  logistic_tuned: {kind: logistic, c: [0.1, 1, 10]}
  points: {kind: points, conditions: 5} # a bedside score, for two classes
  naive_bayes: {kind: naive_bayes}
  binned_bayes: {kind: binned_bayes}
  boosting: {kind: boosting}
  boosting_tuned: {kind: boosting, rounds: 200, depth: [3, 6]} # for thousands of rows
  random_forest: {kind: random_forest}
  union_core: {kind: union_core}
  rule_network: {kind: rule_network, pruning: weight}
  rough_neuron: {kind: rough_neuron, links: full}
  hidden_reduct: {kind: hidden_reduct}
  ga_auc: {kind: ga_auc}
  binary_ga_bp: {kind: binary_ga_bp} # the GA also picks the number of hidden nodes
  auto: {kind: auto, trainer: calibrated} # a network and boosted trees, blended inside each fold

studies:
  wisconsin:
    title: Breast cancer in fine-needle aspirates, graded by eye (Wisconsin)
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
      dictionary: dictionaries/wisconsin.csv # labels, units, levels and possible ranges
    models:
      - bp
      - rs_bp
      - ga_bp
      - rs_ga_bp
      - svm
      - logistic
      - points
      - naive_bayes
      - random_forest
      - union_core
      - rule_network
      - rough_neuron
      - hidden_reduct
      - auto
    networks: # compare the networks by accuracy, weights and work
      baseline: bp
      variants: # trained on the same folds, for that comparison only
        rule_network_heaviest: {kind: rule_network, pruning: heaviest}
        rule_network_entropy: {kind: rule_network, pruning: entropy}
        rough_neuron_excitatory: {kind: rough_neuron, links: excitatory}
        rough_neuron_inhibitory: {kind: rough_neuron, links: inhibitory}
    holdout: # the thesis's way of testing, beside the cross-validation
      test_share: 0.3
      repeats: 100
      complete_rows: true # only the rows with no missing cell
      grouped: false # the thesis splits rows, not ids
      models: [bp, rs_bp, ga_bp, rs_ga_bp, svm]
    claims: [rs_ga_bp, rough_networks] # the papers whose claims this study judges

  wdbc:
    title: Breast cancer in fine-needle aspirates, measured from images (WDBC)
    data:
      path: data/samples/wdbc.csv
      label: diagnosis
      positive: malignant
      dictionary: dictionaries/wdbc.csv
    models: [bp, ga_bp, rs_ga_bp, svm, logistic, logistic_tuned, naive_bayes, ga_auc, auto]
    threshold: # set inside the training folds; or give miss_cost, in false alarms
      sensitivity: 0.99
      models: [bp, logistic, auto]
    prevalence: 0.1 # an example, for predictive values
    learning_curve:
      models: [naive_bayes]
      pool: 400 # training sets are drawn from these cases
      test: 100
      in_file_order: true # as in the paper; false takes the pool and the test set at random
      step: 10
      draws: 50
      features: # a curve for each set of attributes
        means:
          - mean_radius
          - mean_texture
          - mean_perimeter
          - mean_area
          - mean_smoothness
          - mean_compactness
          - mean_concavity
          - mean_concave_points
          - mean_symmetry
          - mean_fractal_dimension
        all: null
    ranking: # principal components, ranked and chosen inside each training fold
      models: [ga_auc, svm, naive_bayes]
      rankings: [variance, r2, auc, fisher]
      components: 30 # the largest subset
      repeats: 1 # how many repeats of the cross-validation it uses
    claims: [naive_bayes_curve, pca_ranking]

  thyroid:
    title: Thyroid function from five laboratory tests
    data:
      path: data/samples/thyroid.csv
      label: diagnosis
      dictionary: dictionaries/thyroid.csv
    models: [bp, ga_bp, rs_ga_bp, binary_ga_bp, svm, logistic, naive_bayes, auto]
    trainers: {model: binary_ga_bp} # every trainer, with and without the GA start
    claims: [ga_bp_cells]

  debrecen:
    title: Diabetic retinopathy in fundus images (Debrecen)
    enabled: false # it is downloaded on the first run
    data:
      path: data/raw/messidor_features.arff
      url: https://archive.ics.uci.edu/ml/machine-learning-databases/00329/messidor_features.arff
      sha256: b83485dd519127ac1ba06a95da5f1d12d4bde2a362eb32d7d353bdcabfa08a93
      label: Class
      classes: {"0": none, "1": retinopathy}
      positive: retinopathy
    models: [bp, ga_bp, svm, logistic, naive_bayes, ga_auc, auto]
    ranking: {}
    claims: [pca_ranking]
