"""Fails on an include that goes against the order of folders.txt, and so on any cycle too.

usage: check_layers.py [ROOT]
"""
import re
import sys
from pathlib import Path
from typing import Iterator, List, Optional

SOURCES = {".c", ".h", ".cpp", ".hpp", ".S"}
# The inspector knows the protocol, and nothing of GL's calls or of the file.
CORE_FOR_INSPECTOR = {"core/base", "core/protocol"}


def part_of(folder: str) -> str:
    return folder.split("/")[0]


def objection(order: List[str], private: List[str], folder: str, used: str) -> Optional[str]:
    if used not in order:
        return f"{used} is not in folders.txt"
    if used in private and Path(folder).parent != Path(used).parent:
        return f"{used} is private"
    if part_of(used) not in ("core", part_of(folder)):
        return f"{used} belongs to another part"
    if part_of(folder) == "inspector" and part_of(used) == "core" and \
            used not in CORE_FOR_INSPECTOR:
        return f"the inspector does not use {used}"
    return f"{used} comes after {folder}" if order.index(used) > order.index(folder) else None


def faults(root: Path) -> Iterator[str]:
    listing = (root / "folders.txt").read_text("utf-8")
    order = re.findall(r"^[a-z]\S*", listing, re.MULTILINE)
    private = re.findall(r"^(\S+) private$", listing, re.MULTILINE)
    paths = [path for part in {part_of(folder) for folder in order}
             for path in (root / part).rglob("*") if path.suffix in SOURCES]
    for path in sorted(paths):
        name = path.relative_to(root)
        folder = str(name.parent)
        if folder not in order:
            yield f"{name}: its folder is not in folders.txt"
            continue
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            # An include with no slash is of the file's own folder, or generated.
            include = re.match(r'\s*#\s*include\s*["<](.+)/[^/]+[">]', line)
            if include and ('"' in line or (root / include[1]).is_dir()):
                reason = objection(order, private, folder, include[1])
                if reason:
                    yield f"{name}:{number}: {line.strip()}: {reason}"


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
