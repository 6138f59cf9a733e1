"""A capture holds only what its frames read, replays exactly, and says what it lacks."""
import pytest

from tools import ask, capture, run

PROGRAMS = ["sparing", "desktop_sparing"]
NAMES = run("sparing", "--list").stdout.split()


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    made = {}

    def get(name, program="sparing", *options):
        if (name, program, options) not in made:
            path = made[name, program, options] = tmp_path_factory.mktemp(name) / "a.jgfx"
            capture(path, "5-7", program, name, options=options)
        return made[name, program, options]
    return get


def expect_exact_replay(path):
    replay = ask("replay", path)
    assert replay["notices"] == []
    assert {frame["verdict"] for frame in replay["frames"]} == {"matches"}


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("name", NAMES)
def test_replay_is_exact(name, program, captured):
    expect_exact_replay(captured(name, program))
