"""Power rails for a game session: the CPUs' follow the work that ran, and the rest the scene."""
from collections import defaultdict
from random import Random

from synth import power
from synth.kernel import MS, SECOND
from synth.phone import STEPS_KHZ

POLL_NS = 500 * MS
RAILS = {**power.CPU_RAILS, "S2S_VDD_G3D": "GPU", "VSYS_PWR_DISPLAY": "Display"}
_CORE_MW = (110, 520, 1500)  # of one busy core of each cluster, at its top frequency
_CLUSTER_OF = {cpu: index for index, cluster in enumerate(STEPS_KHZ) for cpu in cluster}
_TOP_KHZ = [steps[-1] for steps in STEPS_KHZ.values()]


def _cpu_energy_uj(events, start_ns):
    """By (poll, cluster). A slice counts where it ends, at the frequency that holds then."""
    energy, khz, since_ns = defaultdict(float), {}, {}
    for event in events:
        if event.name == "cpu_frequency":
            khz[event.fields["cpu_id"]] = event.fields["state"]
        elif event.name == "sched_switch":
            cluster = _CLUSTER_OF[event.cpu]
            if event.fields["prev_pid"]:
                power_mw = _CORE_MW[cluster] * (khz[event.cpu] / _TOP_KHZ[cluster]) ** 2
                energy[(event.ts_ns - start_ns) // POLL_NS, cluster] += (
                    power_mw * (event.ts_ns - since_ns[event.cpu]) / MS)
            since_ns[event.cpu] = event.ts_ns
    return energy


def packets(seed, events, start_ns, end_ns, intensity):
    noise, cpus = Random(f"{seed} power"), _cpu_energy_uj(events, start_ns)
    totals = [0] * len(RAILS)
    result = [power.rail_names(start_ns, RAILS)]
    for poll, ts_ns in enumerate(range(start_ns, end_ns + 1, POLL_NS)):
        result.append(power.rail_readings(ts_ns, totals))
        steady_mw = (25, 12, 8, 150 + 900 * intensity(ts_ns), 420)
        totals = [total + cpus[poll, rail] + mw * noise.uniform(.98, 1.02) * 1000 * POLL_NS / SECOND
                  for rail, (total, mw) in enumerate(zip(totals, steady_mw))]
    return result
