# Garivier and Cappé (COLT 2011), their first scenario. There is no graph.
results: results-published/garivier-cappe
seeds_per_job: 1000

experiments:
  garivier-cappe:
    question: How much does the KL divergence gain over Hoeffding's inequality when means are near 1?
    algorithms:
      - {name: kl-ucb-n, side_observations: false}
      - {file: hoeffding.py}
    distributions: [{name: "0.9 and 0.8", means: [0.9, 0.8]}]
    graphs: [empty]
    horizon: 2e4
    seeds: 1000
    published: {file: published/garivier-cappe.csv, source: "Garivier and Cappé (2011)"}
