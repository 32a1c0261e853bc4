"""Writes the pages that are made from the code: formats.md, keywords.md and limits.md."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from extract import KEYWORD_TYPES, limits
from extract.registry.claims import read_claims, read_summary

ROOT = Path(__file__).parent.parent
NOTICE = "<!-- Made from the code by `make docs`. -->"
FUNCTIONS = ("text", "children", "hidden", "preview")


@cache
def _tree(path: Path) -> ast.Module:
    return ast.parse(path.read_bytes())


def _format_modules(node: ast.AST) -> Iterator[tuple[str, Path, str]]:
    """Yield what is imported from extract.formats: local name, file, and name in that file."""
    for statement in ast.walk(node):
        if isinstance(statement, ast.ImportFrom) and "extract.formats" in (statement.module or ""):
            base = ROOT.joinpath(*str(statement.module).split("."))
            for alias in statement.names:
                local = alias.asname or alias.name
                if (module := base / f"{alias.name}.py").exists():
                    yield local, module, ""
                else:
                    file = base / "__init__.py" if base.is_dir() else base.with_suffix(".py")
                    yield local, file, alias.name


def _defines(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name))
    return any(n.id == name and isinstance(n.ctx, ast.Store) for n in stored)


def _type_names(node: ast.AST) -> Iterator[str]:
    """Yield the keyword types that the code states, as opposed to names that it only looks up."""
    looked_up: list[ast.AST | None] = []
    for part in ast.walk(node):
        if isinstance(part, ast.Compare):
            looked_up += ast.walk(part)
        elif isinstance(part, ast.Subscript):
            looked_up.append(part.slice)
        elif isinstance(part, ast.Call) and not ast.unparse(part.func).endswith("Keyword"):
            looked_up += part.args[:1] if isinstance(part.func, ast.Attribute) else []
        elif isinstance(part, ast.JoinedStr) and re.fullmatch(r"f'\{\w+\} \w+'", ast.unparse(part)):
            ending = ast.unparse(part).split()[-1].rstrip("'")  # as in f"{kind} codec"
            yield from (f"{kind} {ending}" for kind in ("audio", "video", "subtitle"))
        elif isinstance(part, ast.Constant) and part.value in KEYWORD_TYPES:
            yield from [] if part in looked_up else [str(part.value)]


@cache
def _uses(path: Path, name: str) -> tuple[set[str], set[tuple[Path, str]]]:
    """Return the types that one definition states, and the other definitions that it uses."""
    imported = {local: (file, inner) for local, file, inner in _format_modules(_tree(path))}
    types: set[str] = set()
    used = {imported[name]} if name in imported else set()
    for statement in _tree(path).body:
        if not _defines(statement, name):
            continue
        types.update(_type_names(statement))
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                used.add((path, node.id))
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in imported:
                used.add((imported[ast.unparse(node.value)][0], node.attr))
    return types, used


def _types_of(plugin: Path) -> list[str]:
    found: set[str] = set()
    seen = {(plugin, function) for function in ("extract", "hidden", "stream")}
    if "__import__" in plugin.read_text("utf-8"):  # it loads each kind's module by name
        for package in {file.parent for _, file, _ in _format_modules(_tree(plugin))}:
            modules = [] if package.name == "formats" else package.glob("*.py")
            seen |= {(module, name) for module in modules for name in ("keywords", "hidden")}
    waiting = list(seen)
    while waiting:
        types, used = _uses(*waiting.pop())
        found |= types
        waiting += used - seen
        seen |= used
    return [name for name in KEYWORD_TYPES if name in found and name != "mimetype"]


def formats() -> Iterator[str]:
    yield f"""# Formats

{NOTICE}

Each plugin, with the [keyword types](keywords.md) that it can report besides `mimetype`. A list
includes all that the shared readers it uses, such as those of XMP and of song tags, know.
Files are recognised by their content; an extension is only a further hint. A plugin without
a `preview` of its own gets one made from the picture, or from the cover and the text."""
    for path in sorted((ROOT / "plugins").glob("extractor_*.py")):
        claims = read_claims(str(path))
        yield f"\n## {path.stem.removeprefix('extractor_')}\n\n{read_summary(str(path))}\n"
        functions = [f for f in FUNCTIONS if any(_defines(s, f) for s in _tree(path).body)]
        for label, items in (
            ("Extensions", claims.get("extensions")),
            ("Also gives", functions),
            ("Types", _types_of(path)),
        ):
            if items:
                yield f"- {label}: {', '.join(items)}"
        if not claims.get("default", True):
            yield "- Off by default"


def keywords() -> Iterator[str]:
    yield f"""# Keyword types

{NOTICE}

One fact has one type in every format. `-p`, `-x`, clauses and queries take a type's name or alias
in any case, with `_` for a space if you like.

- Dates are ISO 8601, with a zone only where the file states or its format defines one. A date that
  could be read two ways, such as 01/02/2024, is kept as `unknown date`.
- JSON and CSV hold numbers in the unit below. Lines spell a few for people, as in `0:03:25.300`,
  `1/320 s` and `F8`.
- A file has at most one keyword of a *single* type. `--leaks` shows the *personal* ones. The index
  stores *unsearched* ones, but finds nothing by them.

| Type | Kind | Unit | Traits | Aliases |
|---|---|---|---|---|"""
    for name, each in KEYWORD_TYPES.items():
        traits = ["single"] * each.single + ["personal"] * each.personal
        traits += ["unsearched"] * (not each.searched)
        cells = (name, each.kind, each.unit, ", ".join(traits), ", ".join(each.aliases))
        yield f"| {' | '.join(cells)} |"


def _amount(name: str) -> str:
    value = getattr(limits, name)
    for unit, size in (("GB", limits.GB), ("MB", limits.MB), ("KB", limits.KB)):
        if name.endswith("BYTES") and value >= size:
            return f"{value / size:g} {unit}"
    return f"{value:,}"


def all_limits() -> Iterator[str]:
    yield f"""# Limits

{NOTICE}

Past a limit, the file's record gets an error, unless the row says otherwise. Other files are not
affected. A MB is 2^20 bytes."""
    source = Path(limits.__file__).read_text("utf-8")
    entry = r"^# --- (.+)|^((?:# .+\n)+)([A-Z0-9_]+) ="
    for title, comment, name in re.findall(entry, source, re.M):
        if title:
            yield f"\n## {title}\n\n| Limit | Of what |\n|---|---|"
        else:
            yield f"| {_amount(name)} | {' '.join(line[2:] for line in comment.splitlines())} |"


PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "formats.md": formats,
    "keywords.md": keywords,
    "limits.md": all_limits,
}

if __name__ == "__main__":
    for page, lines in PAGES.items():
        (ROOT / "docs" / page).write_text("\n".join(lines()) + "\n", "utf-8")
