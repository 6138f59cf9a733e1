"""Writes a C table of the files that every exported program carries.

usage: embed.py OUTPUT [NAME_IN_EXPORT PATH]...
"""
import sys


def main(output: str, *pairs: str) -> None:
    lines, rows = ['#include "replay/output/export/embedded.h"'], []
    for number, (name, path) in enumerate(zip(pairs[::2], pairs[1::2])):
        with open(path, "rb") as source:
            values = ",".join(map(str, source.read()))
        lines.append(f"static const unsigned char file_{number}[] = {{{values}}};")
        rows.append(f'    {{"{name}", file_{number}, sizeof file_{number}}},')
    lines += ["const struct embedded_file embedded_files[] = {", *rows, "    {0}};"]
    with open(output, "w", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
