import numpy as np
from scipy.special import betaincinv


class BayesUCB:
    """Pull the arm whose Beta posterior has the highest 1 - 1/t quantile."""

    def __init__(self, arms, power=1.0):
        self.wins, self.losses = np.ones(arms), np.ones(arms)
        self.power, self.t = power, 0

    def select(self):
        self.t += 1
        return betaincinv(self.wins, self.losses, 1 - self.t**-self.power).argmax()

    def update(self, observed, rewards):
        self.wins[observed] += rewards
        self.losses[observed] += 1 - rewards
