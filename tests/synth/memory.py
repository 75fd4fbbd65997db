"""Perfetto packets about memory. Sizes are KiB."""
from synth import perfetto
from synth.kernel import Task

MIB = 1024
MEMINFO_KEYS = {"total": 1, "free": 2, "available": 3, "swap_free": 16}
_POLL_FIELDS = {"rss": 3, "anon": 4, "file": 5, "shared": 6, "swap": 7, "score": 10, "pss": 17,
                "swap_pss": 23}
FILE, ANON, SWAP, SHARED = range(4)  # the members of rss_stat


def sizes(anon: int, file: int = 0, swap: int = 0, **more: int) -> dict[str, int]:
    """A process in a poll that leaves nothing out."""
    return {"rss": anon + file, "anon": anon, "file": file, "shared": 0, "swap": swap, **more}


def poll(ts_ns: int, processes: dict[Task, dict[str, int]]) -> dict:
    listed = [{1: task.pid, **{_POLL_FIELDS[key]: value for key, value in values.items()}}
              for task, values in processes.items()]
    return {perfetto.TIMESTAMP: ts_ns, perfetto.SEQUENCE: 3, 9: {1: listed}}


def system_poll(ts_ns: int, stalls_ns: tuple[int, ...] = (), **meminfo: int) -> dict:
    """`stalls_ns` are the totals of some and of full pressure."""
    return {perfetto.TIMESTAMP: ts_ns, perfetto.SEQUENCE: 4, 7: {
        1: [{1: MEMINFO_KEYS[key], 2: kib} for key, kib in meminfo.items()],
        14: [{1: resource, 2: total} for resource, total in enumerate(stalls_ns, 5)]}}


def gpu_total(ts_ns: int, pid: int, kib: int, gpu: int = 0) -> dict:
    return {perfetto.TIMESTAMP: ts_ns, perfetto.SEQUENCE: 6, 71: {1: gpu, 2: pid, 3: kib * 1024}}
