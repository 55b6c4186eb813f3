import json

import pytest

from splitter.dev import running

URLS = running.Urls("postgresql://database", "amqp://broker", "splitter", "http://service", "token")


@pytest.fixture(autouse=True)
def urls_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SPLITTER_DEV_DIR", str(tmp_path))
    return tmp_path / running.URLS_FILE


def test_urls_are_found_only_while_they_are_announced():
    assert running.find() is None
    with running.announce(URLS):
        assert running.find() == URLS
    assert running.find() is None


def test_other_users_cannot_read_them(urls_file):
    with running.announce(URLS):
        assert urls_file.stat().st_mode & 0o077 == 0


def test_a_file_that_a_crash_left_is_not_believed(urls_file):
    urls_file.write_text(json.dumps(URLS._asdict()))
    assert running.find() is None
