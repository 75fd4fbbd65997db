"""What the stand-in programs share. $STANDIN is the folder that device.py makes."""
import json
import os
import signal
import sys
import time

HOME = os.environ["STANDIN"]
ROOT = f"{HOME}/root"
APP = "com.example.game"


def read(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def write(path, text, mode="w"):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, mode, encoding="utf-8") as file:
        file.write(text)


SETTINGS = json.loads(read(f"{HOME}/settings.json"))
API_LEVEL = SETTINGS["api_level"]
IS_ROOT = SETTINGS["shell_is_root"] or "STANDIN_SU" in os.environ


def now():
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def may_enable(event):
    """Whether Perfetto can record the event, as Device.set() has worked out."""
    return os.path.exists(f"{ROOT}/sys/kernel/tracing/events/{event}/enable")


def options(words, switches="", valued=""):
    """The leading flags as a dict, and the words after them."""
    found, words = {}, list(words)
    while words and words[0].startswith("-"):
        flag = words.pop(0)
        if flag not in (switches + " " + valued).split():
            sys.exit(f"unknown option {flag}")
        found[flag] = words.pop(0) if flag in valued.split() else True
    return found, words


class Stoppable:
    """Lets time pass, until one of the signals."""

    def __init__(self, *signals):
        self.start, self.stopped = now(), False
        for number in signals:
            signal.signal(number, lambda *_: setattr(self, "stopped", True))
        write(f"{HOME}/recording-{sys.argv[1]}", "")

    def reach(self, seconds):
        while not self.stopped and now() < self.start + seconds:
            time.sleep(0.02)
        return not self.stopped
