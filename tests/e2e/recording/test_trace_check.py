"""`sppipe trace --check`, and the manual's table, which is what it prints on eight phones."""
import re
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, Sppipe
from standin.device import APP, Device

PHONES = [(android, root) for android in (10, 12, 14, 16) for root in (False, True)]


def check(home, android, root):
    """Each row's modules and verdict. Root is by su, as on a rooted user build."""
    device = Device(home / "standin", android, root=False)
    printed = Sppipe(home)("trace", "--check", "--app", APP, *["-su"] * root, env=device.env).stdout
    assert printed.startswith(f"Synthetic Phone, Android {android} (SYN1), "
                              + ("as root" if root else "without root"))
    assert not device.leftover_files() and not (home / "runs").exists()
    return {modules: verdict
            for verdict, modules in re.findall(r"^(yes|in part|no) +(.*)", printed, re.M)}


def test_the_manuals_table_is_what_the_phones_give(tmp_path):
    with ThreadPoolExecutor(len(PHONES)) as pool:
        columns = list(pool.map(
            lambda phone: check(tmp_path / "{}-{}".format(*phone), *phone), PHONES))
    rows = [["Modules", *(f"{android}{' root' * root}" for android, root in PHONES)]]
    for modules in columns[0]:
        first, *others = modules.replace("|", r"\|").split(", ")
        title = f"`{first}`" + (" and its row" if len(others) > 2 else
                                "".join(f", `{name}`" for name in others))
        rows.append([title, *(column[modules] for column in columns)])
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    table = "".join([lines[0], "|---" * len(rows[0]) + "|\n", *lines[1:]])
    assert f"\n\n{table}\n" in (ROOT / "docs/recording.md").read_text(), f"It is now:\n{table}"


def test_named_modules_decide_the_exit_code(sppipe, device):
    device.set(shell_is_root=False, app="release")
    done = sppipe("trace", "--check", "hotspots", "--app", APP, "--workload", "touch ran", code=3,
                  env=device.env)
    assert re.search(r"^no +hotspots\n +- .*debuggable or profileable", done.stdout, re.M)
    sppipe.write("night.yaml", "runs: runs\ncapture: {modules: cpu_load, duration: 1h}")
    assert "yes" in sppipe("trace", "--check", "night.yaml", env=device.env).stdout
    assert not (sppipe.folder / "ran").exists() and not (sppipe.folder / "runs").exists()
