"""trace-cmd's trace.dat, version 6, with one kind of event."""
import struct

PAGE_BYTES = 4096
SWITCH_ID = 7
PAGE_HEADER = """\
\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;
\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;
\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;
\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;
"""
SWITCH_FORMAT = f"""\
name: sched_switch
ID: {SWITCH_ID}
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:char prev_comm[16];\toffset:8;\tsize:16;\tsigned:1;
\tfield:pid_t prev_pid;\toffset:24;\tsize:4;\tsigned:1;
\tfield:char next_comm[16];\toffset:28;\tsize:16;\tsigned:1;
\tfield:pid_t next_pid;\toffset:44;\tsize:4;\tsigned:1;

print fmt: "prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=%s next_pid=%d \
next_prio=120", REC->prev_comm, REC->prev_pid, REC->next_comm, REC->next_pid
"""
NAMES = {0: b"swapper", 100: b"game"}


def sized(text):
    return struct.pack("<Q", len(text)) + text.encode()


def page(seconds, previous, following, lost=False, event_id=SWITCH_ID, times=1):
    """A page of the kernel's ring buffer that holds one switch, so many times."""
    body = struct.pack("<Hxxi16si16si", event_id, previous, NAMES[previous], previous,
                       NAMES[following], following)
    record = (struct.pack("<I", len(body) // 4) + body) * times
    header = struct.pack("<QQ", seconds * 10**9 + 1, len(record) | lost << 31)
    return (header + record).ljust(PAGE_BYTES, b"\0")


def write(*pages, event_format=SWITCH_FORMAT):
    """A synthetic version 6 file of one CPU."""
    head = (b"\x17\x08\x44tracing6\0" + struct.pack("<BBI", 0, 8, PAGE_BYTES)
            + b"header_page\0" + sized(PAGE_HEADER) + b"header_event\0" + sized("# none\n")
            + struct.pack("<II", 0, 1) + b"sched\0" + struct.pack("<I", 1) + sized(event_format)
            + struct.pack("<II", 0, 0) + sized("100 game\n") + struct.pack("<I", 1)
            + b"flyrecord\0" + struct.pack("<QQ", PAGE_BYTES, PAGE_BYTES * len(pages)))
    return head.ljust(PAGE_BYTES, b"\0") + b"".join(pages)
