"""What the paper predicts about how its algorithms behave."""

from graphbandits.theory.evidence import Claim, Finding, Outcome, families, slope
from graphbandits.theory.quantities import EXACT

_UCB_AND_TS = {"setting": "stationary", "algorithm": ("ucb-n-lykouris", "ts-n")}


def follows_alpha(outcomes: list[Outcome]) -> list[Finding]:
    def alpha(outcome: Outcome) -> float:
        return float(outcome.quantities["alpha"].mean())

    exact = [
        c for c in outcomes if c.has(**_UCB_AND_TS) and (c.quantities["alpha_is"] == EXACT).all()
    ]
    findings = []
    for group in families(exact, "graph", "epsilon"):
        low, high = min(map(alpha, group)), max(map(alpha, group))
        if high >= 2 * low:
            measured = slope(group, alpha)
            text = f"regret grows by {measured} for each unit of α, from {low:.3g} to {high:.3g}"
            findings.append(
                Finding(measured.above(0), f"{group[0].place('graph', 'epsilon')}: {text}")
            )
    return findings


def star(outcomes: list[Outcome]) -> list[Finding]:
    chosen = [c for c in outcomes if c.has(**_UCB_AND_TS, graph="star", distribution="one-best")]
    findings = []
    for group in families(chosen, "arms"):
        measured = slope(group, lambda outcome: outcome.cell.keys["arms"])
        text = f"regret grows by {measured} for each leaf"
        findings.append(Finding(measured.above(0), f"{group[0].place('arms')}: {text}"))
    return findings


CLAIMS = [
    Claim(
        "The regret of UCB-N and TS-N grows with the independence number",
        "Lykouris, Corollaries 4.2 and 5.5",
        follows_alpha,
    ),
    Claim(
        "On a star their regret grows with the leaves, although γ = 1", "Lykouris, conclusion", star
    ),
]
