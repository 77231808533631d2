"""What the paper predicts of its algorithms. Each is judged only on the problems made for it."""

from graphbandits.theory.evidence import Claim, Finding, Outcome, families, slope


def _chosen(outcomes: list[Outcome], kind: str) -> list[Outcome]:
    wanted = {"algorithm": ("ucb-n-lykouris", "ts-n"), "horizon": 20_000, "rewards": "bernoulli"}
    chosen = [o for o in outcomes if o.has(**wanted, distribution="one-best(best=0.7, others=0.4)")]
    return [
        outcome
        for outcome in chosen
        if outcome.cell.problem.graph.kind == kind and outcome.cell.problem.graph.is_fixed
    ]


def follows_alpha(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for group in families(_chosen(outcomes, "cliques"), "graph"):
        measured = slope(group, lambda outcome: float(outcome.quantities["alpha"].mean()))
        text = f"on disjoint cliques, regret grows by {measured} for each unit of α"
        findings.append(group[0].finding(measured.above(0), text, "graph"))
    return findings


def star(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for group in families(_chosen(outcomes, "star"), "arms"):
        measured = slope(group, lambda outcome: outcome.cell.problem.arms)
        text = f"regret grows by {measured} for each leaf"
        findings.append(group[0].finding(measured.above(0), text, "arms"))
    return findings


CLAIMS = [
    Claim("Sections 4 and 5", "The regret of UCB-N and TS-N grows with α.", follows_alpha),
    Claim("Section 6", "On a star their regret grows with the leaves, although γ = 1.", star),
]
