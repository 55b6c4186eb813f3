import json
import os
import re
import shutil
import subprocess
from pathlib import Path, PurePosixPath

import pytest
import yaml
from prometheus_client.metrics import MetricWrapperBase

from splitter.service import metrics

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs/monitoring"


def load(name):
    return yaml.safe_load((FOLDER / name).read_text())


GUIDE = (FOLDER / "README.md").read_text()
ALERTS = {rule["alert"]: rule["expr"] for group in load("alerts.yml")["groups"] for rule in group["rules"]}
PANELS = json.loads((FOLDER / "grafana/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]


def exported():
    """Each metric's name as it is scraped, and its labels."""
    return {
        metric._name + ("_total" if metric._type == "counter" else ""): set(metric._labelnames)
        for metric in vars(metrics).values()
        if isinstance(metric, MetricWrapperBase)
    }


@pytest.fixture(scope="module")
def promtool():
    if not shutil.which("promtool"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`promtool` is not on PATH: Debian's prometheus has it")

    def run(*arguments):
        done = subprocess.run(["promtool", *arguments], cwd=FOLDER, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def test_the_configuration_is_valid_and_the_alerts_fire_when_they_should(promtool):
    promtool("check", "config", "prometheus.yml")
    promtool("test", "rules", "alerts.test.yml")


def test_grafanas_queries_parse(promtool, tmp_path):
    rules = [{"record": f"q{n}", "expr": query.replace("$__rate_interval", "1m")} for n, query in enumerate(QUERIES)]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "grafana", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")


def test_every_alert_has_a_firing_test_and_a_runbook_entry():
    checks = [check for case in load("alerts.test.yml")["tests"] for check in case["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check["exp_alerts"]} == ALERTS.keys()
    assert set(re.findall(r"^### (\w+)$", GUIDE, re.MULTILINE)) == ALERTS.keys()


def test_queries_name_only_metrics_and_labels_that_exist():
    known = exported()
    for query in *ALERTS.values(), *QUERIES:
        grouped = {label for labels in re.findall(r"by \((.*?)\)", query) for label in labels.split(", ")}
        labels = (grouped | set(re.findall(r'(\w+)!?="', query))) - {"job", "instance", "le"}
        names = [name.removesuffix("_bucket") for name in re.findall(r"splitter_\w+", query)]
        assert names or "up{" in query
        assert all(name in known and labels <= known[name] for name in names), query


def test_the_guide_lists_every_metric_with_its_labels():
    rows = re.findall(r"^\| `(splitter_\w+)` \|(.*?)\|", GUIDE, re.MULTILINE)
    assert {name: set(re.findall(r"\w+", labels)) for name, labels in rows} == exported()


def test_the_files_agree_with_compose():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    volumes = [volume.split(":") for name in ("prometheus", "grafana") for volume in services[name]["volumes"]]
    mounts = {(ROOT / source): PurePosixPath(target) for source, target, *_ in volumes if source.startswith(".")}
    assert all(source.is_file() for source in mounts)

    prometheus = load("prometheus.yml")
    [job] = prometheus["scrape_configs"]
    instances = [f"{name}:8080" for name in services if name.startswith("splitter")]
    assert (job["job_name"], job["static_configs"]) == ("splitter", [{"targets": instances}])
    rule_files = [mounts[FOLDER / "prometheus.yml"].parent / name for name in prometheus["rule_files"]]
    assert rule_files == [mounts[FOLDER / "alerts.yml"]]

    [provider], [source] = load("grafana/provider.yml")["providers"], load("grafana/datasource.yml")["datasources"]
    assert provider["options"]["path"] == str(mounts[FOLDER / "grafana/dashboard.json"].parent)
    assert source["url"] == "http://prometheus:9090"
    assert {panel["datasource"]["uid"] for panel in PANELS} == {source["uid"]}
