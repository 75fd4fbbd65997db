"""dumpsys SurfaceFlinger. The files named are in frameworks/native/services/surfaceflinger.

The setting `game` is "surface_view", "two_views", "native" or "widgets"; `fps` is its rate.
"""
import os
import sys

from phone import API_LEVEL, APP, HOME, SETTINGS, now, read, write

GAME, FPS = SETTINGS.get("game", "surface_view"), SETTINGS.get("fps", 50)
PERIOD_NS = round(1e9 / FPS)
TITLE = f"{APP}/{APP}.Main"
# deprecate_frame_tracker, which Android 16 is built with: Layer.cpp, dumpFrameStats.
FROM_TIMELINE = API_LEVEL >= 36


def surface_view(title, hash_code, vsyncs_a_frame):
    """SurfaceView.java makes these. From Android 12 its buffers go to a child of their own."""
    name = (f"SurfaceView - {title}" if API_LEVEL < 31
            else f"{hash_code + ' ' if API_LEVEL >= 36 else ''}SurfaceView[{title}]")
    return [(f"Background for {'-' * (API_LEVEL < 31)}{name}", None),
            *([(name, vsyncs_a_frame)] if API_LEVEL < 31
              else [(name, None), (f"{name}(BLAST)", vsyncs_a_frame)])]


def layers():
    """Each layer's name, and the vsyncs from one of its frames to the next; None for no frames."""
    found = [(f"ActivityRecord{{7c7383f u0 {APP}/.Main t80}}", None), (f"a503178 {TITLE}", None),
             ("VRI-" * (API_LEVEL >= 36) + TITLE, 1 if GAME in ("native", "widgets") else None),
             (f"Bounds for - {TITLE}", None)]
    if GAME in ("surface_view", "two_views"):
        found += surface_view(TITLE, "74ba9e0", 1)
    if GAME == "two_views":
        found += surface_view(TITLE, "c82227e", 4)
    found += surface_view(f"{APP}2/Main", "f276fb1", 2)
    names = [name for name, _ in found]
    # To Android 12 the number counts namesakes (SurfaceFlinger.cpp, getUniqueLayerName). Later it
    # is the layer's id (Layer.cpp).
    return {f"{name}#{names[:i].count(name) if API_LEVEL < 33 else 208 + i}": step
            for i, (name, step) in enumerate(found)}


def rows(step, vsync, cleared):
    if FROM_TIMELINE:
        # The display's last 64 frames (FrameTimeline.h), with no padding. Of those, counted from
        # the oldest, only as many as the layer has drawn since it was cleared (FrameTimeline.cpp,
        # generateFrameStats). A dropped buffer is a row with no present time.
        shown = range(vsync - 63, vsync + 1)[:(vsync - cleared) // step] if step else []
        for ts_ns in (number * PERIOD_NS for number in shown if number % step == 0):
            if ts_ns // PERIOD_NS % 48 == 0:
                yield ts_ns - PERIOD_NS, 0, ts_ns - PERIOD_NS
            yield ts_ns, ts_ns, ts_ns
        return
    # 127 of the layer's own slots, with zeros in the unused: FrameTracker.cpp, dumpStats.
    for age in reversed(range(127)):
        number = (vsync // step - age) * step if step else 0
        yield (number * PERIOD_NS if number > cleared else 0,) * 3


def main(words):
    vsync = int(now() * 1e9) // PERIOD_NS
    if words == ["--list"]:
        # From Android 15: FrontEnd/RequestedLayerState.cpp, getDebugString.
        for name in layers():
            print(f"RequestedLayerState{{{name} parentId=7 z=-2}}" if API_LEVEL >= 35 else name)
    elif words == ["--latency-clear"]:
        write(f"{HOME}/cleared", str(vsync))
    elif words[0] == "--latency":
        # Only the exact name gives rows: SurfaceFlinger.cpp, dumpStats.
        print(PERIOD_NS)
        cleared = int(read(f"{HOME}/cleared")) if os.path.exists(f"{HOME}/cleared") else 0
        if words[1] in layers():
            print("".join("%d\t%d\t%d\n" % row for row in rows(layers()[words[1]], vsync, cleared)))
    else:
        sys.exit("the stand-in does not play SurfaceFlinger's whole dump")
