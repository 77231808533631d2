"""The causes for which statements of the paper fail, each told from the study's own runs."""

import math

import numpy as np

from graphbandits.common.text import listed, rounded
from graphbandits.papers.qi2024 import bounds
from graphbandits.papers.qi2024.arrivals import lemma_a3_is_proved, lemma_a3_limit
from graphbandits.papers.qi2024.claims import ROUGHLY, independence_numbers
from graphbandits.results.captions import captions, joined
from graphbandits.results.comparisons import slope
from graphbandits.results.intervals import Interval
from graphbandits.theory.evidence import Outcome, families, having, one_for_each_problem
from graphbandits.theory.paper import Account, Flaw, papers_outcomes
from graphbandits.theory.verdicts import Verdict

_WITHOUT_FIRST_PULLS = [
    bounds.theorem_4_3,
    bounds.equation_6,
    bounds.corollary_4_4,
    bounds.theorem_4_5,
    bounds.theorem_4_6,
    bounds.theorem_5_2,
]


def _words(outcome: Outcome, *keys: str) -> str:
    return joined(captions(outcome.cell), keys)


def lower_bound_too_high(outcomes: list[Outcome]) -> Account:
    growths, rows = [], []
    for group in families(papers_outcomes(outcomes, "three-arms"), "horizon"):
        logs = np.log([outcome.cell.problem.horizon for outcome in group])
        measured = slope(logs, [outcome.final for outcome in group])
        growths.append(f"{_words(group[0], 'algorithm')}'s grows by {measured}")
        for outcome in group:
            value, horizon = outcome.verdicts["qi-4.2"]["value"], outcome.cell.problem.horizon
            regret = str(Interval.of_mean(outcome.final))
            rows.append([_words(outcome, "algorithm"), f"{horizon:,}", regret, rounded(value)])
            claimed = value / math.log(horizon)
    text = (
        f"On three arms it demands that regret grow by {rounded(claimed)} for each unit of ln T, "
        f"but {listed(growths)}."
    )
    return Account(text, ["Algorithm", "T", "Mean regret", "Theorem 4.2"], rows)


def unlike_graphs(outcomes: list[Outcome]) -> Account:
    rows, ratios = [], []
    laws: dict[str, None] = {}
    for random, least, most, alpha, _ in independence_numbers(papers_outcomes(outcomes, "figure1")):
        case = _words(random, "distribution", "epsilon")
        rows.append([case, f"{alpha:.0f}", f"{least:.0f} to {most:.0f}"])
        if least > ROUGHLY * alpha:
            ratios.append(least / alpha)
            laws[_words(random, "distribution")] = None
    text = (
        f"In {len(ratios)} of its {len(rows)} comparisons, on {listed(list(laws))}, the random "
        f"graph's independence number α is at least {math.floor(10 * min(ratios)) / 10} times the "
        "similarity graph's. The figure mixes the effect of similarity with that of α."
    )
    return Account(text, ["Case", "α of the similarity graph", "α of the random graph"], rows)


def lemma_too_general(outcomes: list[Outcome]) -> Account:
    (peaked,) = one_for_each_problem(papers_outcomes(outcomes, "lemma-a3"))
    usual = one_for_each_problem(papers_outcomes(outcomes, "figure3"))
    alpha, limit = peaked.quantities["alpha"], lemma_a3_limit(peaked.cell.problem)
    text = (
        f"On a sharply peaked law of the means, α exceeds the lemma's limit of {rounded(limit)} "
        f"on {(alpha >= limit).sum()} of {len(alpha)} instances. Theorems 5.2, 5.4 and 5.5 rest on "
        "the lemma."
    )
    if usual:
        proved = sum(lemma_a3_is_proved(outcome.cell.problem) for outcome in usual)
        text += f" It is provably true in {proved} of the {len(usual)} settings of Figure 3."
    rows = [
        [
            _words(outcome, "distribution", "epsilon", "horizon"),
            " to ".join(map(str, dict.fromkeys(outcome.quantities["alpha"].agg(["min", "max"])))),
            rounded(lemma_a3_limit(outcome.cell.problem)),
        ]
        for outcome in [peaked, *usual]
    ]
    return Account(text, ["Case", "α over the instances", "Limit of Lemma A.3"], rows)


def first_pulls_dropped(outcomes: list[Outcome]) -> Account:
    stationary = papers_outcomes(outcomes, "wide-means")
    rows, ratios = [], []
    sources: dict[str, None] = {}
    for bound in _WITHOUT_FIRST_PULLS:
        for outcome in stationary + papers_outcomes(outcomes, "wide-arrivals"):
            row = outcome.verdicts.get(bound.name)
            if row and row["verdict"] == Verdict.FAILS:
                sources[bound.source] = None
                ratios.append(row["regret"] / row["value"])
                case = _words(outcome, "algorithm", "setting", "horizon")
                rows.append([bound.source, case, rounded(row["regret"]), rounded(row["value"])])
    text = (
        "Where the means are spread far more widely than the noise, regret is "
        f"{rounded(min(ratios))} to {rounded(max(ratios))} times what is printed in "
        f"{listed(list(sources))}."
    )
    text += _on_the_order(stationary) + _on_the_papers_laws(outcomes)
    return Account(text, ["Statement", "Case", "Mean regret", "Printed bound"], rows)


def _on_the_order(outcomes: list[Outcome]) -> str:
    """The least order that the bounds state is ln T."""
    groups = families(sorted(outcomes, key=lambda each: each.cell.problem.horizon), "horizon")
    if not groups:
        return ""
    first, last = (groups[0][place].cell.problem.horizon for place in (0, -1))
    growth = max(group[-1].final.mean() / group[0].final.mean() for group in groups)
    is_additive = growth <= math.log(last) / math.log(first)
    conclusion = ", so the bounds' order in T is not refuted" if is_additive else ""
    return (
        f" With stationary arms, that regret grows by a factor of {growth:.2f} from "
        f"T = {first:,} to {last:,}{conclusion}."
    )


def _on_the_papers_laws(outcomes: list[Outcome]) -> str:
    """Count the runs that these bounds are about, and those that end above one of them."""
    runs = exceeding = 0
    laws = "normal", "uniform", "half-triangle"
    by_seeds = sorted(outcomes, key=lambda outcome: outcome.cell.seeds)
    for outcome in {each.cell: each for each in having(by_seeds, distribution=laws)}.values():
        rows = [
            outcome.verdicts[b.name] for b in _WITHOUT_FIRST_PULLS if b.name in outcome.verdicts
        ]
        runs += outcome.cell.seeds if rows else 0
        exceeding += max((row["exceeded"] for row in rows), default=0)
    if not runs:
        return ""
    count = f"at least {exceeding:,} went" if exceeding else "none went"
    return f" Of {runs:,} runs with the paper's own laws of the means, {count} above those bounds."


FLAWS = [
    Flaw(
        "lower-bound",
        "The lower bound of Theorem 4.2 is too high",
        claims=["qi-4.2"],
        experiments=["three-arms"],
        account=lower_bound_too_high,
    ),
    Flaw(
        "unlike-graphs",
        "Figure 1 compares graphs that are less alike than Section 6.1 says",
        claims=["qi-same-alpha"],
        experiments=["figure1"],
        account=unlike_graphs,
    ),
    Flaw(
        "lemma",
        "Lemma A.3 is not true of every law",
        claims=["qi-a.3"],
        experiments=["lemma-a3"],
        account=lemma_too_general,
    ),
    Flaw(
        "first-pulls",
        "The upper bounds drop an additive term, the cost of trying arms once",
        claims=[bound.name for bound in _WITHOUT_FIRST_PULLS],
        experiments=["wide-means", "wide-arrivals"],
        account=first_pulls_dropped,
    ),
]
