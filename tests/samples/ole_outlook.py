"""Builders of Outlook messages."""

import struct
from datetime import UTC, datetime

from samples.ole import ole, ticks

SENT = datetime(2009, 4, 22, 14, 36, 33, tzinfo=UTC)


def item(properties, header_size=8, codec=None):
    """Build a storage from property numbers and values. With a codec, its strings are 8-bit."""
    storage, table = {}, bytes(header_size)
    for tag, value in properties.items():
        if isinstance(value, int | datetime):
            kind, number = (3, value) if isinstance(value, int) else (0x40, ticks(value))
        else:
            kind = {str: 0x1E if codec else 0x1F, bytes: 0x102, dict: 0x0D}[type(value)]
            content = value.encode(codec or "utf-16-le") if isinstance(value, str) else value
            storage[f"__substg1.0_{tag:04X}{kind:04X}"], number = content, len(content)
        table += struct.pack("<HHIQ", kind, tag, 6, number)
    return storage | {"__properties_version1.0": table}


def message(properties, recipients=(), attachments=(), codec=None):
    storage = item(properties, 32, codec) | {"__nameid_version1.0": {}}
    for prefix, items in (("recip", recipients), ("attach", attachments)):
        for number, each in enumerate(items):
            storage[f"__{prefix}_version1.0_#{number:08X}"] = item(each, codec=codec)
    return ole(storage)


def full_message():
    properties = {
        0x001A: "IPM.Note",
        0x0037: "Opłaty portowe",
        0x0039: SENT,
        0x0042: "Harbour Office",
        0x0065: "/O=TRUST/OU=FIRST/CN=OFFICE",
        0x5D02: "office@example.org",
        0x0C1A: "Duty Clerk",
        0x0C1F: "clerk@example.org",
        0x1000: "The list is attached.\r\n\r\nPay by May.",
        0x1035: "<1@example.org>",
    }
    recipients = [
        {0x0C15: 1, 0x3001: "'Pilot Station'", 0x3003: "pilots@example.net"},
        {0x0C15: 0x10000001, 0x3001: "tugs@example.net", 0x39FE: "tugs@example.net"},
        {0x0C15: 2, 0x3001: "Treasurer", 0x3003: "/O=TRUST/CN=TREASURER"},
        {0x0C15: 3, 0x3003: "archive@example.org"},
    ]
    attachments = [
        {0x3704: "FEELIS~1.TXT", 0x3707: "fee list.txt", 0x3701: b"Eighty a month.\n"},
        {0x3701: item({0x0037: "Last year", 0x0039: SENT, 0x1000: "It was seventy."}, 24)},
        {0x3707: "plan.doc", 0x370D: "\\\\harbour\\shared\\plan.doc"},
    ]
    return message(properties, recipients, attachments)


def rtf_message():
    from compressed_rtf import compress

    return message({0x1000: " \r\n", 0x1009: compress(rb"{\rtf1\ansi Caf\'e9 is {\b open}\par}")})


def html_message():
    page = "<title>x</title><h1>Причал</h1><img src='file:///C:/Users/clerk/quay.png'>"
    return message({0x1013: page.encode("koi8-r"), 0x3FDE: 20866})


SAMPLES = {"msg": lambda: [full_message(), rtf_message(), html_message()]}
