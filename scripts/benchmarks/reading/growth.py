"""What a small DOC, a mailbox and an archive cost: `python scripts/benchmarks/reading/growth.py DOC`.

The last two are made here, at two sizes. Each file is split in a new process, whose children count too.
"""

import io
import os
import sys
import tempfile
import zipfile
from base64 import encodebytes
from pathlib import Path

TEXT = "The Keeper counts the stock on the last working day. 保管人于每月最后一个工作日盘点。\n\n" * 10
MAIL = """From keeper@example.com Mon Mar  2 09:00:00 2026
From: keeper@example.com
To: customer@example.com
Subject: Stock {number}
Content-Type: multipart/mixed; boundary=part

--part
Content-Type: text/html; charset=gb2312
Content-Transfer-Encoding: base64

{body}
--part
Content-Type: text/csv; charset=utf-8; name=stock.csv

goods,crates
茶,{number}
--part--

"""
SPLIT = "import splitter, sys; assert not [w for w in splitter.split_file(sys.argv[1]).warnings if 'left' in w['code']]"


def mailbox(count: int) -> bytes:
    body = encodebytes(TEXT.replace("\n\n", "<p>").encode("gbk")).decode()
    return "".join(MAIL.format(number=number, body=body) for number in range(count)).encode()


def archive(count: int) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as files:
        for number in range(count):
            files.writestr(f"stock/{number}.{('txt', 'md', 'html')[number % 3]}", f"{number} {TEXT}")
    return buffer.getvalue()


def measure(label: str, data: bytes) -> None:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        child = os.posix_spawn(sys.executable, [sys.executable, "-c", SPLIT, file.name], os.environ)
        _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"{label} was not read whole")
    print(
        f"| {label} | {len(data) / 2**20:.2f} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f} |"
    )


def main(doc: str) -> None:
    print("| File | MiB | CPU s | Peak memory, MiB |\n|---|--:|--:|--:|")
    measure("A small DOC", Path(doc).read_bytes())
    for count in (1_000, 10_000):
        measure(f"A mailbox of {count:,} mails", mailbox(count))
    for count in (500, 5_000):
        measure(f"A ZIP of {count:,} files", archive(count))


if __name__ == "__main__":
    main(*sys.argv[1:])
