from tests.readers.samples import blocks, refusal


def test_values_have_their_paths_and_records_are_paragraphs():
    text = r'{"shop": "\u8336", "items": [{"price": 1.50, "tags": ["a", "b"]}, '
    text += '{"size": {"cm": 3}, "ok": true}], "n": null}'
    expected = ["shop: 茶", "items.price: 1.50\nitems.tags: a, b", "items.size.cm: 3\nitems.ok: true", "n: null"]
    assert blocks(text, "a.json") == expected


def test_json_lines_and_repeated_keys_lose_nothing():
    assert blocks('{"a": 1, "a": 2}\n\n{"b": ["One two.", "Three."], "c": {}}\n', "a.jsonl") == [
        "a: 1\na: 2",
        "b: One two.\nThree.\nc:",
    ]


def test_escaped_nul_and_lone_surrogates_become_spaces():
    assert blocks(r'"a\u0000b\ud800c"', "a.json") == ["a b c"]


def test_bad_json_is_named_with_its_line():
    error = refusal('{"a": 1,\n"b": }', "a.json")
    assert error.code == "unreadable"
    assert "line 2" in error.message
