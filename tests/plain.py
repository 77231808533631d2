"""Plain NumPy transcriptions of the algorithms, which share no code with the package.

Arms are numbered by label, and `argmax` gives a tie to the lowest.
"""

import functools
import math

import numpy as np
from scipy.special import rel_entr, softmax


class Finished(Exception):
    pass


class Bandit:
    """`near(arm)` gives a neighbourhood; `draw(arms, counts, t)` their next rewards.

    If the edges change, `graph_of(t)` gives a round's adjacency matrix.
    """

    every = batch = 1
    graph_of = None

    def __init__(self, arms, near, draw, horizon, ballooning=False, rng=None):
        self.size, self.near, self.draw, self.horizon = arms, near, draw, horizon
        self.ballooning, self.rng = ballooning, rng or np.random.default_rng(0)
        self.n, self.total, self.wins = np.zeros(arms, int), np.zeros(arms), np.zeros(arms)
        self.squares, self.pulls, self.keep_wins = np.zeros(arms), [], False

    @property
    def arrived(self):
        return self.arms_in(len(self.pulls) + 1)

    def arms_in(self, t):
        return math.ceil(t / self.every) * self.batch if self.ballooning else self.size

    @functools.cached_property
    def matrix(self):
        matrix = np.zeros((self.size, self.size), bool)
        for arm in range(self.size):
            matrix[arm, self.near(arm)] = True
        return matrix

    @functools.cached_property
    def weights(self):
        return self.matrix.astype(float)

    def last_graph(self):
        return self.graph_of(len(self.pulls) - 1) if self.graph_of else self.matrix

    def neighbours(self, arm):
        near = self.near(arm)
        return near[near < self.arrived] if self.ballooning else near

    def pull(self, arm):
        seen = self.neighbours(arm)
        if self.graph_of:
            seen = seen[self.graph_of(len(self.pulls))[arm, seen]]
        rewards = self.draw(seen, self.n[seen], len(self.pulls))
        self.seen, self.rewards = seen, rewards
        self.n[seen] += 1
        self.total[seen] += rewards
        self.squares[seen] += rewards**2
        if self.keep_wins:
            self.wins[seen] += self.rng.random(len(seen)) < rewards
        self.pulls.append(int(arm))
        if len(self.pulls) == self.horizon:
            raise Finished
        return rewards[seen == arm].sum()

    def index(self, c, sign=1, arms=None):
        arms = slice(self.arrived) if arms is None else arms
        n = np.maximum(self.n[arms], 1)
        return np.where(self.n[arms], self.total[arms] / n + sign * np.sqrt(c / n), sign * np.inf)

    def highest(self, c, sign, arms):
        return arms[self.index(c, sign, arms).argmax()]


def qi_c(b, delta):
    return math.log(math.sqrt(2) * b.horizon / (delta or 1 / b.horizon))


def lykouris_c(b, delta):
    return math.log(2 * b.size * b.horizon / (delta or 1 / b.horizon)) / 2


def ucb_n(b, delta=None):
    while True:
        b.pull(b.index(qi_c(b, delta)).argmax())


def ucb_n_lykouris(b, delta=None):
    while True:
        b.pull(b.index(lykouris_c(b, delta)).argmax())


def d_ucb(b, delta=None, sign=1):
    c, chosen = qi_c(b, delta), np.zeros(0, int)
    while not b.ballooning and (b.n == 0).any():
        chosen = np.append(chosen, (b.n == 0).argmax())
        b.pull(chosen[-1])
    while True:
        if b.ballooning:
            chosen = extended(b, chosen, range(b.arms_in(len(b.pulls)), b.arrived))
        b.pull(b.highest(c, sign, b.neighbours(b.highest(c, 1, chosen))))


def extended(b, chosen, newcomers):
    for arm in newcomers:
        if not np.isin(chosen, b.neighbours(arm)).any():
            chosen = np.append(chosen, arm)
    return chosen


def u_ducb(b, delta=None, sign=1):
    c, chosen, period, known = qi_c(b, delta), np.zeros(0, int), 1, 0
    while True:
        t = len(b.pulls) + 1
        if t % period == 0:
            earlier = max(b.arms_in(t - 1), 1)
            chosen, known = extended(b, chosen, range(known, earlier)), earlier
            period = min(2 * period, math.floor(20 * math.sqrt(b.horizon)))
            for arm in chosen[::-1]:
                b.pull(arm)
        else:
            b.pull(b.highest(c, sign, b.neighbours(b.highest(c, 1, chosen))))


def u_cucb(b, delta=None):
    u_ducb(b, delta, sign=-1)


def c_ucb(b, delta=None):
    d_ucb(b, delta, sign=-1)


def eliminate(b, active, c):
    return active[b.index(c, 1, active) >= b.index(c, -1, active).max()]


def aae(b, delta=None):
    active = np.arange(b.size)
    while True:
        covered = np.zeros(b.size, bool)
        for arm in active:
            if not covered[arm]:
                b.pull(arm)
                covered[b.seen] = True
        active = eliminate(b, active, lykouris_c(b, delta))


def aae_random(b, delta=None):
    active = np.arange(b.size)
    while True:
        unseen = active
        while len(unseen):
            b.pull(unseen[int(b.rng.random() * len(unseen))])
            unseen = np.setdiff1d(unseen, b.seen, assume_unique=True)
        active = eliminate(b, active, lykouris_c(b, delta))


def aae_cohen(b):
    active, epsilon = np.arange(b.size), 1 / 4
    while len(active) > 1:
        passes = math.ceil(2 * math.log(2 * b.size * b.horizon) / epsilon**2)
        totals = np.zeros(b.size)
        for _ in range(passes):
            unseen = active
            while len(unseen):
                b.pull(unseen[int(b.rng.random() * len(unseen))])
                is_new = np.isin(b.seen, unseen)
                totals[b.seen[is_new]] += b.rewards[is_new]
                unseen = np.setdiff1d(unseen, b.seen, assume_unique=True)
        means = totals[active] / passes
        active, epsilon = active[means.max() - means <= 2 * epsilon], epsilon / 2
    while True:
        b.pull(active[0])


def aae_dominating(b, delta=None):
    active, allowed, c = np.arange(b.size), np.ones(b.size, bool), lykouris_c(b, delta)
    while True:
        unseen, chosen = active, []
        while len(unseen):
            gains = b.matrix[:, unseen].sum(axis=1)
            chosen.append(max(np.flatnonzero(allowed), key=lambda a: (gains[a], a in active)))
            b.pull(chosen[-1])
            unseen = unseen[~b.matrix[chosen[-1], unseen]]
        active = eliminate(b, active, c)
        means, widths = b.total / b.n, np.sqrt(c / b.n)
        lower, upper = means - widths, means + widths
        for arm in set(chosen) - set(active):
            most_gaps = upper[active].max() - lower[active[b.matrix[arm, active]]]
            allowed[arm] = lower[active].max() - upper[arm] <= most_gaps.sum()


def aae_least_observed(b, delta=None):
    active = np.arange(b.size)
    while True:
        b.pull(active[b.n[active].argmin()])
        active = eliminate(b, active, lykouris_c(b, delta))


def posterior(b, gaussian):
    b.keep_wins = not gaussian
    n, wins = b.n[: b.arrived], b.wins[: b.arrived]
    if gaussian:
        return b.index(0) + b.rng.normal(0, 0.5, len(n)) / np.sqrt(np.maximum(n, 1))
    return b.rng.beta(wins + 1, n - wins + 1)


def ts_n(b, gaussian=False):
    while True:
        b.pull(posterior(b, gaussian).argmax())


def best_neighbour(b, j):
    return b.highest(0, -1, b.neighbours(j)) if b.n[j] else j


def ts_maxn(b, gaussian=False):
    while True:
        b.pull(best_neighbour(b, posterior(b, gaussian).argmax()))


def ucb_maxn(b):
    for t in range(1, b.horizon + 1):
        b.pull(best_neighbour(b, b.index(2 * math.log(t)).argmax()))


def by_index(b, formula):
    """`formula(mean, n, t, arms)` takes arrays of the first two."""
    for t in range(1, b.horizon + 1):
        n = b.n[: b.arrived]
        b.pull(
            formula(b.total[: b.arrived] / n, n, t, b.arrived).argmax() if n.all() else n.argmin()
        )


def by_wider_index(b, formula):
    """Likewise, and `formula` also takes arrays of the variances and the degrees."""

    def with_the_rest(mean, n, t, k):
        variance = (b.squares[:k] / n - mean * mean).clip(0)
        return formula(mean, n, t, k, variance, b.matrix[:k, :k].sum(axis=1))

    by_index(b, with_the_rest)


def ucb_n_caron(b):
    by_index(b, lambda mean, n, t, arms: mean + np.sqrt(2 * math.log(t) / n))


def kl_ucb_n(b):
    def bisection(mean, n, t, arms):
        low, high = mean, np.ones(arms)
        for _ in range(20):
            q = (low + high) / 2
            inside = rel_entr(mean, q) + rel_entr(1 - mean, 1 - q) <= math.log(t) / n
            low, high = np.where(inside, q, low), np.where(inside, high, q)
        return low

    by_index(b, bisection)


def sample(b, p):
    b.pull(min(np.searchsorted(np.cumsum(p), b.rng.random(), side="right"), b.size - 1))
    return p @ (b.last_graph() if b.graph_of else b.weights)


def greedy_alpha(graph):
    members = []
    for arm in range(len(graph)):
        if not (graph[arm, members] | graph[members, arm]).any():
            members.append(arm)
    return len(members)


def exp3_ix(b):
    losses, q_sum = np.zeros(b.size), 0
    while True:
        eta = math.sqrt(math.log(b.size) / (b.size + q_sum))
        p = softmax(-eta * losses)
        o = sample(b, p)
        losses[b.seen] += (1 - b.rewards) / (o[b.seen] + eta)
        q_sum += (p / (o + eta)).sum()


def exp3_g(b, gamma=None, eta=None, weak_set=()):
    q = p = explore = np.full(b.size, 1 / b.size)
    if len(weak_set):
        explore = np.isin(np.arange(b.size), weak_set) / len(weak_set)
        gamma = min((len(weak_set) * math.log(b.size) / b.horizon) ** (1 / 3), 0.5)
        eta, p = gamma**2 / len(weak_set), (1 - gamma) * q + gamma * explore
    while True:
        o = sample(b, p)
        if len(b.pulls) == 1:
            usual = min(1 / math.sqrt(greedy_alpha(b.last_graph()) * b.horizon), 0.5)
            gamma, eta = usual if gamma is None else gamma, eta or 2 * (gamma or usual)
        q = q.copy()
        q[b.seen] *= np.exp(-eta * (1 - b.rewards) / o[b.seen])
        q /= q.sum()
        p = (1 - gamma) * q + gamma * explore


def hedge(b):
    eta = math.sqrt(8 * math.log(b.size) / b.horizon)
    while True:
        sample(b, softmax(-eta * (len(b.pulls) - b.total)))


def elp(b, z):
    beta = math.sqrt(math.log(b.size) / (3 * greedy_alpha(b.matrix) * b.horizon))
    w, gamma = np.ones(b.size), min(beta * z.sum(), 1)
    while True:
        o = sample(b, (1 - gamma) * w / w.sum() + gamma * z / z.sum())
        w[b.seen] *= np.exp(beta * b.rewards / o[b.seen])
        w /= w.max()


def ucb_ne(b):
    for t in range(1, b.horizon + 1):
        if t == 1 or b.ballooning:
            quarter_logs = np.array([math.log(len(b.neighbours(a))) / 4 for a in range(b.arrived)])
        b.pull(b.index(2 * (quarter_logs + math.log(t))).argmax())


def greedy_lp(b, z, c=5, d=0.2):
    cumulative = np.cumsum(z)
    for t in range(1, b.horizon + 1):
        if b.rng.random() < min(1, c * cumulative[-1] / (d**2 * t)):
            b.pull((cumulative > b.rng.random() * cumulative[-1]).argmax())
        else:
            b.pull(b.index(0, -1).argmax())


def ucb_lp(b, z):
    gap, before, active, best = 1, 0, np.arange(b.size), np.arange(b.size)
    for _ in range(math.floor(math.log2(b.horizon / math.e) / 2) + 1):
        if len(best) == 1:
            break
        wanted = math.ceil(2 * math.log(b.horizon * gap**2) / gap**2)
        if z.sum() <= 2 * len(best) * gap:
            schedule = np.repeat(active, np.ceil(z[active] * (wanted - before)).astype(int))
        else:
            schedule = np.repeat(best, wanted - before)
        for arm in schedule:
            b.pull(arm)
        best = eliminate(b, best, math.log(b.horizon * gap**2) / 2)
        active = np.flatnonzero(b.matrix[:, best].any(axis=1))
        gap, before = gap / 2, wanted
    while True:
        b.pull(best[(b.total[best] / np.maximum(b.n[best], 1)).argmax()])


def bl_moss(b, alpha=None):
    alpha = alpha or 1 / math.sqrt(b.horizon)
    pulls, totals = np.zeros(b.size), np.zeros(b.size)
    while True:
        k = min(b.arrived, math.ceil(alpha * b.horizon - 1e-9))
        n = np.maximum(pulls[:k], 1)
        index = totals[:k] / n + np.sqrt(np.maximum(np.log(b.horizon / (k * n)), 0) / n)
        arm = np.where(pulls[:k], index, np.inf).argmax()
        totals[arm] += b.pull(arm)
        pulls[arm] += 1


def play(name, bandit, **parameters):
    """The arms that the named algorithm pulls."""
    try:
        globals()[name.replace("-", "_")](bandit, **parameters)
    except Finished:
        return np.array(bandit.pulls)


def bernoulli(means, rng):
    return lambda arms, counts, t: rng.random(len(arms)) < means[arms]


def gaussian(means, rng):
    return lambda arms, counts, t: rng.normal(means[arms], 0.5)
