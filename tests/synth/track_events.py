"""Track events as Perfetto's SDK writes them, numbered as in its protos/perfetto/trace/track_event.

Times are in microseconds. Each method returns packets for `perfetto.trace`.
"""
from synth.perfetto import BOOT, CLOCK, DEFAULTS, SEQUENCE, TIMESTAMP

EVENT, INTERNED, FLAGS, DESCRIPTOR, SNAPSHOT = 11, 12, 13, 60, 6
CLEARED, NEEDS_STATE = 1, 2
BEGIN, END, INSTANT, COUNTER = 1, 2, 3, 4
ABSOLUTE_CLOCK, STEP_CLOCK = 64, 65


def track(uuid, name=None, parent=None, counter=None):
    return {SEQUENCE: 1, DESCRIPTOR: {1: uuid, 2: name, 5: parent, 8: counter}}


def process(uuid, pid, name):
    return {SEQUENCE: 1, DESCRIPTOR: {1: uuid, 3: {1: pid, 6: name}}}


class Writer:
    """One thread's sequence. Its track's uuid is its tid, and its times are steps."""

    def __init__(self, sequence, pid, tid, name, builtin_clock=BOOT):
        self.sequence, self.tid, self.builtin_clock = sequence, tid, builtin_clock
        self.thread = {1: pid, 2: tid, 5: name}
        self.now_us, self.interned = 0, {}

    def start(self, us):
        """Clears the incremental state."""
        self.now_us, self.interned = us, {}
        clocks = [{1: self.builtin_clock, 2: us * 1000}, {1: ABSOLUTE_CLOCK, 2: us, 4: 1000},
                  {1: STEP_CLOCK, 2: us, 3: True, 4: 1000}]
        return [{SEQUENCE: self.sequence, FLAGS: CLEARED, SNAPSHOT: {1: clocks},
                 DEFAULTS: {CLOCK: STEP_CLOCK, EVENT: {11: self.tid}}},
                {**self.stamp(us), DESCRIPTOR: {1: self.tid, 4: self.thread}}]

    def stamp(self, us):
        """A packet's header. A time in the past goes on the absolute clock."""
        if us < self.now_us:
            return {SEQUENCE: self.sequence, TIMESTAMP: us, CLOCK: ABSOLUTE_CLOCK}
        step_us, self.now_us = us - self.now_us, us
        return {SEQUENCE: self.sequence, TIMESTAMP: step_us}

    def event(self, us, kind, name=None, uuid=None, category=None, fields=None):
        new = {}

        def iid(table, text):
            if text and (table, text) not in self.interned:
                self.interned[table, text] = len(self.interned) + 1
                new[table] = {1: len(self.interned), 2: text}
            return self.interned.get((table, text))

        event = {9: kind, 11: uuid, 3: iid(1, category), 10: iid(2, name), **(fields or {})}
        return [{**self.stamp(us), FLAGS: NEEDS_STATE, EVENT: event, INTERNED: new or None}]

    def slice(self, start_us, end_us, name, uuid=None, **more):
        return self.event(start_us, BEGIN, name, uuid, **more) + self.event(end_us, END, None, uuid)

    def count(self, us, uuid, value):
        return self.event(us, COUNTER, uuid=uuid,
                          fields={44 if isinstance(value, float) else 30: value})

    def legacy(self, us, phase, name, legacy=None, category=None, annotations=None):
        """As Chrome's older macros write."""
        return self.event(us, None, name, 0, category,
                          {6: {2: ord(phase), **(legacy or {})}, 4: annotations})
