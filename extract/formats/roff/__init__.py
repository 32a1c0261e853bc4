"""Manual pages, as groff(7), groff_man(7) and groff_mdoc(7) define them."""
