import pytest

from tools import xvfb

# These cross-build, or fetch or make packages.
NOT_OFFLINE = {"test_bundle", "test_install", "test_remote", "test_report_remote"}


@pytest.fixture(scope="session")
def display():
    with xvfb("1600x1000") as name:
        yield name


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    from browser_chromium import Chromium
    with Chromium(tmp_path_factory.mktemp("chromium")) as opened:
        yield opened


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    from browser_firefox import Firefox
    with Firefox(tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


def pytest_addoption(parser):
    parser.addoption("--first-cases", action="store_true",
                     help="run only the first case of each test that has several")
    parser.addoption("--quick", action="store_true",
                     help="the same, and only tests that need no window and no download")
    parser.addoption("--every", type=int, default=1, metavar="N",
                     help="of the tests that are left, run only each Nth")


def is_quick(item):
    return item.module.__name__ not in NOT_OFFLINE and not item.get_closest_marker("downloads") \
        and not {"board", "display"} & set(item.fixturenames)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = filter(is_quick, items)
    if config.getoption("--quick") or config.getoption("--first-cases"):
        first = {}
        for item in items:
            first.setdefault(item.function, item)
        items[:] = first.values()
    items[:] = items[::config.getoption("--every")]
