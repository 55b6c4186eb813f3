"""For each format, the parts of one small file that uses as much of its reader as it can."""

from tests.readers import samples
from tests.readers.samples import cell, field, links, paragraph, row, run, style, table, unzipped, xml

MATH = (
    '<m:oMath><m:r><m:t>3</m:t></m:r><m:f><m:fPr><m:type m:val="bar"/></m:fPr><m:num><m:t>1</m:t></m:num><m:den><m:rad>'
    "<m:deg/><m:e><m:d><m:e><m:nary><m:sub><m:t>i</m:t></m:sub></m:nary></m:e></m:d></m:e></m:rad></m:den></m:f></m:oMath>"
)
CHART = xml(
    "c:chartSpace",
    '<c:title><c:v>Sales</c:v></c:title><c:ser><c:cat><c:pt idx="0"><c:v>a</c:v></c:pt></c:cat>'
    '<c:val><c:formatCode>0.0%</c:formatCode><c:pt idx="0"><c:v>0.5</c:v></c:pt></c:val></c:ser>',
)
PAGE = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><body><h1 id="top">Fees<a href="#top">¶</a></h1><p hidden="">x</p>'
    '<p style="visibility: hidden">10<sup>6</sup><br/><del>60</del><font face="Symbol">m</font></p><pre> a\n b</pre>'
    '<ol start="3" type="i" reversed=""><li value="7">One<ul><li>Two</li></ul></li></ol>'
    "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math><table><caption>Fees</caption>"
    '<tr><th colspan="2">A</th></tr><tr><td rowspan="2">1</td><td>2</td></tr><tr><td>3</td></tr></table></body></html>'
)


def docx():
    item = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    changes = (
        f'<w:commentRangeStart w:id="0"/><w:ins w:author="A">{run("30")}<w:del>{run("60")}</w:del></w:ins>'
        '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/><w:footnoteReference w:id="1"/></w:r>'
    )
    looks = (
        '<w:strike/><w:vertAlign w:val="superscript"/><w:rFonts w:ascii="Symbol"/><w:rPrChange><w:rPr/></w:rPrChange>'
    )
    instructions = (r"EQ \f(1,\r(3,x))\o\ac(○,1)\b\lc\{(\i\su(1,2,\s\up8(3)))", r'SYMBOL 179 \f "Symbol"')
    fields = "".join(
        f"{field('begin')}<w:r><w:instrText>{one}</w:instrText></w:r>{field('end')}" for one in instructions
    )
    drawing = (
        f'<w:r><w:lastRenderedPageBreak/><w:br w:type="page"/><w:sym w:font="Wingdings" w:char="F0FE"/><w:drawing>'
        f'<c:chart r:id="chart"/><a:blip r:embed="chart"/>'
        f"<w:txbxContent>{paragraph('Box')}</w:txbxContent></w:drawing></w:r>"
    )
    section = '<w:footnotePr><w:numStart w:val="2"/><w:numRestart w:val="eachPage"/></w:footnotePr>'
    body = (
        paragraph(run("Fees", '<w:b/><w:sz w:val="40"/>'))
        + paragraph(changes + run("2", looks), f"{item}<w:rPr><w:del/></w:rPr>", "Heading1")
        + paragraph(fields + MATH + drawing, f"{item}<w:sectPr>{section}</w:sectPr>")
        + table(
            row(cell("a", '<w:gridSpan w:val="2"/>'), settings="<w:tblHeader/>"),
            row(cell("b", '<w:vMerge w:val="restart"/>'), cell("c", "<w:cellIns/>")),
            row(cell("", "<w:vMerge/>"), cell("d"), settings='<w:del/><w:gridBefore w:val="0"/>'),
        )
    )
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="ordinalText"/><w:lvlText w:val="%1."/></w:lvl>'
    parts = unzipped(
        samples.docx(
            body,
            styles=style("Heading1", content='<w:basedOn w:val="Normal"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
            numbering=f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum><w:num w:numId="1">'
            '<w:abstractNumId w:val="0"/><w:lvlOverride><w:startOverride w:val="4"/></w:lvlOverride></w:num>',
            footnotes=f'<w:footnote w:id="1">{paragraph("Net.", item)}</w:footnote>',
            comments=f'<w:comment w:id="0" w:author="B">{paragraph("Why?")}</w:comment>',
            chart="",
        )
    )
    return parts | {"word/chart-part.xml": CHART}


def pptx():
    frame = '<a:xfrm rot="60000" flipH="1"><a:off x="1" y="2"/><a:ext cx="9" cy="9"/><a:chExt cx="3" cy="3"/></a:xfrm>'
    text = (
        '<a:p><a:pPr lvl="1"><a:buAutoNum type="romanLcPeriod" startAt="2"/><a:buChar char="o"/></a:pPr><a:r>'
        f'<a:rPr baseline="30000" strike="sngStrike"><a:latin typeface="Symbol"/></a:rPr>'
        f"<a:t>1</a:t></a:r><a:br/>{MATH}</a:p>"
    )
    shape = (
        f'<p:sp><p:nvSpPr><p:nvPr><p:ph idx="1" type="body"/></p:nvPr></p:nvSpPr><p:spPr>{frame}</p:spPr>{text}</p:sp>'
    )
    graphics = (
        f'<a:tbl><a:tr><a:tc>{text}</a:tc><a:tc hMerge="1"/></a:tr><a:tr><a:tc vMerge="1"/></a:tr></a:tbl>'
        '<c:chart r:id="chart"/><d:relIds r:dm="diagramData"/><p:oleObj/>'
    )
    shapes = (
        f"<p:grpSp><p:grpSpPr>{frame}</p:grpSpPr>{shape}{shape.replace('body', 'title')}</p:grpSp>"
        '<p:pic><p:blipFill><a:blip r:embed="chart"/></p:blipFill></p:pic>'
        f"<p:graphicFrame><a:graphic><a:graphicData>{graphics}</a:graphicData></a:graphic></p:graphicFrame>"
    )
    targets = {"chart": "/c.xml", "diagramData": "/d.xml", "slideLayout": "/l.xml", "notesSlide": "/l.xml"}
    members = {
        "ppt/slides/_rels/1.xml.rels": links(**targets),
        "c.xml": CHART,
        "d.xml": xml("d:dataModel", f'<d:pt modelId="1">{text}</d:pt><d:cxn srcId="1" destId="1" srcOrd="0"/>'),
        "l.xml": samples.slide(shape),
    }
    return unzipped(samples.pptx(shapes, members=members))


def xlsx():
    rows = (
        '<row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>Fee</t></is></c></row>'
        '<row r="3"><c r="A3" s="1"><v>-1234.5</v></c><c s="2"><v>45000.5</v></c>'
        '<c t="b"><v>1</v></c><c><f>A1</f></c></row>'
    )
    formats = '<numFmts><numFmt numFmtId="200" formatCode="#,##0.0&quot;万&quot;;[Red](0%);@"/></numFmts>'
    members = {
        "xl/sharedStrings.xml": xml("sst", "<si><r><rPr><strike/></rPr><t>Item</t></r></si>"),
        "xl/styles.xml": xml("styleSheet", f'{formats}<cellXfs><xf/><xf numFmtId="200"/><xf numFmtId="22"/></cellXfs>'),
        "xl/comments.xml": xml("comments", '<comment ref="A1"><text><t>Why?</t></text></comment>'),
    }
    return unzipped(samples.raw_xlsx(rows, '<mergeCells><mergeCell ref="A3:B4"/></mergeCells>', members))


def ods():
    cells = (
        '<table:table-cell table:number-columns-repeated="2" table:number-rows-spanned="2" office:value-type="string">'
        '<text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p></table:table-cell><table:covered-table-cell/>'
        '<table:table-cell office:value-type="date" office:date-value="2023-03-15T14:05:00"><text:p>x</text:p>'
        "<office:annotation><text:p>Why?</text:p></office:annotation></table:table-cell>"
    )
    return unzipped(samples.ods(Data=f'<table:table-row table:number-rows-repeated="2">{cells}</table:table-row>'))


def epub():
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    return {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="c.opf"/></rootfiles></container>',
        "c.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
        "a.xhtml": PAGE,
    }


_PARTS = {"docx": docx(), "pptx": pptx(), "xlsx": xlsx(), "ods": ods(), "epub": epub(), "html": {"a.html": PAGE}}
SEEDS = {
    format: {name: part.encode() if isinstance(part, str) else part for name, part in parts.items()}
    for format, parts in _PARTS.items()
}
