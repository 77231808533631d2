# The follow-up to Qi, Fei and Zhu (arXiv 2501.14314), at the settings of the runs stored with its code.
results: results-published/follow-up
seeds_per_job: 100

experiments:
  follow-up:
    question: What does it cost to bring the independent set up to date only now and then?
    setting: ballooning
    algorithms: [d-ucb, c-ucb, u-ducb, u-cucb]
    distributions: [uniform]
    epsilons: [0.05]
    horizon: 1e4
    seeds: 100
    published: {file: published/follow-up.csv, source: "the runs stored with the code of arXiv 2501.14314"}
