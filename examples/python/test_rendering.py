"""A regression check for pytest: a new capture is sound, and looks like one that was right.

usage: GOOD=good.jgfx NEW=new.jgfx python3 -m pytest test_rendering.py
"""
import os
from typing import Iterator

import numpy
import pytest

import jgfx

TOLERANCE = 2  # of 255


@pytest.fixture(scope="module")
def new() -> Iterator[jgfx.Capture]:
    with jgfx.open(os.environ["NEW"]) as capture:
        yield capture


def test_nothing_is_wrong(new: jgfx.Capture) -> None:
    assert [finding.message for finding in new.findings() if finding.severity == "error"] == []


def test_it_looks_as_it_did(new: jgfx.Capture) -> None:
    with jgfx.open(os.environ["GOOD"]) as good:
        for frame in good.frames:
            numpy.testing.assert_allclose(
                new.frame(frame.number).picture().astype(int), frame.picture().astype(int),
                atol=TOLERANCE, err_msg=f"frame {frame.number}")
