"""Aggregates an experiment's runs over seeds, into the summary and the tables."""

from pathlib import Path

import pandas as pd

from graphbandits.files import replacing, write_text
from graphbandits.results.intervals import mean_interval
from graphbandits.results.manifest import Manifest
from graphbandits.text import describe, latex, rounded, varying


def summarise(manifest: Manifest) -> pd.DataFrame:
    parts = []
    for entry in manifest.entries:
        t, regret = manifest.regret(entry)
        mean, low, high = mean_interval(regret)
        columns = {"t": t, "mean": mean, "ci_low": low, "ci_high": high, "seeds": len(regret)}
        parts.append((entry, pd.DataFrame(columns)))
    return manifest.labelled(parts)


def final_regret(summary: pd.DataFrame) -> pd.DataFrame:
    return summary[summary["t"] == summary["horizon"]].drop(columns="t").reset_index(drop=True)


def latex_table(manifest: Manifest, final: pd.DataFrame) -> str:
    """A `tabular` for booktabs, with a column for each key that varies."""
    keys = [entry.keys for entry in manifest.entries]
    shown = ["algorithm", *(key for key in varying(keys) if key != "algorithm")]
    headings = {"epsilon": r"$\varepsilon$", "arms": "$K$", "horizon": "$T$"}
    header = [
        *(headings.get(key, key.capitalize()) for key in shown),
        "Regret",
        r"95\% interval",
        "Seeds",
    ]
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


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        frame.to_parquet(file, index=False)


def write_summary(planned: Path, folder: Path) -> None:
    """From the planned manifest, which becomes the stored one once its runs have all been read."""
    manifest = Manifest(planned, results=folder.parent)
    summary = summarise(manifest)
    final = final_regret(summary)
    write_frame(summary, folder / "summary.parquet")
    write_text(folder / "table.csv", final.to_csv(index=False, lineterminator="\n"))
    write_text(folder / "table.tex", latex_table(manifest, final))
    write_text(folder / "manifest.json", planned.read_text(encoding="utf-8"))
