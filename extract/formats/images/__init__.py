"""The blocks of metadata that picture formats share: Exif, IPTC, Photoshop resources, ICC."""
