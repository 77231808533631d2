# Figure 2 of Qi, Fei and Zhu on its authors' own ten instances, in place of fresh ones.
results: results-examples/authors

experiments:
  authors:
    question: On the authors' own instances, do we get their Figure 2?
    algorithms: [ucb-n, d-ucb, c-ucb]
    problems:
      - {file: authors.py, name: uniform, label: uniform means}
      - {file: authors.py, name: normal, label: normal means}
    epsilons: [0.01]
    arms: 1e5
    horizon: 1e6
    seeds: 10
    published: {file: published/authors.csv, source: "Qi, Fei and Zhu (2024), Figure 2"}
