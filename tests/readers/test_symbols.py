import pytest

from splitter.readers.symbols import private_symbols, symbol_text


@pytest.mark.parametrize(
    ("text", "font", "shown"),
    [
        ("10 mg £ 5", "Symbol", "10 μγ ≤ 5"),
        ("\uf0bb\uf0a5\uf0d6\uf0e5", "SYMBOL", "≈∞√∑"),
        ("þ¨Œ同意", "Wingdings", "☑☐❶同意"),
        ("R\xa0£", "Wingdings 2", "☑\xa0☐"),
        ("\uf070", "Wingdings 3", "▲"),
        ("a", "Webdings", "✓"),
        ("m\uf06d", "Segoe UI Symbol", "m\uf06d"),
    ],
)
def test_text_reads_as_its_font_shows_it(text, font, shown):
    assert symbol_text(text, font) == shown


def test_a_font_for_the_private_use_area_leaves_letters_alone():
    assert private_symbols("\uf06dm", "Symbol") == "μm"
