"""What `graphbandits archive` packs, leaves out and refuses. tests/archive.sh reruns one."""

import zipfile

import pytest
from support import compute, write_config

from graphbandits import UserError
from graphbandits.figures.style import StyledFigure
from graphbandits.workflow.archive import write_archive

EVERY_STEP = None
READER = """
from pathlib import Path
HERE = Path(__file__).parent
{}
class Mine:
    select = update = lambda *given: 0
"""


def blank_page():
    return StyledFigure({"pdf.fonttype": 42}, figsize=(0.1, 0.1))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The study's folder. Figures and notebooks take long, so blank ones stand in for them."""
    monkeypatch.setattr("graphbandits.figures.pages.Drawing.pages", lambda self: [blank_page()])
    monkeypatch.setattr("graphbandits.reporting.jupyter.execute", lambda *given: None)
    (tmp_path / "study").mkdir()
    return tmp_path / "study"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def study(folder, code="", include=None, **entry):
    write(folder, {"mine.py": READER.format(code)})
    top = {"archive": {"include": include}} if include else {}
    config = write_config(folder, top, algorithms={"file": "mine.py"} | entry, horizon=5, seeds=1)
    compute(config, EVERY_STEP)
    return config


def archive(*configs):
    """The user's files in the zip, and what the command printed."""
    printed = "\n".join(write_archive(configs))
    with zipfile.ZipFile(configs[0].with_suffix(".zip")) as book:
        files = {name.partition("/")[2]: book.read(name) for name in book.namelist()}
    ours = ("results/", "README.md", "requirements.txt", "graphbandits-")
    return {name: files[name].decode() for name in files if not name.startswith(ours)}, printed


def test_hidden_and_outside_files_stay_out_and_are_named(folder):
    secrets = ["../.netrc", "../token.txt", ".env", ".git/config", "data/.key"]
    write(
        folder, dict.fromkeys(secrets, "secret") | {"data/rates.txt": "1", "lib/a": "", "lib/b": ""}
    )
    (folder / "link.txt").symlink_to(folder.parent / "token.txt")
    reads = [f"(HERE / {name!r}).read_text()" for name in [*secrets[:-1], "link.txt", "lib/a"]]
    files, printed = archive(study(folder, "\n".join(reads), depends_on="data"))
    assert set(files) == {"study.yaml", "mine.py", "data/rates.txt", "lib/a"}
    packed, left_out = printed.split("Left out:")
    assert all(name in packed for name in files)
    assert all(name in left_out for name in [*secrets, "link.txt", "lib/b"])


def test_include_is_the_way_in(folder):
    write(folder, dict.fromkeys([".env", "../common.txt", "plots.py", "notes/a", "notes/.b"], ""))
    include = [".env", "../common.txt", "plots.py", "notes/"]
    files, printed = archive(study(folder, "(HERE / '../common.txt').read_text()", include))
    assert "archive has elsewhere: outside-1/common.txt" in printed
    expected = {".env", "outside-1/common.txt", "plots.py", "notes/a"}
    assert set(files) == expected | {"study.yaml", "mine.py"}
    assert "outside-1/common.txt" in files["study.yaml"]


def test_a_link_within_the_study_is_packed_under_its_own_name(folder):
    write(folder, {"versions/3.txt": "three", "lib/real.py": "X = 1"})
    (folder / "latest.txt").symlink_to("versions/3.txt")
    (folder / "helper.py").symlink_to("lib/real.py")
    files, _ = archive(study(folder, "import helper\n(HERE / 'latest.txt').read_text()"))
    assert (files["latest.txt"], files["helper.py"]) == ("three", "X = 1")


def test_a_readme_of_the_users_keeps_its_name(folder):
    write(folder, {"README.md": "theirs"})
    assert "RERUN.md" in archive(study(folder, include=["."]))[0]


def test_no_member_names_a_folder_outside_the_study(folder):
    write(folder, {"../smith_lab/model.bin": ""})
    archive(study(folder, depends_on="../smith_lab/model.bin"))
    with zipfile.ZipFile(folder / "study.zip") as book:
        assert [name for name in book.namelist() if b"smith_lab" in book.read(name)] == []


def test_several_configs(folder):
    write(folder, {"more/seeds.yaml": "experiments: {e: {seeds: 1}}"})
    files, _ = archive(study(folder), folder / "more" / "seeds.yaml")
    assert set(files) == {"study.yaml", "more/seeds.yaml", "mine.py"}


def test_a_zip_of_the_users_is_kept_and_our_own_is_replaced(folder):
    config = study(folder)
    write(folder, {"study.zip": "theirs"})
    archive(config)
    archive(config)
    assert [file.read_text() for file in folder.glob("study-*.zip")] == ["theirs"]


@pytest.mark.parametrize(
    ("code", "include", "message"),
    [
        ("PLACE = '{folder}/data'", None, "mine.py names the folder"),
        ("", ["gone.py"], "there is no .*gone.py"),
        ("", ["requirements.txt"], "needs the name requirements.txt"),
    ],
)
def test_refusals(folder, code, include, message):
    write(folder, {"requirements.txt": "theirs"})
    config = study(folder, code.format(folder=folder), include)
    with pytest.raises(UserError, match=message):
        archive(config)
    assert not list(folder.glob("*.zip"))


def test_results_must_be_current(folder):
    config = study(folder)
    write(folder, {"mine.py": READER.format("EDITED = 1")})
    with pytest.raises(UserError, match="out of date"):
        archive(config)


def test_a_table_of_published_values_goes_in(folder):
    write(folder, {"data/theirs.csv": "t,mean\n5,1\n"})
    config = write_config(folder, published="data/theirs.csv")
    compute(config, EVERY_STEP)
    assert "data/theirs.csv" in archive(config)[0]
