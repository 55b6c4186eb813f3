from tests.readers.samples import blocks, document, headers, links, outline, pptx, refusal, slide, unzipped, xml, zipped

SLIDE_LINKS = "ppt/slides/_rels/1.xml.rels"


def line(text, settings=""):
    return f"<a:p>{settings}<a:r><a:t>{text}</a:t></a:r></a:p>"


def shape(content, at=None, placeholder=None):
    role = "" if placeholder is None else f"<p:nvSpPr><p:nvPr><p:ph {placeholder}/></p:nvPr></p:nvSpPr>"
    place = f'<p:spPr><a:xfrm><a:off x="{at[0]}" y="{at[1]}"/><a:ext cx="10" cy="10"/></a:xfrm></p:spPr>' if at else ""
    return f"<p:sp>{role}{place}<p:txBody>{content if content.startswith('<') else line(content)}</p:txBody></p:sp>"


def frame(graphic):
    return f"<p:graphicFrame><a:graphic><a:graphicData>{graphic}</a:graphicData></a:graphic></p:graphicFrame>"


def points(tag, *values, format=""):
    cached = "".join(f'<c:pt idx="{index}"><c:v>{value}</c:v></c:pt>' for index, value in enumerate(values))
    return f"<c:{tag}><c:formatCode>{format}</c:formatCode>{cached}</c:{tag}>"


def test_a_field_that_holds_only_its_name_is_left_out():
    fields = "".join(f"<a:fld><a:t>{value}</a:t></a:fld>" for value in ("&lt;number&gt;", "May"))
    assert document(pptx(f"<p:sp><p:txBody><a:p>{fields}</a:p></p:txBody></p:sp>")).text == "May"


def test_each_slide_is_a_page_with_its_title_first_and_its_notes_last():
    last = shape("Body", (0, 0)) + shape("Plan", (0, 50), 'type="title"') + shape("3", placeholder='type="sldNum"')
    members = {SLIDE_LINKS: links(notesSlide="../notes.xml"), "ppt/notes.xml": slide(shape("Say this"))}
    found = document(pptx(shape("First"), "", last, members=members))
    assert (found.text, found.page_starts) == ("First\n\nPlan\n\nBody\n\nSay this", [0, 7, 7])
    assert outline(found) == [(1, "Plan")]


def test_shapes_are_read_by_columns_or_by_rows_as_their_gaps_suggest():
    def grid(across, down):
        return pptx(shape("d", (across, down)) + shape("c", (0, down)) + shape("b", (across, 0)) + shape("a", (0, 0)))

    assert blocks(grid(across=40, down=12)) == ["a", "c", "b", "d"]
    assert blocks(grid(across=12, down=40)) == ["a", "b", "c", "d"]


def test_a_placeholder_takes_its_place_from_the_layout_or_the_master():
    members = {
        SLIDE_LINKS: links(slideLayout="../layout.xml"),
        "ppt/layout.xml": slide(shape("Prompt", (0, 90), 'idx="1" type="subTitle"') + shape("Prompt", None, 'idx="2"')),
        "ppt/_rels/layout.xml.rels": links(slideMaster="master.xml"),
        "ppt/master.xml": slide(shape("Prompt", (0, 60), 'idx="1" type="body"')),
    }
    shapes = (
        shape("c", placeholder='idx="1"')
        + shape("b", placeholder='idx="2"')
        + f"<p:grpSp>{shape('a', (0, 30))}</p:grpSp>"
    )
    assert blocks(pptx(shapes, members=members)) == ["a", "b", "c"]


def test_lists_have_their_numbers():
    outer = '<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>'
    inner = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr>'
    lines = "".join(line("x", settings) for settings in (outer, inner, inner, outer, inner, "", outer))
    assert blocks(pptx(shape(lines))) == ["3. x", "a) x", "b) x", "4. x", "a) x", "x", "3. x"]


def test_a_merged_cell_appears_once():
    rows = f'<a:tr><a:tc>{line("Both")}</a:tc><a:tc hMerge="1">{line("Both")}</a:tc></a:tr>'
    rows += f"<a:tr><a:tc>{line('1')}{line('2')}</a:tc><a:tc>{line('3')}</a:tc></a:tr>"
    assert blocks(pptx(frame(f"<a:tbl>{rows}</a:tbl>"))) == ["| Both |  |\n| 1 2 | 3 |"]


def test_a_chart_gives_its_title_and_values():
    series = points("tx", "Share") + points("cat", "North", "South") + points("val", 0.15, 0.85, format="0%")
    chart = xml("c:chartSpace", f"<c:title>{line('Sales')}</c:title><c:ser>{series}</c:ser>")
    members = {SLIDE_LINKS: links(chart="../chart.xml"), "ppt/chart.xml": chart}
    found = document(pptx(frame('<c:chart r:id="chart"/>'), members=members))
    assert found.text == "Sales\n\n|  | Share |\n| North | 15% |\n| South | 85% |"
    assert headers(found) == [["|  | Share |"]]


def test_smart_art_is_read_in_the_order_of_its_outline():
    nodes = '<d:pt modelId="root"/>' + "".join(f'<d:pt modelId="{name}">{line(name)}</d:pt>' for name in "cab")
    edges = [("root", "c", 1), ("root", "a", 0), ("a", "b", 0), ("b", "root", 0)]
    nodes += "".join(f'<d:cxn srcId="{source}" destId="{to}" srcOrd="{rank}"/>' for source, to, rank in edges)
    members = {SLIDE_LINKS: links(diagramData="../data.xml"), "ppt/data.xml": xml("d:dataModel", nodes)}
    assert blocks(pptx(frame('<d:relIds r:dm="diagramData"/>'), members=members)) == ["a", "b", "c"]


def test_a_missing_slide_is_damage():
    members = unzipped(pptx(shape("One"), shape("Two")))
    del members["ppt/slides/1.xml"]
    assert refusal(zipped(members)).code == "unreadable"
