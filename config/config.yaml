# Both papers at full scale. config/README.md lists the keys.
results: results
seed: 0
seeds_per_job: 25

# Each paper's own experiments are in src/graphbandits/papers/*/experiments.yaml. To change one,
# name it under `experiments` with only the keys that differ, as in `figure2: {seeds: 5}`.
papers: all

experiments:
  both-papers:
    title: Both papers' algorithms together
    question: How do the algorithms of both papers compare on one similarity instance?
    algorithms: [ucb-n, d-ucb, c-ucb, ucb-n-lykouris, ts-n, aae, aae-least-observed]
    distributions:
      - &ten-arms {name: ten, label: ten fixed means, means: [0.9, 0.88, 0.82, 0.76, 0.74, 0.67, 0.6, 0.52, 0.45, 0.38]}
    epsilons: [0.1]
    horizon: 1e4
    seeds: 50

  horizon-sweep:
    title: The bounds against separate runs
    question: >
      A bound is about a run tuned to its horizon. How do the bounds compare with separate runs, one
      for each horizon?
    algorithms: [ucb-n, d-ucb, c-ucb, ucb-n-lykouris]
    distributions: [*ten-arms]
    epsilons: [0.1]
    horizon: [1e4, 1e5, 1e6]
    seeds: 50
