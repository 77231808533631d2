# After Hu, Mehta and Pan (UAI 2019): two equal cliques, one best arm, and T = 35,000.
# The means and the clique sizes are our choice.
results: results-published/two-cliques
seeds_per_job: 50

experiments:
  two-cliques:
    question: Is the ranking TS-MaxN, TS-N, UCB-N, UCB-NE, with elimination far behind?
    algorithms: [ts-maxn, ts-n, ucb-maxn, ucb-n-caron, ucb-ne, aae, ucb-lp, greedy-lp]
    distributions: [{name: "0.6 (one) and 0.5", best: 0.6, others: 0.5}]
    graphs: [{name: cliques, count: 2}]
    arms: [20, 100]
    horizon: 35_000
    seeds: 50
