# One cell that is large enough for the queue, in two jobs, and one that stays local.
seeds_per_job: 3
experiments:
  on a cluster:
    algorithms: [ucb-n]
    distributions: [uniform]
    epsilons: [0.1]
    arms: 100
    horizon: [1e3, 1e6]
    seeds: 6
