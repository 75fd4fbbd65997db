"""The protobuf wire format. A message is a dict of field number to value.

A value is an int, float, str, bytes, a message or Packed; a list repeats the field and None
omits it.
"""
import struct


class Packed(tuple):
    """Integers that share one field."""


def varint(value):
    value &= (1 << 64) - 1
    out = bytearray()
    while value > 0x7f:
        out.append(value & 0x7f | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def padded_varint(value):
    """Always four bytes, as Perfetto's recorder writes the length of a message."""
    return bytes((value & 0x7f | 0x80, value >> 7 & 0x7f | 0x80, value >> 14 & 0x7f | 0x80,
                  value >> 21))


def _field(number, value, padded):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    length = varint
    if isinstance(value, dict):
        value = encode(value, padded)
        length = padded_varint if padded else varint
    elif isinstance(value, Packed):
        value = b"".join(map(varint, value))
    elif isinstance(value, str):
        value = value.encode(errors="surrogateescape")
    return varint(number << 3 | 2) + length(len(value)) + value


def encode(message, padded=False):
    return b"".join(_field(number, value, padded)
                    for number, values in message.items() if values is not None
                    for value in (values if isinstance(values, list) else [values]))


def _read_varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7f) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def fields(data):
    """Yields the (number, int or bytes) of one level of what encode wrote."""
    at = 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        value, at = _read_varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        yield tag >> 3, value
