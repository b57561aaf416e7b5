# Every published figure that the report quotes. A figure is [value, style, what it is].
rs_ga_bp:
  title: RS-GA-BP thesis
  citation: >-
    Abstract of a Chinese thesis on diagnosing breast cancer with an RS-GA-BP model (rough set,
    genetic algorithm, BP neural network). Our copy names no author, title or year.
  figures:
    records: [699, count, Wisconsin records used]
    attributes: [9, count, Attributes before reduction]
    reduced: [7, count, Attributes after reduction]
    accuracy: [0.9854, percent2, Accuracy of RS-GA-BP]
    gain: [0.0613, percent2, Rise in accuracy]

rough_networks:
  title: Rough-set networks
  citation: >-
    Wei Wei, Anqing Normal College. "集成粗集神经网络的数据挖掘研究" (Data mining with integrated
    rough-set neural networks). paper.edu.cn. Our copy breaks off in the third method.
  figures:
    speed: [4.72, ratio, Speed-up of training in a study that the paper cites]
    error: [0.1106, percent2, Rise in error in that study]

naive_bayes_curve:
  title: Naive Bayes learning curve
  citation: >-
    Zhao Wenping, Chen Xu and Zhao Qian (2019). "朴素贝叶斯及其在乳腺肿瘤诊断中的性能研究" (Naive
    Bayes and its performance in diagnosing breast tumours). Article 1672-3783(2019)12-0019-02.
  figures:
    records: [569, count, "Records of WDBC, of which we take the paper's cases to be the first"]
    pool: [400, count, Training pool]
    test: [100, count, Test cases]
    plateau: [0.9845, percent2, Mean accuracy on the plateau]
    plateau_sd: [0.0088, percent2, Standard deviation on the plateau]
    scale: [-0.7515, coefficient, The power law's a]
    exponent: [-0.4936, coefficient, The power law's b]
    limit: [1.034, number, The power law's c]
    r2: [0.7791, coefficient, The power law's R²]

pca_ranking:
  title: PCA ranking thesis
  citation: >-
    Abstract of a thesis on ranking principal components by their relation to the class, from
    Taiwan's national thesis system (臺灣博碩士論文加值系統). Our copy names no author, title or year.
  figures: {}

ga_bp_cells:
  title: GA-BP for cells
  citation: >-
    Li Hongjin (2015). "遗传算法优化BP神经网络的专家自动诊断模型" (An automatic expert diagnosis
    model from a BP network optimised by a genetic algorithm). Article 1674-098X(2015)01(a)-0005-03.
  figures: {}
