seeds_per_job: 3
experiments:
  # One cell that goes to the queue in two jobs, and one that stays local.
  on a cluster: &both
    algorithms: [ucb-n]
    distributions: [uniform]
    epsilons: [0.1]
    arms: 100
    horizon: [1e3, 4e6]
    seeds: 6
  # Two jobs that go to the queue as one pack.
  packed:
    <<: *both
    horizon: 1e6
