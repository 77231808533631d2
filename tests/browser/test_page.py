"""index.html and Snakemake's report in a real browser, with the network off. `make test-page`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import SMALL, snakemake, write_config

AWKWARD = "<script>document.title='x'</script> $5 \"名前\" 'q'"
SIZES = {"laptop": {"width": 1280, "height": 720}, "phone": {"width": 375, "height": 667}}
OWN = SMALL | {
    "question": AWKWARD,
    "algorithms": [{"name": "ucb-n", "label": r"<b>UCB</b>$_\alpha$"}, "c-ucb"],
    "distributions": {"name": AWKWARD, "means": [0.1, 0.5, 0.9]},
    "arms": None,
}
TALL = SMALL | {"horizon": list(range(10, 22)), "figure": {"columns": 1}}
WIDE_MEANS = SMALL | {"arms": None, "epsilons": 5, "rewards": "gaussian", "horizon": 1e4}
WIDE_MEANS |= {"distributions": {"means": list(range(0, 101, 10))}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    # The wide figures take the page past the size of URL that Chrome will show in the report.
    wide = TALL | {"figure": {"columns": 1, "width": 30}, "epsilons": [0.1, 0.2, 0.3, 0.4]}
    experiments = {"own": OWN, "tall": TALL, "wide": wide, "wide-means": WIDE_MEANS}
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


def test_the_page(folder, page):
    page.goto((folder / "results" / "index.html").as_uri())
    failure = page.locator("#summary li").first
    assert "✗ fails Theorem 4.6" in failure.inner_text() and failure.bounding_box()["y"] < 500
    text = page.locator("body").inner_text()
    assert text.count(AWKWARD) >= 2 and "<b>UCB</b>" in text and page.locator("script").count() == 0

    evidence = page.locator("details.claim").first
    assert not evidence.locator("table").is_visible()
    for summary in page.locator("details:not([open]) > summary").element_handles():
        summary.click()
    assert evidence.locator("table").is_visible()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    assert page.faults == []


def test_the_report(folder, page):
    def show(category, row):
        page.goto((folder / "report.html").as_uri())
        page.get_by_text(category, exact=True).first.click()
        page.get_by_role("row").filter(has_text=row).last.locator("a").first.click()

    assert (folder / "results" / "index.html").stat().st_size > 1.6e6
    show("The whole study", "verdicts")
    assert "Theorem 4.6" in page.frame_locator("iframe").locator("#summary").inner_text()
    show("Tables", "own")
    assert AWKWARD in page.frame_locator("iframe").locator("body").inner_text()
    show("Regret", "tall")
    box = page.locator(".p-3 > img").bounding_box()
    assert box["y"] >= 0
    assert page.faults == []
