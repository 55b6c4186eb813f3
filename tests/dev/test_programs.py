import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from splitter.dev import folders, programs
from splitter.dev.process import DevError

SMALL = ["bzip2"]


@pytest.fixture(autouse=True)
def no_programs(tmp_path, monkeypatch):
    """An empty folder for programs. It shares the real one's downloads, to save time."""
    (tmp_path / "downloads").symlink_to(folders.make(folders.programs() / "downloads"))
    monkeypatch.setattr(folders, "programs", lambda: tmp_path)


@pytest.fixture
def strict_umask():
    previous = os.umask(0o077)
    yield
    os.umask(previous)


def test_callers_at_once_share_one_install_that_anyone_can_run(capsys, strict_umask):
    def install_and_run(_):
        program = programs.install(SMALL) / "bin/bzip2"
        assert subprocess.check_output([program], input=b"text").startswith(b"BZh")
        return program

    with ThreadPoolExecutor() as pool:
        [program] = set(pool.map(install_and_run, range(3)))
    assert capsys.readouterr().err.count("Installing") == 1
    assert all(path.stat().st_mode & stat.S_IXOTH for path in (program, *program.parents[:2]))


def test_a_finished_install_does_not_depend_on_a_clean_shutdown_of_python(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import atexit, os; atexit.register(os._exit, 134)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert (programs.install(SMALL) / "bin/bzip2").exists()


def test_a_failed_install_says_why_and_is_not_taken_for_a_finished_one():
    for _ in range(2):
        with pytest.raises(DevError, match="could not install bzip2 >=>=") as caught:
            programs.install(["bzip2 >=>="])
        assert "Traceback" not in str(caught.value)


def test_a_folder_that_programs_could_not_run_from_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "programs", lambda: tmp_path / "my home")
    with pytest.raises(DevError, match="no spaces"):
        programs.install(SMALL)
