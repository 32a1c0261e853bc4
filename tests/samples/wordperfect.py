"""Builders of WordPerfect documents."""

import struct


def _header(text_start, major, password=0):
    return b"\xffWPC" + struct.pack("<IBBBBHH", text_start, 1, 10, major, 1, password, 16)


def version_5(password=0):
    font_change = b"\xd1\x01\x08\x00Font\x08\x00\x01\xd1"
    text = b"\xc3\x0c\xc3Tides\xc4\x0c\xc4\n" + font_change + b"Caf\xc0\x29\x01\xc0 at\rlow water\n"
    return _header(16, 0, password) + text


def _field(number, value):
    body = "Label\0".encode("utf-16-le") + value
    return struct.pack("<HHH", 6 + len(body), number, 0) + body


def version_6():
    summary = _field(5, "Harbour Office\0".encode("utf-16-le"))
    summary += _field(17, b"M\0a\0r\0\x29\x01e\0s\0\0\0")
    summary += _field(26, "neap, spring\0".encode("utf-16-le"))
    summary += _field(14, struct.pack("<H5B3x", 1996, 5, 17, 9, 30, 0))
    index = struct.pack("<HH10x", 2, 2) + struct.pack("<BB4xII", 0, 0x12, len(summary), 44)
    undone = b"\xf1\x00\x01\x00\xf1closed\xf1\x01\x01\x00\xf1"
    line_end = b"\xd0\x04\x0a\x00\x00\x00\x00\x0a\x00\xd0"
    text = b"\xf2\x0c\xf2Tides\xf3\x0c\xf3" + line_end + b"Caf\x0f\x80" + undone + b"open\xcc"
    return _header(44 + len(summary), 2) + index + summary + text


SAMPLES = {"wordperfect": lambda: [version_5(), version_6()]}
