import os
import select
import subprocess

import pytest


@pytest.fixture(scope="session")
def display():
    """The name of an X display of the tests' own."""
    read_end, write_end = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1600x1000x24", "-nolisten", "tcp",
         "-noreset"], pass_fds=[write_end], stderr=subprocess.DEVNULL)
    os.close(write_end)
    try:
        with os.fdopen(read_end) as number:
            assert select.select([number], [], [], 60)[0], "Xvfb did not start"
            yield ":" + number.readline().strip()
    finally:
        server.terminate()
        server.wait(60)
