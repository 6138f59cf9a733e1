"""Random core and compatibility programs with random ranges. desktop_sweep.py runs more of them.

Each frame ends with a glReadPixels of the window, which replay holds against its own.
"""
import os

import pytest

from desktop_sweep import DIFFERS_WITH_NOTICE, DRIVER_DEPARTS, EXACT, EXACT_WITH_NOTICE, judge

FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-6").split("-"))


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """As in test_random.py."""
    monkeypatch.setenv("LP_NUM_THREADS", "0")


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@pytest.mark.parametrize("profile", ["core", "compatibility"])
def test_random_program(profile, seed):
    result = judge(profile, seed)
    assert result["outcome"] == EXACT or result["outcome"] == EXACT_WITH_NOTICE and \
        all("the texturing or shading of a" in notice for notice in result["notices"]), result


# A batch of blocks that jgfx must not end, a seek back over a swizzle that was set under a push,
# a glClearIndex in a list, an affine matrix over a projective one,
# and two states in which a pixel call of jgfx's crashed Mesa.
@pytest.mark.parametrize("seed", [342, 425, 854, 828, 380, 781])
def test_once_failed(seed):
    assert judge("compatibility", seed)["outcome"] in (EXACT, EXACT_WITH_NOTICE)


def test_points_of_a_multi_draw_under_primitive_restart():
    assert judge("core", 133)["outcome"] == EXACT


@pytest.mark.parametrize("seed, subject", [(157, "glBitmap"), (186, "an empty texture")])
def test_what_cannot_be_repeated_has_a_notice(seed, subject):
    result = judge("compatibility", seed)
    assert result["outcome"] == DIFFERS_WITH_NOTICE
    assert any(subject in notice for notice in result["notices"])


@pytest.mark.parametrize("seed, nudge", [(170, "+textures"), (142, "+sizes"), (333, "+planes")])
def test_the_sweep_tells_a_fault_of_the_driver(seed, nudge):
    assert judge("compatibility", seed)["outcome"] == f"{DRIVER_DEPARTS} ({nudge})"
