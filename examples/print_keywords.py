import sys, extract  # noqa: E401, I001

plugins = extract.load_default_libraries()
extract.print_keywords(extract.get_keywords(sys.argv[1], plugins))
