import os
from pathlib import Path

import pytest

from splitter.sources import AllowList
from splitter.sources.walking import walk


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/a.txt").write_text("private")
    (tmp_path / "inbox/sub").mkdir(parents=True)
    (tmp_path / "inbox/sub/a.txt").write_text("shared")
    return tmp_path / "inbox"


@pytest.fixture
def allowed(inbox):
    return [inbox.as_uri()]


@pytest.mark.parametrize("name", ["合同 一.txt", "no #4?.txt", "100%.txt"])
def test_a_name_may_be_encoded_or_typed_plainly(fetch, inbox, name):
    (inbox / name).write_text("text")
    assert fetch((inbox / name).as_uri()) == fetch(f"file://{inbox}/{name}") == (b"text", name, None)


def test_a_name_that_is_not_utf8_is_read(fetch, inbox):
    path = inbox / os.fsdecode("合同.txt".encode("gb18030"))
    path.write_text("text")
    download = fetch(path.as_uri())
    assert download.data == b"text"
    assert download.filename.encode().endswith(b".txt")


def test_a_link_within_the_allowed_folders_is_followed(fetch, inbox):
    (inbox / "latest.txt").symlink_to("sub/a.txt")
    assert fetch(f"{inbox.as_uri()}/latest.txt").data == b"shared"


def test_an_allowed_folder_may_be_a_link(fetch, inbox, tmp_path):
    (mount := tmp_path / "mount").symlink_to(inbox)
    assert fetch(f"{mount.as_uri()}/sub/a.txt", allowed=[mount.as_uri()]).data == b"shared"


@pytest.mark.parametrize(
    ("target", "path"), [("../private/a.txt", "link"), ("../private", "link/a.txt"), ("../private", "link/missing")]
)
def test_a_link_that_leads_out_is_refused_whether_or_not_its_target_exists(failure, inbox, target, path):
    (inbox / "link").symlink_to(target)
    assert failure(f"{inbox.as_uri()}/{path}").code == "source_not_allowed"


@pytest.mark.parametrize(("swapped", "target"), [("sub", "private"), ("sub/a.txt", "private/a.txt")])
def test_a_link_swapped_in_after_the_check_is_not_followed(failure, inbox, monkeypatch, swapped, target):
    def check_and_swap(self, path):
        (inbox / swapped).rename(inbox / "old")
        (inbox / swapped).symlink_to(inbox.parent / target)
        return True

    monkeypatch.setattr(AllowList, "covers_real_path", check_and_swap)
    assert failure(f"{inbox.as_uri()}/sub/a.txt").code == "source_not_found"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (Path.mkdir, "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "symbolic links"),
    ],
)
def test_what_is_no_file_fails_at_once(failure, inbox, make, cause):
    make(inbox / "thing")
    error = failure(f"{inbox.as_uri()}/thing")
    assert error.code == "source_not_found"
    assert cause in error.message


def test_the_size_limit_is_exact(fetch, failure, inbox):
    url = f"{inbox.as_uri()}/sub/a.txt"
    assert fetch(url, max_bytes=6).data == b"shared"
    assert failure(url, max_bytes=5).code == "too_large"


def test_a_link_does_not_lead_from_one_businesss_folder_to_anothers(failure, inbox):
    (inbox / "crm").mkdir()
    (inbox / "crm/a.txt").symlink_to(inbox / "sub/a.txt")
    error = failure(f"{inbox.as_uri()}/crm/a.txt", allowed=[f"{inbox.as_uri()}/{{business}}"])
    assert "follows a link" in error.message


def test_a_listing_has_files_and_links_to_files_but_nothing_hidden(listing, inbox):
    for name in ".git/config", "sub/.DS_Store", "sub/~$a.docx", "sub/deep/b.txt":
        (inbox / name).parent.mkdir(exist_ok=True)
        (inbox / name).touch()
    for link, target in ("folder", "sub"), ("away", "../private"), ("file", "../private/a.txt"), ("loop", "loop"):
        (inbox / link).symlink_to(target)
    assert listing(inbox.as_uri()) == ["file", "loop", "sub/a.txt", "sub/deep/b.txt"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("..", "source_not_allowed"),
        ("away", "source_not_allowed"),
        ("missing", "source_not_found"),
        ("sub/a.txt", "source_not_found"),
    ],
)
def test_only_an_allowed_folder_is_listed(listing, inbox, path, code):
    (inbox / "away").symlink_to("../private")
    assert listing(f"{inbox.as_uri()}/{path}").code == code


def test_a_folder_that_becomes_a_link_during_the_walk_is_not_entered(inbox):
    (inbox / "first.txt").touch()
    (inbox / "sub/deep").mkdir()
    paths = walk(inbox)
    assert [next(paths), next(paths)] == ["first.txt", "sub/a.txt"]
    (inbox / "sub/deep").rmdir()
    (inbox / "sub/deep").symlink_to("../../private")
    assert "sub/deep/a.txt" not in list(paths)
