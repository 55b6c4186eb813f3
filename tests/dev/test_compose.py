"""compose.yaml, as Docker Compose itself reads it. That needs no Docker engine."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from splitter import settings
from splitter.cli import build_parser
from splitter.dev import programs

ROOT = Path(__file__).parents[2]
INSTANCES = ["splitter-1", "splitter-2"]


@pytest.fixture(scope="module")
def services():
    compose = programs.install(["docker-compose"]) / "bin/docker-compose"
    command = [compose, "--env-file", os.devnull, "--profile", "monitoring", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env={}))["services"]


def test_ports_are_published_on_loopback_only(services):
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}


def test_every_mounted_file_exists(services):
    mounts = [mount for service in services.values() for mount in service.get("volumes", [])]
    assert {Path(mount["source"]).is_file() for mount in mounts if mount["type"] == "bind"} == {True}


@pytest.mark.parametrize("name", INSTANCES)
def test_an_instance_has_valid_settings_time_to_drain_and_a_converter_that_may_call_back(services, name, monkeypatch):
    for variable, value in services[name]["environment"].items():
        monkeypatch.setenv(variable, value or "")
    loaded = settings.load(settings.Settings)
    assert loaded.drain_s < int(services[name]["stop_grace_period"].removesuffix("s"))
    assert loaded.own_url in services["ocr"]["command"]


def test_the_converters_command_is_valid_and_listens_where_the_instances_call(services):
    converter = build_parser("ocr").parse_args(services["ocr"]["command"][1:])
    called = {services[name]["environment"]["SPLITTER_CONVERTER_URL"] for name in INSTANCES}
    assert called == {f"http://ocr:{converter.port}/convert"}
