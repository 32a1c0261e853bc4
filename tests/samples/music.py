"""Small scores, tracker modules and chip tunes, built from their specifications.

A tracker builder takes effects as {(pattern, row): (command, parameter)}, and makes two patterns.
"""

import struct


def midi(*tracks, division=96):
    header = struct.pack(">4sI3H", b"MThd", 6, 1, len(tracks), division)
    return header + b"".join(b"MTrk" + struct.pack(">I", len(track)) + track for track in tracks)


def meta(kind, content, delta=0):
    return bytes([delta, 0xFF, kind, len(content)]) + content


def song():
    conductor = meta(3, b"R\xeaverie") + meta(0x59, b"\xff\1") + meta(0x51, (500_000).to_bytes(3))
    conductor += meta(0x51, (1_000_000).to_bytes(3), delta=96)
    part = meta(3, b"Piano") + b"\0\xc0\5\0\x90\x3c\x40\x81\x40\x3c\0"
    return midi(conductor, part + meta(5, b"La ") + meta(5, b"la") + meta(0x2F, b""))


def _rows(effects, pattern):
    return [effects.get((pattern, row), (0, 0)) for row in range(64)]


def mod(effects):
    header = struct.pack("20s22s908xB1x128s4s", b"Tune", b"bass", 2, b"\0\1", b"M.K.")
    rows = _rows(effects, 0) + _rows(effects, 1)
    return header + b"".join(struct.pack("2xBB12x", *effect) for effect in rows)


def xm(effects):
    content = struct.pack("<17s20sB20s", b"Extended Module: ", b"Tune", 0x1A, b"Tracker")
    content += struct.pack("<HI8H256s", 0x104, 276, 2, 0, 2, 2, 1, 0, 6, 125, b"\0\1")
    for pattern in (0, 1):
        cells = b"".join(bytes([0x98, *effect, 0x80]) for effect in _rows(effects, pattern))
        content += struct.pack("<IxHH", 9, 64, len(cells)) + cells
    return content + struct.pack("<I22sxH", 29, b"bass", 0)


def s3m(effects):
    content = struct.pack("<28sBB2x3H2xHH4s", b"Tune", 0x1A, 16, 4, 0, 2, 0x1320, 2, b"SCRM")
    content += struct.pack("4B12x", 64, 6, 125, 0xB0) + b"\0\x08".ljust(32, b"\xff")
    content += b"\0\xfe\1\xff" + struct.pack("<HH8x", 7, 24)
    for pattern in (0, 1):
        cells = b"".join(bytes([0x80, *effect, 0]) for effect in _rows(effects, pattern))
        content += struct.pack("<H270s", 258, cells)
    return content


def it(effects):
    content = struct.pack("<4s26s2x8H", b"IMPM", b"Tune", 3, 0, 0, 2, 0x214, 0x214, 1, 1)
    content += struct.pack("<6BHI132x", 128, 48, 6, 125, 128, 0, 5, 203)
    content += b"\0\1\xff" + struct.pack("<II", 208, 536) + b"Hello"
    for pattern in (0, 1):
        cells = b"".join(bytes([0x81, 8, *effect, 0]) for effect in _rows(effects, pattern))
        content += struct.pack("<HH4x", len(cells), 64) + cells
    return content


def nsf():
    return struct.pack(
        "5s3B6x32s32s32s12xBB4x", b"NESM\x1a", 1, 9, 2, b"Game", b"<?>", b"1988", 2, 1
    )


def nsfe():
    chunks = [(b"INFO", bytes(6) + b"\1\0\2\1"), (b"DATA", bytes(8))]
    chunks += [(b"auth", b"Game\0Writer\0\0Ripper\0"), (b"tlbl", b"One\0Two\0"), (b"NEND", b"")]
    return b"NSFE" + b"".join(struct.pack("<I", len(body)) + name + body for name, body in chunks)


def sid():
    return struct.pack(">4sH8xHH4x32s32s32sH4x", b"PSID", 2, 9, 4, b"Game", b"J\xf8rn", b"", 0x24)


SAMPLES = {
    "midi": lambda: [song()],
    "mod": lambda: [mod({(0, 3): (0xE, 0x62), (1, 0): (0xF, 3)})],
    "xm": lambda: [xm({(0, 3): (0xE, 0x62), (1, 0): (0xF, 3)})],
    "s3m": lambda: [s3m({(0, 3): (19, 0xB2), (1, 0): (1, 3)})],
    "it": lambda: [it({(0, 3): (19, 0xB2), (1, 0): (20, 0x12)})],
    "nsf": lambda: [nsf()],
    "nsfe": lambda: [nsfe()],
    "sid": lambda: [sid()],
}
