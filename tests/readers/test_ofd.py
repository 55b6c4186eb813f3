import io

import pypdfium2
import pytest
from PIL import Image

from splitter.document.locations import locations
from splitter.readers import File
from splitter.readers.ofd import as_pdf, package
from tests.readers.samples import blocks, document, outline, refusal, unzipped, zipped

NAMESPACE = 'xmlns="http://www.ofdspec.org/2016"'
BODY = "甲方应当在收到货物之日起三十日内向乙方支付"


def text(words, x=20, y=40, size=5, keys="", code=None):
    code = f'DeltaX="g {len(words)} {size}"' if code is None else code
    body = f'<TextCode X="0" Y="0" {code}>{words}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 100 5" Size="{size}" {keys}>{body}</TextObject>'


def path(steps, keys=""):
    return f'<PathObject Boundary="20 50 100 30" {keys}><AbbreviatedData>{steps}</AbbreviatedData></PathObject>'


def page(drawn, head=""):
    return f"<Page {NAMESPACE}>{head}<Content><Layer>{drawn}</Layer></Content></Page>"


def ofd(*pages, template="", resources="", root="", parts=None):
    """Its pages are 200 by 250 millimetres."""
    listed = "".join(f'<Page ID="{n}" BaseLoc="Pages/{n}.xml"/>' for n in range(1, len(pages) + 1))
    common = (
        "<PageArea><PhysicalBox>0 0 200 250</PhysicalBox></PageArea><DocumentRes>Res.xml</DocumentRes>"
        '<TemplatePage ID="90" BaseLoc="/doc/FORM.xml"/>'
    )
    return zipped(
        {
            "OFD.xml": f"<OFD {NAMESPACE}><DocBody><DocRoot>Doc/Root.xml</DocRoot></DocBody></OFD>",
            "Doc/Root.xml": f"<Document><CommonData>{common}</CommonData><Pages>{listed}</Pages>{root}</Document>",
            "Doc/Res.xml": f'<Res BaseLoc="Media"><Any>{resources}</Any></Res>',
            "Doc/Form.xml": page(template),
            **{f"Doc/Pages/{n}.xml": page(drawn, '<Template TemplateID="90"/>') for n, drawn in enumerate(pages, 1)},
            **(parts or {}),
        }
    )


def box(data, words):
    """In whole millimetres."""
    found = document(data, locations=True)
    start = found.text.index(words)
    [place] = locations(found, start, start + len(words))
    return [round(edge * extent) for edge, extent in zip(place["box"], (200, 250) * 2, strict=True)]


def test_wrapped_lines_are_joined_over_pages_under_their_heading():
    found = document(ofd(text("付款", 60, 25, 9) + text(BODY) + text(BODY, y=47), text("全部价款。")), "a.txt")
    assert (found.format, found.text) == ("ofd", f"付款\n\n{BODY}{BODY}全部价款。")
    assert outline(found) == [(1, "付款")] and found.text[found.page_starts[1] :] == "全部价款。"


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        (text("Net 30 days", code=""), "Net 30 days"),
        (text(r"C:\2024\0020files", code='DeltaX="2.5"'), r"C:\2024 files"),
        (text("nodue", code='DeltaX="2.5 4 2.5 2.5"'), "no due"),
        (text("12345", code='DeltaX="g 4 4.5"'), "12345"),
        (text("名称：", code='DeltaX="20 5"'), "名称："),
        (text("甲方乙方", code='DeltaX="5 30 5"'), "甲方 乙方"),
        ("".join(text(one, 20 + 5 * n, code="") for n, one in enumerate("合同成立")), "合同成立"),
        (text("10", code='DeltaX="2.5"') + text("6", 25, 38, 3), "10⁶"),
        (text("可见") + text("隐藏", 30, keys='Visible="false"'), "可见"),
        (text("一二三四", code='DeltaX="5 -5 5" DeltaY="0 7 0"'), "一二\n三四"),
        (
            text("春眠不觉晓", 60, code='DeltaY="g 4 5"') + text("处处闻啼鸟", 53, code='DeltaY="5"'),
            "春眠不觉晓\n处处闻啼鸟",
        ),
    ],
)
def test_words_follow_from_the_places_of_characters(drawn, read):
    assert blocks(ofd(drawn)) == [read]


@pytest.mark.parametrize(
    ("drawn", "edges"),
    [
        (text("甲方付款"), [30, 36, 40, 41]),
        (text("甲方付款", size=10, keys='CTM="0.5 0 0 0.5 10 0"'), [40, 36, 50, 41]),
        (text("甲方付款", keys='CTM="0 1 -1 0 0 0"'), [19, 50, 24, 60]),
        (text("甲方付款", code='DeltaY="g 3 5"'), [20, 46, 25, 56]),
    ],
)
def test_boxes(drawn, edges):
    assert box(ofd(drawn), "付款") == edges


def test_values_follow_their_labels_and_a_recurring_title_is_read_once():
    form = text("销货清单", 80, 12, 8) + text("号码：") + text("日期：", 100)
    pages = [text("五月", 117, 41.5) + text(f"第{number}号", 36, 41.5) for number in "一二三"]
    assert document(ofd(*pages, template=form)).text.split("\n\n") == [
        "销货清单",
        *(f"号码：第{number}号 日期：五月" for number in "一二三"),
    ]


def test_a_ruled_table():
    rules = path("M 0 0 L 100 0 L 100 30 L 0 30 C M 50 0 L 50 30")
    rules += path("M 0 10 L 100 10 L 100 10.2 L 0 10.2 C", 'Stroke="false" Fill="true"')
    cells = text("品名", 22, 57) + text("买方", 72, 57) + text("钢材", 22, 67)
    cells += text("名称：甲公司", 72, 67) + text("地址：北京", 72, 74)
    assert blocks(ofd(cells, template=rules)) == ["| 品名 | 买方 |\n| 钢材 | 名称：甲公司 地址：北京 |"]


def test_groups_and_stamps_are_read_but_no_watermark():
    group = f'<CompositeGraphicUnit ID="7"><Content>{text("正文。")}</Content></CompositeGraphicUnit>'
    notes = "".join(
        f'<Annot Type="{kind}"><Appearance Boundary="50 100 9 9">{text(words)}</Appearance></Annot>'
        for kind, words in [("Stamp", "已核准"), ("Watermark", "草稿")]
    )
    parts = {
        "Doc/Notes/All.xml": '<Annotations><Page PageID="1"><FileLoc>1.xml</FileLoc></Page></Annotations>',
        "Doc/Notes/1.xml": f"<PageAnnot>{notes}</PageAnnot>",
    }
    drawn = '<PageBlock><CompositeObject ResourceID="7" Boundary="10 0 9 9"/></PageBlock>'
    data = ofd(drawn, resources=group, root="<Annotations>Notes/All.xml</Annotations>", parts=parts)
    assert blocks(data) == ["正文。", "已核准"]
    assert (box(data, "正文")[0], box(data, "已核准")[:2]) == (30, [70, 136])


def test_the_outline_names_headings():
    entry = (
        '<OutlineElem Title="付款"><Actions><Action><Goto><Dest PageID="1"/></Goto></Action></Actions></OutlineElem>'
    )
    data = ofd(text("付款") + text(f"{BODY}。", y=47), root=f"<Outlines>{entry}</Outlines>")
    assert outline(document(data)) == [(1, "付款")]


def test_what_is_not_read_gives_warnings():
    listed = '<Attachments><Attachment Name="清单"/><Attachment Name="data" Visible="false"/></Attachments>'
    data = ofd(text("价款¤¤"), root="<Attachments>More.xml</Attachments>", parts={"Doc/More.xml": listed})
    garbled, attached = document(data).warnings
    assert garbled["code"] == "garbled_text"
    assert attached["code"] == "content_left_out" and "read: '清单'. " in attached["message"]


def scan(picture):
    medium = '<MultiMedia ID="5"><MediaFile>scan.png</MediaFile></MultiMedia>'
    drawn = '<ImageObject ResourceID="5" Boundary="0 0 200 125" CTM="200 0 0 125 0 0"/>'
    drawn += path("M 0 100 L 100 100 L 100 190 L 0 190 C", 'Fill="true"')
    return ofd(text(BODY), drawn, resources=medium, parts={"Doc/Media/scan.png": picture})


def test_a_scan_is_copied_as_it_looks():
    picture = Image.new("1", (40, 40), 1)
    picture.paste(0, (0, 0, 20, 20))
    picture.save(saved := io.BytesIO(), "PNG")
    data = scan(saved.getvalue())
    assert document(data).scanned_pages == [2]
    shown = pypdfium2.PdfDocument(as_pdf(File(data), [2]))[1].render(25.4 / 72).to_pil().convert("L")
    dark = [shown.getpixel(point) < 99 for point in [(50, 30), (150, 30), (50, 90), (50, 200), (150, 200)]]
    assert dark == [True, False, False, True, False]


def without(name):
    return zipped({other: data for other, data in unzipped(ofd(text(BODY))).items() if other != name})


LOOP = '<Group ID="7"><Content><CompositeObject ResourceID="7"/></Content></Group>'


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (ofd(text(BODY))[:-40], "unreadable"),
        (ofd(), "unreadable"),
        (without("Doc/Pages/1.xml"), "unreadable"),
        (without("Doc/Form.xml"), "unreadable"),
        (ofd(text(BODY, x="nan")), "unreadable"),
        (ofd(text(BODY, x="1e39")), "unreadable"),
        (ofd(text(BODY, keys='CTM="1 0"')), "unreadable"),
        (zipped({"Encryptions.xml": "<Encryptions/>", "ofd.dat": "?"}), "encrypted"),
        (ofd('<CompositeObject ResourceID="7"/>', resources=LOOP), "too_large"),
    ],
    ids=range(9),
)
def test_refusals(data, code):
    assert refusal(data, "a.ofd").code == code


def test_limits_on_pages_and_on_groups_that_multiply(monkeypatch):
    monkeypatch.setattr(package, "MAX_PAGES", 2)
    monkeypatch.setattr(package, "MAX_REUSED", 100)
    use = '<CompositeObject ResourceID="{}"/>'.format
    groups = "".join(f'<Group ID="{n}"><Content>{use(n + 1) * 2}</Content></Group>' for n in range(40))
    assert "3 pages" in str(refusal(ofd("", "", "")))
    assert refusal(ofd(use(0), resources=groups)).code == "too_large"
