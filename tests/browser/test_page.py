"""index.html and Snakemake's report in a real browser, with the network off. `make test-page`."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support import SMALL, snakemake, write_config

AWKWARD = "<script>document.title='x'</script> $5 \"名前\" 'q'"
SIZES = {"laptop": {"width": 1280, "height": 720}, "phone": {"width": 390, "height": 667}}
OWN = SMALL | {
    "question": AWKWARD,
    "algorithms": [{"name": "ucb-n", "label": r"<b>UCB</b>$_\alpha$"}, "c-ucb"],
    "distributions": {"name": AWKWARD, "means": [0.1, 0.5, 0.9]},
    "arms": None,
    "bounds": "theorem.py",
}
THEOREM = "import graphbandits\n@graphbandits.bound\ndef my_theorem(instance, t): return 1"
TALL = SMALL | {"horizon": list(range(10, 22)), "figure": {"columns": 1}}
WIDE_MEANS = SMALL | {"arms": None, "epsilons": 5, "rewards": "gaussian", "horizon": 1e4}
WIDE_MEANS |= {"distributions": {"means": list(range(0, 101, 10))}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    # The wide figures take the page past the size of URL that Chrome will show in the report.
    wide = TALL | {"figure": {"columns": 1, "width": 30}, "epsilons": [0.1, 0.2, 0.3, 0.4]}
    experiments = {"own": OWN, "tall": TALL, "wide": wide, "wide-means": WIDE_MEANS}
    (folder / "theorem.py").write_text(THEOREM)
    write_config(folder, {"experiments": experiments})
    snakemake(folder, "--configfile", "study.yaml")
    snakemake(folder, "--configfile", "study.yaml", "--report", "report.html")
    return folder


@pytest.fixture(params=SIZES)
def page(request):
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_context(viewport=SIZES[request.param], offline=True).new_page()
        page.faults = []
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("requestfailed", lambda failed: page.faults.append(failed.url))
        yield page


def is_in_view(locator):
    box, size = locator.bounding_box(), locator.page.viewport_size
    return box and 0 <= box["y"] < size["height"] and 0 <= box["x"] <= size["width"] - box["width"]


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


@pytest.fixture
def index(folder, page):
    page.goto((folder / "results" / "index.html").as_uri())
    return page


def test_users_text_stays_text_and_nothing_is_fetched(index):
    text = index.locator("body").inner_text()
    assert text.count(AWKWARD) >= 2 and "<b>UCB</b>" in text
    assert index.locator("script").count() == 0
    open_everything(index)
    assert index.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert index.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    assert index.faults == []


def test_the_users_own_theorem_comes_first_and_the_others_are_folded(index):
    failure = index.locator("#summary li").first
    assert "✗ fails my-theorem" in failure.inner_text() and is_in_view(failure)
    assert "Theorem 4.6" not in index.locator("body").inner_text()
    open_everything(index)
    assert "Theorem 4.6" in index.locator("body").inner_text()


def test_a_failure_leads_to_its_evidence_and_its_figure(index):
    index.locator("#summary").get_by_role("link", name="Evidence").click()
    assert is_in_view(index.locator("#claim-my-theorem td").first)
    index.locator("#claim-my-theorem a").first.click()
    assert is_in_view(index.locator("#bounds-own td", has_text="fails").first)
    assert index.locator("#bounds-own img.figure").is_visible()


def test_the_menu_stays_in_view_and_every_link_leads_somewhere(folder, index):
    index.evaluate("window.scrollTo(0, document.body.scrollHeight)")
    assert is_in_view(index.locator("nav a").first)
    links = index.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    assert {"own/notebook.ipynb", "own/regret.pdf", "own/table.tex", "overview.ipynb"} <= set(links)
    for link in links:
        if link.startswith("#"):
            assert index.locator(f'[id="{link[1:]}"]').count() == 1, link
        elif not link.startswith("data:"):
            assert (folder / "results" / link).is_file(), link


def test_a_figure_and_its_table_can_be_saved_from_the_page_alone(folder, page, tmp_path):
    page.goto(Path(shutil.copy(folder / "results" / "index.html", tmp_path)).as_uri())
    for name in ("regret.pdf", "table.csv"):
        with page.expect_download() as saved:
            page.locator("#experiment-own").get_by_role("link", name=f"Save {name}").click()
        assert saved.value.path().read_bytes() == (folder / "results" / "own" / name).read_bytes()


def test_a_second_page_opens_and_no_figure_is_smaller_than_in_print(index):
    figure = index.locator("#experiment-tall figure").first
    figure.get_by_text("Page 2 of ").click()
    second = figure.locator("img").nth(1)
    assert second.is_visible() and second.get_attribute("src") != figure.locator(
        "img"
    ).first.get_attribute("src")
    open_everything(index)
    # A picture has 200 dots an inch, and the page 96 pixels.
    scales = "[...document.querySelectorAll('img.figure')].map(i => i.width / i.naturalWidth)"
    assert min(index.evaluate(scales)) > 0.99 * 96 / 200


def test_the_report(folder, page):
    def show(category, row):
        page.goto((folder / "report.html").as_uri())
        page.get_by_text(category, exact=True).first.click()
        page.get_by_role("row").filter(has_text=row).last.locator("a").first.click()

    assert (folder / "results" / "index.html").stat().st_size > 1.6e6
    show("The whole study", "verdicts")
    assert "my-theorem" in page.frame_locator("iframe").locator("#summary").inner_text()
    assert page.frame_locator("iframe").locator("#experiment-own img.figure").first.is_visible()
    show("Tables", "own")
    assert AWKWARD in page.frame_locator("iframe").locator("body").inner_text()
    show("Regret", "tall")
    box = page.locator(".p-3 > img").bounding_box()
    assert box["y"] >= 0
    assert page.faults == []
