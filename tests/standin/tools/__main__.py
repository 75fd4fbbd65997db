"""Stand-ins for adb, xcrun and Android's own programs: python3 tools NAME ARGUMENT...

NAME.py plays each. It takes only flags that the real program's help has. Every call is logged.
"""
import json
import sys

from phone import HOME, write

write(f"{HOME}/calls", json.dumps(sys.argv[1:]) + "\n", "a")
__import__(sys.argv[1]).main(sys.argv[2:])
