from tools import run


def test_unit_tests_pass():
    run("unit_tests")
