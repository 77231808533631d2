"""Following a question's advice gives the right reading, and a key is obeyed or refused."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graphbandits import UserError
from graphbandits.config.yaml_files import parse_yaml
from graphbandits.inputs.graphs import read_graph
from graphbandits.inputs.means import read_means
from graphbandits.inputs.sources import Source


def edges_in(source, options):
    graph = read_graph(source, options)
    return sorted({"-".join(sorted(map(str, graph.names[pair]))) for pair in graph.pairs})


def means_in(source, options):
    return list(read_means(source, options).values)


def outcome(reader, text, options):
    """The reading, or else the keys that the message advises, by the condition that it states."""
    try:
        return reader(Source(text.encode(), ".txt"), options)
    except UserError as error:
        advice = re.findall(r"Add `([^`]+)` if (.*)", str(error))
        return {f"{keys} {condition}": parse_yaml(f"{{{keys}}}") for keys, condition in advice}


PATH = ["5-6", "6-7", "7-8"]


# Each answer is a piece of the one line of advice that is true of the file.
@pytest.mark.parametrize(
    ("reader", "text", "answers", "right"),
    [
        (edges_in, "0,1\n5,6\n6,7\n7,8\n", ["it is not"], PATH),
        (edges_in, "0\t1\n5\t6\n6\t7\n7\t8\n", ["it is not"], PATH),
        (edges_in, "0;1\n1;2\n", ["it is data"], ["0-1", "1-2"]),
        (edges_in, "from,to,w\n5,6,0.5\n6,7,2\n7,8,1\n8,5,0\n", ["are not edges"], PATH),
        (edges_in, "0,1,2\n5,6,4\n6,7,2\n7,8,1\n8,7,9\n", ["is not", "[column 1"], PATH),
        (edges_in, "4 3\n5 6\n6 7\n7 8\n", ["it is not"], PATH),
        (edges_in, "4\n3\n5 6\n6 7\n7 8\n", ["row 3"], PATH),
        (edges_in, "4 4 3\n5 6\n6 7\n7 8\n", ["row 2"], PATH),
        (edges_in, "5 6 0\n7 8 900\n6 7 40\n5 6 70\n", ["[1, 2]", "every row"], PATH),
        (edges_in, "0 5 6\n20 6 7\n20 7 8\n40 5 6\n", ["[2, 3]"], PATH),
        (edges_in, "a b\nr1 5 6\nr2 6 7\nr3 7 8\n", ["row 2", "[2, 3]"], PATH),
        (edges_in, "V1 V2\n1 5 6\n2 6 7\n3 7 8\n4 5 6\n", ["row 2", "[2, 3]"], PATH),
        (edges_in, "year,author1,author2\n1999,5,6\n2001,6,7\n2001,7,8\n", ["[author1"], PATH),
        (edges_in, "source,target,key\n5,6,0\n5,6,1\n6,7,0\n7,8,0\n", ["every row"], PATH),
        (edges_in, "from,to,x: y\n5,6,1\n6,7,1\n7,8,1\n5,8,0\n", ["are not edges"], PATH),
        (edges_in, "6 5 7\n7 8\n5 6\n8\n", ["its neighbours"], PATH),
        (edges_in, "id,a,b\n6,5,7\n7,8,\n8,,\n", ["its neighbours", "it is not"], PATH),
        (edges_in, "who,whom\na,b\nb,c\n", ["it is not"], ["a-b", "b-c"]),
        (edges_in, "source,target\nsource,a\n", ["is data"], ["a-source", "source-target"]),
        (edges_in, "My friends\na,b\nb,c\n", ["row 2"], ["a-b", "b-c"]),
        (edges_in, "a,x;b,y\nb,y;c,z\n", ['";"'], ["a,x-b,y", "b,y-c,z"]),
        (edges_in, "a b 0,5\nb c 1,5\n", ["space"], ["a-b", "b-c"]),
        (edges_in, "from,to\na,b\n#ml,a\n", ["none is"], ["#ml-a", "a-b"]),
        (edges_in, "#from,to\n5,6\n6,7\n#5,8\n7,8\n", ["every row"], PATH),
        (edges_in, "gi|1 gi|2\ngi|2 gi|3\n", ["space"], ["gi|1-gi|2", "gi|2-gi|3"]),
        (edges_in, "year,u,v\n1999,5,6.0\n1999,6,7.0\n2001,7,8.0\n2002,5,6.0\n", ["[u"], PATH),
        (edges_in, "# note\n0,1\n5,6\n6,7\n7,8\n", ["it is not"], PATH),
        (edges_in, "from,to\nann,bo\nANN,cy\n", ["are one"], ["ann-bo", "ann-cy"]),
        (edges_in, "0 2 0\n0 0 3\n0 0 0\n", ["is a node", "both ways"], ["0-1", "1-2"]),
        (edges_in, "x,5,6,7\n5,0,1,0\n6,1,0,1\n7,0,1,0\n", ["it is not"], PATH[:2]),
        (means_in, "0\n0.25\n0.5\n", ["it is not"], [0.25, 0.5]),
        (means_in, "0\n1\n1\n", ["it is not"], [1, 1]),
        (means_in, "id,n,rate\na,4,0.25\nb,2,0.5\n", ["its mean"], [0.25, 0.5]),
        (means_in, "A,B,C\n1,1,0\n0,1,0\n", ["each column"], [0.5, 1, 0]),
        (means_in, "A,B\n1,1\n0,1\n", ["each column"], [0.5, 1]),
        (means_in, "A,B,C\n0.5,1.5,2.5\n1.5,2.5,3.5\n", ["each column"], [1, 2, 3]),
        (means_in, "t,A,B\n1,1,0\n2,0,0\n", ["each column", "no arm"], [0.5, 0]),
        (means_in, "user,A,B\nann,4,2\nbo,5,3\n", ["each column", "no arm"], [4.5, 2.5]),
        (means_in, "user,A,B\n205,1,0\n101,0,0\n", ["each column", "no arm"], [0.5, 0]),
        (means_in, "A,B\nTrue,no\nFalse,no\n", ["each column"], [0.5, 0]),
        (means_in, "id,mean,sd\na,0.1,0.01\nb,0.2,0.02\n", ["column: mean"], [0.1, 0.2]),
        (means_in, "11,12,13\n1,1,0\n0,1,0\n", ["each column", "it is not"], [0.5, 1, 0]),
        (means_in, "0,1,2\n1,1,0\n0,1,0\n", ["it is not", "each column"], [0.5, 1, 0]),
    ],
)
def test_following_the_advice(reader, text, answers, right):
    options = {}
    for answer in answers:
        advice = outcome(reader, text, options)
        assert isinstance(advice, dict), f"It was read unasked with {options}."
        for keys in advice.values():  # no advice repeats a key, or leads back to the same question
            assert not keys.keys() & options.keys()
            assert outcome(reader, text, options | keys) != advice
        (keys,) = [keys for line, keys in advice.items() if answer in line]
        options |= keys
    assert outcome(reader, text, options) == right


@pytest.mark.parametrize(
    ("reader", "text", "options", "cause"),
    [
        (edges_in, "0 0 1 2 3\n1 2 2 3 4\n", {}, "transpose"),
        (edges_in, "0 0 1 2 3\n1 2 2 3 4\n", {"columns": [1, 2]}, "transpose"),
        (edges_in, ",0,1,2,3\n0,5,5,6,7\n1,6,7,7,8\n", {}, "transpose"),
        (edges_in, "0 0 1 2\n1 2 2 3\n0.5 2 1 1\n", {}, "transpose"),
        (edges_in, ",x,y,z\na,1,0,1\nb,0,1,1\n", {}, "two-mode"),
        (edges_in, ",w,x,y,z,q\na,1,0,3,2,0\nb,0,2,1,0,4\n", {}, "two-mode"),
        (edges_in, ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\nTotal,1,2,1\n", {}, "must be square"),
        (edges_in, ",a,b,c,note\na,0,1,0,x\nb,1,0,1,y\nc,0,1,0,z\n", {}, "must be square"),
        (edges_in, "c,b,a,\n0,1,0,a\n1,0,1,b\n0,1,0,c\n", {}, "must be square"),
        (edges_in, "c,b,a,\n0,2,0,a\n2,0,3,b\n0,3,0,c\n", {}, "must be square"),
        (edges_in, ",a,b,c\nTotal,2,5,3\na,0,2,0\nb,2,0,3\nc,0,3,0\n", {}, "must be square"),
        (edges_in, ",a,b,c,d\n", {}, "must be square"),
        (edges_in, "New York Los Angeles\nLos Angeles San Diego\n", {}, "names hold spaces"),
        (edges_in, "(0, 0) (0, 1)\n(0, 1) (1, 1)\n", {}, "names hold spaces"),
        (means_in, "user,item,click\n7,a,1\n7,b,0\n8,a,0\n", {}, "`aggregate: mean`"),
        (means_in, "id,hits,tries\na,3,4\nb,2,9\n", {}, "`successes`"),
    ],
)
def test_no_key_is_advised_where_none_gives_the_right_reading(reader, text, options, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        reader(Source(text.encode(), ".txt"), options)
    assert not re.search("`(columns?|format): ", str(refusal.value))


def test_one_column_of_a_table_of_clicks_is_not_taken_for_the_means():
    text = "A,B,C\n1,1,0\n0,1,0\n"
    assert list(outcome(means_in, text, {"column": "A"}).values()) == [{"layout": "column-per-arm"}]
    assert outcome(means_in, text, {"column": "A", "layout": "row-per-arm"}) == [1, 0]


WRITERS = {
    "g.csv": lambda g, p: nx.to_pandas_edgelist(g).to_csv(p, index=False),
    "g.xlsx": lambda g, p: nx.to_pandas_edgelist(g).to_excel(p, index=False),
    "g.parquet": lambda g, p: nx.to_pandas_edgelist(g).to_parquet(p),
    "matrix.csv": lambda g, p: nx.to_pandas_adjacency(g).to_csv(p),
    "g.npy": lambda g, p: np.save(p, nx.to_numpy_array(g)),
    "g.adjlist": nx.write_adjlist,
    "g.graphml": nx.write_graphml,
    "g.gml": nx.write_gml,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "options",
    [
        {"sep": "~"},
        {"skip": 5},
        {"header": False},
        {"encoding": "utf-32"},
        {"sheet": "other"},
        {"variable": "other"},
        {"weight": "other"},
        {"columns": ["one", "other"]},
        {"edge_probability": "other"},
    ],
    ids=str,
)
def test_no_key_is_ignored(tmp_path, name, options):
    WRITERS[name](nx.path_graph(7), tmp_path / name)
    source = Source.read(tmp_path / name)
    usual = edges_in(source, {})
    if name == "g.adjlist" and "header" in options:  # it has none, so only `true` changes it
        options = {"header": True}
    try:
        assert edges_in(source, options) != usual
    except UserError:
        return


@pytest.mark.parametrize(
    "options",
    [
        {"column": "a", "missing": 99},
        {"column": "a", "ignore": "b"},
        {"layout": "column-per-arm", "column": "a"},
        {"layout": "column-per-arm", "id": "a"},
        {"layout": "column-per-arm", "aggregate": "mean"},
        {"column": "a", "sheet": "one"},
    ],
    ids=str,
)
def test_a_key_of_another_layout_is_refused(options):
    with pytest.raises(UserError, match="does not apply"):
        read_means(Source(b"a,b\n0.1,0.2\n0.3,0.4\n", ".csv"), options)


def test_skip_counts_the_rows_of_a_sheet(tmp_path):
    pd.DataFrame([[7], [None], [0.25], [0.5]]).to_excel(
        tmp_path / "m.xlsx", index=False, header=False, startrow=1
    )
    assert means_in(Source.read(tmp_path / "m.xlsx"), {"skip": 2}) == [0.25, 0.5]
