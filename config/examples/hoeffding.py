from math import log, sqrt

from graphbandits.verbs import index


@index(label="UCB (Hoeffding)")
def hoeffding(mean: float, n: int, t: int) -> float:
    return mean + sqrt(log(t) / (2 * n))
