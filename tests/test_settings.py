import os

import pytest

from splitter.settings import SettingError, Settings, load


@pytest.fixture
def settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SPLITTER_")]:
        monkeypatch.delenv(name)

    def read(**values):
        for name, value in ({"DATABASE_URL": "postgres://db/a", "AMQP_URL": "amqp://mq"} | values).items():
            monkeypatch.setenv(f"SPLITTER_{name}", value)
        return load(Settings)

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "mysql://me:s3cret@db/a"),
        ("DATABASE_URL", "postgres://me:s3cret@db:port/a"),
        ("DATABASE_URL", "postgres://me:p@ss:s3cret@db/a"),
        ("DATABASE_URL", "postgres://me:s3cret@db/a?sslmode=requir"),
        ("DATABASE_URL", "postgres://me:s3cret@db/a?sslmode"),
        ("AMQP_URL", "amqp://me:s3cret/x@mq"),
        ("CAPACITY", '{"split": 0}'),
        ("CAPACITY", "split=5"),
        ("CAPACITY", '{"split": -1}'),
        ("BUSINESS_LIMITS", '{"crm": {"slot": 1}}'),
        ("ALLOWED_SOURCES", '["ftp://me:s3cret@files/"]'),
        ("EMBEDDER_KEY", "“s3cret”"),
        ("EMBEDDER_BATCH", "0"),
        ("LEASE_S", "nan"),
        ("RULES_DIR", "/no/such/folder"),
        ("LOG_FORMAT", "xml"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(settings, name, value):
    with pytest.raises(SettingError, match=f"^SPLITTER_{name}") as raised:
        settings(**{name: value})
    assert "s3cret" not in str(raised.value)


def test_a_converter_elsewhere_needs_our_public_url(settings):
    assert settings(CONVERTER_URL="http://localhost:8090", HTTP_HOST="0.0.0.0").own_url == "http://127.0.0.1:8080"
    with pytest.raises(SettingError, match="SPLITTER_PUBLIC_URL"):
        settings(CONVERTER_URL="http://ocr:8090")
    assert settings(CONVERTER_URL="http://ocr:8090", PUBLIC_URL="https://front/s/").own_url == "https://front/s"


def test_letter_case_and_empty_values_are_forgiven(settings):
    read = settings(LOG_LEVEL="DEBUG", ADMIN_TOKEN="", REQUIRE_USER_ID="True")
    assert (read.log_level, read.admin_token, read.require_user_id) == ("debug", None, True)
