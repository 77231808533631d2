"""Runs the default config from nothing, compiling included, and says where the time goes.

Usage: python benchmarks/workflow.py [RESULTS]. That folder must not exist yet.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAPER = ["figure1", "figure2", "figure3"]
SECOND = ["graph-families", "independence-number", "star", "correlated-rewards", "both-papers"]


def snakemake(results, *arguments):
    """Wall seconds and CPU seconds."""
    before = os.times()
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--cores",
        "2",
        *arguments,
        "--config",
        f"results={results}",
    ]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def logged(results, pattern):
    logs = results.glob(f"logs/{pattern}")
    return [float(re.findall(r"Done in (\S+) CPU", log.read_text())[0]) for log in logs]


def start_up():
    """CPU seconds of a simulation job that has next to nothing to simulate."""
    folder = Path(tempfile.mkdtemp(dir=os.environ["NUMBA_CACHE_DIR"]))
    snakemake(
        folder,
        folder / "similar-arms" / "table.csv",
        "--configfile",
        ROOT / "config" / "quick.yaml",
    )
    jobs = logged(folder, "runs/*/*.log")
    return sum(jobs) / len(jobs)


def figure2_megabytes(results):
    """The peak memory of one of its jobs, run again."""
    cell = next(iter(json.loads((results / "figure2" / "manifest.json").read_text())["cells"]))
    job = [sys.executable, "-m", "graphbandits.workflow.jobs", "simulate", results, cell, "0", "24"]
    process = subprocess.Popen(job, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6


def main(results):
    snakemake(results, "--dry-run")
    wall, cpu = snakemake(results, *(results / name / "regret.pdf" for name in PAPER))
    jobs = logged(results, "runs/*/*.log")
    print(f"Figures 1 to 3: {wall:.0f} s, and {cpu:.0f} CPU s.")
    idle = start_up()
    simulating = sum(jobs) - len(jobs) * idle
    print(
        f"  {len(jobs)} jobs at {idle:.1f} s of start-up; "
        f"compiling and simulating {simulating:.0f} s; the rest {cpu - simulating:.0f} s"
    )

    second = snakemake(results, *(results / name / "regret.pdf" for name in SECOND))
    print(f"The second paper's experiments: {second[0]:.0f} s")
    rest = snakemake(results)
    total = cpu + second[1] + rest[1]
    print(f"Everything: {wall + second[0] + rest[0]:.0f} s, and {total:.0f} CPU s")
    for stage, pattern in [
        ("bounds", "bounds/*"),
        ("their figures", "draw/*/bounds.log"),
        ("notebooks", "notebook/*"),
    ]:
        print(f"  {stage}: {sum(logged(results, pattern)) / total:.1%} of it")
    print(f"A dry run on the finished results: {snakemake(results, '--dry-run')[0]:.1f} s")
    print(f"A Figure 2 job: {figure2_megabytes(results):.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = scratch
        folder = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/results").absolute()
        if folder.exists():
            sys.exit(f"{folder} exists already, and this must start from nothing.")
        main(folder)
