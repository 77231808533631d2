"""A user's algorithm: the tutorial, the debugger, and the messages when it goes wrong."""

import pickle
import signal
import subprocess
import sys

import pytest
from support import ROOT, TEN_ARMS, cells_of, compute, follow_tutorial, write_config

import graphbandits
from graphbandits import UserError, algorithms, verbs
from graphbandits.provenance.code import Code

OPTIONS = {"epsilon": 0.1, "horizon": 50}


def own(folder, body, top="", name="mine"):
    path = folder / f"{name}.py"
    header = f"import numpy as np\nfrom graphbandits.verbs import *\n{top}\n"
    header += f"@algorithm\ndef {name}(bandit):\n"
    path.write_text(header + "".join(f"    {line}\n" for line in body.split("\n")))
    return path


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, names = follow_tutorial("own-algorithm.md", tmp_path)
    assert names["compiled"].equals(names["uncompiled"])
    assert (tmp_path / "bayes_ucb.py").read_text() == (
        ROOT / "config/examples/bayes_ucb.py"
    ).read_text()
    assert "theorem-1" in set(graphbandits.load(folder, "verdicts")["bound"])
    assert "moss-n (scale = 0.5)" in (folder / "table.tex").read_text()
    assert set(names["table"]["scale"].dropna()) == {0.5, 2}


@pytest.mark.parametrize("name", ["d-ucb", "ts-n", "greedy-lp", "aae"])
def test_uncompiled_runs_are_the_same(name):
    runs = [
        graphbandits.simulate(name, TEN_ARMS, debug=debug, **OPTIONS) for debug in (True, False)
    ]
    assert runs[0].equals(runs[1])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("x = 1\npull(bandit, 10)", "line 7: .* no arm 10: the arms are 0 to 9"),
        ("pull(bandit, 0)\ncount(bandit, -1)", "line 7: .*after 1 pulls: there is no arm -1"),
        ("while True:\n    pull(bandit, 0)", "line 7: .*too many pulls"),
        ("pull(bandit, 0)", "after 1 pulls: too few pulls"),
        ("highest_upper(bandit, np.nan)", "line 6: .*c is nan"),
        ("highest_shortlisted(bandit, 1.0)", "line 6: .*shortlist is empty"),
        ("a = np.zeros(3)\na[arms(bandit)] = 1", "line 7: .*IndexError"),
        ("pull(bandit, int(1 / count(bandit, 0)))", "line 6: .*ZeroDivisionError"),
        ("x = 1\npull(bandit, 0.5)", "line 7: mine does not compile(?s:.*)must be an integer"),
        ("x = 1\npul(bandit, 0)", "line 7: mine does not compile(?s:.*)'pul'"),
        ("pull(bandit, int(bandit.arms[0].true_mean))", "line 6: (?s:.*)may not read `arms`"),
        ("bandit.pull(0)", r"line 6: (?s:.*)write pull\(bandit"),
        ("pull(bandit, np.argmax([a for a in range(3)]))", "line 6: (?s:.*)np.array"),
        ("pull(bandit, random_stream(bandit).choice(3))", "line 6: (?s:.*)searchsorted"),
        ("pull(bandit, 0", "line 6: SyntaxError"),
    ],
)
def test_a_fault_points_at_the_users_file(tmp_path, body, message):
    with pytest.raises(UserError, match=rf"mine\.py.*{message}") as caught:
        graphbandits.simulate(own(tmp_path, body), TEN_ARMS, **OPTIONS)
    assert len(str(caught.value)) < 1000


def test_an_arm_that_has_not_arrived(tmp_path):
    with pytest.raises(UserError, match="arm 1 has not arrived yet"):
        graphbandits.simulate(
            own(tmp_path, "pull(bandit, 1)"), TEN_ARMS, epsilon=0.1, ballooning=True
        )


def test_prepare_cannot_see_the_order_of_the_means(tmp_path):
    path = tmp_path / "first.py"
    path.write_text(
        "from graphbandits.verbs import *\n@algorithm(prepare=lambda graph: graph.indices[0])\n"
        "def first(bandit, arm):\n    pull(bandit, arm)\n"
    )
    runs = [
        graphbandits.simulate(path, [0, 1], graph="complete", horizon=1, seed=s) for s in range(20)
    ]
    assert {run.regret.item() for run in runs} == {0, 1}


def test_a_helper_edited_within_one_process(tmp_path):
    path, regrets = own(tmp_path, "pull(bandit, choose())", "from chooser import choose"), []
    for code in ("0", "0 + 1"):
        (tmp_path / "chooser.py").write_text(
            f"from graphbandits.verbs import compiled\n"
            f"@compiled\ndef choose():\n    return {code}\n"
        )
        regrets.append(graphbandits.simulate(path, [0, 1], graph="empty", horizon=1).regret.item())
    assert set(regrets) == {0, 1}


def test_each_file_gets_the_helper_beside_it(tmp_path):
    regrets = set()
    for arm in (0, 1):
        (tmp_path / str(arm)).mkdir()
        (tmp_path / str(arm) / "beside.py").write_text(f"ARM = {arm}")
        path = own(tmp_path / str(arm), "pull(bandit, ARM)", "from beside import ARM")
        regrets.add(graphbandits.simulate(path, [0, 1], graph="empty", horizon=1).regret.item())
    assert regrets == {0, 1}


def test_a_helper_must_be_compiled(tmp_path):
    with pytest.raises(UserError, match="Put @compiled above plain"):
        graphbandits.simulate(own(tmp_path, "plain()", "def plain(): pass"), TEN_ARMS, **OPTIONS)


def test_global_generators_are_seeded_for_each_run(tmp_path):
    body = "for _ in range(50):\n    pull(bandit, np.random.randint(5) + random.randrange(5))"
    path = own(tmp_path, body, "import random")
    first, other, again = (
        graphbandits.simulate(path, TEN_ARMS, seed=s, **OPTIONS) for s in (1, 2, 1)
    )
    assert first.equals(again) and not first.equals(other)


def test_a_built_in_name_is_refused(tmp_path):
    with pytest.raises(UserError, match="mistaken for a built-in"):
        cells_of(tmp_path, algorithms=str(own(tmp_path, "pass", name="ucb_n")))


def test_a_classical_name_leads_to_its_algorithm():
    with pytest.raises(UserError, match="UCB1 is 'ucb-n-caron' with `side_observations: false`"):
        algorithms.named("ucb1")


def test_every_built_in_algorithm_is_documented():
    text = (ROOT / "docs" / "algorithms.md").read_text(encoding="utf-8")
    assert [name for name in algorithms.built_in() if f"`{name}`" not in text] == []


def test_ctrl_c_stops_a_run_in_python(tmp_path):
    path = own(tmp_path, "print('looping')\nwhile count(bandit, 0) == 0:\n    mean(bandit, 1)")
    program = f"from graphbandits import *; simulate({str(path)!r}, [0, 1], epsilon=0, horizon=9)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", program], **pipes) as process:
        try:
            assert process.stdout.readline() == b"looping\n"
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_machine_code_is_not_shared_between_types_of_one_name(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from collections import namedtuple\nfrom graphbandits.verbs import *\n"
        "A, B = namedtuple('P', 'arm other'), namedtuple('P', 'other arm')\n"
        "@algorithm(prepare=lambda graph: A(0, 1) if graph.shape[0] == 2 else B(9, 0))\n"
        "def mine(bandit, chosen):\n    pull(bandit, chosen.arm)\n"
    )
    for means in ([0.5, 0.5], [0.5, 0.5, 0.5]):
        assert graphbandits.simulate(tmp_path / "mine.py", means, epsilon=0, horizon=1).t.item()


def test_a_verb_can_be_pickled_for_another_process():
    assert pickle.loads(pickle.dumps(verbs.pull)) is verbs.pull


def test_a_run_of_another_engine_is_not_repeated(tmp_path, monkeypatch):
    folder = compute(write_config(tmp_path), ["simulate", "summarise"])
    (file,) = tmp_path.glob("results/runs/*/*.parquet")
    stored = graphbandits.load(folder, "runs").query("seed == 1")["regret"]
    assert graphbandits.repeat(file, seed=1)["regret"].tolist() == stored.tolist()
    monkeypatch.setattr(
        "graphbandits.simulation.stored.code_of", lambda step: Code(step, "later", "")
    )
    with pytest.raises(UserError, match="another version"):
        graphbandits.repeat(file, seed=1)
