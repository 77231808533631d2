"""`compare` and `simulate`, in this checkout and in another one that is run beside it.

Usage: python benchmarks/python_calls.py OTHER. OTHER is a checkout in which `make setup` has been
run. Each call is made in a new process, after a small one that has compiled what it needs.
"""

import subprocess
import sys
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
PROGRAM = """
import time
import graphbandits
from own_algorithms import BayesUCB, Greedy, ucb1

def compare(algorithm, **changes):
    keys = dict(distributions="uniform", epsilons=0.1, arms=30, horizon=5000, seeds=20)
    graphbandits.compare(algorithms=algorithm, cores=2, progress=False, **keys | changes).table

def simulate(algorithm, seeds):
    for seed in range(seeds):
        graphbandits.simulate(algorithm, [0.9, 0.8, 0.3], epsilon=0.15, horizon=1000, seed=seed)

compare({algorithm}, horizon=50, seeds=2)
start = time.monotonic()
{function}({algorithm}, {options})
print(time.monotonic() - start)
"""
CALLS = [
    ("compare", "'ucb-n'", "seeds=20"),
    ("compare", "'ucb-n'", "seeds=2000"),
    ("compare", "'ucb-n'", "arms=20_000, horizon=10**6"),
    ("compare", "'ucb-n'", "arms=3000, graphs={'networkx': 'barabasi_albert_graph', 'm': 3}"),
    ("compare", "'ucb-lp'", "arms=500"),
    ("compare", "ucb1", "seeds=20"),
    ("compare", "ucb1", "arms=20_000, horizon=10**6"),
    ("compare", "Greedy", "seeds=20"),
    ("compare", "BayesUCB", "seeds=100"),
    ("simulate", "'ucb-n'", "seeds=500"),
    ("simulate", "ucb1", "seeds=500"),
    ("simulate", "Greedy", "seeds=500"),
]


def seconds(checkout, program):
    command = [checkout / ".venv" / "bin" / "python", "-c", program]
    return float(subprocess.check_output(command, cwd=ROOT / "benchmarks"))


def main(other):
    print("| Call | This checkout | The other | Ratio |\n|---|---|---|---|")
    for function, algorithm, options in CALLS:
        program = PROGRAM.format(function=function, algorithm=algorithm, options=options)
        pairs = [[seconds(each, program) for each in (ROOT, Path(other))] for _ in range(3)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        call = f"`{function}({algorithm}, {options})`"
        print(f"| {call} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
