"""PDF, RTF, PostScript, DVI, DjVu and MOBI files."""

import struct
import zlib
from io import BytesIO

from samples.audio import iff

XMP = (
    b'<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
    b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:publisher><rdf:Bag>'
    b"<rdf:li>Harbour Press</rdf:li></rdf:Bag></dc:publisher></rdf:Description></rdf:RDF>"
    b'</x:xmpmeta><?xpacket end="w"?>'
)
PAGE_TEXT = (
    b"BT /B 20 Tf 72 760 Td (Tide Tables) Tj"
    b" /R 10 Tf 0 -40 Td (The ferry leaves the northern quay at high) Tj"
    b" 0 -12 Td (water, ) Tj /B 10 Tf (weather permitting) Tj /R 10 Tf ( and on time.) Tj"
    b" 0 -30 Td (Dogs travel free.) Tj ET"
)


def stream(content, entries=b""):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(content), content)


def pdf_objects(info=b"/Title(Tides)", catalog=b"", page=b"", content=PAGE_TEXT, pages=1):
    """Return a document's objects by number. The numbers from 10 to 99 are free."""
    kids = range(100, 100 + pages)
    objects = {
        1: b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        2: b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 595 842]>>"
        % (b" ".join(b"%d 0 R" % kid for kid in kids), pages),
        3: b"<<%s>>" % info,
        4: stream(content),
        5: b"<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
        b"/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>>>>>",
    }
    leaf = b"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources 5 0 R%s>>" % page
    return objects | dict.fromkeys(kids, leaf)


def _append_objects(start, objects):
    body, offsets = bytearray(start), {}
    for number, content in sorted(objects.items()):
        offsets[number] = len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    return bytes(body), offsets


def pdf(objects, earlier=b"", trailer=b""):
    """Write objects with a cross-reference table, as a new file or as an update to `earlier`."""
    body, offsets = _append_objects(earlier or b"%PDF-1.4\n", objects)
    table = b"" if earlier else b"0 1\n0000000000 65535 f \n"
    table += b"".join(b"%d 1\n%010d 00000 n \n" % entry for entry in offsets.items())
    if earlier:
        trailer += b"/Prev " + earlier.split()[-2]
    ending = b"trailer\n<</Size 9999/Root 1 0 R/Info 3 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
    return body + b"xref\n" + (table or b"0 0\n") + ending % (trailer, len(body))


def compressed_pdf(objects):
    """Write objects into an object stream, with a predicted cross-reference stream."""
    plain = {number: item for number, item in objects.items() if item.endswith(b"endstream")}
    listing, packed, rows = b"", b"", {}
    for index, number in enumerate(sorted(objects.keys() - plain.keys())):
        listing += b"%d %d " % (number, len(packed))
        packed += objects[number] + b"\n"
        rows[number] = struct.pack(">BIH", 2, 8, index)
    entries = b"/Type/ObjStm/N %d/First %d/Filter/FlateDecode" % (len(rows), len(listing))
    plain[8] = stream(zlib.compress(listing + packed), entries)
    body, offsets = _append_objects(b"%PDF-1.5\n", plain)
    rows |= {n: struct.pack(">BIH", 1, at, 0) for n, at in (offsets | {9: len(body)}).items()}
    table = [bytes(7)] + [rows.get(number, bytes(7)) for number in range(max(rows) + 1)]
    predicted = b"".join(
        b"\2" + bytes((new - old) % 256 for old, new in zip(*table[at : at + 2], strict=True))
        for at in range(len(table) - 1)
    )
    entries = (
        b"/Type/XRef/Size %d/W[1 4 2]/Root 1 0 R/Info 3 0 R/Filter/FlateDecode"
        b"/DecodeParms<</Columns 7/Predictor 12>>" % (len(table) - 1)
    )
    index = stream(zlib.compress(predicted), entries)
    return body + b"9 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n" % (index, len(body))


def encrypted_pdf(plain, password, algorithm="AES-128"):
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=BytesIO(plain))
    writer.encrypt(password, "owner", algorithm=algorithm, permissions_flag=0xFFFFFFEC)
    writer.write(output := BytesIO())
    return output.getvalue()


def pdf_with_picture(content, entries=b"/Filter/DCTDecode", more=None):
    return pdf(pdf_objects() | {20: stream(content, b"/Subtype/Image" + entries)} | (more or {}))


def rich_pdf_objects():
    objects = pdf_objects(
        info=b"/Title(Tides)/Author<FEFF00C50073006100>/Subject(Ferries)/Keywords(sea; quay)"
        b"/Creator(Writer)/Producer(Press)/CreationDate(D:20200102030405+01'00')/Berth(7)"
        b"/Trapped/False",
        catalog=b"/Lang(en-GB)/Version/1.7/Metadata 10 0 R/Outlines<</First 16 0 R>>"
        b"/Names<</EmbeddedFiles<</Kids[<</Names[(key)11 0 R]>>]>>>>"
        b"/OCProperties<</OCGs[13 0 R]/D<</OFF[13 0 R]>>>>",
        page=b"/Annots[<</Subtype/Text/T(Editor)/Contents(Check this)>>"
        b"<</Subtype/Link/Contents(A link)/A<</S/URI/URI(https://example.org/a/b)>>>>"
        b"<</Subtype/Link/A<</S/Launch/F(/C/Users/editor/plan.doc)>>>>"
        b"<</Subtype/Widget/FT/Tx/T(name)/V(Typed in)/Rect[0 0 9 9]>>"
        b"<</Subtype/FileAttachment/FS 14 0 R>>]",
    )
    return objects | {
        10: stream(XMP, b"/Type/Metadata/Subtype/XML"),
        11: b"<</F(fares.txt)/EF<</F 12 0 R/UF 12 0 R>>>>",
        12: stream(zlib.compress(b"Fares rise in May.\n"), b"/Filter/FlateDecode"),
        13: b"<</Type/OCG/Name(Draft prices)>>",
        14: b"<</UF(pinned.txt)/EF<</F 15 0 R>>>>",
        15: stream(b"Pinned to the page.\n"),
        16: b"<</Title(Dogs travel free.)/Next 16 0 R>>",
    }


def rtf(body, header=b""):
    fonts = (
        rb"{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}"
        rb"{\f3\fcharset2 Symbol;}{\f4\cpg1253 Greek;}}"
    )
    return rb"{\rtf1\ansi\ansicpg1252\deff0" + fonts + header + b"\n" + body + b"}"


def rtf_package(name, origin, content):
    def counted(text):
        return struct.pack("<I", len(text)) + text

    native = b"\2\0%s\0%s\0\0\0\3\0" % (name, origin) + counted(origin + b"\0") + counted(content)
    whole = struct.pack("<II", 0x501, 2) + counted(b"Package\0") + bytes(8) + counted(native)
    return rb"{\object\objemb{\*\objclass Package}{\*\objdata " + whole.hex().encode() + b"}}"


def rich_rtf():
    return rtf(
        header=rb"{\stylesheet{\s0 Normal;}{\s1\b heading 1;}}{\*\revtbl{Unknown;}{Editor;}}"
        rb"{\*\generator Writer 2;}{\info{\upr{\title ?}{\*\ud{\title \u1071?}}}{\author \'c5sa}"
        rb"{\*\company Quay \{Co\}}{\keywords sea, quay}{\creatim\yr2020\mo1\dy2\hr3}"
        rb"{\printim\yr0\mo0\dy0}{\nofpages2}{\edmins3}}"
        rb"{\*\userprops{\propname Berth}\proptype3{\staticval 7}}{\*\template C:\\Forms\\a.dot}",
        body=rb"{\header Top\par}\pard\s1 Tides\par\pard A {\b bold} word{\deleted  gone}"
        rb"{\footnote Note}{\v secret}.{\*\atnauthor Reader}{\*\annotation Why?}\par"
        rb'{\field{\*\fldinst INCLUDETEXT "C:\\\\Users\\\\editor\\\\b.doc"}{\fldrslt Shown}}\par'
        rb"\trowd\intbl a\par b\cell c\cell\row\pard"
        rb"{\*\shppict{\pict\jpegblip{\*\blipuid 00ff}4869}}{\nonshppict{\pict\wmetafile8 00}}"
        rb"{\pict\bin3 }{a}" + rtf_package(b"fares.txt", b"D:\\work\\fares.txt", b"Fares.\n"),
    )


POSTSCRIPT = (
    b"%!PS-Adobe-3.0 EPSF-3.0\n%%Title: (Caf\\351 \\(plan\\))\n%%Creator: Draw\n%%+ 2.0\n"
    b"%%CreationDate: (2020-01-02) (03:04:05)\n%%Pages: (atend)\n%%BoundingBox: 10 10 110 60\n"
    b"%%DocumentMedia: Plain 595 842 80 white ()\n%%EndComments\n"
    b"[ /Subject (Quay [/old]) /Author <FEFF00C5> /DOCINFO pdfmark\n" + XMP + b"\n"
    b"%%BeginDocument: placed.eps\n%%Title: Placed\n%%Trailer\n%%Pages: 9\n%%EndDocument\n"
    b"%%Trailer\n%%Pages: 2\n%%EOF\n"
)


def dos_eps(program):
    preview = b"II*\0" + bytes(60)
    header = struct.pack("<6I", 30 + len(preview), len(program), 0, 0, 30, len(preview))
    return b"\xc5\xd0\xd3\xc6" + header + b"\xff\xff" + preview + program


def dvi(*specials):
    units = struct.pack(">III", 25_400_000, 473_628_672, 1000)
    comment = b" TeX output 2020.01.02:0304"
    body = b"\xf7\x02" + units + bytes([len(comment)]) + comment + b"\x8b" + bytes(44)
    for special in specials:
        size = len(special)
        body += (b"\xef" + bytes([size]) if size < 256 else b"\xf2" + size.to_bytes(4)) + special
    body += b"\x8c"
    font = b"\xf3\0" + bytes(12) + b"\0\5cmr10"
    postamble = b"\xf8" + bytes(4) + units + bytes(10) + struct.pack(">H", 3) + font
    return body + postamble + b"\xf9" + struct.pack(">IB", len(body), 2) + b"\xdf" * 5


def djvu(pages=1, annotations=b'(metadata (Author "\\303\\205sa") (year "1999"))', kind=b"ANTa"):
    info = iff(b"INFO", struct.pack(">HHBB", 640, 480, 26, 0) + b"\x2c\x01\x16\x01")
    page = iff(b"FORM", b"DJVU" + info + iff(kind, annotations))
    book = iff(b"FORM", b"DJVM" + iff(b"DIRM", b"\x81\0\0") + page * pages)
    return b"AT&T" + (page if pages == 1 else book)


def mobi(encryption=0):
    entries = [(100, "Åsa".encode()), (105, b"Tides, high"), (104, b"9780000000002")]
    entries.append((201, bytes(4)))
    exth = b"".join(struct.pack(">II", kind, len(value) + 8) + value for kind, value in entries)
    exth = b"EXTH" + struct.pack(">II", len(exth) + 12, len(entries)) + exth
    header = bytearray(248)
    struct.pack_into(">H6xH2xH2x4sIII4xI", header, 0, 2, 1, encryption, b"MOBI", 232, 2, 65001, 6)
    struct.pack_into(">III12xI16xI", header, 84, 248 + len(exth), 5, 0x809, 2, 0x40)
    struct.pack_into(">H", header, 0xF2, 3)
    # "ebb" is repeated by a back reference; then come the two trailing entries.
    text = b"<h1>Tides</h1><p>ebb \x80\x20\xe1t \x02\xc3\x85</p>" + b"\0" + b"ab\x83"
    records = [bytes(header) + exth + b"Tides", text, b"\xff\xd8\xffcover"]
    start, index = 78 + 8 * len(records), b""
    for record in records:
        index += struct.pack(">I4x", start)
        start += len(record)
    head = struct.pack(">36xII16x8s8xH", 1_577_934_245, 0, b"BOOKMOBI", len(records))
    return head + index + b"".join(records)


def _pdf_samples():
    plain = pdf(rich_pdf_objects())
    photo = b"\xff\xd8\xff\xe1\0\2\xff\xd9"
    return [
        pdf({3: b"<</Title(Later)>>"}, plain),
        compressed_pdf(rich_pdf_objects()),
        pdf_with_picture(photo, b"/Filter/DCTDecode/Metadata 21 0 R", {21: stream(XMP)}),
    ]


SAMPLES = {
    "pdf": _pdf_samples,
    "rtf": lambda: [rich_rtf()],
    "ps": lambda: [POSTSCRIPT, dos_eps(POSTSCRIPT)],
    "dvi": lambda: [dvi(b"pdf:docinfo<</Title(Tides)>>", b"papersize=210mm,297mm")],
    "djvu": lambda: [djvu(), djvu(pages=3)],
    "mobi": lambda: [mobi()],
}
