"""Files of means and edge lists, as people save them."""

import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from support import SMALL, cells_of, study_of, write_config

from graphbandits import UserError
from graphbandits.inputs import sources
from graphbandits.problems.instance import Seed

COUNTS = {"successes": "hits", "trials": "at bats"}


def problem_of(folder, means=None, edges=None, columns=None, graph=None, **changes):
    if means is not None:
        (folder / "m.csv").write_bytes(means if isinstance(means, bytes) else means.encode())
        changes["distributions"] = {"file": "m.csv"} | (columns or {"column": "rate"})
    if edges is not None:
        (folder / "g.txt").write_bytes(edges.encode())
        changes["graphs"] = {"file": "g.txt"} | (graph or {})
    return cells_of(folder, **{"arms": None} | changes)[0].problem


@pytest.mark.parametrize(
    "text",
    [
        "id,rate\na,0.25\nb,0.5\n",
        "rate\n0.25\n0.5",
        "rate\n0,25\n0,5\n",
        "\ufeffID;Rate\r\na;0,25\r\n;\r\nb;0,5\r\n",
        "id\t RATE \na\t.25\n\nb\t5e-1\n",
        "id;rate\na;25\u202f%\nb;50,0\xa0%\n",
        "id rate\na   0.25\nb   0.5\n",
        "Rates, by arm\n\nid,rate,\na,25%,\nb,50 %,\n",
        "sep=;\nid;rate\na;0.25\nb;0.5\n",
        'note,rate\n"two\nlines; a, b",0.25\n"say ""hi""","0.5"\n',
        "id,rate\na,0.25\nid,rate\nb,0.5\n",
        "# exported\nid,rate\na,0.25\nb,0.5\n",
    ],
)
def test_a_column_of_means(tmp_path, text):
    assert list(problem_of(tmp_path, text).distribution.values) == [0.25, 0.5]


@pytest.mark.parametrize("trials", ["2000", "2000.0", '"2,000"', "2 000", "2e3"])
def test_successes_and_trials(tmp_path, trials):
    problem = problem_of(tmp_path, f"Hits,At_Bats\n1,4\n500,{trials}\n", columns=COUNTS)
    assert list(problem.distribution.values) == [0.25, 0.25]


def test_parquet_and_summed_successes(tmp_path):
    pd.DataFrame({"a": [1, 0], "b": [2, 1], "n": [4, 10]}).to_parquet(tmp_path / "m.parquet")
    entry = {"file": "m.parquet", "successes": ["a", "b"], "trials": "n"}
    assert list(problem_of(tmp_path, distributions=entry).distribution.values) == [0.75, 0.1]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("id,ctr\na,0.5\n", None, r"no column 'rate'(?s:.*)id \| ctr"),
        ("", None, "no rows"),
        ("id,rate\n", None, "no rows"),
        ("id,rate\na,0.5\nb,\n", None, "row 3: 'rate' is empty"),
        ("id,rate\na,0.5\n\nb,high\n", None, "row 4: 'high'"),
        ('rate\n0.9\n""\n0.5\n', None, "row 3 is empty"),
        ("id,rate\na,NaN\n", None, "row 2: 'NaN'"),
        ("id,rate\na,inf\n", None, "row 2: 'inf'"),
        ("id,rate\na,0,5\n", None, "row 2: it has 3 cells"),
        ("id;rate\na;1,234\n", None, "ambiguous"),
        ("rate,rate\n0.1,0.2\n", None, "More than one column"),
        ("id,rate\na,0.5\nTotal,0.5\n", None, "row 3: .* summary"),
        ("id,rate\né,0.5\n".encode("utf-16-le"), None, "`encoding: utf-16-le`"),
        ("rate\nabout 0.3\n0.5\n0.1\n", {"name": "m"}, "row 2: 'about 0.3'"),
        ("<0.01\n0.5\n0.1\n", {"name": "m"}, "'<0.01' is not like the cells below"),
        ("id rate n\na 0.5 7\nb 8\nc 0.1 9\n", None, "row 3: it has 2 cells"),
        ("hits,at bats\n1,4\n2,5\n0,3\n3,12\n", COUNTS, "row 5: it is the sum"),
        ("id,1,2\na,0.1,0.2\n", {"column": 2, "header": True}, "`column 2` or `column 3`"),
        ("item,rate\n" + "a,0\nb,1\n" * 20, None, "rows may be rounds"),
        ("hits,at bats\n0,0\n", COUNTS, "row 2: 'at bats' is 0"),
        ("hits,at bats\n5,4\n", COUNTS, "row 2: 5 successes in 4 trials"),
        ("hits,at bats\n-1,4\n", COUNTS, "not a count"),
        ("id,rate\n7,0.5\n07,0.1\n", {"column": "rate", "id": "id"}, "row 3: .* in row 2 too"),
        ("", {"column": "rate", "file": "gone.csv"}, "gone.csv: No such file"),
    ],
)
def test_a_bad_file_of_means(tmp_path, text, columns, message):
    with pytest.raises(UserError, match=message):
        problem_of(tmp_path, text, columns=columns)


NUMBERED = "id,rate\n3,0.1\n1,0.2\n2,0.3\n9,0.4\n"
NAMED = "id,rate\nCy Young,0.1\nAna,0.2\nBjörk,0.3\nLone,0.4\n"
BY_ID = {"column": "rate", "id": "id"}


@pytest.mark.parametrize(
    ("means", "edges"),
    [
        (NUMBERED, "1,2\n2,3\n"),
        (NUMBERED, "node_1,node_2\r\n1,2\r\n2,3\r\n"),
        (NUMBERED, "# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n3\t2\n3\t3\n"),
        (NUMBERED, "% comment\n 1   2 0.5\n\n 2   3 0.7  # heavy\n"),
        (NUMBERED, "My graph\nleft;right\n1.0;2.0\n2.0;3.0\n"),
        (NUMBERED, "1e+00 2\n02 3\n"),
        (NUMBERED, ",u,v\n0,1,2\n1,2,3\n"),
        (NUMBERED, "weight,Source,Target\n7,1,2\n8,2,3\n"),
        (NUMBERED, "1 2 {'weight': 4, 'a': 1}\n2 3 {}\n"),
        (NAMED, "Ana,Björk\nBjörk,Cy Young\n"),
        (NAMED, 'from to\nAna Björk\nBjörk "Cy Young"\n'),
    ],
)
def test_edge_lists(tmp_path, means, edges):
    problem = problem_of(tmp_path, means, edges, BY_ID)
    assert problem.graph.values.tolist() == [[0, 2], [1, 2]]
    assert problem.arms == 4  # the arm with no edge is kept


def test_drawn_means_take_their_number_from_the_graph(tmp_path):
    assert problem_of(tmp_path, edges="10 20\n20 30\n").arms == 3
    assert problem_of(tmp_path, edges="10 20\n20 30\n", arms=5).arms == 5


@pytest.mark.parametrize("row", ["NaN,2", "#REF!,2", "-,-", "about 1,2"])
def test_a_damaged_cell_does_not_become_a_node(tmp_path, row):
    with pytest.raises(UserError, match=r"row 3: .* does not look like the other nodes"):
        problem_of(tmp_path, edges=f"1,2\n2,3\n{row}\n3,4\n")


@pytest.mark.parametrize("edges", ["user1,user2\nuser2,user3\n", "h,i\ni,j\n", "u,v\nv,w\n"])
def test_nodes_that_look_like_a_header(tmp_path, edges):
    assert problem_of(tmp_path, edges=edges).arms == 3


def test_a_networkx_graph_joins_by_id(tmp_path):
    problem = problem_of(tmp_path, "id,rate\n1,0.9\n0,0.5\n2,0.1\n", columns=BY_ID, graphs="path")
    assert list(problem.instance(Seed(0, 0)).graph.degrees()) == [3, 2, 2]
    with pytest.raises(UserError, match="path: the node '0'"):
        problem_of(tmp_path, "id,rate\n1,0.9\n3,0.5\n2,0.1\n", columns=BY_ID, graphs="path")


def test_single_precision_means_are_read_as_typed(tmp_path):
    pd.DataFrame({"rate": [0.2, 0.3]}, dtype="float32").to_parquet(tmp_path / "m.parquet")
    problem = problem_of(tmp_path, distributions={"file": "m.parquet", "column": "rate"})
    assert list(problem.distribution.values) == [0.2, 0.3]


def test_header_settles_an_ambiguous_first_row(tmp_path):
    text = "who,whom\nann,bob\nbob,cy\n"
    assert [problem_of(tmp_path, edges=text, graph={"header": h}).arms for h in (True, False)] == [
        3,
        5,
    ]
    with pytest.raises(UserError, match="may be data, or may be a header"):
        problem_of(tmp_path, edges=text)


@pytest.mark.parametrize(
    ("edges", "columns", "message"),
    [
        ("1,2\n2,4\n", BY_ID, "row 2: the node '4' is not in the `id` column"),
        ("1,2\n2,3\n3,\n", BY_ID, "row 3: .* not an edge"),
        ("1,2\n2,3\n3,1,9\n", BY_ID, "row 3: it has 3 cells"),
        ("edge,left,right\n1,2,3\n2,3,9\n", BY_ID, "which two"),
        ("3 2\n0 1\n1 2\n", None, "numbers of nodes and edges"),
        ("# nothing\n", BY_ID, "no rows"),
        ("1,2\n2,3\n", None, "Add `id: id`"),
        ("1,2\n2,3\n", {"column": "rate", "id": False}, "may count from 1"),
        ("0 1\n2 4\n", None, "nodes 0 to 3"),
    ],
)
def test_a_bad_edge_list(tmp_path, edges, columns, message):
    with pytest.raises(UserError, match=message):
        problem_of(tmp_path, NUMBERED, edges, columns)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("0.25\n0.5\n", {}),
        ("0,25\n0,5\n", {}),
        ("0.25, 0.5\n", {}),
        ("Click rates\n\nrate\n25 %\n50 %\n", {}),
        (",rate\n0,0.25\n1,0.5\n", {}),
        ("1 3 0.25\n3 20 0.5\n", {"column": 3}),
        ("id,2023,2024\na,0.1,0.25\nb,0.2,0.5\n", {"column": 2024}),
        ("id,rate\na,0.25\nb,0.5\n", {"column": 2}),
        ("0\n0.25\n0.5\n", {"header": True}),
        ('"rate"\n"1" 0.25\n"2" 0.5\n', {"column": "rate"}),
        ("id rate\na 0,25\nb 0,5\n", {"column": "rate"}),
        ("# id rate\n1 0.25\n# checked\n2 0.5\n", {"column": "rate"}),
        ("id,rate\n#1,0.25\n#2,0.5\n", {"column": "rate", "id": "id", "comments": False}),
        ("rate\nis\n1,2\nid~rate\na~0.25\nb~0.5\n", {"column": "rate", "skip": 3, "sep": "~"}),
        ("n\trate\n1\t0.25\n2\t0.5\n", {"column": "rate", "sep": r"\t"}),
        ("café,thé\n0.25,9\n0.5,9\n".encode("cp1252"), {"column": "café"}),
        ("café\tthé\r\n0.25\t9\r\n0.5\t9\r\n".encode("utf-16"), {"column": "café"}),
        ("доля,x\n0.25,9\n0.5,9\n".encode("cp1251"), {"column": "доля", "encoding": "cp1251"}),
        ("a,b\n1,1\n0,0\n0,1\n0,0\n", {"layout": "column-per-arm"}),
        (",a,b\n0,0.5,NA\n1,0,1\n2,99.0,0\n3,,99\n", {"layout": "column-per-arm", "missing": 99}),
        ("id,yes,no\na,3,1\nb,2,2\n", {"successes": "no", "trials": ["yes", "no"]}),
        ("2024\nid,rate\na,0.25\nb,0.5\n", {"column": "rate"}),
        ("bad,good\n3,1\n2,2\n", {"successes": "good", "trials": ["bad", "good"]}),
        ("u,i,r\n1,b,0\n1,a,1\n2,b,.5\n2,a,0\n", {"column": "r", "id": "i", "aggregate": "mean"}),
        ("1::7::0.5\n1::8::0.5\n2::7::0\n", {"column": 3, "id": 2, "aggregate": "mean"}),
        (
            "i,s,n\na,1,1\na,0,3\nb,1,2\n",
            {"successes": "s", "trials": "n", "id": "i", "aggregate": "mean"},
        ),
    ],
)
def test_other_ways_to_give_means(tmp_path, text, columns):
    problem = problem_of(tmp_path, text, columns=columns | {"name": "m"})
    assert list(problem.distribution.values) == [0.25, 0.5]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("7,0.25\n8,0.5\n", {}, r"7 \| 0.25(?s:.*)`column: 2`"),
        ("0\n0.25\n0.5\n", {}, "`header: false`(?s:.*)`header: true`"),
        ("NA\n0.25\n0.5\n", {}, "row 1: 'NA'"),
        ("i,r\na,1\na,0\n", {"column": "r", "id": "i"}, "Add `aggregate: mean`"),
        ("i,r\na,1\n", {"column": "r", "aggregate": "mean"}, "needs `id`"),
        ("Ad 1\tAd 2\n0.5\t0.25\n", {"column": "rate"}, r"Ad 1 \| Ad 2"),
        ("i,r\na,0.1\n#b,0.2\nc,0.3\n", {"column": "r"}, "`comments: true`"),
    ],
)
def test_means_that_need_a_key(tmp_path, text, columns, message):
    with pytest.raises(UserError, match=message):
        problem_of(tmp_path, text, columns=columns | {"name": "m"})


@pytest.mark.parametrize("suffix", ["xlsx", "npy", "mat", "csv.gz", "csv.zip", "tsv.xz"])
def test_means_in_other_formats(tmp_path, suffix):
    path, frame = tmp_path / f"m.{suffix}", pd.DataFrame({"rate": [0.25, 0.5]})
    writers = {
        "xlsx": lambda: frame.to_excel(path, startrow=2, startcol=1, index=False),
        "npy": lambda: np.save(path, frame["rate"]),
        "mat": lambda: savemat(path, {"rate": frame.to_numpy()}),
    }
    writers.get(suffix, lambda: frame.to_csv(path, index=False))()
    distribution = problem_of(tmp_path, distributions={"file": path.name}).distribution
    assert (distribution.name, list(distribution.values)) == ("m", [0.25, 0.5])


def test_a_shuffled_column_of_ids_is_not_joined_by_row_unasked(tmp_path):
    shuffled, in_order = "node,rate\n2,0.1\n0,0.2\n1,0.3\n", "node,rate\n0,0.1\n1,0.2\n2,0.3\n"
    for graph in ({"edges": "0 1\n0 2\n"}, {"graphs": "path"}):
        with pytest.raises(UserError, match=r"Add `id: node` .* or `id: false`"):
            problem_of(tmp_path, shuffled, **graph)
        assert problem_of(tmp_path, in_order, **graph).arms == 3
    by = {"node": [[0, 1], [1, 2]], False: [[0, 1], [0, 2]]}
    for key, edges in by.items():
        problem = problem_of(tmp_path, shuffled, "0 1\n0 2\n", {"column": "rate", "id": key})
        assert problem.graph.values.tolist() == edges


def test_each_file_is_read_once_and_described_once(tmp_path, monkeypatch):
    (tmp_path / "m.csv").write_text("0.2\n0.4\n0.9\n0.1\n")
    (tmp_path / "g.csv").write_text("1,0\n1,2\n")
    files = {"distributions": {"file": "m.csv"}, "graphs": {"file": "g.csv"}, "arms": None}
    experiment, opened = SMALL | files | {"horizon": [5, 6]}, []
    monkeypatch.setattr(
        sources, "read_bytes", lambda path: opened.append(path) or path.read_bytes()
    )
    study = study_of(write_config(tmp_path, {"experiments": {"a": experiment, "b": experiment}}))
    assert len(opened) == 2
    assert [line.partition(" (")[0] for line in study.readings] == [
        "m.csv: 4 means from 0.1 to 0.9, average 0.4",
        "g.csv: 4 nodes, 2 edges, 1 isolated node, degrees from 0 to 2",
    ]


@pytest.mark.parametrize(
    ("edges", "graph", "line"),
    [
        ("1 2\n", {}, "2 nodes, 1 edge, 0 isolated nodes, degrees from 1 to 1 "),
        ("1 2\n1 3\n1 4\n", {"directed": True}, "0 isolated nodes, out-degrees from 0 to 3 "),
        ("1 2 -1\n2 1 -1\n2 3 1\n3 4 -1\n", {}, "with 2 negative weights among the edges"),
        ("0 -2 1 0\n-2 0 0 0\n1 0 0 0\n0 0 0 0\n", {}, "with 1 negative weight among the edges"),
        ("from,to,weight\n1,2,0\n2,3,1\n", {}, "without 1 pair of weight 0"),
    ],
)
def test_what_is_said_of_a_graph(tmp_path, edges, graph, line):
    assert line in problem_of(tmp_path, edges=edges, graph=graph).graph.summary


@pytest.mark.parametrize(
    ("edges", "joined"), [("from,to\nc,a\n", [[1, 2]]), ("from,to\n0,2\n", [[0, 2]])]
)
def test_columns_of_arms_join_by_name_or_else_by_place(tmp_path, edges, joined):
    problem = problem_of(tmp_path, "b,c,a\n1,0,1\n0,0,1\n", edges, {"layout": "column-per-arm"})
    assert problem.graph.values.tolist() == joined


@pytest.mark.parametrize("dtype", ["<f2", ">f2", ">f4", ">f8"])
def test_means_in_any_type_of_float(tmp_path, dtype):
    np.save(tmp_path / "m.npy", np.array([0.1, 0.7], dtype))
    distribution = problem_of(tmp_path, distributions={"file": "m.npy"}).distribution
    assert list(distribution.values) == [0.1, 0.7]


@pytest.mark.parametrize("stored", ["<v></v>", "<v>0</v>", "<v>0.5</v>"])
def test_a_formula_needs_its_stored_value(tmp_path, stored):
    """openpyxl stores no value, XlsxWriter stores 0, and Excel stores the result."""
    pd.DataFrame({"rate": [0.25, "=1/2"]}).to_excel(tmp_path / "new.xlsx", index=False)
    with ZipFile(tmp_path / "new.xlsx") as new, ZipFile(tmp_path / "m.xlsx", "w") as book:
        for name in new.namelist():
            book.writestr(name, re.sub("<v ?/>|<v></v>", stored, new.read(name).decode()))
    if "0.5" in stored:
        distribution = problem_of(tmp_path, distributions={"file": "m.xlsx"}).distribution
        assert list(distribution.values) == [0.25, 0.5]
    else:
        with pytest.raises(UserError, match="formulas, as in row 3, have no stored values"):
            problem_of(tmp_path, distributions={"file": "m.xlsx"})
