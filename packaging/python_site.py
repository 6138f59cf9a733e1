"""Prints the folder, under an installation's prefix, where Python looks for a .pth file."""
import site
import sys
from pathlib import Path

prefix = Path(sys.argv[1])
version = f"python{sys.version_info.major}.{sys.version_info.minor}"
# Debian's Python has its own name for it in /usr/local. A virtual environment has its own version.
folders = [Path(folder) for folder in site.getsitepackages()
           if Path(folder).parent == prefix / "lib" / version]
if (prefix / "bin/python3").exists():
    folders += sorted(prefix.glob("lib/python3.*/site-packages"))
print((folders or [prefix / "lib" / version / "site-packages"])[0], end="")
