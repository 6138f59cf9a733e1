"""Writes, for each GL call, the versions and then the extensions that offer it.

usage: providers.py gl.xml OUTPUT
"""
import sys
import xml.etree.ElementTree as ElementTree

from generate import MAX_ARGUMENTS
from registry import GL_APIS, required, supports


def main(registry: str, output: str) -> None:
    root = ElementTree.parse(registry).getroot()
    too_long = {node.findtext("proto/name") for node in root.findall("commands/command")
                if len(node.findall("param")) > MAX_ARGUMENTS}
    with open(output, "w", encoding="utf-8") as file:
        for api in GL_APIS:
            for node in root.findall("feature") + root.findall("extensions/extension"):
                version = node.get("number", "0").replace(".", "")
                file.writelines(
                    f'{{CALL_{call}, API_{api.upper()}, {version}, "{node.get("name")}"}},\n'
                    for call in required(node, api, "command")
                    if supports(node, api) and call not in too_long)


if __name__ == "__main__":
    main(*sys.argv[1:])
