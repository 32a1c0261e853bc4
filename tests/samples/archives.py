"""Builders of archives, packages, fonts and the other containers of files."""

import bz2
import gzip
import io
import lzma
import plistlib
import struct
import tarfile
import zipfile
from zlib import crc32

FILES = {"notes.txt": b"Bring the ladder.\n", "docs/smørbrød.txt": b"rye\n" * 50, "empty": b""}
SECONDS = 1_600_000_000
DATE = "2020-09-13T12:26:40Z"


def padded(block, alignment, filler=b"\0"):
    return block + filler * (-len(block) % alignment)


class _Pipe(io.BytesIO):
    def seek(self, *position):
        raise OSError


def zip_file(files=FILES, method=zipfile.ZIP_DEFLATED, comment=b"", streamed=False):
    """`files` is keyed by names or by ZipInfo.

    A writer that cannot seek, as with `streamed`, puts each member's sizes after its data.
    """
    out = _Pipe() if streamed else io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            entry = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(entry, content, method)
    return out.getvalue()


def raw_zip(name, packed=b"", content=b"", *, method=0, flags=0, system=0, extra=b""):
    """A zip of one member, whose fields are written exactly as given."""
    sizes = (crc32(content), len(packed), len(content), len(name), len(extra))
    shared = struct.pack("<3H4x3I2H", 20, flags, method, *sizes)
    local = b"PK\3\4" + shared + name + extra + packed
    listed = b"PK\1\2" + bytes([20, system]) + shared + bytes(14) + name + extra
    return local + listed + struct.pack("<4s4x2H2I2x", b"PK\5\6", 1, 1, len(listed), len(local))


def tar_file(files=FILES, owner="gardener", **options):
    """A content of None makes a folder, and a string makes a link."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", **options) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.uname = owner
            if isinstance(content, bytes):
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
            else:
                entry.type = tarfile.SYMTYPE if content else tarfile.DIRTYPE
                entry.linkname = content or ""
                archive.addfile(entry)
    return out.getvalue()


def with_tar_fields(tar, fields):
    """Overwrite bytes of the first header, by their offset, and mend its checksum."""
    header = bytearray(tar[:512])
    for at, value in {**fields, 148: b" " * 8}.items():
        header[at : at + len(value)] = value
    header[148:156] = b"%06o\0 " % sum(header)
    return bytes(header) + tar[512:]


def gzip_file(content, name=b"", comment=b"", extra=b"", seconds=0):
    flags = 4 * bool(extra) + 8 * bool(name) + 16 * bool(comment)
    header = struct.pack("<3sBI2x", b"\x1f\x8b\x08", flags, seconds)
    header += extra and struct.pack("<H", len(extra)) + extra
    header += b"".join(text + b"\0" for text in (name, comment) if text)
    return header + gzip.compress(content, mtime=0)[10:]


def zstd_file(content):
    try:
        from compression import zstd
    except ImportError:
        from backports import zstd
    return zstd.compress(content)


COMPRESSORS = {
    "application/gzip": gzip_file,
    "application/x-bzip2": bz2.compress,
    "application/x-xz": lambda content: lzma.compress(content, preset=0),
    "application/x-lzma": lambda content: lzma.compress(content, lzma.FORMAT_ALONE, preset=0),
    "application/zstd": zstd_file,
}


def seven_zip_file(files=FILES, onto=b"", **options):
    """Adding `onto` an archive starts a second solid block."""
    import py7zr

    out = io.BytesIO(onto)
    if "password" not in options:
        options.setdefault("filters", [{"id": py7zr.FILTER_LZMA2, "preset": 0}])
    with py7zr.SevenZipFile(out, "a" if onto else "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return out.getvalue()


def _rar3_block(kind, flags, body):
    header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
    return struct.pack("<H", crc32(header) & 0xFFFF) + header


def rar3_member(name, content, method=0x30, flags=0, kind=0x74):
    sizes = (len(content), len(content), 2, crc32(content), 0x21 << 16, 29, method, len(name), 0x20)
    return _rar3_block(kind, 0x8000 | flags, struct.pack("<IIBIIBBHI", *sizes) + name) + content


def rar3_file(*members, flags=0):
    main = _rar3_block(0x73, flags, bytes(6))
    return b"Rar!\x1a\7\0" + main + b"".join(members) + _rar3_block(0x7B, 0, b"")


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def _rar5_block(body):
    header = varint(len(body)) + body
    return struct.pack("<I", crc32(header)) + header


def rar5_file(files=FILES, comment=b"Spring work", owner=b"gardener"):
    def member(kind, name, content, record):
        extra = record and varint(len(record)) + record
        size = varint(len(content))
        body = bytes([kind, 3, len(extra)]) + size + b"\4" + size + varint(0o100644)
        body += struct.pack("<I", crc32(content)) + b"\0\1" + varint(len(name)) + name
        return _rar5_block(body + extra) + content

    owned = b"\6\1" + varint(len(owner)) + owner
    blocks = [_rar5_block(b"\1\0\0"), member(3, b"CMT", comment, b"")]
    blocks += [member(2, name.encode(), content, owned) for name, content in files.items()]
    return b"Rar!\x1a\7\1\0" + b"".join(blocks) + _rar5_block(b"\5\0\0")


CPIO_LAYOUTS = ("newc", "odc", "<", ">")


def cpio_file(files=FILES, layout="newc"):
    out = b""
    for text, content in {**files, "TRAILER!!!": b""}.items():
        name, size, mode = text.encode() + b"\0", len(content), 0o100644
        if layout == "newc":
            fields = (1, mode, 0, 0, 1, 0, size, 0, 0, 0, 0, len(name), 0)
            header, alignment = b"070701" + b"%08X" * 13 % fields, 4
        elif layout == "odc":
            fields = (0, 1, mode, 0, 0, 1, 0, 0, len(name), size)
            header, alignment = (b"070707" + b"%06o" * 7 + b"%011o%06o%011o") % fields, 1
        else:
            fields = (0o70707, mode, len(name), *divmod(size, 1 << 16))
            header, alignment = struct.pack(layout + "H4xH12x3H", *fields), 2
        out += padded(header + name, alignment) + padded(content, alignment)
    return out


def ar_file(members):
    """`members` pairs each header's name field with its content."""
    return b"!<arch>\n" + b"".join(
        b"%-48s%-10d`\n" % (name, len(content)) + padded(content, 2, b"\n")
        for name, content in members
    )


CONTROL = """Package: trellis
Version: 1:2.0-3
Architecture: arm64
Maintainer: Équipe <team@example.org>
Installed-Size: 12
Depends: libc6 (>= 2.36),
 twine | wire
Pre-Depends: dpkg
Essential: yes
Description: holds up beans
 It is made of laths.
"""


def deb_file(compress=gzip_file, suffix=b".gz", indexed=True):
    control = {"./control": CONTROL.encode(), "./conffiles": b"/etc/trellis\n"}
    if indexed:
        control["./md5sums"] = b"0" * 32 + b"  usr/bin/trellis\n"
    payload = {"./usr": None, "./usr/bin/trellis": b"program", "./etc/trellis": b"settings"}
    parts = [(b"control.tar", control), (b"data.tar", payload)]
    packed = [(name + suffix, compress(tar_file(files, "root"))) for name, files in parts]
    return ar_file([(b"debian-binary", b"2.0\n"), *packed])


def _rpm_header(tags):
    index = values = b""
    for tag, value in tags.items():
        items = value if isinstance(value, list) else [value]
        values = padded(values, 4)
        kind = 4 if isinstance(items[0], int) else 8 if items is value else 6
        index += struct.pack(">4I", tag, kind, len(values), len(items))
        for item in items:
            values += struct.pack(">I", item) if kind == 4 else item.encode() + b"\0"
    return struct.pack(">4s4xII", b"\x8e\xad\xe8\1", len(tags), len(values)) + index + values


def rpm_file(compress=gzip_file, stripped=False):
    files = {"./usr/bin/trellis": b"program", "./etc/trellis": b"settings"}
    tags = {1000: "trellis", 1001: "2.0", 1002: "3", 1006: SECONDS, 1007: "shed.example.org"}
    tags |= {1009: 15, 1049: ["twine", "libc.so.6"], 1028: [7, 8], 1030: [0o100755, 0o100644]}
    tags |= {1080: [SECONDS], 1081: ["team@example.org"], 1082: ["- Taller"]}
    tags |= {1116: [0, 1], 1117: ["trellis", "trellis"], 1118: ["/usr/bin/", "/etc/"]}
    payload = cpio_file(files)
    if stripped:
        members = enumerate(files.values())
        payload = b"".join(b"07070X%08x\0\0" % n + padded(body, 4) for n, body in members)
        payload += cpio_file({})
    signed = _rpm_header(tags) + compress(payload)
    return padded(b"\xed\xab\xee\xdb\3", 96) + padded(_rpm_header({1000: len(signed)}), 8) + signed


def iso_record(name, sector, size, flags=0, system_use=b""):
    fields = struct.pack("<xI4xI4x7xB6xB", sector, size, flags, len(name))
    body = padded(b"\0" + fields + name, 2)[1:] + system_use
    return padded(bytes([len(body) + 1 + (len(body) + 1) % 2]) + body, 2)


def iso_file(joliet=False, rock_ridge=False, folder_sector=20):
    """Sectors 19 and 20 hold the plain tree, 21 and 22 Joliet's, 23 and 24 a file's two parts."""

    def field(tag, value):
        return tag + bytes([len(value) + 4, 1]) + value if rock_ridge else b""

    def descriptor(kind, root, encoding, label):
        block = bytearray(padded(bytes([kind]) + b"CD001\1", 2048))
        block[40:72] = label.ljust(32).encode(encoding)[:32]
        block[88:91] = b"%/E" if kind == 2 else bytes(3)
        block[128:130] = struct.pack("<H", 2048)
        block[156:190] = iso_record(b"\0", root, 2048, 2)
        block[318:446] = "Allotment Society".ljust(128).encode(encoding)[:128]
        block[813:847] = b"2020091314264000\x08" + b"0" * 16 + b"\0"
        return bytes(block)

    def tree(root, folder, folder_name, file_name):
        itself = iso_record(b"\0", root, 2048, 2, field(b"SP", b"\xbe\xef\0"))
        named = field(b"NM", b"\1Rock ") + field(b"CE", struct.pack("<I4xI4xI4x", 24, 1024, 16))
        return [
            itself + iso_record(folder_name, folder, 2048, 2, field(b"NM", b"\0docs")),
            iso_record(file_name, 23, 2048, 0x80, named) + iso_record(file_name, 24, 3, 0, named),
        ]

    end = b"\xffCD001\1"
    sectors = [descriptor(1, 19, "ascii", "SEEDS")]
    sectors += [descriptor(2, 21, "utf-16-be", "Seeds") if joliet else end, end]
    sectors += tree(19, folder_sector, b"DOCS", b"PLAN.TXT;1")
    sectors += tree(21, 22, "Docs".encode("utf-16-be"), "Plån.txt;1".encode("utf-16-be"))
    sectors += [b"a" * 2048, padded(b"end", 1024) + field(b"NM", b"\0plan.txt")]
    return bytes(16 * 2048) + b"".join(padded(sector, 2048) for sector in sectors)


def bencoded(value):
    if isinstance(value, int):
        return b"i%de" % value
    if isinstance(value, list):
        return b"l" + b"".join(map(bencoded, value)) + b"e"
    if isinstance(value, dict):
        return b"d" + b"".join(bencoded(k) + bencoded(v) for k, v in value.items()) + b"e"
    raw = value.encode() if isinstance(value, str) else value
    return b"%d:%s" % (len(raw), raw)


TORRENT = {
    "announce": "http://example.org/a",
    "announce-list": [["http://example.org/a"], ["udp://example.net:80"]],
    "comment": "Seed lists",
    "created by": "mktorrent 1.1",
    "creation date": SECONDS,
    "info": {
        "files": [
            {"length": 5, "path": ["docs", "plån.txt"]},
            {"attr": "p", "length": 9, "path": [".pad", "9"]},
            {"length": 7, "path": ["b"]},
        ],
        "name": "seeds",
        "pieces": bytes(20),
    },
}


def font_file(flavor=None, families=("Lath",), created=SECONDS + 2_082_844_800):
    """More than one family makes a collection."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.ttLib import TTCollection
    from fontTools.ttLib.tables._g_l_y_f import Glyph

    collection = TTCollection()
    for family in families:
        builder = FontBuilder(1000)
        builder.setupGlyphOrder([".notdef", "a"])
        builder.setupGlyf({".notdef": Glyph(), "a": Glyph()})
        builder.setupHorizontalMetrics({".notdef": (0, 0), "a": (0, 0)})
        builder.setupHorizontalHeader()
        names = {"familyName": family, "styleName": {"de": "Fett", "en": "Bold"}}
        builder.setupNameTable(names | {"designer": "Atelier Été", "copyright": "© 2020"})
        builder.updateHead(created=created, modified=0)
        builder.font.flavor, builder.font.recalcTimestamp = flavor, False
        collection.fonts.append(builder.font)
    out = io.BytesIO()
    (collection if len(families) > 1 else collection.fonts[0]).save(out)
    return out.getvalue()


def elf_file(bits=64, order="<", machine=62, flags_1=0):
    word = "Q" if bits == 64 else "I"
    strings = b"\0libm.so.6\0libbean.so.1\0$ORIGIN:/opt/lib\0.comment\0"
    entries = (1, 1, 14, 11, 29, 24, 5, 0x1000 + 600, 0x6FFFFFFB, flags_1, 0, 0)
    dynamic = struct.pack(order + word * len(entries), *entries)
    note = struct.pack(order + "3I", 4, 2, 3) + b"GNU\0\xab\xcd\0\0"

    def segment(kind, at, size):
        layout = "I4xQQ8xQ16x" if bits == 64 else "III4xI12x"
        return struct.pack(order + layout, kind, at, 0x1000 + at, size)

    def section(name_at, at, size):
        layout = "II16xQQ24x" if bits == 64 else "II8xII16x"
        return struct.pack(order + layout, name_at, 1, at, size)

    header = padded(b"\x7fELF" + bytes([bits // 32, 1 if order == "<" else 2, 1]), 16)
    sizes = (len(segment(0, 0, 0)), 3, len(section(0, 0, 0)), 2, 0)
    header += struct.pack(f"{order}HHI3{word}6x5H", 3, machine, 1, 0, 100, 900, *sizes)
    segments = segment(1, 0, 900) + segment(2, 400, len(dynamic)) + segment(4, 700, len(note))
    sections = section(0, 600, len(strings)) + section(41, 800, 9)
    blocks = {100: segments, 400: dynamic, 600: strings, 700: note, 800: b"GCC 12.2\0"}
    for at, block in {**blocks, 900: sections}.items():
        header = header.ljust(at, b"\0") + block
    return header


def apple_file(entries, magic=0x51600):
    table, body = b"", b""
    for kind, content in entries.items():
        table += struct.pack(">3I", kind, 26 + 12 * len(entries) + len(body), len(content))
        body += content
    return struct.pack(">II16xH", magic, 0x20000, len(entries)) + table + body


def apple_single():
    dates = struct.pack(">4i", SECONDS - 946_684_800, -(1 << 31), 0, 0)
    entries = {3: "Café".encode("mac-roman"), 4: b"Menu", 8: dates, 9: padded(b"TEXTttxt", 32)}
    return apple_file(entries | {1: b"Soup of the day\n"})


def apple_double():
    lists = {b"kMDItemWhereFroms": ["https://example.org/a"], b"_kMDItemUserTags": ["Urgent\n6"]}
    table = values = b""
    for key, texts in lists.items():
        name = b"com.apple.metadata:" + key + b"\0"
        value = plistlib.dumps(texts, fmt=plistlib.FMT_BINARY)
        table += padded(struct.pack(">II2xB", 300 + len(values), len(value), len(name)) + name, 4)
        values += value
    # The Finder's entry starts at byte 50 of the file.
    finder = (bytes(34) + struct.pack(">4s30xH", b"ATTR", 2) + table).ljust(250, b"\0")
    return apple_file({9: finder + values, 2: b""}, 0x51607)


SAMPLES = {
    "zip": lambda: [
        zip_file(comment=b"Spring work"),
        zip_file({"META-INF/MANIFEST.MF": b"Built-By: x\n", **FILES}, zipfile.ZIP_BZIP2),
        zip_file(method=zipfile.ZIP_LZMA),
    ],
    "tar": lambda: [tar_file(), tar_file({"n" * 200: b"x", "d": None}, format=tarfile.GNU_FORMAT)],
    "compressed": lambda: [
        gzip_file(b"Words\n", b"a.txt", b"note", b"xx\0\0", SECONDS),
        *(compress(tar_file()) for compress in COMPRESSORS.values()),
    ],
    "7z": lambda: [seven_zip_file(), seven_zip_file({"more": b"x"}, onto=seven_zip_file())],
    "rar": lambda: [rar5_file(), rar3_file(rar3_member(b"a.txt", b"Words\n"))],
    "cpio": lambda: [cpio_file(layout=layout) for layout in CPIO_LAYOUTS],
    "ar": lambda: [ar_file([(b"//", b"long.o/\n"), (b"/0", b"abc"), (b"#1/4", b"b.o\0xyz")])],
    "iso": lambda: [iso_file(joliet=True), iso_file(rock_ridge=True)],
    "deb": lambda: [deb_file(), deb_file(bytes, b"", indexed=False)],
    "rpm": lambda: [rpm_file(), rpm_file(bytes, stripped=True)],
    "torrent": lambda: [bencoded(TORRENT)],
    "font": lambda: [*map(font_file, (None, "woff", "woff2")), font_file(families=("A", "B"))],
    "elf": lambda: [elf_file(), elf_file(32, ">", 20)],
    "applefile": lambda: [apple_single(), apple_double()],
}
