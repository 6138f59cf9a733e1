"""Runs commands as a user of the Debian package would, who has no checkout and no build folder."""
import functools
import re

from tools import BIN, ROOT, run

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
HIDE = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'


@functools.cache
def hiding():
    """Goes before a command, which then sees those folders empty. Many containers allow no mounts;
    there the folders are only kept out of every search path."""
    command = [*OWN_MOUNTS, "sh", "-c", HIDE, "sh", BIN.parent, ROOT]
    return command if run(*command, "true", status=None, cwd="/").returncode == 0 else []


def run_installed(root, command, **arguments):
    """`root` holds the unpacked package, and stands in for / in the package's own paths."""
    command = re.sub(r"(?<![\w/])/usr/(share|share/doc|lib)/jgfx\b", rf"{root}\g<0>", command)
    return run(*hiding(), "bash", "-e", "-c", command, PATH=f"{root}/usr/bin:/usr/bin:/bin",
               PYTHONPATH=root / "usr/lib/python3/dist-packages", **arguments)
