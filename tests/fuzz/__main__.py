"""Usage: ./dev fuzz [SECONDS [TARGET...]]

Seeds each target with the inputs that the end-to-end tests generated, fuzzes it for SECONDS
(default 300), and leaves any failing input in build/fuzz/findings/TARGET. JOBS says how many
targets run at once."""
import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from harness import CASES, ROOT

HERE = ROOT / "tests" / "fuzz"
WORK = ROOT / "build" / "fuzz"
FUZZER = WORK / "fuzzer"
SEED_FOLDERS = [WORK / "inputs", CASES, ROOT / "configs", HERE / "kept"]
MAX_BYTES = 16384
MODULE_SEEDS = [b"cpu_load(0-3,4-6,7),cpu_freq(0,4,7)", b"simpleperf(cache-misses(cpu0)), gpu_freq"]
WRAPPED = (b"\x1f\x8b", b"\x28\xb5", b"\xfd7", b"PK", b"\xff\xfe", b"\xfe\xff")


def add_seed(target, content):
    folder = WORK / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


def seed():
    paths = [path for folder in SEED_FOLDERS for path in folder.rglob("*")
             if path.is_file() and "out" not in path.relative_to(folder).parts
             and os.access(path, os.R_OK) and path.stat().st_size < 16 << 20]
    formats = subprocess.check_output(["xargs", "-0", FUZZER], input=b"\0".join(map(bytes, paths)))
    for path, target in zip(paths, formats.decode().split(), strict=True):
        content = path.read_bytes()[:MAX_BYTES]
        if path.suffix == ".yaml":
            add_seed("config", content)
        elif content.startswith(WRAPPED):
            add_seed("container", content)
        elif content.startswith(b"\x7fELF"):
            add_seed("library", content)
        elif target != "unknown":
            add_seed(target, content)
    for content in MODULE_SEEDS:
        add_seed("modules", content)


def fuzz(target, seconds):
    corpus, findings = WORK / "corpus" / target, WORK / "findings" / target
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    # The shared store would trigger a slow leak check after most inputs; the one at exit stays.
    # Without the scaling by time, a few highly compressed seeds would take nearly all of it.
    command = [FUZZER, corpus, f"-max_total_time={seconds}", f"-max_len={MAX_BYTES}", "-timeout=60",
               "-malloc_limit_mb=512", "-detect_leaks=0", "-print_final_stats=1",
               "-entropic_scale_per_exec_time=1",
               f"-dict={HERE}/extremes.dict", f"-artifact_prefix={findings}/"]
    log = findings / "log.txt"
    with log.open("w") as stream:
        fuzzer = subprocess.Popen(command, stdout=stream, stderr=stream,
                                  env={**os.environ, "SPPIPE_FUZZ_TARGET": target})
    _, status, usage = os.wait4(fuzzer.pid, 0)
    runs = re.search(rb"number_of_executed_units: (\d+)", log.read_bytes())
    print(f"{target:28} {int(runs[1]) if runs else 0:9} inputs in "
          f"{usage.ru_utime + usage.ru_stime:4.0f} s of CPU  "
          f"{f'FAILED, see {findings}' if status else 'passed'}\n", end="", flush=True)
    return status == 0


def main(seconds="300", *targets):
    seed()
    targets = targets or subprocess.check_output([FUZZER], text=True).split()
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count()))) as pool:
        passed = list(pool.map(lambda target: fuzz(target, seconds), targets))
    return 0 if all(passed) else 1


sys.exit(main(*sys.argv[1:]))
