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
