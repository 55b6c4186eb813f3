from tests.readers.samples import blocks, document, docx, outline, paragraph, style


def level(depth, pattern, format="decimal", extra=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{pattern}"/>{extra}'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def definition(*levels, id=0):
    return f'<w:abstractNum w:abstractNumId="{id}">{"".join(levels)}</w:abstractNum>'


def instance(id, of=0, extra=""):
    return f'<w:num w:numId="{id}"><w:abstractNumId w:val="{of}"/>{extra}</w:num>'


def member(depth=None, id=1):
    placed = "" if depth is None else f'<w:ilvl w:val="{depth}"/>'
    return f'<w:numPr>{placed}<w:numId w:val="{id}"/></w:numPr>'


def labels(numbering, *members, **parts):
    body = "".join(paragraph("x", settings) for settings in members)
    return [text.removesuffix("x") for text in blocks(docx(body, numbering=numbering, **parts))]


OUTLINE = definition(level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter")) + instance(1)


def test_inner_levels_restart_and_skipped_levels_count():
    depths = [0, 1, 2, 2, 1, 0, 2, 1]
    assert labels(OUTLINE, *map(member, depths)) == ["1. ", "1.1 ", "(a) ", "(b) ", "1.2 ", "2. ", "(a) ", "2.2 "]


def test_articles_run_on_through_chapters():
    levels = (
        level(0, "第%1章", "chineseCountingThousand"),
        level(1, "第%2条", "japaneseCounting", '<w:lvlRestart w:val="0"/><w:suff w:val="nothing"/>'),
        level(2, "%3、", "chineseCounting", '<w:suff w:val="nothing"/>'),
    )
    found = labels(definition(*levels) + instance(1), *map(member, [0, 1, 2, 0, 1]))
    assert found == ["第一章 ", "第一条 ", "一、", "第二章 ", "第二条 "]


def test_a_legal_level_shows_outer_numbers_as_digits():
    numbering = definition(level(0, "Article %1", "upperRoman"), level(1, "Section %1.%2", "decimalZero", "<w:isLgl/>"))
    assert labels(numbering + instance(1), member(0), member(1)) == ["Article I ", "Section 1.01 "]


def test_lists_of_one_definition_continue_unless_they_restart():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride>'
    numbering = OUTLINE + instance(2) + instance(3, extra=restart)
    assert labels(numbering, *(member(0, id) for id in (1, 2, 3, 3, 0, 99))) == ["1. ", "2. ", "10. ", "11. ", "", ""]


def test_a_list_style_lends_its_levels():
    numbering = OUTLINE + definition('<w:numStyleLink w:val="Clauses"/>', id=1) + instance(2, of=1)
    styles = style("Clauses", content=f"<w:pPr>{member()}</w:pPr>")
    assert labels(numbering, member(0, 2), member(1, 2), styles=styles) == ["1. ", "1.1 "]


def test_styles_number_their_paragraphs_whichever_side_names_the_level():
    numbering = definition(
        level(0, "%1"), level(1, "%1.%2", extra='<w:pStyle w:val="Heading2"/>'), level(2, "%1.%2.%3")
    )
    members = {"Heading1": member(), "Heading2": member(), "Heading3": member(2)}
    styles = "".join(style(id, content=f"<w:pPr>{settings}</w:pPr>") for id, settings in members.items())
    body = "".join(paragraph("x", style=id) for id in members) + paragraph("Annex", member(0, 0), "Heading1")
    found = document(docx(body, numbering=numbering + instance(1), styles=styles))
    assert outline(found) == [(1, "1 x"), (2, "1.1 x"), (3, "1.1.1 x"), (1, "Annex")]


def test_a_deleted_paragraph_takes_no_number_and_an_empty_one_shows_its_own():
    body = (
        paragraph("<w:del/>", member(0) + "<w:rPr><w:del/></w:rPr>")
        + paragraph("", member(0))
        + paragraph("x", member(0))
    )
    assert blocks(docx(body, numbering=OUTLINE)) == ["1.", "2. x"]


def test_every_bullet_reads_alike():
    assert labels(definition(level(0, "\uf0b7", "bullet")) + instance(1), member(0)) == ["• "]
