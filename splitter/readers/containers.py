"""Which format a ZIP archive or an OLE compound file holds."""

import io
import zipfile

from splitter.readers.archive import damaged, encrypted, naming_damage

_ZIP_MEDIA_TYPES = {
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.presentation": "odp",
}
_ZIP_PARTS = {
    "word/": "docx",
    "ppt/": "pptx",
    "xl/workbook.bin": "xlsb",
    "xl/": "xlsx",
}
_OLE_STREAMS = {
    "workbook": "xls",
    "book": "xls",
    "worddocument": "doc",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
}


def identify_zip(data: bytes) -> str:
    with naming_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = {name.replace("\\", "/").lstrip("/").lower() for name in archive.namelist()}
        if "[content_types].xml" in names:
            for prefix, format in _ZIP_PARTS.items():
                if any(name.startswith(prefix) for name in names):
                    return format
            return "package"
        if "meta-inf/container.xml" in names:
            return "epub"
        if "ofd.xml" in names or "encryptions.xml" in names:  # the second may be all that is not encrypted
            return "ofd"
        if "mimetype" in archive.namelist() and not archive.getinfo("mimetype").flag_bits & 1:
            with archive.open("mimetype") as member:
                return _ZIP_MEDIA_TYPES.get(member.read(100).strip().removesuffix(b"-template"), "package")
    return "zip"


def identify_ole(data: bytes) -> str:
    from xlrd.compdoc import CompDoc

    try:
        entries = CompDoc(data, logfile=io.StringIO()).dirlist
    except Exception as error:  # xlrd meets damage with errors of any type
        raise damaged("its directory cannot be read") from error
    # Only the top level counts: a Word file can have a workbook embedded in it.
    names = {entry.name.lower() for entry in entries if entry.parent == 0}
    if "encryptedpackage" in names:
        raise encrypted()
    return next((format for name, format in _OLE_STREAMS.items() if name in names), "ole")
