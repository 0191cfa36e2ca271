"""A built site in Chromium, opened from the disk with no network."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from derivations.sphinxext.site import build_site

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on PATH")

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync"
PHONE = 375
BOOK = {
    "a.md": r"""# Sums

$$ w_0 = -\theta \tag{1} $$

$$ x_0 = 1 \tag{2} $$

Hence

$$ \sum_{k=1}^n w_k x_k - \theta = \sum_{k=0}^n w_k x_k $$

$$ (a + b)^2 = a^2 - 2ab + b^2 $$

$$ \begin{align} p + p &= 2p & q + q &= 2q \\ r + r + r &= 3r & s \cdot s &= s^2 \end{align} $$
""",
    "b.md": r"""# Markup

$$ (c - d)^2 = c^2 + 2cd + d^2 $$

<script>document.title = "ran"</script> <a href="javascript:void(0)">link</a>

$$ \href{javascript:void(0)}{a} + \require{html}\style{color:red}{b} + \class{planted}{c} $$

$$ \mmlToken{mi}[href="javascript:void(0)", class="planted"]{d} $$
""",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("browsed")
    for name, text in BOOK.items():
        (top / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return build_site([top], top / "out").index.parent


@pytest.fixture(scope="module")
def browser(site):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())


@pytest.fixture
def visit(browser, site):
    context, errors = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]), []
    context.on("weberror", lambda error: errors.append(error))
    expect.set_options(timeout=30_000)

    def opened(name, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((site / name).as_uri())
        page.wait_for_selector("html.dv-ready")
        return page

    yield opened
    context.close()
    assert errors == []


def test_from_the_front_page_to_each_refuted_step(visit):
    page = visit("index.html")
    expect(page.locator(".dv-refutations .dv-formula mjx-container")).to_have_count(2)
    page.locator(".dv-refutations a").first.click()
    for title, way in (("Sums", "next"), ("Markup", "previous")):
        expect(page.locator("h1")).to_contain_text(title)
        expect(page.locator(".dv-refuted:target")).to_be_in_viewport()
        page.locator(":target").get_by_text(f"{way} refuted step").click()
    expect(page.locator("h1")).to_contain_text("Sums")


def test_the_filter_leaves_one_verdict_and_gives_way_to_a_link(visit):
    page = visit("index.html")
    page.locator("button .dv-of-proved").click()
    expect(page.locator(".dv-refutations")).to_be_hidden()
    page.locator(".dv-pages a:visible").click()
    expect(page.locator(".dv-line.dv-refuted")).to_be_hidden()
    expect(page.locator(".dv-line.dv-proved:visible")).to_have_count(3)
    page.locator(".dv-uses a").first.click()
    expect(page.locator(".dv-line.dv-refuted")).to_be_visible()
    expect(page.locator(":target")).to_be_visible()


def test_a_proof_opens_typeset_and_can_be_copied(visit):
    page = visit("a.html", PHONE)
    proof = page.locator(".dv-has-proof").first
    proof.locator("summary .dv-badge").click()
    proof.get_by_text("the kernel’s proof").click()
    expect(page.locator(".math:visible:not(:has(mjx-container))")).to_have_count(0)
    assert proof.locator("mjx-mstyle[style*=blue]").count() and "\\" not in proof.inner_text()
    assert not page.locator("mjx-merror, mjx-mtext[style*=red]").count()
    proof.get_by_text("LaTeX").click()
    proof.get_by_role("button", name="Copy").click()
    assert r"\begin{align*}" in page.evaluate("navigator.clipboard.readText()")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_columns_of_an_alignment_stand_apart_and_line_up(visit):
    cells = [cell.bounding_box() for cell in visit("a.html").locator(".dv-tabbed .math").all()]
    upper, lower = cells[:4], cells[4:]
    assert upper[2]["x"] - upper[1]["x"] - upper[1]["width"] > 25
    assert [upper[at]["x"] for at in (1, 3)] == pytest.approx([lower[at]["x"] for at in (1, 3)], abs=1)


def test_the_menu_and_the_search_by_keyboard_on_a_phone(visit):
    page = visit("a.html", PHONE)
    menu, search = page.get_by_role("button", name="Menu"), page.get_by_role("textbox", name="Search")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(search).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()
    expect(search).to_be_hidden()
    for key in ("Space", "Tab", *"markup", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#search-results a").first).to_have_text("Markup")


def test_a_page_cannot_make_a_script_a_link_or_a_style(visit):
    page = visit("b.html")
    assert page.locator(".dv-cell .math > mjx-container").count() == 3 and page.title() != "ran"
    assert not page.locator(".math [href], .planted, [href^=javascript]").count()
