"""A real embedding server: llama.cpp from conda-forge, with a small public model."""

import json
import os
from pathlib import Path

import pytest
import urllib3

from splitter.dev import programs
from splitter.dev.ports import HOST, free_port
from splitter.dev.process import Process

MODEL = "sentence-transformers/all-MiniLM-L6-v2"

needs_large_downloads = pytest.mark.skipif(
    not (os.environ.get("CI") or os.environ.get("SPLITTER_TEST_DOWNLOADS")),
    reason="set SPLITTER_TEST_DOWNLOADS=1 to install llama.cpp and a model, which take 1 GB",
)


class Llama:
    key = "llama-key-for-tests"

    def __init__(self, folder):
        self._program = programs.install(["llama.cpp * cpu*"]) / "bin/llama-server"
        self._model, self._log, self._port = folder / "model.gguf", folder / "server.log", free_port()
        self._process = None
        self.url = f"http://{HOST}:{self._port}/v1"
        write_model(self._model)

    @property
    def settings(self):
        return {"embedder_url": self.url, "embedder_model": MODEL, "embedder_key": self.key}

    def start(self):
        if not (self._process and self._process.running):
            flags = f"--embeddings --host {HOST} --port {self._port} --api-key {self.key} --threads 1 --parallel 1"
            self._process = Process([self._program, "--model", self._model, *flags.split()], self._log)
            self._process.wait_until(self._is_ready, "llama-server")

    def kill(self):
        self._process.kill()

    def embed(self, text):
        headers = {"Authorization": f"Bearer {self.key}"}
        reply = urllib3.request("POST", f"{self.url}/embeddings", json={"input": text}, headers=headers, timeout=60)
        return reply.json()["data"][0]["embedding"]

    def _is_ready(self):
        try:
            return urllib3.request("GET", f"{self.url}/health", retries=False).status == 200
        except urllib3.exceptions.HTTPError:
            return False


def write_model(path):
    """Converts the published weights to GGUF, the one format that llama.cpp loads."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
    writer = gguf.GGUFWriter(path, "bert")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_token_list([*map(respell, Path(hf_hub_download(MODEL, "vocab.txt")).read_text().splitlines())])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if not name.startswith(("pooler.", "embeddings.position_ids")):
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def respell(token):
    """BERT marks a piece that continues a word, and llama.cpp one that begins it."""
    if token.startswith("##"):
        return token[2:]
    return token if token.startswith("[") and token.endswith("]") else f"▁{token}"


@pytest.fixture(scope="session")
def installed_llama(tmp_path_factory):
    return Llama(tmp_path_factory.mktemp("llama"))


@pytest.fixture
def llama(installed_llama):
    installed_llama.start()
    yield installed_llama
    installed_llama.kill()
