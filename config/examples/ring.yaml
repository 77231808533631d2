# The ring is weakly observable, so Alon, Cesa-Bianchi, Dekel and Koren (2015) give regret T^(2/3).
results: results-examples/ring

experiments:
  ring:
    question: How does Exp3.G's regret grow when no pull shows its own loss?
    algorithms: [exp3-g]
    problems: [ring.py]
    arms: 8
    horizon: [3000, 10_000, 30_000, 100_000]
    seeds: 20
