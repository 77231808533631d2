# Russo and Van Roy, "Learning to optimize via information-directed sampling" (2014 preprint),
# Table 1. There is no graph.
results: results-published/russo-van-roy
seeds_per_job: 1000

experiments:
  russo-van-roy:
    question: How do Thompson sampling, UCB1 and Bayes-UCB compare on ten Bernoulli arms?
    algorithms:
      - {name: ts-n, side_observations: false}
      - {name: ucb-n-caron, side_observations: false}
      - {file: bayes_ucb.py, class: BayesUCB, label: Bayes-UCB}
    distributions: [uniform]
    graphs: [empty]
    arms: 10
    horizon: 1000
    seeds: 1000
    published: {file: published/russo-van-roy.csv, source: "Russo and Van Roy (2014), Table 1"}
