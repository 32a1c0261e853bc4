"""The index on generated documents. Usage: indexing.py [COUNT]"""

import sys
import tempfile
from pathlib import Path

from inputs import documents
from measure import EXTRACT, INDEX, SEARCH, cost, heading, medians, row


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        documents(small, count // 10)
        documents(large, count)
        cost([INDEX, "--db", f"{small}.db", small])
        reading = cost([EXTRACT, "-R", "--json", "--text", "--children", large]).seconds
        first = cost([INDEX, "--db", f"{large}.db", large]).seconds
        [refresh] = medians([[INDEX, "--db", f"{large}.db", large]], runs=3)
        few, many = medians([[SEARCH, "--db", f"{db}.db", "quokka"] for db in (small, large)], 15)
    heading(f"The index, on {count:,} documents", "Work", "Time", "Compared with", "Ratio")
    for work, seconds, base, base_seconds in (
        ("First run", first, "`extract -R --json --text --children`", reading),
        ("Refresh, nothing changed", refresh, "the first run", first),
        ("Query for a rare word", many, f"the same on {count // 10:,}", few),
    ):
        row(
            work,
            f"{seconds:.3f} s",
            f"{base}, {base_seconds:.3f} s",
            f"{seconds / base_seconds:.3f}",
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
