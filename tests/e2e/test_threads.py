"""Threads that swap at once, or that hold a lock which the capture needs too."""
import pytest

from test_painter import exact, painting, replayed
from tools import capture, run


@pytest.mark.parametrize("target", ["pbuffer", "window"])
def test_threads_that_swap_their_own_surfaces(target, tmp_path, display):
    capture(tmp_path / "a.jgfx", "4-30", "painter_threads", "second=paints", f"target={target}",
            DISPLAY=display)
    frames = replayed(tmp_path / "a.jgfx")
    assert list(frames) == list(range(4, 31))
    # The swap that ends the first frame may have begun before the range did.
    del frames[4]
    for frame, (verdict, picture) in frames.items():
        # Either thread may be the first of a pair to swap.
        assert verdict == "matches", frame
        assert picture in (painting(frame // 2), painting(frame // 2 + 100)), frame


def test_thread_that_locks_the_display_round_its_calls(tmp_path, display):
    command = "painter_threads", "second=locks", "target=window"
    run(*command, DISPLAY=display)
    # timeout(1) signals its whole process group, so a deadlocked program is not left behind.
    done = run("timeout", "--signal=KILL", 60, "jgfx-capture", "--frames", "3-5", "--output",
               tmp_path / "a.jgfx", "--", *command, DISPLAY=display)
    assert done.stdout == "painted 20\n"
    assert replayed(tmp_path / "a.jgfx") == exact(3, 4, 5)
