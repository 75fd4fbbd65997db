"""su, in the form that the setting `su` gives."""
import os
import sys

from phone import SETTINGS


def main(words):
    *form, script = words
    if form != SETTINGS["su"]:
        sys.exit("su: invalid arguments")
    os.execvpe("sh", ["sh", "-c", script], {**os.environ, "STANDIN_SU": "1"})
