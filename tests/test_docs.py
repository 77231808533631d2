"""The manual's links lead somewhere, and its first pages say what the code does."""

import inspect
import re

import pytest
import yaml
from support import ROOT

import graphbandits

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config" / "README.md"]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_api_page_has_every_name_and_argument():
    page = text_of("docs/api.md")
    for name in graphbandits.__all__:
        assert f"`{name}`" in page
        section = page.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
        arguments = inspect.signature(getattr(graphbandits, name)).parameters if section else []
        assert not [
            each for each in arguments if each not in section and each not in ("keys", "options")
        ]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert list(names["study"].table["algorithm"]) == ["ucb-n", "ts-n"]


def test_the_first_study_is_the_starter():
    (shown,) = map(yaml.safe_load, blocks("docs/start.md", "yaml"))
    assert shown["experiments"] == yaml.safe_load(text_of("config/starter.yaml"))["experiments"]
