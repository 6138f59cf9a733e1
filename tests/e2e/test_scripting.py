"""What scripts rely on: slips are named or refused, and findings set the exit status."""
import json
import subprocess

import pytest

from tools import BIN, UNKNOWN_FIELD, ask, capture, environment, run


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """A 320x240 picture whose draw 5 fails the depth test."""
    path = tmp_path_factory.mktemp("scripting") / "house.jgfx"
    capture(path, "1", "planted_bug", "depth_function", options=["--exit"])
    return path


def serve(path, *requests):
    """The replies to requests that have no payload, and what was said on standard error."""
    done = subprocess.run([BIN / "jgfx", "serve", path], env=environment(), text=True, check=True,
                          input="\n".join(map(json.dumps, requests)), capture_output=True)
    return [json.loads(line) for line in done.stdout.splitlines()[1:]], done.stderr


def test_an_unknown_field_is_named_and_the_answer_stays(house):
    image = {"query": "image", "histogram": True}
    (plain, slipped, failed), said = serve(
        house, {**image, "id": 1, "frame": 1}, {**image, "textur": 1, "\033[2J": 0, "a b": 1},
        {"query": "state", "frame": 9, "Draw": 1})
    assert "unknown_fields" not in plain and slipped["result"] == plain["result"]
    assert slipped["unknown_fields"] == [{"field": "textur", "nearest": "texture"},
                                         {"field": "\033[2J", "nearest": None},
                                         {"field": "a b", "nearest": None}]
    assert failed["error"] and failed["unknown_fields"] == [{"field": "Draw", "nearest": "draw"}]
    assert 'the image query has no field "textur", so it was ignored. Did you mean "texture"?' \
        in said and "\033" not in said


def test_a_misspelt_query_gets_the_nearest(house):
    assert serve(house, {"query": "findigns"})[0][0]["error"].endswith('mean "findings"?')


def test_many_unknown_fields_are_named_in_part(house):
    (reply,), said = serve(house, {"query": "info", **{f"f{n}": 0 for n in range(50000)}})
    assert len(reply["unknown_fields"]) == said.count(UNKNOWN_FIELD) == 32


def test_unknown_fields_inside_edits_are_named(house):
    edits = {"skip_draw": [], "skip_draws": [{"draw": 1}, {"draw": 2, "lats": 3}],
             "set": [{"name": "GL_DEPTH_FUNC", "value": "less", "drw": 5}]}
    done = run("jgfx", "findings", house, "--edits", json.dumps(edits), "--json")
    answer = json.loads(done.stdout)
    assert {item["field"]: item["nearest"] for item in answer["unknown_fields"]} == {
        "skip_draw": "skip_draws", "skip_draws[1].lats": "last", "set[0].drw": "draw"}
    assert done.stderr.count(UNKNOWN_FIELD) == 3
    assert "depth_test" not in [finding["code"] for finding in answer["findings"]]


def test_edits_from_a_file_with_a_byte_order_mark(house):
    answer = ask("findings", house, "--edits", '\ufeff{"skip_draws": [{"draw": 5}]}\r\n')
    assert answer["draws_checked"] == ask("findings", house)["draws_checked"] - 1


@pytest.mark.parametrize("options, status", [
    ([], 0), (["--fail-on", "error"], 1), (["--fail-on= Warning"], 1),
    (["--fail-on", "warning", "--ignore", "depth_test"], 0),
    (["--fail-on", "error", "--ignore", "scissor"], 1),
    (["--fail-on", "error", "--ignore", "scissor,", "Depth-Test", "--ignore", "slow_frame"], 0),
    (["--fail-on", "error", "--set", "5:GL_DEPTH_FUNC=less"], 0)])
def test_findings_set_the_exit_status(house, options, status):
    run("jgfx", "findings", house, *options, status=status)


def test_a_warning_fails_only_on_warnings(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "planted_bug", "stride", options=["--exit"])
    run("jgfx", "findings", tmp_path / "a.jgfx", "--fail-on", "error")
    run("jgfx", "findings", tmp_path / "a.jgfx", "--fail-on", "warning", status=1)


def test_ignored_findings_are_counted(house):
    whole, less = (ask("findings", house, *options) for options in ([], ["--ignore", "DEPTH_TEST"]))
    assert less["findings"] == [one for one in whole["findings"] if one["code"] != "depth_test"]
    assert (whole["ignored"], less["ignored"]) == (0, 1)


@pytest.mark.parametrize("words, said", [
    ("findings --ignore scissor,depth_tset", '"depth_tset" to ignore. Did you mean "depth_test"?'),
    ("findings --fail-on all", "--fail-on takes error, warning or performance"),
    ("replay --skip-draw 1,000", "--skip-draw '1,000': a comma separates numbers"),
    ("replay --skip-draw 1:2-1,000", "write large numbers without one"),
    ("replay --set GL_VIEWPORT=0,0,1,080", "write large numbers without one"),
    ("pixel --at 1,000", "write large numbers without one"),
    ("step --draw 2 --invocation 1,024", "write large numbers without one"),
    ("texture --range 1,000 --output a.png", "write large numbers without one"),
    ("reduce --pixels 1,000,4,4", "write large numbers without one"),
    ("report --bookmark 1,000 --output a.zip", "write large numbers without one"),
    ("trim --redact --keep texture:1,000", "write large numbers without one"),
    ("pixel --at 320,0", "outside"), ("probe --draw 2 --at 0,240", "outside"),
    ("step --draw 2 --at 320,240", "outside"),
    ("report --at 320,239 --output a.zip", "pixel 320,239 is outside the 320x240 picture"),
    ("report --draw 2 --at 0,240 --output a.zip", "pixel 0,240 is outside the 320x240 picture")])
def test_a_slip_is_refused(house, tmp_path, words, said):
    command, *options = words.split()
    assert said in run("jgfx", command, house, *options, status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_list_of_draws_may_have_spaces(house):
    assert ask("replay", house, "--skip-draw", "2,", "3") == \
        ask("replay", house, "--skip-draw", "2-3")
