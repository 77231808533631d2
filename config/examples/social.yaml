# Real social networks that come with NetworkX. Each sets the number of arms; the means are drawn.
results: results-social
seeds_per_job: 50

experiments:
  social:
    question: Which algorithm makes the most of a social network's side observations?
    algorithms: [ucb-n-lykouris, ts-n, ucb-maxn, ts-maxn, ucb-lp]
    distributions: [{name: "Beta(2, 5)", scipy: beta, a: 2, b: 5}]
    horizon: 2e4
    seeds: 50
    panels:
      - {title: Zachary's karate club (1977), graphs: [karate_club]}
      - {title: "Southern women (Davis, Gardner and Gardner 1941)", graphs: [davis_southern_women]}
