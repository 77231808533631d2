"""Summaries, tables, loading, and which runs a plan reuses."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy import stats
from support import ROOT, SMALL, compute, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.common.files import replacing
from graphbandits.problems.cell import KEYS


def test_the_summary_of_a_few_seeds(tmp_path):
    folder = compute(
        write_config(tmp_path, graphs=["similarity", "star"], seeds=5, seeds_per_job=2)
    )
    runs = pd.concat(map(pd.read_parquet, (tmp_path / "results" / "runs").rglob("*.parquet")))
    summary = pd.read_parquet(folder / "summary.parquet")
    assert list(runs) == [*KEYS, "seed", "t", "regret", "best_share"]
    assert list(summary) == [*KEYS, "t", "mean", "ci_low", "ci_high", "seeds", "best_share"]
    assert pq.read_table(folder / "summary.parquet")["epsilon"].null_count == len(summary) / 2
    for row in pd.read_csv(folder / "table.csv").itertuples():
        finals = runs.query("graph == @row.graph and t == 300")["regret"]
        assert (row.mean, row.seeds) == pytest.approx((finals.mean(), 5))
        assert (row.ci_low, row.ci_high) == pytest.approx(
            stats.ttest_1samp(finals, 0).confidence_interval()
        )


def test_runs_depend_on_neither_batching_nor_the_rest_of_the_config(tmp_path):
    frames = []
    for name, changes in {
        "a": {"seeds_per_job": 1},
        "b": {"algorithms": ["c-ucb", "ucb-n"], "seeds": 6},
    }.items():
        (tmp_path / name).mkdir()
        runs = graphbandits.load(compute(write_config(tmp_path / name, **changes)), "runs")
        frames.append(runs.query("algorithm == 'ucb-n' and seed < 3").reset_index(drop=True))
    pd.testing.assert_frame_equal(*frames, check_exact=True)


def test_simulate_repeats_a_run_of_the_workflow(tmp_path):
    folder = compute(write_config(tmp_path, arms=None, distributions={"means": [0.2, 0.5, 0.55]}))
    alone = graphbandits.simulate("ucb-n", [0.2, 0.5, 0.55], epsilon=0.1, horizon=300, seed=2)
    assert list(alone["regret"]) == list(
        graphbandits.load(folder, "runs").query("seed == 2")["regret"]
    )


def test_only_what_is_new_is_planned(tmp_path):
    def missing(top=None, **changes):
        jobs = waiting(session_of(write_config(tmp_path, top, **changes)), ["simulate"])
        files = [Path(job.outputs[0]) for job in jobs]
        return [f"{file.parent.name.split('_')[0]} {file.stem}" for file in files]

    compute(write_config(tmp_path))
    assert (
        missing() == missing(seeds=2) == missing(seeds_per_job=1) == missing(question="Why?") == []
    )
    assert missing(seeds=30) == ["ucb-n seeds-3-24", "ucb-n seeds-25-29"]
    assert missing(algorithms=["ucb-n", "c-ucb"]) == ["c-ucb seeds-0-2"]
    for changes in (
        {"horizon": 301},
        {"epsilons": 0.11},
        {"rewards": "beta"},
        {"top": {"seed": 1}},
    ):
        assert missing(**changes) == ["ucb-n seeds-0-2"]


def test_edited_files_rerun_what_used_them(tmp_path):
    code = (ROOT / "src/graphbandits/algorithms/ts_n.py").read_text().replace("ts_n", "mine")
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "m.csv").write_text("rate\n0.1\n0.2\n")
    config = write_config(
        tmp_path,
        algorithms=["ucb-n", "mine.py"],
        distributions=["uniform", {"file": "m.csv", "column": "rate"}],
    )

    def changed(file, text):
        before = set(session_of(config).plan.simulations)
        (tmp_path / file).write_text(text)
        new = session_of(config).plan.simulations.keys() - before
        return sorted(Path(output).parent.name.rsplit("_", 2)[0] for output in new)

    assert changed("mine.py", f"# A comment.\n{code}".replace('"""', '"""Edited. ', 1)) == []
    assert changed("mine.py", code + "EDITED = 1\n") == ["mine_m", "mine_uniform"]
    assert changed("m.csv", "Rate;note\n0,1;a\n0,2;b\n") == []
    assert changed("m.csv", "rate\n0.1\n0.3\n") == ["mine_m", "ucb-n_m"]


def test_a_summary_ignores_what_an_earlier_config_left(tmp_path):
    compute(write_config(tmp_path, algorithms=["ucb-n", "c-ucb"], seeds=6))
    table = graphbandits.load(compute(write_config(tmp_path, seeds=2)), "table")
    assert table[["algorithm", "seeds"]].to_numpy().tolist() == [["ucb-n", 2]]


def test_swept_parameters_get_numeric_columns(tmp_path):
    changes = {
        "algorithms": {"name": "ucb-n", "delta": [0.1, 0.5]},
        "graphs": {"name": "random", "p": [0, 1]},
    }
    table = graphbandits.load(compute(write_config(tmp_path, **changes)), "table")
    assert table[["delta", "p"]].to_numpy().tolist() == [[0.1, 0], [0.1, 1], [0.5, 0], [0.5, 1]]


@pytest.mark.parametrize("damage", ["cut", "emptied", "flipped", "rows lost", "swapped"])
def test_a_damaged_run_file_is_named(tmp_path, damage):
    config = write_config(tmp_path, epsilons=[0.1, 0.2])
    compute(config)
    file, other = (tmp_path / "results").glob("runs/*/*.parquet")
    shutil.rmtree(file.with_name(".provenance"))  # as in results that have no records
    data = bytearray(file.read_bytes())
    if damage == "rows lost":
        pq.write_table(pq.read_table(file)[:-5], file)
    elif damage == "flipped":
        column = pq.read_metadata(file).row_group(0).column(10)
        data[column.data_page_offset + column.total_compressed_size // 2] ^= 1
        file.write_bytes(data)
    else:
        file.write_bytes({"cut": data[:-99], "emptied": b"", "swapped": other.read_bytes()}[damage])
    with pytest.raises(UserError, match=rf"{file.parent.name}.*is damaged"):
        graphbandits.load(tmp_path / "results" / "e", "runs")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "f") as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_names_are_text_in_tables(tmp_path):
    names = ["50% of $a_b$ & {c} #1 \\x", 'é, "q" λ-Δ']
    folder = compute(
        write_config(
            tmp_path, arms=None, distributions=[{"name": n, "means": [0.5]} for n in names]
        )
    )
    assert list(pd.read_csv(folder / "table.csv")["distribution"]) == names


def test_results_stored_in_format_1_open():
    """These files were written by the first release. Never regenerate them."""
    folder = ROOT / "tests" / "stored" / "format-1" / "e"
    runs, table = graphbandits.load(folder, "runs"), pd.read_csv(folder / "table.csv")
    means = runs.query("t == horizon").groupby("graph", sort=False)["regret"].mean()
    assert list(means) == pytest.approx(list(table["mean"]))
    assert np.allclose(graphbandits.load(folder, "table")["mean"], table["mean"])
    assert set(graphbandits.load(folder, "bounds")["kind"]) == {"upper", "lower"}
    assert len(graphbandits.load(folder, "quantities")) == 2 * SMALL["seeds"]
    assert len(graphbandits.plot(folder, "bounds").axes) == 2


def test_results_stored_in_format_2_open():
    """These files were written by release 0.2.0. Never regenerate them."""
    folder = ROOT / "tests" / "stored" / "format-2" / "e"
    runs, table = graphbandits.load(folder, "runs"), pd.read_csv(folder / "table.csv")
    finals = runs.query("t == horizon").groupby("graph", sort=False)
    assert list(finals["regret"].mean()) == pytest.approx(list(table["mean"]))
    assert list(finals["best_share"].mean()) == pytest.approx(list(table["best_share"]))
    assert list(graphbandits.load(folder, "table")["seconds"]) == pytest.approx(
        list(table["seconds"])
    )
    assert len(graphbandits.load(folder, "verdicts")) and graphbandits.plot(folder, "bounds").axes


def test_results_stored_in_format_3_open():
    """These files were written by release 0.7.0. Never regenerate them."""
    folder = ROOT / "tests" / "stored" / "format-3" / "e"
    runs, table = graphbandits.load(folder, "runs"), pd.read_csv(folder / "table.csv")
    finals = runs.query("t == horizon").groupby("algorithm", sort=False)
    assert list(finals["regret"].mean()) == pytest.approx(list(table["mean"]))
    assert list(runs["rounds"].dropna()) == list(range(1, 21)) * 3
    instance = graphbandits.instance(folder, seed=2)
    assert list(instance.means[-1]) == [0.1, 0.2, 0.8] and not instance.graph.diagonal().any()
    assert graphbandits.plot(folder, "bounds").axes


def test_best_share_counts_the_pulls_of_a_best_arm(tmp_path):
    means = [0.9, 0.5, 0.9, 0.85]
    folder = compute(write_config(tmp_path, arms=None, distributions={"means": means}))
    runs = graphbandits.load(folder, "runs").query("seed == 1")
    pulls = graphbandits.simulate("ucb-n", means, epsilon=0.1, horizon=300, seed=1, pulls=True)
    shares = pulls["arm"].isin([0, 2]).cumsum() / pulls["t"]
    assert list(runs["best_share"]) == list(shares[runs["t"] - 1])
    assert pd.read_csv(folder / "table.csv")["seconds"].item() > 0


def test_a_newer_format_is_refused(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1", tmp_path / "r")
    manifest = tmp_path / "r" / "e" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(UserError, match="Upgrade"):
        graphbandits.load(manifest.parent)
