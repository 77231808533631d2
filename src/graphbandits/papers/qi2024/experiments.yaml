# The paper's figures at full scale, and the experiments that test its other claims.
experiments:
  figure1:
    title: Figure 1 of Qi et al.
    question: >
      Does similarity lower UCB-N's regret, against a random graph with the paper's edge probability?
      For normal means that is the printed formula, which has an extra √2.
    published: {file: published/figure1.csv, source: "Qi, Fei and Zhu (2024), Figure 1"}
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
    title: Figure 2 of Qi et al.
    question: Do D-UCB and C-UCB beat UCB-N on 100,000 similar arms?
    published: {file: published/figure2.csv, source: "Qi, Fei and Zhu (2024), Figure 2"}
    algorithms: [ucb-n, d-ucb, c-ucb]
    distributions: [uniform, normal]
    epsilons: [0.01]
    arms: 1e5
    horizon: 1e6
    seeds: 50

  figure3:
    title: Figure 3 of Qi et al.
    question: When a new arm arrives in every round, whose regret stays sublinear?
    published: {file: published/figure3.csv, source: "Qi, Fei and Zhu (2024), Figure 3"}
    setting: ballooning
    algorithms: [d-ucb, c-ucb]
    epsilons: [0.05, 0.1]
    horizon: 1e5
    seeds: 50
    figure: {yscale: linear}
    panels:
      - {distributions: [normal], epsilons: [0.1, 0.2]}
      - {distributions: [uniform]}
      - {distributions: [half-triangle]}

  figure1-control:
    title: A fair control for Figure 1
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

  longer-control:
    title: The control over a longer horizon
    question: >
      On uniform means the shuffled graph is ahead at the paper's horizon, but its regret is still
      climbing. Does it stay ahead?
    algorithms: [ucb-n]
    distributions: [uniform]
    graphs: [similarity, shuffled]
    epsilons: [0.05, 0.1]
    arms: 1e4
    horizon: 1e6
    seeds: 20

  three-arms:
    title: Theorem 4.2 on three arms
    question: Does regret grow as fast in ln T as the lower bound of Theorem 4.2 demands?
    distributions:
      - {name: three, label: "means 0.55, 0.5 and 0.3", means: [0.55, 0.5, 0.3], rewards: gaussian}
    epsilons: [0.1]
    panels:
      - {algorithms: [ucb-n], horizon: [1e4, 1e5, 1e6, 1e7], seeds: 20}
      - {algorithms: [ts-n], horizon: [1e4, 1e5, 1e6], seeds: 50}

  wide-means:
    title: Widely spread means
    question: Do the upper bounds hold when the means are spread far more widely than the noise?
    algorithms: [ucb-n, d-ucb, c-ucb]
    distributions:
      - name: thousands
        label: means 0, 1000, …, 10000 and 9996 # the last makes Δmin < ε, as the paper assumes
        means: [0, 1e3, 2e3, 3e3, 4e3, 5e3, 6e3, 7e3, 8e3, 9e3, 1e4, 9996]
    rewards: gaussian
    epsilons: [5]
    horizon: [1e4, 1e6]
    seeds: 10
    figure: {xscale: log, bounds: [qi-4.3, qi-eq6, qi-4.4, qi-4.5, qi-4.6]}

  wide-arrivals:
    title: Widely spread ballooning means
    question: Does Theorem 5.2 hold when ballooning means are spread far more widely than the noise?
    setting: ballooning
    algorithms: [d-ucb]
    distributions: [{name: "U(0, 10000)", scipy: uniform, scale: 1e4, rewards: gaussian}]
    figure: {bounds: [qi-5.2]}
    epsilons: [1000]
    horizon: 1e4
    seeds: 10

  theorem-5-4:
    title: Theorem 5.4 where it is positive
    question: The lower bound of Theorem 5.4 is negative in Figure 3. Does it hold where it is positive?
    setting: ballooning
    algorithms: [d-ucb]
    distributions: [uniform]
    epsilons: [0.5]
    horizon: 3e5
    seeds: 5

  lemma-a3:
    title: Lemma A.3 on a peaked law
    question: Does Lemma A.3's limit on the independence number hold for a sharply peaked law?
    setting: ballooning
    algorithms: [c-ucb]
    distributions: [{name: Cauchy, scipy: cauchy, scale: 0.001, rewards: gaussian}]
    epsilons: [0.01]
    horizon: 1e4
    seeds: 10

  remark-4-7:
    title: Remark 4.7
    question: >
      Is UCB-N linear with ballooning arms, and can D-UCB and C-UCB fail when neighbours are not
      similar?
    distributions: [uniform]
    epsilons: [0.1]
    seeds: 50
    figure: {yscale: linear}
    panels:
      - {setting: ballooning, algorithms: [ucb-n, c-ucb], horizon: 2e4}
      - {algorithms: [ucb-n, d-ucb, c-ucb], graphs: [shuffled], arms: 20, horizon: 1e5}

  noisy-similarity:
    title: Roughly similar neighbours
    question: >
      The paper leaves open what happens when neighbours are only roughly similar. How do D-UCB and
      C-UCB degrade when arms are joined by noisy features of their means?
    algorithms: [ucb-n, d-ucb, c-ucb]
    distributions: [uniform]
    graphs: [{name: similarity, noise: [0, 0.025, 0.05, 0.1, 0.2]}]
    epsilons: [0.1]
    arms: 200
    horizon: 1e5
    seeds: 40
