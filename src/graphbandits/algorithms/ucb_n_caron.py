"""UCB-N as Caron, Kveton, Lelarge and Bhagat (2012) state it."""

from math import log, sqrt

from graphbandits.verbs import index


@index(label="UCB-N (Caron et al.)", label_alone="UCB1")
def ucb_n_caron(mean: float, n: int, t: int) -> float:
    return mean + sqrt(2 * log(t) / n)
