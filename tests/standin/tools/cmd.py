"""cmd package resolve-activity: frameworks/base, PackageManagerShellCommand.java."""
from phone import APP, options


def main(words):
    assert words[:2] == ["package", "resolve-activity"]
    flags, (package,) = options(words[2:], "--brief", "-a -c")
    assert flags["-c"] == "android.intent.category.LAUNCHER"
    print("priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n"
          f"{APP}/.Main" if package == APP else "No activity found")
