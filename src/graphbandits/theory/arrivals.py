"""How many ballooning arms are expected to arrive near the best so far (Qi, Fei and Zhu)."""

from typing import Any

import numpy as np
from scipy.special import expit

from graphbandits.arrays import Floats


def near_records(law: Any, distance: float, horizons: Floats) -> Floats:
    """G(a) = ∫ f(x)·(1 - F(x+a)^T)/(1 - F(x+a)) dx, so that M = G(2ε) and B = G(ε) - G(ε/2).

    It is integrated over u = 1 - F(x). The integrand is T until x + a enters the support, and
    then falls over many orders of magnitude, so the steps are even in the logit of what is left.
    """
    top = law.support()[1]
    flat = law.sf(top - distance) if np.isfinite(top) else 0.0
    logits, step = np.linspace(-50, 35, 3401, retstep=True)
    above = law.sf(law.isf(flat + (1 - flat) * expit(logits)) + distance).clip(1e-300, 1 - 1e-16)
    integrand = -np.expm1(np.outer(horizons, np.log1p(-above))) / above
    weights = (1 - flat) * expit(logits) * expit(-logits) * step
    return np.asarray(flat * horizons + integrand @ weights)
