"""UCB-V (Audibert, Munos and Szepesvári 2009), whose width follows each arm's variance."""

from math import log, sqrt

from graphbandits.verbs import index


@index(label="UCB-V")
def ucb_v(mean, n, t, variance):
    return mean + sqrt(2 * variance * log(t) / n) + 3 * log(t) / n
