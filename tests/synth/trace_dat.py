"""trace-cmd's trace.dat, version 6, with switches and wake-ups."""
import struct

PAGE_BYTES = 4096
SWITCH_ID, WAKING_ID = 7, 8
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
\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:char prev_comm[16];\toffset:8;\tsize:16;\tsigned:1;
\tfield:pid_t prev_pid;\toffset:24;\tsize:4;\tsigned:1;
\tfield:char next_comm[16];\toffset:28;\tsize:16;\tsigned:1;
\tfield:pid_t next_pid;\toffset:44;\tsize:4;\tsigned:1;

print fmt: "prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=%s next_pid=%d \
next_prio=120", REC->prev_comm, REC->prev_pid, REC->next_comm, REC->next_pid
"""
WAKING_FORMAT = f"""\
name: sched_waking
ID: {WAKING_ID}
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:char comm[16];\toffset:8;\tsize:16;\tsigned:0;
\tfield:pid_t pid;\toffset:24;\tsize:4;\tsigned:1;

print fmt: "comm=%s pid=%d prio=120 target_cpu=000", REC->comm, REC->pid
"""
NAMES = {0: b"swapper", 100: b"game", 101: b"loader"}


def sized(text):
    return struct.pack("<Q", len(text)) + text.encode()


def page_of(seconds, body, lost=False, times=1):
    """A page of the kernel's ring buffer that holds one event, so many times."""
    record = (struct.pack("<I", len(body) // 4) + body) * times
    header = struct.pack("<QQ", seconds * 10**9 + 1, len(record) | lost << 31)
    return (header + record).ljust(PAGE_BYTES, b"\0")


def page(seconds, previous, following, lost=False, event_id=SWITCH_ID, times=1):
    return page_of(seconds, struct.pack("<Hxxi16si16si", event_id, previous, NAMES[previous],
                                        previous, NAMES[following], following), lost, times)


def waking_page(seconds, waker, woken, in_interrupt=False):
    return page_of(seconds, struct.pack("<HBxi16si", WAKING_ID, 0x08 if in_interrupt else 0, waker,
                                        NAMES[woken], woken))


def write(*pages, event_format=SWITCH_FORMAT):
    """A synthetic version 6 file of one CPU."""
    head = (b"\x17\x08\x44tracing6\0" + struct.pack("<BBI", 0, 8, PAGE_BYTES)
            + b"header_page\0" + sized(PAGE_HEADER) + b"header_event\0" + sized("# none\n")
            + struct.pack("<II", 0, 1) + b"sched\0" + struct.pack("<I", 2) + sized(event_format)
            + sized(WAKING_FORMAT)
            + struct.pack("<II", 0, 0) + sized("100 game\n") + struct.pack("<I", 1)
            + b"flyrecord\0" + struct.pack("<QQ", PAGE_BYTES, PAGE_BYTES * len(pages)))
    return head.ljust(PAGE_BYTES, b"\0") + b"".join(pages)
