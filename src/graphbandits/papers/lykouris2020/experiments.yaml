# The paper has no experiments, so these are ours.
experiments:
  graph-families:
    title: Five kinds of graph
    question: How do the paper's algorithms fare on different kinds of graph?
    algorithms: [ucb-n-lykouris, ts-n, aae, aae-least-observed]
    distributions: [uniform]
    graphs:
      - complete
      - {name: random, p: 0.2}
      - {name: barabasi-albert, label: Barabási–Albert graph, networkx: barabasi_albert_graph, m: 2}
      - {name: grid, label: 6 × 6 grid, networkx: grid_2d_graph, m: 6, n: 6}
      - empty
    arms: 36
    horizon: 2e4
    seeds: 50

  independence-number:
    title: Regret against the independence number
    question: >
      At a fixed number of arms, does regret follow the independence number? One clique is the
      complete graph, and 64 cliques are the empty one.
    algorithms: [ucb-n-lykouris, ts-n]
    distributions: [{name: "0.7 (one) and 0.4", label: "one mean of 0.7, the rest 0.4", best: 0.7, others: 0.4}]
    graphs: [{name: cliques, count: [1, 4, 8, 16, 32, 64]}]
    figure: {x: alpha}
    arms: 64
    horizon: 2e4
    seeds: 50

  star:
    title: Star graphs
    question: >
      The centre of a star observes every arm, and the best arm is a leaf. Does regret still grow with
      the leaves, as it does with no edges at all?
    algorithms: [ucb-n-lykouris, ts-n]
    distributions: [{name: "0.7 (one) and 0.4", label: "one mean of 0.7, the rest 0.4", best: 0.7, others: 0.4}]
    graphs: [star, empty]
    arms: [5, 17, 65]
    horizon: 2e4
    seeds: 50

  large-gaps:
    title: The bounds of Lykouris et al. on large gaps
    question: >
      A bound says nothing if random play would meet it. Do Theorems 3.3 and 4.1 and Corollary 4.2
      hold on a few arms with large gaps, where they are far below that?
    algorithms: [ucb-n-lykouris, aae, aae-least-observed]
    distributions: [{name: six, label: "means 0.1, 0.1, 0.2, 0.2, 0.3 and 0.9", means: [0.1, 0.1, 0.2, 0.2, 0.3, 0.9]}]
    graphs: [{name: ring, networkx: cycle_graph}]
    horizon: 1e6
    seeds: 20
    figure: {xscale: log}

  correlated-rewards:
    title: Correlated rewards
    question: Does it matter whether the rewards within a round are independent?
    panels: [{algorithms: [ucb-n-lykouris]}, {algorithms: [ts-n]}]
    distributions: [uniform]
    rewards: [bernoulli, correlated, beta]
    graphs: [{name: cliques, count: 4}]
    arms: 36
    horizon: 2e4
    seeds: 50

  elimination:
    title: Forms of elimination
    question: >
      Remark 3.1 offers other forms of elimination. Does a dominating set win on a star? And how do
      the forms that never look at the graph fare when it is unknown, and changes in each round?
    distributions: [{name: "0.7 (one) and 0.4", label: "one mean of 0.7, the rest 0.4", best: 0.7, others: 0.4}]
    arms: 33
    horizon: 4e4
    seeds: 50
    panels:
      - {algorithms: [aae, aae-random, aae-least-observed, aae-dominating], graphs: [star]}
      - algorithms: [aae, aae-random, aae-least-observed]
        graphs: [{name: complete, edge_probability: 0.2}]
        hidden_graph: true

# The graph and the pulls of the paper's Figure 1.
layering:
  edges: [[a, e], [b, c], [b, e], [c, d], [c, e]]
  pulls: [c, e, a, c]
