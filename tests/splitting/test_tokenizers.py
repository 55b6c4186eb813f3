"""Hugging Face tokenizers. CI runs this file with `tokenizers` 0.2x too."""

import json
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub.constants
import huggingface_hub.errors
import pytest

import splitter
from tests.splitting.support import GPT2, chunks_of


def test_a_models_name_gives_its_counts():
    assert [c.size for c in chunks_of("Hello world, 合同.", tokenizer=GPT2)] == [9]


def test_a_tokenizer_file_counts_with_no_truncation_or_padding(tmp_path):
    stored = json.loads(Path(huggingface_hub.hf_hub_download(GPT2, "tokenizer.json")).read_bytes())
    stored["truncation"] = {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0}
    stored["padding"] = {
        "strategy": {"Fixed": 9},
        "direction": "Right",
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "!",
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(stored))
    assert [c.size for c in chunks_of("one two three four five six", tokenizer=tmp_path / "tokenizer.json")] == [6]


def test_a_tokenizer_that_cannot_be_loaded(tmp_path):
    with pytest.raises(splitter.SplitError, match="`tokenizer`: could not load") as error:
        splitter.split_text("Hi.", tokenizer=tmp_path / "missing.json")
    assert error.value.code == "invalid_request"


@pytest.mark.parametrize(("name", "code"), [("nobody/uncached", "internal"), ("no such/name", "invalid_request")])
def test_a_hub_out_of_reach_is_worth_a_retry_and_a_malformed_name_is_not(name, code, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(splitter.SplitError, match=name) as error:
        splitter.split_text("Hi.", tokenizer=name)
    assert error.value.code == code


@pytest.mark.parametrize(
    ("status", "code"), [(401, "invalid_request"), (404, "invalid_request"), (429, "internal"), (503, "internal")]
)
def test_the_hubs_status_decides_on_a_retry(status, code, monkeypatch):
    def download(*_, **__):
        response = SimpleNamespace(status_code=status, headers={}, request=None)
        raise huggingface_hub.errors.HfHubHTTPError(f"status {status}", response=response)

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(splitter.SplitError, match=f"status {status}") as error:
        splitter.split_text("Hi.", tokenizer="nobody/uncached")
    assert error.value.code == code
