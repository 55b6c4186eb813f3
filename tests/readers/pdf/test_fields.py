from tests.readers.pdf.making import HEIGHT, blocks, table, text


def annotation(keys, x, y=120):
    return f"<</Type/Annot/Rect[{x} {HEIGHT - y - 3} {x + 60} {HEIGHT - y + 11}]{keys}>>"


def field(name, value, x, y=120, keys=""):
    return annotation(f"/Subtype/Widget/FT/Tx/T({name})/V({value}){keys}", x, y)


def test_values_follow_their_labels():
    page = text("Name:") + text("Town:", x=300)
    assert blocks(page, annotations=[field("b", "Leeds", 340), field("a", "Acme", 110)]) == ["Name: Acme Town: Leeds"]


def test_a_value_in_a_table_is_in_its_cell():
    page = table([["Name", ""], ["Town", "Leeds"]])
    assert blocks(page, annotations=[field("a", "Acme", 206, 134)]) == ["| Name | Acme |\n| Town | Leeds |"]


def test_a_ticked_box_and_a_typed_note_are_read():
    box = annotation("/Subtype/Widget/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 3 0 R>>>>", 50)
    note = annotation("/Subtype/FreeText/Contents(Agreed by phone.)", 72, 300)
    assert blocks(text("I accept the terms.", x=120), annotations=[box, note]) == [
        "☑ I accept the terms.",
        "Agreed by phone.",
    ]


def test_what_a_viewer_hides_is_not_read():
    hidden = [field("a", "unseen", 200, keys="/F 2"), field("b", "secret", 300, keys="/Ff 8192")]
    assert blocks(text("Name of the buyer:"), annotations=hidden) == ["Name of the buyer:"]
