"""dumpsys. The files named are in frameworks/base."""
import sys

import surfaceflinger
from phone import API_LEVEL, APP, HOME, SETTINGS, now, read, write


def app_has_died():
    """With the setting `answers`, the app dies after that many dumps."""
    if "answers" not in SETTINGS:
        return False
    with open(f"{HOME}/dumps", "ab") as dumps:
        dumps.write(b".")
        return dumps.tell() > SETTINGS["answers"]


def opens_dump(title, process):
    if process != APP or app_has_died():
        print(f"No process found for: {process}")
        return False
    print(f"{title}:\nUptime: {int(now() * 1000)} Realtime: {int(now() * 1000)}\n")
    return True


def framestats(frames):
    """At most 120 rows of 20 ms, up to now: JankTracker.cpp, dumpFrames."""
    names = ("Flags IntendedVsync Vsync OldestInputEvent NewestInputEvent HandleInputStart "
             "AnimationStart PerformTraversalsStart DrawStart SyncQueued SyncStart "
             "IssueDrawCommandsStart SwapBuffers FrameCompleted").split()
    last = int(now() * 50) - 1
    rows = [[0, *(frame * 20_000_000 + column * 100_000 for column in range(len(names) - 1))]
            for frame in range(last - min(frames, 120), last)]
    table = "".join(",".join(map(str, row)) + ",\n" for row in [names, *rows])
    return f"\n\n---PROFILEDATA---\n{table}---PROFILEDATA---\n"


def gfxinfo(words):
    """Every window is named, and those with a renderer have framestats: WindowManagerGlobal.java,
    dumpGfxInfo. NativeActivity takes its window's surface, and so has none: ViewRootImpl.java,
    setView. The setting `windows` adds pop-ups to the activity's."""
    if words[1:] not in ([], ["framestats"], ["reset"]):
        sys.exit("Unknown argument")
    if not opens_dump("Applications Graphics Acceleration Info", words[0]):
        return
    frames, popups = SETTINGS["window_frames"], SETTINGS.get("windows", 0)
    print(f"** Graphics info for pid 4242 [{APP}] **\n\nTotal frames rendered: {frames}\n"
          "Profile data in ms:")
    for i, title in enumerate([surfaceflinger.TITLE, *(f"PopupWindow:{n}" for n in range(popups))]):
        print(f"\n\t{title}/android.view.ViewRootImpl@73f2e6{i} (visibility=0)", end="")
        if words[1:] == ["framestats"] and (i or surfaceflinger.GAME != "native"):
            print(framestats(frames), end="")
    print("\nView hierarchy:\n")


def meminfo(words):
    """Without --local the app is called (ActivityManagerService.java, dumpApplicationMemoryUsage),
    and collects its garbage (ActivityThread.java, dumpMemInfo). The file `collections` counts."""
    *flags, process = words
    if flags not in ([], ["--local"]):
        sys.exit("Unknown argument")
    if not opens_dump("Applications Memory Usage (in Kilobytes)", process):
        return
    if not flags:
        write(f"{HOME}/collections", ".", "a")
    print(f"** MEMINFO in pid 4242 [{APP}] **\n\n App Summary\n"
          + ("           TOTAL PSS:   204800            TOTAL RSS:   307200" if API_LEVEL >= 30
             else "               TOTAL:   204800       TOTAL SWAP PSS:        0"))


def thermalservice(_):
    """ThermalManagerService.java, dump. The setting `thermal_hal` can take the HAL away."""
    if API_LEVEL < 29:
        return print("Can't find service: thermalservice", file=sys.stderr)
    ready = SETTINGS.get("thermal_hal", True)
    sensor = "\tTemperature{{mValue={}, mType={}, mName={}, mStatus=0}}".format
    print("IsStatusOverride: false", "ThermalEventListeners:", "\tcallbacks: 1",
          "ThermalStatusListeners:", "\tcallbacks: 1", "Thermal Status: 0", "Cached temperatures:",
          sensor(30.0, 3, "skin"), f"HAL Ready: {str(ready).lower()}", sep="\n")
    if ready:
        print("HAL connection:", "\tThermalHAL 2.0 connected: yes",
              "Current temperatures from HAL:", sensor(45.5, 0, "cpu"), sensor(37.25, 3, "skin"),
              sensor(3.9, 6, "vbat"), "Current cooling devices from HAL:",
              "\tCoolingDevice{mValue=0, mType=2, mName=cpufreq-cpu0}", sep="\n")


def battery(_):
    """BatteryService.java, dumpInternal. The setting `battery_c` has a temperature for each dump,
    of which the last stays."""
    degrees = SETTINGS.get("battery_c", [30])
    write(f"{HOME}/battery-dumps", ".", "a")
    count = min(len(read(f"{HOME}/battery-dumps")), len(degrees))
    print("Current Battery Service state:\n  USB powered: true\n  level: 80\n  scale: 100\n"
          f"  voltage: 4100\n  temperature: {round(degrees[count - 1] * 10)}")


def main(words):
    services = {"SurfaceFlinger": surfaceflinger.main, "gfxinfo": gfxinfo, "meminfo": meminfo,
                "thermalservice": thermalservice, "battery": battery}
    services[words[0]](words[1:])
