"""Android's dumps as text. Frame times are ns on the monotonic clock."""
from synth.kernel import MS

PENDING = 2**63 - 1

_OLD = ("Flags IntendedVsync Vsync OldestInputEvent NewestInputEvent HandleInputStart "
        "AnimationStart PerformTraversalsStart DrawStart SyncQueued SyncStart "
        "IssueDrawCommandsStart SwapBuffers FrameCompleted")
_NEW = ("Flags FrameTimelineVsyncId IntendedVsync Vsync InputEventId HandleInputStart "
        "AnimationStart PerformTraversalsStart DrawStart FrameDeadline {} SyncQueued SyncStart "
        "IssueDrawCommandsStart SwapBuffers FrameCompleted DequeueBufferDuration "
        "QueueBufferDuration GpuCompleted SwapBuffersCompleted DisplayPresentTime "
        "CommandSubmissionCompleted")
COLUMN_SETS = {len(names.split()): names.split() for names in (
    _OLD, _OLD + " DequeueBufferDuration QueueBufferDuration",
    _OLD + " DequeueBufferDuration QueueBufferDuration GpuCompleted",
    _NEW.format("FrameInterval FrameStartTime"),
    _NEW.format("FrameStartTime FrameInterval WorkloadTarget"))}


def latency(presents_ns):
    """The last 127 of these, after unused slots if they are fewer."""
    rows = [(0, 0, 0)] * 127 + [(ts_ns - MS, ts_ns, ts_ns - 2 * MS) for ts_ns in presents_ns]
    return "16666667\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows[-127:]) + "\n"


def timeline_latency(presents_ns):
    """As with deprecate_frame_tracker: the last 64 of these, with no padding. A 0 is a dropped
    buffer."""
    return "6944444\n" + "".join(f"{MS}\t{ts_ns}\t{MS}\n" for ts_ns in presents_ns[-64:]) + "\n"


def row(intended_ns, took_ns=5 * MS, **others):
    return {"IntendedVsync": intended_ns, "SyncStart": intended_ns + MS, "InputEventId": -7,
            "OldestInputEvent": PENDING, "FrameDeadline": intended_ns + 16 * MS,
            "FrameCompleted": intended_ns + took_ns, "GpuCompleted": intended_ns + took_ns,
            **others}


def _heading(title, uptime_ns, asleep_ns):
    return f"{title}:\nUptime: {uptime_ns // MS} Realtime: {(uptime_ns + asleep_ns) // MS}\n\n"


def summary(frames, janky, since_ns=1):
    ms = (8, 12, 20, 40) if frames else (4950,) * 4
    return (f"Stats since: {since_ns}ns\nTotal frames rendered: {frames}\n"
            f"Janky frames: {janky} (1.00%)\nJanky frames (legacy): 999 (9.00%)\n"
            + "".join(f"{p}th percentile: {t}ms\n" for p, t in zip((50, 90, 95, 99), ms))
            + "50th gpu percentile: 3ms\n")


def gfxinfo(body, uptime_ns=0, package="com.example.app", totals=""):
    return (_heading("Applications Graphics Acceleration Info", uptime_ns, 0)
            + f"** Graphics info for pid 42 [{package}] **\n\n{totals}\nProfile data in ms:\n\n"
            f"\t{package}/{package}.Main/android.view.ViewRootImpl@73f2e63 (visibility=0)\n"
            + body + "\nView hierarchy:\n\n  6 views, 10.66 kB of render nodes\n")


def framestats(rows, columns=23):
    """A whole dump with the last 120 rows."""
    names = COLUMN_SETS[columns]
    lines = [names, *([str(values.get(name, 0)) for name in names] for values in rows[-120:])]
    table = "".join(",".join(line) + ",\n" for line in lines)
    return gfxinfo(f"---PROFILEDATA---\n{table}---PROFILEDATA---\n",
                   rows[-1]["IntendedVsync"] + 10 * MS if rows else 0)


def meminfo(pss_kib, uptime_ns, asleep_ns=0, package="com.example.app"):
    return _heading("Applications Memory Usage (in Kilobytes)", uptime_ns, asleep_ns) + f"""\
** MEMINFO in pid 42 [{package}] **
                   Pss  Private  Private  SwapPss      Rss
                 Total    Dirty    Clean    Dirty    Total
  Native Heap      111      110        0        0      120
        TOTAL {pss_kib:8}      100       10        5        1

 App Summary
                       Pss(KB)                        Rss(KB)
         Native Heap:      110                            120
             Unknown:                                      77

           TOTAL PSS: {pss_kib:8}        TOTAL RSS: {2 * pss_kib:8}       TOTAL SWAP PSS:     5
"""


def cpuinfo(seconds, app, total, dates="09:00:00 to 09:00:10"):
    return f"""Load: 2.1 / 2.0 / 1.9
CPU usage from {seconds * 1000 + 70}ms to 70ms ago ({dates}) with 99% awake:
  {app}% 42/com.example.app: {app - 5}% user + 5% kernel / faults: 30 minor 2 major
 +4.5% 77/kworker/u8:2: 0% user + 4.5% kernel
{total}% TOTAL: 12% user + 8% kernel + 0.1% iowait
"""


def battery(level, tenths):
    return f"""Current Battery Service state:
  AC powered: false
  USB powered: true
  Max charging voltage: 5000000
  level: {level}
  scale: 200
  voltage: 4100
  temperature: {tenths}
  Capacity level: -1
07-16 20:28:34.008  Sending ACTION_BATTERY_CHANGED: level:1, voltage:1, temperature:1
  level: 2
"""


def thermalservice(skin):
    def sensors(*readings):
        return "".join(f"\tTemperature{{mValue={value}, mType={kind}, mName={name}, mStatus=0}}\n"
                       for value, kind, name in readings)
    return ("IsStatusOverride: false\nThermal Status: 2\nCached temperatures:\n"
            + sensors((99.0, 3, "skin")) + "HAL Ready: true\nCurrent temperatures from HAL:\n"
            + sensors((skin, 3, "skin"), (0.0, 2, "absent"), (4.2, 6, "vbat"))
            + "Temperature static thresholds from HAL:\n"
              "\tTemperatureThreshold{mType=3, mName=skin, mHotThrottlingThresholds=[NaN, 45.0]}\n")


def time_in_state(*ticks):
    return "".join(f"{400000 * step} {count}\n" for step, count in enumerate(ticks, 1))


_BUCKETS_MS = (*range(35), *range(36, 51, 2), *range(54, 151, 4), *range(200, 1001, 50))


def _histogram(name: str, counts: dict[int, int]) -> str:
    return (f"{name} histogram is as below:\n"
            + " ".join(f"{ms}ms={counts.get(ms, 0)}" for ms in _BUCKETS_MS) + "\n")


def timestats_layer(name: str, counts: dict[int, int], refresh_hz: int | None = 60,
                    janky: int = 0) -> str:
    """`counts` are the frames in each bucket. With no rate, it is Android 11's form."""
    frames = sum(counts.values())
    rates = f"displayRefreshRate = {refresh_hz} fps\nrenderRate = {refresh_hz} fps\nuid = 10200\n"
    jank = f"Jank payload for this layer:\ntotalTimelineFrames = {frames}\njankyFrames = {janky}\n"
    return (f"\n{rates if refresh_hz else ''}layerName = {name}\npackageName = \n"
            f"totalFrames = {frames}\ndroppedFrames = 0\n{jank if refresh_hz else ''}"
            + _histogram("post2present", {8: frames}) + _histogram("present2present", counts))


def timestats(*layers: str, since: int = 1700000000) -> str:
    return (f"SurfaceFlinger TimeStats:\nstatsStart = {since}\nstatsEnd = {since + 60}\n"
            "totalFrames = 7\n" + _histogram("presentToPresent", {5: 7}) + "".join(layers))


def bugreport(log: str = "", **services: str) -> str:
    rule = "=" * 56
    dumps = "".join(f"{'-' * 79}\nDUMP OF SERVICE {'HIGH ' * (name == 'meminfo')}{name}:\n{text}\n"
                    f"--------- 0.031s was the duration of dumpsys {name}, ending at: 09:00:01\n"
                    for name, text in services.items())
    return (f"{rule}\n== dumpstate: 2024-05-01 09:00:00\n{rule}\n\n"
            "Build fingerprint: 'example/synthetic/synthetic:14/1:user/test-keys'\n"
            f"------ SYSTEM LOG (logcat -v threadtime -d *:v) ------\n{log}\n"
            "------ 0.200s was the duration of 'SYSTEM LOG' ------\n"
            f"------ DUMPSYS (/system/bin/dumpsys) ------\n{dumps}"
            "------ 9.100s was the duration of 'DUMPSYS' ------\n")
