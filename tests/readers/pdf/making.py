"""Writes small PDFs. A page is a string of drawing commands; heights are measured from its top."""

import zlib

from splitter.readers import File, read

WIDTH, HEIGHT = 595, 842
LEFT, TOP = 72, 120

FONTS = (
    "/R<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>"
    + "".join(
        f"/{name}<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/{encoding}/DescendantFonts[<</Type/Font"
        f"/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})"
        "/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6"
        "/FontBBox[0 -200 1000 900]/Ascent 880/Descent -120>>>>]>>"
        for name, encoding, ordering in [
            ("Chinese", "UniGB-UCS2-H", "GB1"),
            ("Vertical", "UniGB-UCS2-V", "GB1"),
            ("Unmapped", "Identity-H", "Identity"),
        ]
    )
)


def text(words, x=LEFT, y=TOP, size=11, bold=False, turn="1 0 0 1", font=None):
    """`y` is the baseline. Text that is not Latin is set in a Chinese font, in which each character is square."""
    try:
        name, data = "B" if bold else "R", words.encode("cp1252")
    except UnicodeEncodeError:
        name, data = "Chinese", words.encode("utf-16-be")
    if font:
        name, data = font, words.encode("utf-16-be")
    return f"BT /{name} {size} Tf {turn} {x} {HEIGHT - y} Tm <{data.hex()}> Tj ET\n"


def lines(*rows, x=LEFT, y=TOP, pitch=14, **style):
    """An empty row leaves a blank line."""
    return "".join(text(row, x, y + pitch * index, **style) for index, row in enumerate(rows) if row)


def rule(x0, y0, x1, y1):
    return f"{x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S\n"


def table(rows, y=TOP, width=130, ruled=True):
    """A cell of None is merged with the one on its left."""
    drawn = ""
    right = LEFT + width * len(rows[0])
    for row, top in zip(rows, range(y, HEIGHT, 20), strict=False):
        for cell, left in zip(row, range(LEFT, right, width), strict=True):
            drawn += text(cell, left + 4, top + 14, size=10) if cell else ""
            drawn += rule(left, top, left, top + 20) if ruled and cell is not None else ""
        if ruled:
            drawn += (
                rule(LEFT, top, right, top) + rule(LEFT, top + 20, right, top + 20) + rule(right, top, right, top + 20)
            )
    return drawn


def picture(x=0, y=0, width=WIDTH, height=HEIGHT, pixels=(1, 1, b"\x80")):
    """`pixels` is a width, a height and grey bytes."""
    head = f"/W {pixels[0]} /H {pixels[1]} /CS /G /BPC 8 /F [/AHx /Fl]"
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm BI {head} ID {zlib.compress(pixels[2]).hex()}> EI Q\n"


def pdf(*pages, outline=(), annotations=(), page_keys="", catalog="", trailer=""):
    """`outline` has (title, page, children), and `annotations` has dictionaries for the first page."""
    first = 5 + len(annotations)
    ids = [first + 2 * index for index in range(len(pages))]
    fields = " ".join(f"{number} 0 R" for number in range(5, first))
    form = f"/AcroForm<</Fields[{fields}]>>" if annotations else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Outlines 4 0 R{form}{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{number} 0 R' for number in ids)}]>>",
        f"<</Font<<{FONTS}>>>>",
        "<<>>",
        *annotations,
    ]
    for number, page in zip(ids, pages, strict=True):
        keys = f"/MediaBox[0 0 {WIDTH} {HEIGHT}]{page_keys}/Annots[{fields if number == first else ''}]"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources 3 0 R/Contents {number + 1} 0 R{keys}>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")

    def bookmarks(entries):
        following = ""
        for title, page, children in reversed(entries):
            below = bookmarks(children)
            objects.append(f"<</Title({title})/Dest[{ids[page - 1]} 0 R/Fit]{below}{following}>>")
            following = f"/Next {len(objects)} 0 R"
        return following.replace("Next", "First")

    objects[3] = f"<<{bookmarks(outline)}>>"
    parts, size, xref = ["%PDF-1.4\n"], 9, [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        xref.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        size += len(parts[-1])
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{size}\n%%EOF\n"
    return "".join([*parts, *xref, end]).encode()


def document(*pages, **options):
    return read(File(pdf(*pages, **options)))


def blocks(*pages, **options):
    return document(*pages, **options).text.split("\n\n")


def page_texts(read):
    ends = [*read.page_starts[1:], len(read.text)]
    return [read.text[start:end].strip() for start, end in zip(read.page_starts, ends, strict=True)]
