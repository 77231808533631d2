"""A graph's file is read as the graph that was written, or is refused with the cause."""

import gzip
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io, sparse

import graphbandits
from graphbandits import UserError
from graphbandits.inputs.graphs import read_graph
from graphbandits.inputs.sources import Source

AWKWARD = [
    "ann",
    "Bo b",
    "c,d",
    "room #1",
    "#ml",
    "50% off",
    "é",
    "名前",
    'say "hi"',
    "O'Neil",
    "a;b",
]
AWKWARD += ["source", "x|y", "-", "NA", "{z}", "%x", "to", "u", "v"]


def edge_frame(graph):
    return nx.to_pandas_edgelist(graph)


def matrix_frame(graph):
    return nx.to_pandas_adjacency(graph)


def dense(graph):
    return nx.to_numpy_array(graph)


def edge_array(graph):
    return np.array(graph.edges, int)


# Each writes to a path with the suffix that its name ends in.
NAMED_WRITERS = {
    "networkx.edgelist": nx.write_edgelist,
    "bare.txt": lambda g, p: nx.write_edgelist(g, p, data=False),
    "commas.csv": lambda g, p: nx.write_edgelist(g, p, delimiter=",", data=False),
    "tabs.tsv": lambda g, p: nx.write_edgelist(g, p, delimiter="\t"),
    "weighted.txt": nx.write_weighted_edgelist,
    "g.adjlist": nx.write_adjlist,
    "adjlist.txt": nx.write_adjlist,
    "multiline.adjlist": nx.write_multiline_adjlist,
    "g.gml": nx.write_gml,
    "g.gml.bz2": nx.write_gml,
    "g.graphml": nx.write_graphml,
    "graphml.xml": nx.write_graphml,
    "g.gexf": nx.write_gexf,
    "g.net": lambda g, p: nx.write_pajek(nx.relabel_nodes(g, str), p),
    "edges.csv": lambda g, p: edge_frame(g).to_csv(p, index=False),
    "indexed.csv.gz": lambda g, p: edge_frame(g).to_csv(p),
    "headless.csv": lambda g, p: edge_frame(g).to_csv(p, index=False, header=False),
    "indexed-headless.csv": lambda g, p: edge_frame(g).to_csv(p, header=False),
    "german.csv": lambda g, p: edge_frame(g).to_csv(p, sep=";", decimal=",", index=False),
    "spaces.txt": lambda g, p: edge_frame(g).to_csv(p, sep=" ", index_label=False, quoting=2),
    "edges.parquet": lambda g, p: edge_frame(g).to_parquet(p),
    "edges.xlsx": lambda g, p: edge_frame(g).to_excel(p),
    "matrix.csv": lambda g, p: matrix_frame(g).to_csv(p),
    "matrix.tsv.zip": lambda g, p: matrix_frame(g).to_csv(p, sep="\t"),
    "columns-named.csv": lambda g, p: matrix_frame(g).to_csv(p, index=False),
    "rows-named.csv": lambda g, p: matrix_frame(g).to_csv(p, header=False),
    "r-matrix.txt": lambda g, p: matrix_frame(g).to_csv(p, sep=" ", index_label=False, quoting=2),
    "matrix.parquet": lambda g, p: matrix_frame(nx.relabel_nodes(g, str)).to_parquet(p),
    "matrix.xlsx": lambda g, p: matrix_frame(g).to_excel(p),
}
NUMBERED_WRITERS = {
    "savetxt.txt": lambda g, p: np.savetxt(p, dense(g)),
    "savetxt.csv": lambda g, p: np.savetxt(p, dense(g), "%g", ",", header="a matrix"),
    "dense.npy": lambda g, p: np.save(p, dense(g)),
    "dense.npz": lambda g, p: np.savez(p, adjacency=dense(g)),
    "sparse.npz": lambda g, p: sparse.save_npz(p, nx.to_scipy_sparse_array(g)),
    "g.mtx": lambda g, p: io.mmwrite(p, nx.to_scipy_sparse_array(g)),
    "g.mat": lambda g, p: io.savemat(p, {"Problem": {"A": nx.to_scipy_sparse_array(g), "id": 1}}),
    "pairs.txt": lambda g, p: np.savetxt(p, edge_array(g)),
    "pairs.npy": lambda g, p: np.save(p, edge_array(g)),
    "transposed.txt": lambda g, p: np.savetxt(p, edge_array(g).T, "%d"),
}
WRITERS = NAMED_WRITERS | NUMBERED_WRITERS


def read(path, **options):
    """Its nodes and its edges, by name."""
    graph = read_graph(Source.read(path), options)
    names = [str(name) for name in graph.names]
    return set(names), {frozenset((names[a], names[b])) for a, b in graph.pairs if a != b}


def random_graph(seed, names, weights):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(len(names), rng.integers(3, 2 * len(names)), seed)
    for edge in graph.edges if weights else ():
        graph.edges[edge]["weight"] = weights[rng.integers(len(weights))]
    return nx.relabel_nodes(graph, dict(enumerate(names)))


def assert_read_back(path, graph):
    nodes, edges = read(path)
    real = [(a, b) for a, b, weight in graph.edges(data="weight") if weight != 0]
    assert edges == {frozenset(map(str, edge)) for edge in real}, path.read_bytes()[:999]
    assert {str(node) for edge in real for node in edge} <= nodes <= set(map(str, graph))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=20)
@given(
    seed=st.integers(0, 9999),
    names=st.integers(3, 9).map(range)
    | st.lists(st.sampled_from(AWKWARD), min_size=3, max_size=8, unique=True),
    weights=st.sampled_from([(), (1, 2, 3), (0.5, 2.25), (0, 1)]),
)
def test_read_back_equal_or_refused(tmp_path_factory, writer, seed, names, weights):
    if writer in NUMBERED_WRITERS:
        names = range(len(names))
    elif writer in ("bare.txt", "commas.csv", "weighted.txt") and not isinstance(names, range):
        # These quote nothing, so `a,b c` could stand for either of two edges.
        names = [re.sub("[,;|]", "_", name) for name in names]
    if writer.split(".")[0] in ("bare", "commas", "pairs", "transposed") or "adjlist" in writer:
        weights = ()  # they write none
    graph, path = random_graph(seed, names, weights), tmp_path_factory.getbasetemp() / writer
    WRITERS[writer](graph, path)
    try:
        assert_read_back(path, graph)
    except UserError:
        return


@pytest.mark.parametrize(
    "writer", [w for w in WRITERS if w.split(".")[0] not in ("multiline", "transposed")]
)
def test_an_ordinary_graph_needs_no_key(tmp_path, writer):
    graph = nx.Graph(nx.karate_club_graph().edges)
    graph = nx.convert_node_labels_to_integers(graph)
    if writer in NAMED_WRITERS:
        graph = nx.relabel_nodes(graph, "member_{}".format)
    WRITERS[writer](graph, tmp_path / writer)
    if writer == "indexed-headless.csv":
        assert len(read(tmp_path / writer, columns=[2, 3])[1]) == 78
    else:
        assert_read_back(tmp_path / writer, graph)


GRAPHML = (
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    '<key id="w" for="edge" attr.name="Weight" attr.type="double"><default>0</default></key>'
    '<graph edgedefault="undirected"><node id="a"/><node id="b"/><node id="c"/>{}</graph></graphml>'
)
GEXF = (
    '<gexf xmlns="{}"><graph defaultedgetype="undirected"><nodes><node id="a"/><node id="b"/>'
    '</nodes><edges><edge id="0" source="a" target="b" {}/></edges></graph></gexf>'
)


def edge(data, target="b"):
    return f'<edge source="a" target="{target}">{data}</edge>'


def text_file(folder, text, name="g.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("text", "options", "size"),
    [
        ("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n", {}, (4, 3)),
        ("% sym positive\n1 2 5 1001\n2 3 1 1002\n1 3 2 1003\n3 4 1 1004\n", {}, (4, 4)),
        ("5 9 1082040961\n9 7 1082155839\n7 5 1082414391\n5 1 1082439619\n", {}, (4, 4)),
        ("a,b,friends\n1,2,TRUE\n1,3,FALSE\n2,3,TRUE\n3,4,TRUE\n", {"weight": "friends"}, (4, 3)),
        (
            "a,b,sign\n1,2,1\n1,3,0\n2,3,1\n3,4,1\n",
            {"columns": ["a", "b"], "weight": False},
            (4, 4),
        ),
        ("from,to\nSan\xa0José,Lima\nLima,Quito\nQuito,San Jose\u0301\n", {}, (3, 3)),
        ("from,to\nhall,room #1\nhall,room #2\n", {}, (3, 2)),
        ("from,to\na,b\nb,#ml\n#ml,a\n", {"comments": False}, (3, 3)),
        ("from,to\na,b\n#c,a\nb,d\n", {"comments": True}, (3, 2)),
        ("% sym positive\n1\t2 5 1001\n2\t3 1 1002\n", {}, (3, 2)),
        (",a,b,c\na,False,True,False\nb,True,False,True\nc,False,True,False\n", {}, (3, 2)),
        ("a b {}\nb c {}\n", {"header": False}, (3, 2)),
        ("GO:1 GO:2\nGO:2 GO:3\n", {"format": "adjacency-list"}, (3, 2)),
        ("1 2\n2\t3\n3\t4\n", {}, (4, 3)),
        ("1 2 0,5\n2 3 1,5\n3 4 2,5\n4 1 0,5\n", {}, (4, 4)),
        ("# FromNodeId\tToNodeId\n1\t2\n", {"columns": ["fromnodeid", "tonodeid"]}, (2, 1)),
        ("4 3\n0 1\n1 2\n2 3\n", {"header": True}, (4, 3)),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0\n', {}, (3, 2)),
        ("Friendships;;;\n\nwho;a;b;c\nb;1;;1\na;;1;\nc;;1;\n", {}, (3, 2)),
        ("0 1 1\n0 0 1\n0 0 0\n", {"format": "adjacency-matrix", "directed": False}, (3, 3)),
        (",A,B,C,\na,0,1,0,\nb,1,0,1,\nc,0,1,0,\n", {}, (3, 2)),
        ("from,to\nann,bob\nANN,cy\n", {"match_case": False}, (3, 2)),
        ("a: b, c\nb: c\nd:\n", {"format": "adjacency-list"}, (4, 3)),
        ("who,a,b\n7,8,9\n8,9,\n", {"format": "adjacency-list", "header": True}, (3, 3)),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 1 ", {}, (4, 2)),
        ("*Vertices 5 2\n1 x\n2 y\n*Edges\n1 3\n2 5 0\n2 4 1.5 c Red\n", {}, (5, 2)),
        ("*Vertices 3\n*Edges\n1 3\n*Vector size\n*Vertices 3\n1\n2\n2\n", {}, (3, 1)),
        (GRAPHML.format(edge('<data key="w">2</data>') + edge("", "c")), {}, (3, 1)),
        (GRAPHML.format(edge("") + edge("", "c")), {"weight": False}, (3, 2)),
        (GEXF.format("http://www.gexf.net/1.3", ""), {}, (2, 1)),
        (GEXF.format("http://gexf.net/1.3", 'weight="0"'), {}, (2, 0)),
        ("*Vertices 4\n*Arcs\n*Edges\n1 2\n2 3\n", {}, (4, 2)),
        (
            "graph [ node [ id 1 ] node [ id 2 ]" + " edge [ source 1 target 2 ]" * 2 + "]",
            {},
            (2, 1),
        ),
    ],
)
def test_nodes_and_edges(tmp_path, text, options, size):
    assert tuple(map(len, read(text_file(tmp_path, text), **options))) == size


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("North Gate South Gate {}\nEast Pier North Gate {}\n", "cannot be told apart"),
        ("0 1 2 3 0\n1 2 3 4 4\n", "transpose it"),
        ("0 1 2 3\n1 2\n2 3\n3\n", "format: adjacency-list"),
        ("20 5 6\n40 6 7\n40 7 5\n60 5 8\n", r"20 \| 5 \| 6(?s:.*)`columns: \[2, 3\]`"),
        ("ann bo\n\nbo cy 3\ncy di 4\ndi ed 5\n", "may be a title"),
        ("a,b\nb,c\n\nfrom,to\nc,d\n", "may be a title"),
        ("from,to\n", "no edges"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "cannot be told apart"),
        ("% sym dynamic\n1 2 +1 7\n1 2 -1 8\n", "KONECT's dynamic lists"),
        (GRAPHML.format('<node id="g"><graph><node id="h"/></graph></node>'), "nested graph"),
        (GRAPHML.format("</graph><graph>"), "several graphs"),
        (GEXF.format("http://gexf.net/1.3", 'start="1" end="2"'), "dynamic graph"),
        ("*Vertices 2\n*Edges\n1 2\n*Network b\n*Vertices 2\n", "several networks"),
        ('*Vertices 2\n*Arcs :1 "likes"\n1 2\n', 'Arcs :1 "likes" is not read'),
        ("*Vertices 2\n*Edges\n1 2 1 [3-5]\n", "time intervals"),
        ("*Vertices 2\n*Edges\n1 3\n", "does not join two of its 2 vertices"),
        ("from,to,met\n1,2,1\n1,3,0\n", "`weight: met`"),
        ("from,to\na,b\n#c,a\nb,d\n", "`comments: true`"),
        ("0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", "`directed: false`"),
        (",x,y,z\na,1,0,1\nb,0,1,1\nc,1,1,0\nd,1,0,0\n", "two-mode matrix"),
        ("1 2 3\n2 3 1\n3 1 2\n", "may be an adjacency matrix or an edge list"),
        ('from,to\n"a,b\nb,c\n', "left open"),
        ("ann bob\nbob\tcy\tx y\ncy\tann\tx y\n", "more than one way"),
        ("from,to\nann,bob\nANN,cy\n", "differ only in letter case"),
        (",a,b,c\na,0,1,0\nb,1,0,n/a\nc,0,1,0\n", "row 3: 'n/a' in the matrix is not a number"),
        ("*Vertices 3\n*Edgeslist\n1 2 3\n", "Edgeslist is not read"),
    ],
)
def test_what_is_asked(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(text_file(tmp_path, text))


def test_formats_that_are_not_read_are_named(tmp_path):
    with pytest.raises(UserError, match=r"does not read \.json"):
        read(text_file(tmp_path, "[[1, 2]]", "g.json"))
    (tmp_path / "g.tar.gz").write_bytes(gzip.compress(b"1 2"))
    with pytest.raises(UserError, match="Unpack an archive first"):
        read(tmp_path / "g.tar.gz")
    with pytest.raises(UserError, match=r"cannot be read as a \.gz file"):
        read(text_file(tmp_path, "1 2", "g.txt.gz"))


def test_pajeks_edges_go_both_ways_beside_its_arcs(tmp_path):
    path = text_file(tmp_path, "*Vertices 3\n*Edges\n1 2\n*Arcs\n3 1\n")
    graph = read_graph(Source.read(path), {"directed": True})
    assert sorted(graph.names.to_numpy()[graph.pairs].tolist()) == [[1, 2], [2, 1], [3, 1]]


@pytest.mark.parametrize("dtype", ["<f2", ">f8", ">i4", "?"])
def test_a_matrix_of_any_type(tmp_path, dtype):
    np.save(tmp_path / "g.npy", dense(nx.path_graph(6)).astype(dtype))
    assert_read_back(tmp_path / "g.npy", nx.path_graph(6))


def test_a_sparse_matrix_that_is_stored_in_parts(tmp_path):
    matrix = nx.to_scipy_sparse_array(nx.star_graph(4))
    parts = {
        f"adj_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")
    }
    np.savez(tmp_path / "g.npz", names=np.array({0: "hub"}), labels=np.arange(5), **parts)
    assert_read_back(tmp_path / "g.npz", nx.star_graph(4))
    np.savez(tmp_path / "bad.npz", **parts | {"adj_indices": matrix.indices + 10**6})
    with pytest.raises(UserError, match="cannot be read"):
        read(tmp_path / "bad.npz")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("writer", WRITERS)
def test_a_damaged_file_is_read_or_refused_with_no_other_error(tmp_path, writer):
    rng, path = np.random.default_rng(0), tmp_path / writer
    WRITERS[writer](random_graph(0, range(5), (1, 2)), path)
    whole, refusals = path.read_bytes(), 0
    for start in [0, *rng.integers(len(whole), size=12)]:
        path.write_bytes(whole[:start])
        try:
            read(path)
        except UserError:
            refusals += 1
    assert refusals


def test_a_workbook_with_several_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "g.xlsx") as book:
        for name, size in [("small", 3), ("large", 5)]:
            edge_frame(nx.path_graph(size)).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(UserError, match="sheets are: small, large"):
        read(tmp_path / "g.xlsx")
    assert len(read(tmp_path / "g.xlsx", sheet="large")[0]) == 5


@pytest.mark.parametrize("first", [0, 1])
def test_a_networkx_graph_agrees_with_its_file(tmp_path, first):
    rows = [(2, 0, 1), (1, 3, 1), (0, 3, 1), (1, 2, 0)]
    path = text_file(tmp_path, "".join(f"{a + first} {b + first} {w}.0\n" for a, b, w in rows))
    nx.write_graphml(graph := nx.read_weighted_edgelist(path), tmp_path / "g.graphml")
    as_text = {"file": str(path), "weight": 3}
    forms = [as_text, {"file": str(tmp_path / "g.graphml")}, graph, nx.relabel_nodes(graph, int)]
    runs = [
        graphbandits.simulate("ucb-n", [0.9, 0.5, 0.4, 0.1], graph=g, horizon=999) for g in forms
    ]
    assert all(run.equals(runs[0]) for run in runs)


@pytest.mark.parametrize("separator", [",", "\t", " ", ", "])
@pytest.mark.parametrize("oddity", ["", "\n", "# a comment\n", "  "])
def test_a_long_file_is_read_like_a_short_one(tmp_path, separator, oddity):
    rows = [f"{n}{separator}{n + 1}\n" for n in range(1, 9000)]
    text = "# A path\n" + "".join(rows[:7000]) + oddity + "".join(rows[7000:])
    assert read(text_file(tmp_path, text))[1] == {
        frozenset((f"{n}", f"{n + 1}")) for n in range(1, 9000)
    }
    with pytest.raises(UserError, match=f"row {text.count(chr(10)) + 1}: it has 3 cells"):
        read(text_file(tmp_path, text + separator.join("123")))
