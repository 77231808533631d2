"""Plain NumPy transcriptions of the algorithms, which share no code with the package.

Arms are numbered by label, and `argmax` gives a tie to the lowest.
"""

import math

import numpy as np


class Finished(Exception):
    pass


class Bandit:
    """`near(arm)` gives a neighbourhood; `draw(arms, counts, t)` their next rewards."""

    def __init__(self, arms, near, draw, horizon, ballooning=False, rng=None):
        self.size, self.near, self.draw, self.horizon = arms, near, draw, horizon
        self.ballooning, self.rng = ballooning, rng or np.random.default_rng(0)
        self.n, self.total, self.wins = np.zeros(arms, int), np.zeros(arms), np.zeros(arms)
        self.pulls, self.keep_wins = [], False

    @property
    def arrived(self):
        return len(self.pulls) + 1 if self.ballooning else self.size

    def neighbours(self, arm):
        near = self.near(arm)
        return near[near < self.arrived] if self.ballooning else near

    def pull(self, arm):
        seen = self.neighbours(arm)
        rewards = self.draw(seen, self.n[seen], len(self.pulls))
        self.n[seen] += 1
        self.total[seen] += rewards
        if self.keep_wins:
            self.wins[seen] += self.rng.random(len(seen)) < rewards
        self.pulls.append(int(arm))
        if len(self.pulls) == self.horizon:
            raise Finished
        return rewards[seen == arm][0]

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
        if b.ballooning and not np.isin(chosen, b.neighbours(b.arrived - 1)).any():
            chosen = np.append(chosen, b.arrived - 1)
        b.pull(b.highest(c, sign, b.neighbours(b.highest(c, 1, chosen))))


def c_ucb(b, delta=None):
    d_ucb(b, delta, sign=-1)


def eliminate(b, active, c):
    return active[b.index(c, 1, active) >= b.index(c, -1, active).max()]


def aae(b, delta=None):
    active = np.arange(b.size)
    while True:
        independent, covered = [], np.zeros(b.size, bool)
        for arm in active:
            if not covered[arm]:
                independent.append(arm)
                covered[b.neighbours(arm)] = True
        for arm in independent:
            b.pull(arm)
        active = eliminate(b, active, lykouris_c(b, delta))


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
        active = np.unique(np.concatenate([b.neighbours(arm) for arm in best]))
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
