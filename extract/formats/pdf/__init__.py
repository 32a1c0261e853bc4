"""PDF, as ISO 32000 describes it. pypdf reads the objects, and PDFium the pages."""
