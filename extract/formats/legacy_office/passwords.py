"""Opens the workbooks that Excel encrypts with its own fixed password [MS-OFFCRYPTO].

Excel does that to a workbook whose structure is protected, and opens it without asking.
"""

from __future__ import annotations

import io
from xml.parsers.expat import ExpatError

import msoffcrypto  # type: ignore[import-untyped]
from msoffcrypto import exceptions

from extract.formats.damage import parsing
from extract.formats.ole import open_ole
from extract.formats.ole_writer import compound_file
from extract.formats.streams import once_per_file
from extract.limits import PASSWORD_HASH_ROUNDS, PROTECTED_WORKBOOK_BYTES
from extract.model.mapped import Data

_DEFAULT_PASSWORD = "VelvetSweatshop"
_STREAMS = ("Workbook", "EncryptionInfo", "EncryptedPackage")
_DAMAGE = (exceptions.FileFormatError, exceptions.ParseError, ExpatError)
_DAMAGE_BY_ACCIDENT = (AssertionError, LookupError, TypeError, AttributeError)


@once_per_file
def unlocked(data: Data) -> bytes | None:
    """Return the decrypted file, or None if it needs a password of its owner's."""
    root = open_ole(data)
    streams = {name: stream for name in _STREAMS if (stream := root.stream(name))}
    if not streams or sum(map(len, streams.values())) > PROTECTED_WORKBOOK_BYTES:
        return None
    with parsing("the encrypted workbook", (), *_DAMAGE, *_DAMAGE_BY_ACCIDENT):
        # The library trusts the container's sizes, so it is given one that is known to be sound.
        sound_copy = io.BytesIO(b"".join(compound_file(streams)))
        plain = io.BytesIO()
        try:
            file = msoffcrypto.OfficeFile(sound_copy)
            if "EncryptionInfo" not in streams:
                file.load_key(_DEFAULT_PASSWORD)
            elif file.info.get("spinValue", 0) <= PASSWORD_HASH_ROUNDS:
                file.load_key(_DEFAULT_PASSWORD, verify_password=True)
            else:
                return None
            file.decrypt(plain)
        except exceptions.DecryptionError:
            return None
        return plain.getvalue()
