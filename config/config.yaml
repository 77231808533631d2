# Both papers at full scale. config/README.md lists the keys.
results: results
seed: 0
seeds_per_job: 25

experiments:
  # Qi, Fei and Zhu: Graph Feedback Bandits with Similar Arms

  figure1:
    question: >
      Does similarity lower UCB-N's regret, against a random graph with the paper's edge probability?
      For normal means that is the printed formula, which has an extra √2.
    algorithms: [ucb-n]
    arms: 1e4
    horizon: 1e5
    seeds: 50
    panels:
      - distributions: [normal]
        epsilons: [0.1, 0.2]
        graphs: [similarity, {name: random, formula: printed}]
      - distributions: [uniform]
        epsilons: [0.05, 0.1]
        graphs: [similarity, random]

  figure2:
    question: Do D-UCB and C-UCB beat UCB-N on 100,000 similar arms?
    algorithms: [ucb-n, d-ucb, c-ucb]
    distributions: [uniform, normal]
    epsilons: [0.01]
    arms: 1e5
    horizon: 1e6
    seeds: 50

  figure3:
    question: When a new arm arrives in every round, whose regret stays sublinear?
    setting: ballooning
    algorithms: [d-ucb, c-ucb]
    epsilons: [0.05, 0.1]
    horizon: 1e5
    seeds: 50
    panels:
      - {distributions: [normal], epsilons: [0.1, 0.2]}
      - {distributions: [uniform]}
      - {distributions: [half-triangle]}

  figure1-control:
    question: >
      Figure 1's random graph has the larger independence number. Does similarity still help against
      the very same graph, with the means shuffled over it?
    algorithms: [ucb-n]
    graphs: [similarity, shuffled]
    arms: 1e4
    horizon: 1e5
    seeds: 50
    panels:
      - {distributions: [normal], epsilons: [0.1, 0.2]}
      - {distributions: [uniform], epsilons: [0.05, 0.1]}

  # Lykouris, Tardos and Wali: Feedback graph regret bounds for Thompson Sampling and UCB.
  # The paper has no experiments; these are ours. They are small, so each cell is one job.

  graph-families:
    question: How do the second paper's algorithms fare on different kinds of graph?
    algorithms: [ucb-n-lykouris, ts-n, aae, aae-least-observed]
    distributions: [uniform]
    graphs:
      - complete
      - {name: random, p: 0.2}
      - {name: barabasi-albert, networkx: barabasi_albert_graph, m: 2}
      - {name: grid, networkx: grid_2d_graph, m: 6, n: 6}
      - empty
    arms: 36
    horizon: 2e4
    seeds: 50
    seeds_per_job: 50

  independence-number:
    question: >
      At a fixed number of arms, does regret follow the independence number? One clique is the
      complete graph, and 64 cliques are the empty one.
    algorithms: [ucb-n-lykouris, ts-n]
    distributions: [{name: "0.7 (one) and 0.4", best: 0.7, others: 0.4}]
    graphs: [{name: cliques, count: [1, 4, 8, 16, 32, 64]}]
    arms: 64
    horizon: 2e4
    seeds: 50
    seeds_per_job: 50

  star:
    question: >
      The centre of a star observes every arm, and the best arm is a leaf. Does regret still grow with
      the leaves, as it does with no edges at all?
    algorithms: [ucb-n-lykouris, ts-n]
    distributions: [{name: "0.7 (one) and 0.4", best: 0.7, others: 0.4}]
    graphs: [star, empty]
    arms: [5, 17, 65]
    horizon: 2e4
    seeds: 50
    seeds_per_job: 50

  correlated-rewards:
    question: Does it matter whether the rewards within a round are independent?
    algorithms: [ucb-n-lykouris, ts-n]
    distributions: [uniform]
    rewards: [bernoulli, correlated, beta]
    graphs: [{name: cliques, count: 4}]
    arms: 36
    horizon: 2e4
    seeds: 50
    seeds_per_job: 50

  both-papers:
    question: How do the algorithms of both papers compare on one similarity instance?
    algorithms: [ucb-n, d-ucb, c-ucb, ucb-n-lykouris, ts-n, aae, aae-least-observed]
    distributions:
      - &ten-arms {name: ten, means: [0.9, 0.88, 0.82, 0.76, 0.74, 0.67, 0.6, 0.52, 0.45, 0.38]}
    epsilons: [0.1]
    horizon: 1e4
    seeds: 50
    seeds_per_job: 50

  # For the bounds and the claims.

  horizon-sweep:
    question: >
      A bound is about a run tuned to its horizon. How do the bounds compare with separate runs, one
      for each horizon?
    algorithms: [ucb-n, d-ucb, c-ucb, ucb-n-lykouris]
    distributions: [*ten-arms]
    epsilons: [0.1]
    horizon: [1e4, 1e5, 1e6]
    seeds: 50
    seeds_per_job: 50

  three-arms:
    question: Does regret grow as fast in ln T as the lower bound of Theorem 4.2 demands?
    algorithms: [ucb-n]
    distributions: [{name: three, means: [0.55, 0.5, 0.3], rewards: gaussian}]
    epsilons: [0.1]
    horizon: [1e4, 1e5, 1e6, 1e7]
    seeds: 20

  remark-4-7:
    question: Is UCB-N linear with ballooning arms, and can D-UCB fail when neighbours are not similar?
    distributions: [uniform]
    epsilons: [0.1]
    seeds: 50
    seeds_per_job: 50
    panels:
      - {setting: ballooning, algorithms: [ucb-n, c-ucb], horizon: 2e4}
      - {algorithms: [ucb-n, d-ucb], graphs: [shuffled], arms: 20, horizon: 1e5}

# After the second paper's Figure 1. The edges are ours, chosen to fit its caption.
layering:
  edges: [[a, b], [a, e], [c, d], [c, e]]
  pulls: [c, e, a, c]
