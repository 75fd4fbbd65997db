"""The commands in configs/ci do what docs/ci.md says. scripts/try-slurm.sh covers Slurm's."""
import json
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest
import yaml

from harness import CASES, PROGRAM, ROOT

RECIPES = ROOT / "configs" / "ci"


def commands_in(name):
    text = (RECIPES / name).read_text()
    if name == "Jenkinsfile":
        return re.findall(r"sh '''(.*?)'''", text, re.DOTALL)
    return [json.loads(command) for command in
            re.findall(r'"sppipe run (?:[^"\\]|\\.)*"', json.dumps(yaml.safe_load(text)))]


@pytest.mark.parametrize("name", ["github.yml", "gitlab.yml", "Jenkinsfile"])
def test_a_pull_request_is_judged_against_the_nights(sppipe, name):
    nightly, pull_request = commands_in(name)
    sppipe.write("perf.yaml", "runs: runs\nlayout: '{scenario}'\nregression: {watch: [user.ms]}")
    for number, (command, ms, code) in enumerate([(nightly, 10, 0)] * 5 + [(pull_request, 20, 1)]):
        shutil.rmtree(sppipe.out, ignore_errors=True)
        sppipe.write("runs/battle/numbers.csv", f"metric,value,better\nms,{ms},lower\n")
        variables = {
            **dict.fromkeys(["GITHUB_RUN_NUMBER", "CI_PIPELINE_IID", "BUILD_NUMBER"], str(number)),
            **dict.fromkeys(["GITHUB_HEAD_REF", "CI_COMMIT_REF_NAME", "BRANCH_NAME"], "my fix")}
        assert sppipe.shell(command, **variables).returncode == code
    (check,) = sppipe.summary()["checks"]
    assert (check["verdict"], check["value"], check["baseline"]) == ("fail", 20, 10)


@pytest.fixture
def archive_url(sppipe):
    """An archive with the portable one's layout, whose program leaves the file `started`."""
    program = sppipe.write("wrapper", f"#!/bin/sh\n: >started\nexec '{PROGRAM}' \"$@\"\n")
    program.chmod(0o755)
    with tarfile.open(sppipe.folder / "archive.tar.gz", "w:gz") as archive:
        archive.add(program, "sppipe-1.2.3-linux-x86_64/bin/sppipe")
    return (sppipe.folder / "archive.tar.gz").as_uri()


@pytest.mark.parametrize("name", ["github.yml", "github-matrix.yml"])
def test_each_github_job_unpacks_the_archive(sppipe, archive_url, name):
    for job in yaml.safe_load((RECIPES / name).read_text())["jobs"].values():
        (step,) = (step for step in job["steps"] if step.get("name") == "Unpack sppipe")
        done = sppipe.shell(f'set -e; : >path; {step["run"]} "$(cat path)/sppipe" --version',
                            SPPIPE_URL=archive_url, RUNNER_TEMP=str(sppipe.folder),
                            GITHUB_PATH="path")
        assert done.stdout.startswith("sppipe "), done.stderr


@pytest.mark.parametrize("recorded", [0, 3])
def test_gitlab_judges_after_a_failed_recording(sppipe, archive_url, recorded):
    recipe = yaml.safe_load((RECIPES / "gitlab.yml").read_text())
    sppipe.write("record.sh", f"#!/bin/sh\nexit {recorded}\n").chmod(0o755)
    sppipe.write("perf.yaml", "runs: runs\noutputs: []\nbudgets: [{metric: user.ms, max: 9}]")
    sppipe.write("runs/numbers.csv", "metric,value\nms,1\n")
    lines = ["set -e", *recipe[".performance"]["before_script"], *recipe["nightly"]["script"]]
    done = sppipe.shell("\n".join(lines), CI_PIPELINE_IID="1", SPPIPE_URL=archive_url)
    assert done.returncode == recorded and (sppipe.folder / "started").exists()
    assert sppipe.summary()["checks"][0]["verdict"] == "pass"


@pytest.mark.parametrize("name", ["github.yml", "github-matrix.yml"])
@pytest.mark.parametrize("restored, gh, saves", [
    ("sppipe-7-1", "echo 7", True), ("", "echo 0", True), ("", "echo 7", False),
    ("", "return 1", False)])
def test_github_never_saves_over_a_history_that_it_lost(sppipe, name, restored, gh, saves):
    steps = yaml.safe_load((RECIPES / name).read_text())["jobs"]["judge"]["steps"]
    (check,) = (step for step in steps if step.get("id") == "history")
    (save,) = (step for step in steps if "cache/save" in step.get("uses", ""))
    assert save["if"].endswith("&& steps.history.outcome == 'success'")
    done = sppipe.shell(f"gh() {{ {gh}; }}; {check['run']}", RESTORED=restored)
    assert (done.returncode == 0) == saves


def contents(out):
    """Each file's bytes or rows, and whether the last job found each run done."""
    found = {}
    for path in filter(lambda path: path.is_file(), out.rglob("*")):
        if path.name == "capture.db":
            with closing(sqlite3.connect(path)) as database:
                found[path.relative_to(out)] = list(database.iterdump())
        elif path.name not in ("history.db", "summary.json", ".known-files"):
            found[path.relative_to(out)] = path.read_bytes()
    summary = json.loads((out / "summary.json").read_text())
    cached = {run.pop("cached") for run in summary["runs"]}
    return {**found, "summary": summary}, cached


def test_shards_give_the_same_reports_as_a_plain_run(sppipe):
    for index, case in enumerate(["suspend", "reused_tid", "lost_events", "renamed_thread"]):
        sppipe.write(f"runs/s{index % 2}/b{index // 2}/trace.txt",
                     (CASES / f"{case}.txt").read_bytes())
    sppipe.write("perf.yaml", "runs: runs\nlayout: '{scenario}/{build}'\n"
                              "budgets: [{metric: trace.duration, max: 0}]")
    sppipe("run", "perf.yaml", "--out", "plain", code=1)
    plain, cached = contents(sppipe.folder / "plain")
    assert cached == {False} and len(plain) > 12

    assert sppipe.shell(f"'{RECIPES}/parallel.sh' 3 perf.yaml --out 'one folder'").returncode == 1
    assert contents(sppipe.folder / "one folder") == (plain, {True})

    shard, judge = commands_in("github-matrix.yml")
    for number in "1234":
        done = sppipe.shell(f"{shard} && cp -r out/. merged && rm -r out", SHARD=number)
        assert done.returncode == 0
    (sppipe.folder / "merged").rename(sppipe.out)
    assert sppipe.shell(judge).returncode == 1
    assert contents(sppipe.out) == (plain, {True})
