# Nearly every kind of output, at a size that says nothing about the papers.
results: results-quick

experiments:
  similar-arms:
    question: Do D-UCB and C-UCB beat UCB-N, and does a larger ε help?
    algorithms: [ucb-n, d-ucb, c-ucb]
    distributions: [uniform]
    epsilons: [0.05, 0.1]
    arms: 200
    horizon: 1e4
    seeds: 10

  ballooning:
    question: When a new arm arrives in every round, whose regret stays sublinear?
    setting: ballooning
    algorithms: [d-ucb, c-ucb]
    distributions: [uniform]
    epsilons: [0.1]
    horizon: 1e4
    seeds: 10

layering:
  edges: [[a, e], [b, c], [b, e], [c, d], [c, e]]
  pulls: [c, e, a, c]
