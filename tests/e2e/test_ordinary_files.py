"""Each text format, as editors, shells and spreadsheets save it, gives what the clean file gives.

A run is costly, so each way of saving makes several changes at once.
"""
import codecs
import csv
import re

from synth import dumpsys
from synth.batch import run_each
from synth.text_samples import SAMPLES

BINARY_FORMATS = {"perfetto", "atrace_compressed", "trace_dat", "perf_data", "simpleperf_trace",
                  "utrace"}
TITLE = "Night 12, rack B\n$ adb shell cat capture\n\n"


def as_sheet(sample, separator, decimal_mark):
    """A CSV with other marks, and with its rows padded to one width."""
    if not sample.header:
        return sample.text
    rows = list(csv.reader(sample.text.splitlines()))
    width = max(map(len, rows))
    return "".join(separator.join(re.sub(r"(?<=\d)\.(?=\d)", decimal_mark, cell)
                                  for cell in row + [""] * (width - len(row))) + "\n"
                   for row in rows)


def windows(sample):
    """A byte-order mark, CR LF, no final line end; semicolons and decimal commas."""
    text = as_sheet(sample, ";", ",").rstrip("\n")
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


def powershell(sample):
    """UTF-16, CR LF, a banner; tabs."""
    text = TITLE + as_sheet(sample, "\t", ".")
    return codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le")


def old_mac(sample):
    """CR, blank lines; a header in capitals. A blank line inside a stack would end it."""
    lines = [line.upper() if sample.header and line.startswith(sample.header) else line
             for line in sample.text.splitlines()]
    return "".join(line + "\r" if "(/lib/" in line else "\r" + line + "\r"
                   for line in [*lines, ""]).encode()


WAYS = {"clean": lambda sample: sample.text, "windows": windows, "powershell": powershell,
        "old_mac": old_mac}


def format_of(name):
    return name.split("/")[0]


def outcome(run):
    """Scopes can come from a header, so their case is not compared."""
    return {"formats": sorted(source["format"] for source in run["sources"]),
            "issues": [issue["message"] for issue in run["issues"]],
            "metrics": {(name, scope.lower()): metric["value"]
                        for (name, scope), metric in run.metrics.items()}}


def test_every_text_format_has_a_sample(sppipe):
    listing = sppipe("modules").stdout.split("\nModules:")[0]
    formats = set(re.findall(r"^  (\w+)  ", listing, re.MULTILINE))
    assert formats - BINARY_FORMATS == set(map(format_of, SAMPLES))


def test_every_way_of_saving_gives_the_same_metrics(sppipe):
    folders = {}
    for name, sample in SAMPLES.items():
        folder = (sample.explains or name).replace("/", "-")
        folders.setdefault(folder, []).append(format_of(name))
        for way, save in WAYS.items():
            sppipe.write(f"runs/{folder}.{way}/{format_of(name)}.txt", save(sample))
    # The dumpsys format is a dump that holds only an error, so its runs fail.
    runs = {name: outcome(run) for name, run in sppipe.runs("runs", code=3).items()}
    skipped = {entry["reason"] for entry in sppipe.summary()["skipped"]}
    assert skipped == {"another file of the run has the same samples"}
    for folder, formats in folders.items():
        clean = runs[f"{folder}.clean"]
        assert clean["formats"] == sorted(set(formats) - {"tracecatd"})
        assert folder == "dumpsys" or (clean["metrics"] and not clean["issues"]), folder
        for way in WAYS:
            assert runs[f"{folder}.{way}"] == clean, f"{folder}.{way}"


def test_what_is_ambiguous_names_its_cause(sppipe):
    cases = {
        "stack": (SAMPLES["perf_script"].text.replace("\n", "\n\n"), "after a blank line"),
        "memory": (dumpsys.meminfo(900, 0).rstrip(), "ends in the middle of line 15"),
        "column": ("metric,value,Device\nload,4,pixel\n", 'line 1: the column "Device"'),
    }
    runs = run_each(sppipe, {name: text for name, (text, _) in cases.items()}, code=3)
    for name, (_, cause) in cases.items():
        assert cause in runs[name]["issues"][0]["message"]
