"""dumpsys."""
import sys

from phone import APP, HOME, LAYER, SETTINGS, now, read, write


def app_has_died():
    """With the setting `answers`, the app dies after that many dumps."""
    if "answers" not in SETTINGS:
        return False
    with open(f"{HOME}/dumps", "ab") as dumps:
        dumps.write(b".")
        return dumps.tell() > SETTINGS["answers"]


def main(words):
    milliseconds = int(now() * 1000)
    heading = f"Uptime: {milliseconds} Realtime: {milliseconds}\n"
    if words == ["SurfaceFlinger", "--list"]:
        names = [f"Background for SurfaceView[{APP}/{APP}.Main]#215", LAYER,
                 f"SurfaceView[{APP}/{APP}.Main]#213", f"SurfaceView[{APP}2/Main](BLAST)#9"]
        wrap = SETTINGS["api_level"] >= 35
        print(*(f"RequestedLayerState{{{name} parentId=7}}" if wrap else name for name in names),
              sep="\n")
    elif words == ["SurfaceFlinger", "--latency-clear"]:
        write(f"{HOME}/first-frame", str(milliseconds // 20 + 1))
    elif words[:2] == ["SurfaceFlinger", "--latency"]:
        print(20_000_000)
        first, last = int(read(f"{HOME}/first-frame")), milliseconds // 20
        for frame in range(last - 126, last + 1) if words[2:] == [LAYER] else []:
            print(*[frame * 20_000_000 if frame >= first else 0] * 3, sep="\t")
    elif words[0] not in ("gfxinfo", "meminfo") or words[2:] not in ([], ["framestats"], ["reset"]):
        sys.exit("Unknown argument")
    elif words[1] != APP or app_has_died():
        print(f"No process found for: {words[1]}")
    elif words[0] == "gfxinfo":
        print(f"Applications Graphics Acceleration Info:\n{heading}\n"
              f"** Graphics info for pid 4242 [{APP}] **\n\n"
              f"Total frames rendered: {SETTINGS['window_frames']}")
    else:
        print(f"Applications Memory Usage (in Kilobytes):\n{heading}\n"
              f"** MEMINFO in pid 4242 [{APP}] **\n\n App Summary\n"
              "           TOTAL PSS:   204800            TOTAL RSS:   307200")
