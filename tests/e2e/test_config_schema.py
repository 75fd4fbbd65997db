"""The JSON Schema for editors agrees with the program."""
import json
import re

import jsonschema
import pytest
import yaml

from harness import BUILD, ROOT

EVERY_KEY = r"""
name: game
runs: [runs]
layout: "{scenario}"
output: out
outputs: [png, html]
symbols: [symbols, symbols.zip]
history: history.db
app: game
window: 500ms
trim: {start: 0, end: 1.5s, marker: Go, until: Stop}
phases: {loading: {marker: "Load*"}, steady: {from: 30s, to: 90s}}
clusters: {little: 0-3, odd: [5, 7], big: 6}
modules: [cpu_load, frames]
charts: cpu_load(big)
overrides: [{where: {device: [a, b*]}, app: other, window: 1s, trim: {}, clusters: {big: 8}}]
formats: {simpleperf_interval_counts: true, art_frames: no,
          trace_clock: local, profiler_interval: 100ms, decimal_mark: comma}
queries: [{name: one, sql: SELECT 1, chart: bar, metric: true, unit: ms, better: higher}]
tables: [frames.fps, {metric: user.score, scope: "*", rows: device, columns: build}]
expect: {scenario: [battle], repeats: 1}
tolerate: [truncated]
valid_if: {metric: thermal.max, scope: skin, max: 48}
budgets: [{metric: query.one, min: 0.5, max: "${LIMIT}", where: {scenario: battle}}]
regression:
  watch: [frames.p95, {metric: frames.fps, phase: steady, min_change: 0.5, max_drift: 5%}]
  builds: 20
  min_change: 3%
  max_drift: 10%
  confirm: true
  sensitivity: keen
  restart_on: os
mail: {smtp: "smtp://localhost", from: a@example.com, to: [b@example.com], user: a, password: b,
       token: "",
       when: never, report_url: "https://example.com", ca_file: a.pem, timeout: 9s, retry_wait: 1s}
capture: {modules: cpu_load, duration: 1min, sampling_period: 100ms, sampling_mode: online,
          execute_su: false, target: adb, workload: "true", labels: {os: 14}, nodes: empty,
          perfetto_config: empty, instruments_template: System Trace, repeat: 3, cool_down: 5min}
"""


@pytest.fixture(scope="module")
def schema():
    document = json.loads((BUILD / "config.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft7Validator.check_schema(document)
    return document


def keys_of(value, of_schema=False):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, of_schema)}
    if not isinstance(value, dict):
        return set()
    return set(value.get("properties", ()) if of_schema else value) | \
        keys_of(list(value.values()), of_schema)


def test_the_schema_has_the_keys_that_the_program_reads(sppipe, schema):
    sources = [path for path in (ROOT / "pipeline/config").glob("*.c")
               if path.name != "capture_nodes.c"]
    reads = r'(?:node_get|setting|read_required)\([\w&>-]+, "(\w+)"|key->text, "(\w+)"'
    read = {a or b for path in sources for a, b in re.findall(reads, path.read_text())}
    assert keys_of(schema, of_schema=True) == read <= keys_of(yaml.safe_load(EVERY_KEY))

    jsonschema.validate(yaml.safe_load(EVERY_KEY), schema)
    sppipe.write("empty", "# Nothing of ours.\n")
    sppipe.write("runs/battle/own.csv", "metric,value\nscore,1\n")
    sppipe("check", sppipe.write("all.yaml", EVERY_KEY), env={"LIMIT": "2"})


def test_the_example_and_the_starter_fit(sppipe, schema):
    starter = re.sub(r"(?m)^# (?=\w+:|  )", "", sppipe("init", "-").stdout)
    assert "budgets" in yaml.safe_load(starter)
    for text in (starter, (ROOT / "configs/game.yaml").read_text()):
        jsonschema.validate(yaml.safe_load(text), schema)


@pytest.mark.parametrize("mistake", [
    "windw: 1s", "window: 5", "modules: [cpu_frq]", "budgets: [{metric: frames.fps}]",
    "regression: {watch: frames.fps, builds: 2}", "mail: {when: sometimes}",
])
def test_both_refuse_a_mistake(sppipe, schema, mistake):
    text = f"runs: runs\n{mistake}"
    assert not jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(text))
    sppipe("check", sppipe.write("c.yaml", text), code=2)
