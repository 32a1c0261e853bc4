"""Our speed beside that of GNU extract, ExifTool and Kreuzberg. Usage: peers.py CORPUS"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import EXIFTOOL, EXTRACT, GNU_EXTRACT, files_in, heading, medians, python, row

SINGLE_KINDS = (".doc", ".docx", ".jpg", ".png", ".mp3")
KREUZBERG = """
import sys, kreuzberg
config = kreuzberg.ExtractionConfig(use_cache=False)
for name in sys.argv[1:]:
    try:
        print(kreuzberg.extract_file_sync(name, config=config).content)
    except Exception as error:
        print(error)
"""


def compare(work: str, peer: str, ours: float, theirs: float) -> None:
    row(work, peer, f"{ours * 1000:,.0f} ms", f"{theirs * 1000:,.0f} ms", f"{theirs / ours:.2f}x")


def typical(files: list[Path], kind: str) -> Path:
    """Return the file of median size among those with this extension."""
    of_kind = sorted((f for f in files if f.suffix == kind), key=lambda f: f.stat().st_size)
    return of_kind[len(of_kind) // 2]


def batches(files: list[Path]) -> None:
    ours, alone, gnu, exiftool = medians(
        [
            [*start, *files]
            for start in ([EXTRACT], [EXTRACT, "-j1"], [GNU_EXTRACT, "-i"], EXIFTOOL)
        ],
        runs=3,
    )
    peer = "GNU `extract -i`" if gnu < exiftool else "`exiftool -fast2 -j`"
    compare(f"{len(files):,} files", peer, ours, min(gnu, exiftool))
    compare("The same with `-j 1`", peer, alone, min(gnu, exiftool))
    documents = [file for file in files if file.parent.name == "document"]
    ours, theirs = medians([[EXTRACT, "--text", *documents], python(KREUZBERG, *documents)], runs=5)
    compare(f"`--text`, {len(documents):,} documents", "Kreuzberg", ours, theirs)


def single_files(files: list[Path]) -> None:
    times = []
    for kind in SINGLE_KINDS:
        file = typical(files, kind)
        times.append(medians([[EXTRACT, file], [GNU_EXTRACT, file], ["exiftool", file]], runs=41))
        compare(f"One {kind} file", "GNU `extract`", *times[-1][:2])
    ours, gnu, exiftool = map(geometric_mean, zip(*times, strict=True))
    compare("Geometric mean of those", "GNU `extract`", ours, gnu)
    compare("The same", "`exiftool`", ours, exiftool)
    pdf = typical(files, ".pdf")
    ours, pypdf, gnu = medians(
        [[EXTRACT, pdf], python("import pypdf"), [GNU_EXTRACT, pdf]], runs=41
    )
    compare("One PDF", "`import pypdf` alone", ours, pypdf)
    compare("The same", "GNU `extract`", ours, gnu)


def main(corpus: Path) -> None:
    heading("Beside the peers", "Work", "Peer", "Ours", "Theirs", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(5):
            for subfolder in filter(Path.is_dir, corpus.iterdir()):
                target = Path(folder, str(copy), subfolder.name)
                shutil.copytree(subfolder, target, copy_function=shutil.copyfile)
                target.chmod(0o700)
        batches(files_in(Path(folder)))
    single_files(files_in(corpus))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
