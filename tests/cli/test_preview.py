import os
import shutil

import pytest
from playwright.async_api import async_playwright
from selectolax.lexbor import LexborHTMLParser

import splitter
from splitter import cli
from splitter.cli.output import pages
from tests.readers.pdf import making

CHROMIUM = shutil.which("chromium")
MARKUP = '"><img src=x onerror=alert(1)></title><script>alert(1)</script>&amp;'
PROSE = "# 总则\n\n" + " ".join(f"Sentence 𠮷 number {n} is here." for n in range(12))


@pytest.fixture
def preview(tmp_path, capsys):
    def run(text, *arguments, name="a.md"):
        (path := tmp_path / name).write_text(text)
        assert cli.main(["split", str(path), "--to", "html", *arguments]) == 0
        return capsys.readouterr().out

    return run


def texts(node, selector):
    return [found.text() for found in node.css(selector)]


@pytest.mark.parametrize("overlap", [0, 30, 90])
def test_each_chunk_is_shown_whole_with_what_it_shares(preview, overlap):
    page = LexborHTMLParser(preview(PROSE, "--max-size", "100", "--overlap", str(overlap)))
    chunks = splitter.split_text(PROSE, format="markdown", max_size=100, overlap=overlap).chunks
    for row, chunk in zip(page.css("section"), chunks, strict=True):
        others = [range(other.start, other.end) for other in chunks if other is not chunk]
        shared = "".join(PROSE[at] for at in range(chunk.start, chunk.end) if any(at in other for other in others))
        assert texts(row, ".text") == [chunk.text] and "".join(texts(row, ".shared")) == shared
        assert f"size {chunk.size}" in row.css_first("aside").text() and texts(row, ".headings") == ["总则"]
    assert bool(page.css("main .shared")) == bool(overlap)


def test_what_no_chunk_holds_is_shown_as_dropped(preview):
    page = LexborHTMLParser(preview("@@ one @@ two @@", "--rule", "delimiter", "-o", "delimiter=@@"))
    assert texts(page, "main .text") == ["@@", "one", "@@", "two", "@@"]
    assert texts(page, "main .dropped") == ["@@"] * 3


def test_chunks_stand_under_their_parents_and_the_sizes_used_are_stated(preview, tmp_path):
    (rule := tmp_path / "mine.toml").write_text("max_size = 100\nparent_size = 150")
    page = LexborHTMLParser(preview(PROSE, "--rule", str(rule), "--max-size", "70"))
    assert texts(page, ".sizes") == ["max_size 70 · overlap 0 · parent_size 150 · in characters"]
    split = splitter.split_text(PROSE, format="markdown", max_size=70, parent_size=150)
    expected = []
    for parent in split.parents:
        children = [f"chunk-{chunk.index}" for chunk in split.chunks if chunk.parent == parent.index]
        assert f"size {parent.size}" in page.css_first(f"#parent-{parent.index}").text()
        expected += [f"parent-{parent.index}", *children]
    assert len(split.parents) > 1 and [node.id for node in page.css("main > *")] == expected


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="`chromium` is not on PATH")
async def test_in_a_browser_text_stays_text_and_nothing_is_loaded(preview, tmp_path):
    text = f"# {MARKUP}\n\n" + f"{MARKUP} 你好。\n\n" * 4
    html = preview(text, "--max-size", "220", "-o", "heading_context", "-o", "parent_size=900", name="<img src=x>.md")
    (path := tmp_path / "page.html").write_text(html)
    requests = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page()
        page.on("request", lambda request: requests.append(request.url))
        await page.goto(path.as_uri())
        assert await page.locator("img, script").count() == 0
        assert (await page.title()).endswith("<img src=x>.md")
        assert await page.get_by_role("heading", name="Parent 0").is_visible()
        assert await page.get_by_text("max_size 220 · overlap 0 · parent_size 900").is_visible()
        chunks = page.locator("main .own")
        assert "".join(await chunks.all_text_contents()).count(f"{MARKUP} 你好。") == 4
        colours = await chunks.evaluate_all("all => all.map(each => getComputedStyle(each).backgroundColor)")
        await browser.close()
    assert colours[0] != colours[1] and requests == [path.as_uri()]


def pdf_preview(tmp_path, capsys, *pages):
    (path := tmp_path / "a.pdf").write_bytes(making.pdf(*pages))
    assert cli.main(["split", str(path), "--to", "html", "--rule", "paragraph"]) == 0
    return capsys.readouterr().out


def test_a_long_pdf_shows_its_first_pages_and_all_its_chunks(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGES", 2)
    words = ["Hens lay.", "Cows low.", "Pigs dig."]
    page = LexborHTMLParser(pdf_preview(tmp_path, capsys, *(making.text(line, y=400) for line in words)))
    assert "pages shown: 2 of 3" in page.css_first("header").text() and texts(page, "main .own") == words
    assert [texts(spread, ".own") for spread in page.css(".spread:has(img)")] == [words[:1], words[1:2]]


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="`chromium` is not on PATH")
async def test_in_a_browser_a_box_lies_on_its_words_in_its_chunks_colour(tmp_path, capsys):
    html = pdf_preview(tmp_path, capsys, making.text("Hens lay.", y=200) + making.text("Cows low.", y=500))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page()
        await page.set_content(html)
        box = page.locator(".page a").last
        outer, inner = await page.locator(".page img").bounding_box(), await box.bounding_box()
        assert await page.locator(".page img").evaluate("picture => picture.naturalHeight") == pages.LONGEST_SIDE
        assert 0.57 < (inner["y"] - outer["y"]) / outer["height"] < 0.65 and inner["width"] < outer["width"] / 5
        chunk = page.locator(await box.get_attribute("href"))
        assert await chunk.locator(".own").text_content() == "Cows low."
        hue = "each => getComputedStyle(each).getPropertyValue('--hue')"
        assert await box.evaluate(hue) == await chunk.evaluate(hue) != await page.locator("#chunk-0").evaluate(hue)
        await browser.close()
