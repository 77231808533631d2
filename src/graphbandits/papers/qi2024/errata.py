"""Where we differ from the paper. None of these affects its algorithms."""

from graphbandits.theory.paper import Erratum

ERRATA = [
    Erratum(
        "Section 6.1",
        "The edge probability for normal means has an extra √2, which the paper's code has too. "
        "figure1 keeps it, to match the paper.",
        "tests/test_errata.py",
    ),
    Erratum(
        "Section 6.1",
        "Equal edge probabilities do not give equal independence numbers, since a similarity "
        "graph's edges are not independent. Figure 1 therefore mixes the effect of similarity with "
        "that of a larger α.",
        "figure1, with figure1-control and longer-control as fair comparisons",
    ),
    Erratum(
        "Theorem 4.2",
        "The term 2/Δmin should be absent, because pulling the best arm observes the runner-up for "
        "free. The other term, C1/ε, is too large as well: its constant suits rewards of variance "
        "1, which is four times what the paper assumes.",
        "three-arms",
    ),
    Erratum(
        "Theorems 4.3, 4.5, 4.6 and 5.2, equation 6 and Corollary 4.4",
        "Each leaves out the first pulls. Every arm of an independent set must be pulled once, and "
        "with ballooning arms so must each arm that arrives near the best. The paper allows means "
        "that are spread far more widely than the noise, and there those pulls cost the most.",
        "wide-means and wide-arrivals",
    ),
    Erratum(
        "Lemma A.3",
        "Its proof multiplies the probabilities of edges that are not independent. Its conclusion "
        "is true wherever the law's range, divided by ε, is below its limit, as for the paper's "
        "three laws. Elsewhere Theorems 5.2, 5.4 and 5.5 are unproved.",
        "lemma-a3",
    ),
    Erratum(
        "Equation 32",
        "It takes a new arm to be independent of a maximum that includes it, so it is not the M of "
        "equation 11. We use equation 11.",
        "tests/test_errata.py",
    ),
    Erratum(
        "Assumption 5.1",
        "No continuous law keeps the smallest distance between two means constant: it shrinks as "
        "1/T². The term of Theorem 5.5 that divides by its square then grows as T⁴.",
        "figure3",
    ),
]
