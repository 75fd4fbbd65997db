"""Compressed, archived and re-encoded captures give what the bare file gives."""
import codecs
import gzip
import io
import itertools
import lzma
import subprocess
import tarfile
import zipfile

import pytest

from synth import ftrace, perfetto
from synth.batch import metric_values, run_each
from synth.kernel import MS, Kernel, Task, at


def zstd(data):
    return subprocess.run(["zstd", "-qc"], input=data, capture_output=True, check=True).stdout


def zipped(members, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


def tarred(members):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writer:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            writer.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


def in_two(compress):
    return lambda data: compress(data[:1000]) + compress(data[1000:])


WRAPPERS = {"gzip": gzip.compress, "zstd": zstd, "xz": lambda data: lzma.compress(data, preset=1),
            "zip": lambda data: zipped({"capture": data})}


def events(slices):
    """CPU 0 is a quarter busy in any whole number of 4 ms rounds."""
    kernel = Kernel()
    for start_ns in range(at(0), at(0) + slices * 4 * MS, 4 * MS):
        kernel.run(start_ns, start_ns + MS, 0, Task("王者荣耀", 100, 100))
    kernel.switch(at(0) + slices * 4 * MS, 0, Task("last", 200, 200))
    return kernel.events


def assert_all_equal_bare(runs):
    assert runs["bare"].value("cpu_load.avg", "cpu0") == pytest.approx(25)
    assert runs["bare"].value("app_load.avg", "王者荣耀") == pytest.approx(25)
    for name, run in runs.items():
        assert (name, run["status"], metric_values(run)) == \
            (name, "ok", metric_values(runs["bare"]))


@pytest.mark.parametrize("write", [ftrace.write, perfetto.write], ids=["text", "perfetto"])
def test_wrappers(sppipe, write):
    bare = write(events(500))
    assert_all_equal_bare(run_each(sppipe, {
        "bare": bare,
        **{name: wrap(bare) for name, wrap in WRAPPERS.items()},
        **{f"joined_{name}": in_two(WRAPPERS[name])(bare) for name in ("gzip", "zstd", "xz")},
        "stored_zip": zipped({"capture": bare}, zipfile.ZIP_STORED),
        "zip_with_others": zipped({"notes.txt": "Night 3\n", "empty": "", "traces/": "",
                                   "traces/capture": bare, "screen.png": b"\x89PNG\r\n\x1a\n"}),
        "gzip_in_zip": zipped({"capture.gz": gzip.compress(bare)}),
        "zip_in_zstd": zstd(zipped({"capture": bare})),
        "xz_in_gzip": gzip.compress(WRAPPERS["xz"](bare)),
        "misnamed.zip": gzip.compress(bare),
    }))


def own(name):
    return f"metric,value\n{name},1\n".encode()


def test_no_nesting_loses_a_member(sppipe):
    files = {f"{name}.csv": own(name) for name in "abc"}
    first, *rest = files.items()
    nested = {}
    for (outer, wrap), (inner, pack) in itertools.product(
            {**WRAPPERS, "tar": lambda data: tarred({"inner": data})}.items(),
            {"zip": zipped, "tar": tarred}.items()):
        nested[f"{inner}_in_{outer}"] = wrap(pack(files))
    nested["after_an_inner_zip"] = zipped({"x.zip.xz": lzma.compress(zipped(dict(rest))),
                                           first[0]: first[1]})
    runs = sppipe.runs(*(sppipe.write(name, data) for name, data in nested.items()),
                       "--set", "outputs=[]")
    assert runs.keys() == nested.keys()
    for name, run in runs.items():
        assert (name, run["status"], sorted(key for key, _ in run.metrics)) == \
            (name, "ok", ["user.a", "user.b", "user.c"])
    assert "after_an_inner_zip/x.zip.xz/b.csv" in str(runs["after_an_inner_zip"]["sources"])


def test_archives_past_the_depth_limit_are_refused_by_name(sppipe):
    content = own("a")
    for _ in range(5):
        content = zipped({"inner": content})
    run = sppipe.analyse(content, code=3)
    assert "past the limit of 4 archives" in run.issues("unsupported")[0]


def test_a_tar_is_as_sound_as_the_checksum_around_it(sppipe):
    padding = {"padding": bytes(300_000)}
    content = gzip.compress(tarred({"a.csv": own("a"), **padding}), compresslevel=0)
    run = sppipe.analyse(content.replace(b"a,1", b"a,7"))
    assert "any file of its archive may be damaged" in run.issues("corrupt")[0]


def test_utf16_of_either_order_and_inside_a_wrapper(sppipe):
    bare = ftrace.write(events(500))
    big = codecs.BOM_UTF16_BE + bare.decode().encode("utf-16-be")
    assert_all_equal_bare(run_each(sppipe, {
        "bare": bare, "gzip": gzip.compress(big),
        "zip": zipped({"trace.txt": bare.decode().encode("utf-16")})}))


@pytest.mark.parametrize("write", [ftrace.write, perfetto.write], ids=["text", "perfetto"])
def test_a_cut_wrapper_keeps_what_was_whole(sppipe, write):
    # Long enough for the first three quarters to hold whole blocks of every compressor.
    bare = write(events(8000))
    wrapped = {name: wrap(bare) for name, wrap in WRAPPERS.items()}
    runs = run_each(sppipe, {name: data[:len(data) * 3 // 4] for name, data in wrapped.items()})
    for name, run in runs.items():
        assert run["status"] == "degraded" and run.issues("truncated"), name
        assert 8 < run.value("trace.duration") < 32, name
        assert run.value("cpu_load.avg", "cpu0") == pytest.approx(25, abs=.02), name


def test_cut_utf16_keeps_what_was_whole(sppipe):
    run = sppipe.analyse(ftrace.write(events(500)).decode().encode("utf-16")[:-41])
    assert run["status"] == "degraded" and run.issues("truncated")
    assert run.value("app_load.time", "王者荣耀") == pytest.approx(500)


def test_a_wrapper_that_fails_its_checksum_gives_no_numbers(sppipe):
    bare = ftrace.write(events(500))

    def tampered(data):
        assert b"next_pid=200" in data
        return data.replace(b"next_pid=200", b"next_pid=201")

    runs = run_each(sppipe, {"gzip": tampered(gzip.compress(bare, compresslevel=0)),
                             "zip": tampered(zipped({"capture": bare}, zipfile.ZIP_STORED))},
                    code=3)
    for name, run in runs.items():
        assert (run["status"], run["metrics"]) == ("failed", []), name
        assert run.issues("corrupt"), name


def test_a_zip_that_is_cut_after_a_whole_capture_says_so(sppipe):
    content = zipped({"a.csv": "metric,value\nload,4\n", "b.csv": "metric,value\nscore,7\n"})
    run = sppipe.analyse(content[:content.index(b"b.csv")])
    assert run.value("user.load") == 4
    assert "other files of its archive may be lost" in run.issues("corrupt")[0]


def test_a_zip_with_no_capture_fails(sppipe):
    run = sppipe.analyse(zipped({"notes.txt": "Night 3\n"}), name="night.zip", code=3)
    assert (run["status"], run["metrics"]) == ("failed", [])
