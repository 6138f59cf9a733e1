"""A report's zip in the inspector, when another machine replays it."""
from board import HOST
from test_remote import board  # noqa: F401
from test_report import needs_reports
from tools import capture, run
from window import Window, needs_inspector


@needs_reports
@needs_inspector
def test_the_marks_come_back_without_being_sent(board, tmp_path, display):  # noqa: F811
    capture(tmp_path / "a.jgfx", "1", "tiles", 4)
    run("jgfx", "report", tmp_path / "a.jgfx", "--draw", 2, "--output", tmp_path / "a.zip")
    with Window(display, tmp_path / "a.zip", "--on", HOST) as window:
        window.expect((2, 0, 100), at_least=500)
        window.expect_none((3, 0, 100), at_least=500)
    assert board.logins == 1
