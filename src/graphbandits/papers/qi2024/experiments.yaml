# The paper's figures at full scale, and the experiments that test its other claims.
experiments:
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
