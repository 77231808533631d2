"""An experiment's final regret, as CSV and as LaTeX."""

import pandas as pd

from graphbandits.common.text import latex, rounded
from graphbandits.results.manifest import Manifest
from graphbandits.results.wording import describe, varying


def csv_table(final: pd.DataFrame) -> str:
    return final.to_csv(index=False, lineterminator="\n")


def latex_table(manifest: Manifest, final: pd.DataFrame) -> str:
    """A `tabular` for booktabs, with a column for each key that varies."""
    keys = [cell.keys for cell in manifest.cells]
    shown = ["algorithm", *(key for key in varying(keys) if key != "algorithm")]
    headings = {"epsilon": r"$\varepsilon$", "arms": "$K$", "horizon": "$T$"}
    header = [headings.get(key, key.capitalize()) for key in shown]
    header += ["Regret", r"95\% interval", "Seeds"]
    rows = []
    for cell, (_, row) in zip(keys, final.iterrows(), strict=True):
        ends = (rounded(row[end]).replace("-", "$-$") for end in ("ci_low", "ci_high"))
        interval = "[{}, {}]".format(*ends) if row["seeds"] > 1 else "--"
        names = ["--" if cell[key] is None else latex(cell[key]) for key in shown]
        rows.append([*names, rounded(row["mean"]), interval, str(row["seeds"])])
    lines = [
        f"% Final regret. {describe(keys[0], [key for key in keys[0] if key not in shown])}",
        r"\begin{tabular}{" + "l" * len(shown) + "rrr}",
        r"\toprule",
        " & ".join(header) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
