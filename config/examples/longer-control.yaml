# figure1-control on uniform means, over ten times the paper's horizon.
results: results-longer-control

experiments:
  longer-control:
    question: The shuffled graph is ahead at T = 100,000, but its regret is still climbing. Does it stay ahead?
    algorithms: [ucb-n]
    distributions: [uniform]
    graphs: [similarity, shuffled]
    epsilons: [0.05, 0.1]
    arms: 1e4
    horizon: 1e6
    seeds: 50
