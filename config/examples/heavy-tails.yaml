results: results-examples/heavy-tails

experiments:
  heavy-tails:
    question: Does a width that follows the variance help when rewards have heavy tails?
    algorithms: [ucb-n-caron, ucb_v.py]
    problems: [{file: heavy_tails.py, freedom: [1.5, 2, 3, 10]}]
    arms: 10
    horizon: 10_000
    seeds: 200
