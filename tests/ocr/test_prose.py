import pytest

from splitter.ocr.prose import tidy

FULL = "用人单位应当依法建立规章制度，保障劳动者享有"
LONG = "The supplier shall deliver the goods under this"


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("本 合 同 , 自 签 字 之 日 起 生效 。", "本合同,自签字之日起生效。"),
        ("使用 Adobe Reader 打开", "使用 Adobe Reader 打开"),
        (f"{FULL}\n\n劳动权利。\n", f"{FULL}劳动权利。"),
        (f"{FULL}。\n第二条 本 法 适 用", f"{FULL}。\n\n第二条 本法适用"),
        (f"{FULL}\n第五条规定的权利。", f"{FULL}第五条规定的权利。"),
        (f"{LONG} agree-\nment.\n\nThe end.", f"{LONG} agreement.\n\nThe end."),
        ("Acme Limited\n12 High Street", "Acme Limited\n12 High Street"),
        (" \n\n", ""),
    ],
)
def test_lines_become_paragraphs(printed, expected):
    assert tidy(printed) == expected
