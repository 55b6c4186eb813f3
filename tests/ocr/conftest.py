import os
import shutil
import subprocess

import pytest

from splitter.dev import programs
from splitter.ocr.tesseract import Tesseract


def _has_chinese():
    if not shutil.which("tesseract"):
        return False
    return "chi_sim" in subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def tesseract_path():
    """A PATH with Tesseract on it: the machine's own, or else conda-forge's."""
    if _has_chinese():
        return os.environ["PATH"]
    return os.pathsep.join([str(programs.install(["tesseract 5.*"]) / "bin"), os.environ["PATH"]])


@pytest.fixture
def tesseract(tesseract_path, monkeypatch):
    monkeypatch.setenv("PATH", tesseract_path)
    return Tesseract(["eng"])
