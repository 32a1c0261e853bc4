import os
import shutil
import subprocess

import pytest
from command import page, picture, run, write

pytestmark = pytest.mark.usefixtures("here")

SLY = (
    '<script>document.title="ran"</script><img src="http://127.0.0.1:9/a" onerror="1">'
    '<a href="javascript:1">x</a><iframe src="//127.0.0.1:9"></iframe><p style="background:url(x)">'
    '<meta http-equiv="refresh" content="0;url=http://127.0.0.1:9"><base href="http://127.0.0.1:9">'
)


def pages(here):
    return {
        str(path.relative_to(here / "out")): path.read_text()
        for path in here.glob("out/**/*.html")
        if path.is_file()
    }


def test_a_gallery_with_a_page_for_each_file(here):
    names = [
        write("a.html", page(body="<h1>Spring</h1>a <b>high</b> tide")),
        write("p.jpg", picture()),
    ]
    assert run("--preview", "out", *names, "missing").out == "out/index.html\n"
    found = pages(here)
    assert (
        'href="1-a.html/index.html"' in found["index.html"]
        and "No such file" in found["index.html"]
    )
    assert "<h2>Spring</h2>" in found["1-a.html/index.html"]
    assert "a <strong>high</strong> tide" in found["1-a.html/index.html"]
    assert "<dd>64x48</dd>" in found["2-p.jpg/index.html"]
    assert len(list(here.glob("out/2-p.jpg/*.jpg"))) == 2


def test_output_types_fall_through_and_parts_are_made_safe(plugin, here):
    claims = {"signatures": [(0, b"ACME")], "previews": ["image/png", "text/html"]}
    head = f"from extract import *\nCLAIMS = {claims}\n"
    plugin(
        "extractor_a",
        head + "def extract(f, d, p): return p + [Keyword('mimetype', 'application/x-acme')]\n"
        "def preview(f, d, m): raise UnsupportedInput",
    )
    plugin(
        "extractor_b",
        head + "def extract(f, d, p): return p\n"
        "def preview(f, d, mimetype):\n"
        "    if mimetype != 'text/html': raise UnsupportedOutput\n"
        f"    yield Part('main', mimetype, '<a href=\"../../two\">more</a>' + {SLY!r})\n"
        f"    yield Part('../../two', mimetype, 'second' + {SLY!r})\n"
        "    yield Part('run.js', 'text/javascript', '1')",
    )
    assert run("--preview", "out", write("a", "ACME")).returncode == 0
    [second] = set(os.listdir("out/1-a")) - {"index.html"}
    assert f'<a href="{second}">more</a>' in pages(here)["1-a/index.html"]
    for html in pages(here).values():
        assert not any(
            sign in html for sign in ("127.0.0.1", "<script", "javascript", "onerror", "url(")
        )


def test_only_our_own_files_are_replaced(here):
    name = write("a.txt", "words")
    write("out/index.html", "mine")
    assert run("--preview", "out", name).returncode == 2 and pages(here) == {"index.html": "mine"}
    os.unlink("out/index.html")
    run("--preview", "out", name, name)
    write("out/1-a.txt/index.html", "edited")
    assert run("-R", "--preview", "out", ".").returncode == 0
    found = pages(here)
    assert sorted(found) == ["1-a.txt-1/index.html", "1-a.txt/index.html", "index.html"]
    assert found["1-a.txt/index.html"] == "edited"


def test_in_a_browser_pictures_load_and_nothing_from_a_file_runs(here):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="alert(1)">'
    svg += '<script>alert(1)</script><rect width="40" height="40" fill="#f0f"/></svg>'
    sly = page(SLY.replace("<", "&lt;"), SLY)
    run(
        "--preview",
        "out",
        write("p.jpg", picture((300, 200))),
        write("s.svg", svg),
        write("s.html", sly),
    )

    def browse(name, *options):
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={here}/profile"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [chromium, *flags, *options, (here / "out" / name).as_uri()]
        return subprocess.run(command, capture_output=True, text=True, timeout=90).stdout

    dom = browse("3-s.html/index.html", "--dump-dom")
    assert "<title>s.html</title>" in dom and "<script" not in dom and "<iframe" not in dom
    browse("index.html", f"--screenshot={here}/shot.png", "--window-size=1000,600")
    from PIL import Image

    colours = Image.open("shot.png").convert("RGB").getcolors(1 << 20)
    assert sum(n for n, (r, g, b) in colours if r < 9 and 120 < g < 136 and 120 < b < 136) > 5000
    assert sum(n for n, colour in colours if colour == (255, 0, 255)) > 1000


def test_a_gallery_inside_its_own_input_does_not_show_itself(here):
    write("d/a.html", page())
    for _ in range(2):
        assert run("-R", "d", "--preview", "d").returncode == 0
    assert sorted(os.listdir("d")) == [".extract-preview", "1-a.html", "a.html", "index.html"]
