"""table.tex and numbers.tex, through pdfLaTeX itself."""

import re
import shutil
import subprocess

import pytest
from support import SMALL, compute, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.common.tex import _symbols, packages_for
from graphbandits.common.tex_names import AMS, LETTERS, PLAIN, T1_LETTERS
from graphbandits.common.text import latex, parse_label

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")

NAMES = ["50% of $a_b$ & {c} #1 \\x", 'é, "q" λ-Δ ≥ 名, and a name that goes on and on and on']
LABELS = [
    r"$\mathbb{E}[R] \text{ 50% a_b}$ ≥ ℝ₁ⁿ √2 → ∞ ☃ Łą Привет",
    r"$x^\sqrt{2} y_\hat a z^2' \"o \hspace{0.5} \sqrt[3]{x}^\log α≤é$",
    r"$\left(\frac{a}{b}\right)^\left[x\right] \mathscr{L} \mathdefault{a} {\cal O}$",
    r"$\operatorname{kl}\boldsymbol{\mu}\binom{a}{b}\overset{a}{=}\widebar{x}\underbar{x^2}\% \$$",
]


def compiled(folder, body, preamble=""):
    """The log of a two-column article."""
    start = r"\documentclass[twocolumn]{article}"
    document = f"{start}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"
    (folder / "main.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return done.stdout if done.returncode == 0 else f"It failed: {done.stdout}"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    long_names = [r"[KL]-UCB$_\alpha$ (ours), with a long name", "W" * 40, "$" + "W+" * 15 + "1$"]
    own = zip(["ucb-n", "d-ucb", "c-ucb"], long_names, strict=True)
    awkward = SMALL | {
        "algorithms": [*({"name": name, "label": label} for name, label in own), "ts-n"],
        "distributions": [{"name": name, "means": [0.1, 0.5, 0.9]} for name in NAMES],
        "epsilons": [0.1, 0.2],
        "arms": None,
        "seeds": 10,
    }
    usual = SMALL | {"algorithms": ["ucb-n", "c-ucb"], "epsilons": [0.05, 0.1, 0.2, 0.3, 0.4]}
    usual |= {"distributions": "normal", "graphs": ["similarity", "star"], "horizon": 5000}
    config = write_config(folder, {"experiments": {"a_b é": awkward, "usual": usual}})
    return compute(config, ["simulate", "summarise"]).parent


def test_the_best_are_in_bold_and_names_stay_text(results):
    text = (results / "a_b é" / "table.tex").read_text(encoding="utf-8")
    best = graphbandits.load(results / "a_b é", "table").query("algorithm == 'ts-n'")["mean"]
    bold = re.findall(r"\\textbf\{(.*?)\}", text)
    assert sorted(map(float, bold)) == pytest.approx(sorted(best), rel=0.01)
    assert "Holm" in text and r"50\% of \$a\_b\$ \& \{c\} \#1 \textbackslash{}x" in text


@pytest.mark.parametrize("name", ["a_b é", "usual"])
def test_it_fits_a_column_with_the_packages_that_it_names(results, tmp_path, name):
    text = (results / name / "table.tex").read_text(encoding="utf-8")
    packages = re.findall(r"^% (\\usepackage.*)", text, re.MULTILINE)
    log = compiled(tmp_path, text, "".join(packages))
    assert "It failed" not in log and r"Overfull \hbox" not in log, log
    if name == "usual":  # six problems and two algorithms, which make one table
        assert packages == [r"\usepackage{booktabs}"] and text.count("toprule") == 1


def test_every_label_that_is_accepted_compiles(tmp_path):
    commands = [rf"$\{name}{{x}}$" for name in [*PLAIN, *AMS]]
    labels = [*map(parse_label, LABELS), *commands, *_symbols(), *LETTERS, *T1_LETTERS]
    for packages in {tuple(packages_for(latex(label))) for label in labels}:
        body = [latex(label) for label in labels if packages == tuple(packages_for(latex(label)))]
        log = compiled(tmp_path, "\n\n".join(body), "".join(packages))
        assert "It failed" not in log, log


def test_a_label_that_only_matplotlib_knows_is_refused():
    with pytest.raises(UserError, match=r"LaTeX has no command \\degree"):
        parse_label(r"$5\degree$")


def test_a_paper_quotes_numbers_of_several_experiments(results, tmp_path):
    texts = [(results / n / "numbers.tex").read_text(encoding="utf-8") for n in ("a_b é", "usual")]
    commands = [re.findall(r"^% (\\result\{.*)", text, re.MULTILINE) for text in texts]
    assert r"\result{usual}{c-ucb, 0.1, similarity}" in commands[1]
    shown = r"\def\out#1{\setbox0\hbox{#1}\typeout{WIDTH \the\wd0}}"
    row = graphbandits.load(results / "usual", "table").query("algorithm == 'c-ucb'").iloc[1]
    body = "\n\n".join([*commands[0], *commands[1]])
    body += r"\out{\result[seeds]{usual}{c-ucb, 0.1, similarity}}\out{3}"
    log = compiled(tmp_path, body, shown + "".join(texts))
    assert "It failed" not in log and len(set(re.findall("WIDTH .*", log))) == 1, log
    value = re.search(r"usual:c-ucb, 0.1, similarity:ci_high\}\\endcsname\{(.*)\}", texts[1])[1]
    assert float(value.replace("{,}", "")) == pytest.approx(row["ci_high"], rel=0.01)
    assert "numbers.tex has no" in compiled(tmp_path, r"\result{usual}{ts-n}", texts[1])
