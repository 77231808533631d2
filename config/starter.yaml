# Run it:   graphbandits run --cores 2 --configfile THIS-FILE
# Check it: graphbandits check THIS-FILE
# Every key: run `graphbandits copy config`, and read config/README.md
results: results # the output folder
seed: 0 # the master seed

experiments:
  my-study: # its outputs go to results/my-study
    question: Which algorithm has the least regret?
    algorithms:
      - ucb-n
      - d-ucb
      - c-ucb
      # - {name: ucb-n, delta: [0.1, 0.01]}    # a list sweeps a parameter
      # - {file: mine.py, label: Ours}         # paths start from this file's folder
    distributions:
      - uniform # also normal and half-triangle
      # - {name: mine, means: [0.9, 0.8, 0.5]}
      # - {name: ctr, file: rates.csv, column: rate}
    graphs:
      - similarity # also empty, complete, star, random and shuffled
      # - {networkx: barabasi_albert_graph, m: 2}
      # - {file: edges.csv}
    epsilons: [0.05, 0.1] # arms whose means are closer than this are neighbours
    arms: 1000
    horizon: 1e4
    seeds: 20
    # problems: [{file: family.py}]          # your own, in place of distributions and graphs
    # bounds: [{file: theorem.py}]
    # figure: {width: 3.25, font: serif}
