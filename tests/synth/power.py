"""Packets of android.power, numbered as in power_rails.proto and battery_counters.proto."""
import struct

from synth import protobuf
from synth.kernel import MS
from synth.perfetto import SEQUENCE, TIMESTAMP

CPU_RAILS = {"S4M_VDD_CPUCL0": "CPU(LITTLE)", "S3M_VDD_CPUCL1": "CPU(MID)",
             "S2M_VDD_CPUCL2": "CPU(BIG)"}


def rail_names(ts_ns, subsystems, session=None):
    """subsystems: rail -> its subsystem. A rail's index is its place."""
    return {TIMESTAMP: ts_ns, SEQUENCE: 6, 40: {
        1: [{1: index, 2: rail, 3: subsystem}
            for index, (rail, subsystem) in enumerate(subsystems.items())], 3: session}}


def rail_readings(ts_ns, totals_uj, session=None, meter_ms=None):
    """Each rail's running total, by index. None leaves a rail out."""
    return {TIMESTAMP: ts_ns, SEQUENCE: 6, 40: {
        2: [{1: index, 2: ts_ns // MS if meter_ms is None else meter_ms, 3: round(total)}
            for index, total in enumerate(totals_uj) if total is not None], 3: session}}


def battery(ts_ns, current=None, voltage=None, charge=None, level=None):
    """Android asks for µA, negative when drawn, µV and µAh."""
    as_float = b"" if level is None else b"\x15" + struct.pack("<f", level)  # field 2
    return {TIMESTAMP: ts_ns, SEQUENCE: 6,
            38: protobuf.encode({1: charge, 3: current, 7: voltage}) + as_float}
