import pytest

from tests.readers.pdf.making import blocks, lines, text

BODY = ["The buyer pays for the goods within thirty days.", "The seller delivers them within ten."]
SLANT = ".8 .6 -.6 .8"


def tiled(words, colour="0 g", **style):
    tiles = (text(words, x=x, y=y, size=18, **style) for y in range(122, 800, 180) for x in (60, 240, 420))
    return f"q {colour} {''.join(tiles)} Q "


@pytest.mark.parametrize("words", ["STAFF ONLY", "内部资料 张三"])
def test_slanted_tiles_are_dropped_even_on_one_page(words):
    assert blocks(tiled(words, turn=SLANT) + text(BODY[0])) == BODY[:1]


def test_tiles_along_one_slanted_row_count_as_well():
    row = "".join(text("COPY", x=60 + 120 * at, y=y - 90 * at, turn=SLANT) for y in (400, 750) for at in range(4))
    assert blocks(f"q .8 g {row} Q {text(BODY[0])}") == BODY[:1]


def test_level_tiles_are_a_watermark_if_they_are_pale_and_lie_over_the_text():
    assert blocks(lines(*BODY, pitch=40) + tiled("STAFF ONLY", ".85 g")) == BODY


def test_greyed_values_and_the_slanted_labels_of_a_chart_stay():
    greyed = "q .8 g " + lines(*["none"] * 4, x=400, pitch=150) + "Q "
    labels = "".join(text("May", x=100 + 140 * at, y=700, turn=SLANT) for at in range(4))
    found = " ".join(blocks(text(BODY[0]) + greyed + labels))
    assert (found.count("none"), found.count("May")) == (4, 4)


def test_a_tile_that_the_pages_edge_cuts_short_goes_too():
    assert blocks(tiled("STAFF ONLY", turn=SLANT) + text("STAF", x=560, y=400, turn=SLANT) + text(BODY[0])) == BODY[:1]
