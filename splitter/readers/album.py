"""One PDF for the converter, with a page for each scan and picture of a document, in the document's order."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from operator import attrgetter

from splitter.document.builder import GAP
from splitter.document.model import Document, Notice, Picture, Scan
from splitter.readers import converted, pictures
from splitter.readers.file import File

LOGO_PIXELS = 500 * 500  # a larger picture that stands twice is more likely a diagram that is shown again


def for_converter(document: Document, file: File | None) -> tuple[Document, File | None, list[int]]:
    """The document that awaits an answer, the file to send and its pages to read. With no pages, nothing is sent.

    A PDF or an image that has only scanned pages to be read goes as it is.
    """
    chosen = _without_logos(document)
    if not (chosen or document.scans) and (document.format in ("pdf", "image") or not document.images):
        return replace(document, images={}), file, document.scanned_pages
    document, pdf = _bound(converted.with_scans(document), chosen)
    return document, File(pdf, "pages.pdf"), sorted({page for scan in document.scans for page in scan.pages})


def _bound(document: Document, chosen: list[Picture]) -> tuple[Document, bytes]:
    """The document with a scan for each picture that can be sent, and the PDF in which its scans have their pages."""
    from splitter.readers.pdf.binding import bind

    images = document.images
    wanted = [_widened(scan, document.text) for scan in (*document.scans, *(_as_scan(one, document) for one in chosen))]
    wanted.sort(key=_order)
    pdf, pages = bind(images[scan.name] for scan in wanted)
    scans = [scan._replace(pages=numbers) for scan in wanted if (numbers := pages[images[scan.name]])]
    sent = {scan.name for scan in scans}
    unsent = [picture for picture in document.pictures if picture.name not in sent]
    warnings = document.warnings + _unsendable(len(wanted) - len(scans))
    return replace(document, scans=scans, pictures=unsent, images={}, warnings=warnings), pdf


def _without_logos(document: Document) -> list[Picture]:
    """Repeats count within one file, as a thread of mails may hold one attachment many times."""

    def key(picture: Picture) -> tuple[object, ...]:
        place = picture.place or {}
        return document.images[picture.name].data, place.get("file"), place.get("file") and place.get("mail")

    loaded = [picture for picture in document.pictures if picture.name in document.images]
    counts = Counter(map(key, loaded))
    return [each for each in loaded if not _is_logo(document.images[each.name].data, counts[key(each)])]


def _is_logo(data: bytes, count: int) -> bool:
    if count == 2 and (image := pictures.opened(data)):
        return image.width * image.height < LOGO_PIXELS
    return count > 2


def _as_scan(picture: Picture, document: Document) -> Scan:
    """Any headings in a picture belong under the one before it."""
    before = bisect_right(document.headings, picture.start, key=attrgetter("end"))
    level = document.headings[before - 1].level if before else 0
    return Scan(picture.start, picture.end, picture.name, picture.place or {}, level)


def _widened(scan: Scan, text: str) -> Scan:
    """It is to end where a block starts. An empty one goes after the paragraph or table that it is in."""
    if scan.end > scan.start:
        return scan._replace(end=scan.end + len(GAP) * text.startswith(GAP, scan.end))
    if scan.start == 0 or text.endswith(GAP, 0, scan.start):
        return scan
    gap = text.find(GAP, scan.start)
    start = len(text) if gap < 0 else gap + len(GAP)
    return scan._replace(start=start, end=start)


def _order(scan: Scan) -> tuple[int, int]:
    """Pages with no text share one offset."""
    return scan.start, scan.place.get("page") or 0


def _unsendable(count: int) -> list[Notice]:
    message = f"pictures that are damaged, or are drawings such as EMF, were left out ({count}): save the file as PDF"
    return [Notice(code="content_left_out", message=message)] if count else []
