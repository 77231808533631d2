# Mannor and Shamir (NeurIPS 2011). They drew one graph for each p; here each seed has its own.
results: results-published/mannor-shamir

experiments:
  mannor-shamir:
    question: How much does ELP gain on Exp3 as a random graph gets denser?
    algorithms:
      - {name: exp3-g, side_observations: false}
      - elp
      - {name: elp, beta: 0.001666, label: "ELP, with β just below 1/(2K)"} # as their theorem wants
    distributions: [{name: "0.75 (one) and 0.5", best: 0.75, others: 0.5}]
    graphs: [{name: random, p: [0.05, 0.35, 0.65, 0.95]}]
    arms: 300
    horizon: 3e4
    seeds: 5
    published: {file: published/mannor-shamir.csv, source: "Mannor and Shamir (2011)"}
