"""Perfetto traces. A packet is a protobuf message, numbered as in perfetto_trace.proto.

`write` makes a whole trace from kernel events. For anything else, list packets and call `trace`.
"""
import zlib
from collections import defaultdict

from synth import protobuf
from synth.kernel import BUFFER_STARTED, LOST, SECOND
from synth.protobuf import Packed

MONOTONIC, MONOTONIC_RAW, BOOT = 3, 5, 6

# Fields of a packet, then of a bundle, that tests set themselves.
BUNDLE, TIMESTAMP, SEQUENCE, PREVIOUS_DROPPED, CLOCK, DEFAULTS = 1, 8, 10, 42, 58, 59
DEFLATED, ZSTD = 50, 133
CPU, EVENTS, LOST_EVENTS, COMPACT, PREVIOUS_END = 1, 2, 3, 4, 10
FTRACE_CLOCK, FTRACE_TIMESTAMP, BOOT_TIMESTAMP, LAST_READ = 5, 6, 7, 9

# Each event's field in FtraceEvent, and its own fields from 1 up.
_SCHEMA = {
    "print": (3, "ip buf"),
    "sched_switch": (4, "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio"),
    "cpu_frequency": (11, "state cpu_id"),
    "cpu_frequency_limits": (12, "min max cpu_id"),
    "cpu_idle": (13, "state cpu_id"),
    "clock_set_rate": (16, "name state cpu_id"),
    "sched_wakeup": (17, "comm pid prio success target_cpu"),
    "sched_blocked_reason": (18, "pid caller iowait"),
    "softirq_entry": (24, "vec"),
    "softirq_exit": (25, "vec"),
    "irq_handler_entry": (36, "irq name"),
    "irq_handler_exit": (37, "irq ret"),
    "binder_transaction": (50, "transaction dest_node dest_proc dest_thread reply code flags"),
    "binder_transaction_received": (51, "transaction"),
    "sched_wakeup_new": (114, "comm pid prio success target_cpu"),
    "sched_waking": (20, "comm pid prio success target_cpu"),
    "suspend_resume": (113, "action val start"),
    "task_newtask": (235, "pid comm clone_flags oom_score_adj"),
    "task_rename": (236, "pid oldcomm newcomm oom_score_adj"),
    "sched_process_exit": (238, "comm pid tgid prio"),
    "sched_process_free": (240, "comm pid prio"),
    "gpu_frequency": (332, "gpu_id state"),
    "thermal_temperature": (341, "id temp temp_prev thermal_zone"),
    "rss_stat": (313, "member size curr mm_id"),
    "rss_stat_throttled": (359, "curr member mm_id size"),
    "oom_score_adj_update": (326, "comm oom_score_adj pid"),
    "lowmemory_kill": (35, "comm pid"),
    "mark_victim": (334, "pid"),
    "gpu_mem_total": (340, "gpu_id pid size"),
    "devfreq_frequency": (541, "dev_name freq prev_freq"),
}
_STATES = {"R": 0, "S": 1, "D": 2, "X": 16, "Z": 32, "I": 128, "R+": 256}


def _plain(event):
    number, keys = _SCHEMA[event.name]
    keys = keys.split()
    fields = {keys.index(key) + 1: _STATES[value] if key == "prev_state" else value
              for key, value in event.fields.items()}
    return {1: event.ts_ns, 2: event.task.tid, number: fields}


def _compact(switches, wakings):
    comms = {}

    def deltas(events):
        times = [event.ts_ns for event in events]
        return [ts_ns - before for before, ts_ns in zip([0, *times], times)]

    def column(events, key):
        return [event.fields[key] for event in events]

    def interned(events, key):
        return [comms.setdefault(comm, len(comms)) for comm in column(events, key)]

    columns = {1: deltas(switches), 2: [_STATES[s] for s in column(switches, "prev_state")],
               3: column(switches, "next_pid"), 4: column(switches, "next_prio"),
               6: interned(switches, "next_comm"),
               7: deltas(wakings), 8: column(wakings, "pid"), 9: column(wakings, "target_cpu"),
               10: column(wakings, "prio"), 11: interned(wakings, "comm")}
    packed = {number: Packed(values) for number, values in columns.items() if values}
    return {5: list(comms), **packed} if packed else None


def bundle(events, compact=False, previous_end_ns=0, lost=False):
    """The packet for some events of one CPU."""
    apart = {"sched_switch": [], "sched_waking": []} if compact else {}
    others = []
    for event in events:
        apart.get(event.name, others).append(event)
    return {SEQUENCE: 2,
            BUNDLE: {CPU: events[0].cpu, EVENTS: [_plain(event) for event in others],
                     LOST_EVENTS: lost or None, PREVIOUS_END: previous_end_ns,
                     COMPACT: _compact(*apart.values()) if compact else None}}


def bundles(events, compact=False, period_ns=SECOND):
    """Drains the CPUs in turn once a period, so that time steps back from bundle to bundle."""
    groups = defaultdict(list)
    losses = defaultdict(int)
    end_ns = defaultdict(int)
    for event in events:
        if event.name == BUFFER_STARTED:
            end_ns[event.cpu] = event.ts_ns
        elif event.name == LOST:
            losses[event.cpu] += 1
        else:
            period = (event.ts_ns - events[0].ts_ns) // period_ns
            groups[period, -event.cpu, losses[event.cpu]].append(event)
    packets, told = [], defaultdict(int)
    for (_, _, loss), group in sorted(groups.items()):
        cpu = group[0].cpu
        packets.append(bundle(group, compact, end_ns[cpu], lost=loss > told[cpu]))
        end_ns[cpu], told[cpu] = group[-1].ts_ns, loss
    return packets


def process_tree(ts_ns, tasks):
    processes = [{1: task.pid, 3: task.command.split()} for task in tasks if task.command]
    threads = [{1: task.tid, 2: task.comm, 3: task.pid} for task in tasks if not task.command]
    return {TIMESTAMP: ts_ns, SEQUENCE: 3, 2: {1: processes, 2: threads}}


def process_trees(events):
    """Lists each task when it first logs an event, and again when its tid changes process."""
    packets, pids = [], {}
    for event in events:
        if event.task.pid and pids.get(event.task.tid) != event.task.pid:
            pids[event.task.tid] = event.task.pid
            packets.append(process_tree(event.ts_ns, [event.task]))
    return packets


def _with_renames(events):
    """Compact switches have no prev_comm, so a name taken during a slice needs its own event."""
    comms = {}
    for event in events:
        if event.name == "sched_switch":
            tid, comm = event.fields["prev_pid"], event.fields["prev_comm"]
            if tid and comms.get(tid, comm) != comm:
                yield event._replace(name="task_rename",
                                     fields={"pid": tid, "oldcomm": comms[tid], "newcomm": comm})
            comms[event.fields["next_pid"]] = event.fields["next_comm"]
        yield event


def cpu_info(tables_khz):
    return {SEQUENCE: 3, 67: {1: [{1: "AArch64", 2: list(table)} for table in tables_khz]}}


def system_info(fingerprint, kernel, soc):
    return {SEQUENCE: 1, 45: {1: {1: "Linux", 3: kernel, 4: "aarch64"}, 2: fingerprint, 9: soc}}


def clock_snapshot(times_ns):
    """One instant, as a dict of clock id to its reading."""
    return {SEQUENCE: 1, 6: {1: [{1: clock, 2: ts_ns} for clock, ts_ns in times_ns.items()]}}


def tracing_started(ts_ns):
    return {TIMESTAMP: ts_ns, SEQUENCE: 1, 69: {2: True}}


def sys_stats(ts_ns, cpufreq_khz=(), cpu_times_ns=None, devfreq=None, thermal=None):
    """One poll. cpu_times_ns: CPU -> (user, nice, system, idle, iowait, ...), cumulative.

    devfreq: device -> value. thermal: sensor name -> whole degrees.
    """
    return {TIMESTAMP: ts_ns, SEQUENCE: 4, 7: {
        3: [dict(enumerate((cpu, *times), 1)) for cpu, times in (cpu_times_ns or {}).items()],
        10: [{1: device, 2: value} for device, value in (devfreq or {}).items()],
        11: list(cpufreq_khz),
        15: [{1: f"thermal_zone{zone}", 2: degrees, 3: name}
             for zone, (name, degrees) in enumerate((thermal or {}).items())]}}


def ftrace_stats(overruns, at_end):
    """The kernel's count of overwritten events since boot, for each CPU."""
    cpus = [{1: cpu, 3: overrun} for cpu, overrun in enumerate(overruns)]
    return {SEQUENCE: 2, 34: {1: 2 if at_end else 1, 2: cpus}}


def trace_stats(bytes_overwritten=0):
    return {SEQUENCE: 1, 35: {1: {12: 1 << 20, 13: bytes_overwritten}}}


def surface_frame(token, pid, layer, start_ns, end_ns, jank_type=1, expected_ns=16_666_667):
    """The frame timeline's packets for one frame of a layer: the expected, then the actual."""
    expected = {1: 2 * token, 2: token, 3: token, 4: pid, 5: layer}
    actual = {**expected, 1: 2 * token + 1, 6: 1 if jank_type == 1 else 2, 9: jank_type, 10: 1,
              11: True}
    edges = [(start_ns, {3: expected}), (start_ns + expected_ns, {5: {1: expected[1]}}),
             (start_ns, {4: actual}), (end_ns, {5: {1: actual[1]}})]
    return [{TIMESTAMP: ts_ns, CLOCK: BOOT, SEQUENCE: 5, 76: event} for ts_ns, event in edges]


def trace(packets, padded=True):
    return protobuf.encode({1: list(packets)}, padded)


def compressed(packets, field=DEFLATED, compress=zlib.compress, padded=True):
    """One packet that holds these."""
    return {field: compress(trace(packets, padded))}


def inflate(content):
    """The trace's packets as bytes, with those inside deflated packets in their place."""
    packets = []
    for _, packet in protobuf.fields(content):
        inner = dict(protobuf.fields(packet)).get(DEFLATED)
        packets += inflate(zlib.decompress(inner)) if inner else [packet]
    return packets


def kernel_packets(events, compact=False, period_ns=SECOND):
    """All that a recorder writes about these events."""
    overwritten = any(event.name == BUFFER_STARTED for event in events)
    return [*process_trees(events),
            *bundles(list(_with_renames(events)) if compact else events, compact, period_ns),
            trace_stats(4096 if overwritten else 0)]


def write(events, compact=False, extra=(), period_ns=SECOND, padded=True):
    """A whole trace, with the extra packets first."""
    return trace([*extra, *kernel_packets(events, compact, period_ns)], padded)
