"""A mail as a document: its subject as a heading, a few headers, its body, and its attachments."""

from dataclasses import dataclass, field, replace

from splitter.document.blocks import marked
from splitter.document.builder import Builder, one_line
from splitter.document.model import Document, Image, Name, Notice, Origin, Picture
from splitter.readers import pictures
from splitter.readers.file import File
from splitter.readers.members import Bundle, Member

HEADERS = ("From", "To", "Cc", "Bcc", "Date")
_NO_SUBJECT = "(no subject)"


@dataclass
class Mail:
    subject: str
    headers: dict[str, str]  # by the names in `HEADERS`
    body: list[Document] = field(default_factory=list)  # some programs divide it around their attachments
    attachments: list[Member] = field(default_factory=list)
    pictures: list[bytes] = field(default_factory=list)  # that the body shows


def document(mail: Mail, format: str, file: File) -> Document:
    bundle = Bundle(format, file)
    letter = _letter(mail)
    if file.locations:
        letter.origins = [Origin(0, len(letter.text), {"file": None})]
    bundle.add(letter)
    if images := [data for data in mail.pictures if not pictures.is_icon(data)]:
        bundle.add(_shown(images, file))
    bundle.add_members(mail.attachments, level=2)
    whole = bundle.build()
    whole.encoding = next((part.encoding for part in mail.body), None)
    return whole


def _letter(mail: Mail) -> Document:
    builder = Builder("mail")
    lines = [f"{name}: {value}" for name in HEADERS if (value := one_line(mail.headers.get(name, "")))]
    subject = one_line(mail.subject) or (_NO_SUBJECT if lines else "")
    builder.heading(marked(subject, Name(0, len(subject), next((part.format for part in mail.body), "text"))), 1)
    builder.paragraph("\n".join(lines))
    for part in mail.body:
        builder.append(replace(part, headings=[each._replace(level=each.level + 1) for each in part.headings]))
    return replace(builder.build(), warnings=[warning for part in mail.body for warning in part.warnings])


def _shown(images: list[bytes], file: File) -> Document:
    """The body's pictures, which come after it."""
    if file.ocr == "pictures" and file.has_converter:
        named = {str(index): Image(data) for index, data in enumerate(images)}
        return Document("", "mail", pictures=[Picture(0, 0, name, {"file": None}) for name in named], images=named)
    message = f"pictures in the body were left out ({len(images)}): a converter reads them if `ocr` is `pictures`"
    return Document("", "mail", warnings=[Notice(code="content_left_out", message=message)])
