"""What web pages, e-books and SVG drawings share."""
