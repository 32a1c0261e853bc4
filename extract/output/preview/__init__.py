"""--preview: a gallery of pages that work offline and trust nothing from the files."""
