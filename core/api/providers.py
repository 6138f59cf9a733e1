"""Writes, for each OpenGL ES call, the versions and extensions that offer it.

usage: providers.py gl.xml OUTPUT
"""
import sys
import xml.etree.ElementTree as ElementTree
from typing import Dict, List

from registry import supports


def main(registry: str, output: str) -> None:
    root = ElementTree.parse(registry).getroot()
    providers: Dict[str, List[str]] = {}
    for node in root.findall("feature") + root.findall("extensions/extension"):
        if not supports(node, "gles2"):
            continue
        for require in node.findall("require"):
            for command in require.findall("command"):
                if require.get("api", "gles2") == "gles2":
                    providers.setdefault(command.get("name", ""), []).append(node.get("name", ""))
    with open(output, "w", encoding="utf-8") as file:
        for call, names in providers.items():
            file.writelines(f'{{CALL_{call}, "{name}"}},\n' for name in names)


if __name__ == "__main__":
    main(*sys.argv[1:])
