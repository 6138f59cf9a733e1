"""jgfx dap. Each message is held against the protocol's published schema, as pydevd has it."""
import inspect
import json
import subprocess

import jsonschema
import pytest
from _pydevd_bundle._debug_adapter import pydevd_schema

from stepped import COMPUTE, FRAGMENT, VERTEX, line, record
from tools import BIN, environment

CLASSES = {name: each for name, each in vars(pydevd_schema).items() if hasattr(each, "__props__")}


def definition(described):
    """pydevd keeps each type's properties, and takes those that are required as arguments."""
    parameters = inspect.signature(described).parameters.values()
    return {"type": "object",
            "properties": {name: {"$ref": f"#/definitions/{rule['type']}"}
                           if str(rule.get("type")) in CLASSES else rule
                           for name, rule in described.__props__.items()},
            "required": [each.name for each in parameters
                         if each.default is each.empty and each.name != "kwargs"]}


DEFINITIONS = {name: definition(each) for name, each in CLASSES.items()}


def validate(message):
    word = message.get("event") or (message["command"] if message["success"] else "error")
    name = word[0].upper() + word[1:] + message["type"].title()
    jsonschema.Draft4Validator({**DEFINITIONS[name], "definitions": DEFINITIONS}).validate(message)


class Editor:
    def __init__(self, **capabilities):
        self.process = subprocess.Popen([BIN / "jgfx", "dap"], env=environment(),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.sent, self.received, self.events = 0, 0, []
        self.capabilities = self.ask("initialize", adapterID="jgfx", **capabilities)

    def receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
        assert self.process.stdout.readline() == b"\r\n"
        message = json.loads(self.process.stdout.read(length))
        validate(message)
        self.received += 1
        assert message["seq"] == self.received
        return message

    def ask(self, command, **arguments):
        """The response's body, or its message if it failed."""
        self.sent += 1
        text = json.dumps({"seq": self.sent, "type": "request", "command": command,
                           "arguments": arguments}, default=str).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
        self.process.stdin.flush()
        while (message := self.receive())["type"] == "event":
            self.events.append(message)
        assert (message["request_seq"], message["command"]) == (self.sent, command)
        return message["body"] if message["success"] else message["message"]

    def stack(self):
        return [(each["name"], each["line"])
                for each in self.ask("stackTrace", threadId=1)["stackFrames"]]

    def move(self, command, **arguments):
        """The line that it stops on."""
        self.ask(command, threadId=1, **arguments)
        return self.stack()[0][1]

    def value(self, expression, frame=1):
        body = self.ask("evaluate", expression=expression, frameId=frame, context="repl")
        return body if isinstance(body, str) else body["result"]

    def variables(self, reference):
        return {each["name"]: self.variables(each["variablesReference"])
                if each["variablesReference"] else each["value"]
                for each in self.ask("variables", variablesReference=reference)["variables"]}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.stdout.close()
        assert self.process.wait(timeout=60) == 0


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return record(tmp_path_factory.mktemp("dap"), vertex=VERTEX, fragment=FRAGMENT)


def test_stepping_both_ways(path):
    with Editor() as editor:
        assert editor.capabilities["supportsStepBack"]
        assert "no shader has been launched" in editor.ask("next", threadId=1)
        assert "cannot open" in editor.ask("launch", capture="absent.jgfx", draw=1, at=[4, 3])
        assert "outside the draw's" in editor.ask("launch", capture=path, draw=1, at=[40, 3])
        editor.ask("launch", capture=path, draw="1", at="4, 3")
        editor.move("configurationDone")
        assert [each["event"] for each in editor.events] == ["output", "initialized", "stopped"]
        assert editor.ask("source", sourceReference=1)["content"] == FRAGMENT
        assert [editor.move("next") for _ in range(4)] == \
            [line(mark) for mark in ("first", "spot", "traced", "copied")]
        assert editor.move("stepBack") == line("traced") and editor.value("top") == "0"
        for command in "stepIn", "next", "next", "next", "stepIn":
            editor.move(command)
        assert editor.stack() == [("twice", line("twice")), ("trace", line("nested")),
                                  ("main", line("traced"))]
        assert [editor.value("value"), editor.value("moved", 2), editor.value("top", 3)] == \
            ["1", "(4, 1)", "1"]
        assert "no top in scope" in editor.value("top")
        scopes = {each["name"]: each["variablesReference"]
                  for each in editor.ask("scopes", frameId=2)["scopes"]}
        assert editor.variables(scopes["Locals"]) == {
            "moved": "(4, 1)",
            "hit": {"hit.at": "(0.33333334, 0.6666667)", "hit.count[1]": "7"}}
        assert editor.move("stepOut") == line("nested")
        assert editor.move("stepOut") == line("traced")
        assert editor.move("continue") == line("last") + 1
        assert editor.value("color.zy") == "(0.375, 0.5)"
        editor.move("continue")
        assert editor.events[-1]["event"] == "terminated"
        assert editor.ask("disconnect") == {}


def test_breakpoints_and_the_console(path, tmp_path):
    source = {"path": tmp_path / "a.frag"}
    with Editor() as editor:
        editor.ask("launch", capture=path, draw=1, at=[4, 3], source=source["path"],
                   stopOnEntry=False)
        assert source["path"].read_text() == FRAGMENT
        placed = editor.ask("setBreakpoints", source=source, breakpoints=[
            {"line": line("summed"), "condition": "i >= 2"}, {"line": line("discard")}])
        assert [each["verified"] for each in placed["breakpoints"]] == [True, False]
        editor.ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": line("spot")}])
        editor.ask("setExceptionBreakpoints", filters=["nan"])
        assert editor.move("configurationDone") == line("summed")
        assert (editor.value("i"), editor.value("column")) == ("2", "1")
        assert editor.value(":loop").split()[-5:] == ["3", "35", "3", "1.5", "6"]
        assert editor.move("continue") == line("summed") and editor.value("total") == "3"
        assert editor.move("continue") == line("broken")
        assert editor.events[-1]["body"]["text"] == "This step gives broken = nan"
        assert editor.value("column") == "4"
        assert editor.value(":last spot.x").startswith(f"Line {line('traced')},")
        target, = editor.ask("gotoTargets", source=source, line=line("last"))["targets"]
        assert editor.move("goto", targetId=target["id"]) == line("last")
        for expression, value in {
                "7 / 2 + 7.0 / 2.0": "6.5", "-1u": "4294967295", "1 << 2 + 1": "8",
                "vec3(spot.xy, 1) * .5": "(1.5, 25, 0.5)", "isnan(broken) ? 0x10 : 1e2": "16",
                "distance(spot.xw, vec2(0))": "5", "top > 5 && hits[9].at.x > 0.0": "false",
                "hits[1]": "{3 known}", "tint == vec4(0.25, 0.5, 0.75, 1)": "true"}.items():
            assert editor.value(expression) == value
        for expression, cause in {"spot.q5": "no .q5", "(1": "lacks a )", "spot[4]": "out of range",
                                  "(" * 999: "too deeply", "hits[0].count[0]": "no value"}.items():
            assert cause in editor.value(expression)
        assert editor.move("reverseContinue") == line("summed") and editor.value("i") == "3"


def test_a_workgroup_and_lines_from_zero(tmp_path):
    path = record(tmp_path, compute=COMPUTE)
    (tmp_path / "other.comp").write_text(FRAGMENT)
    with Editor(linesStartAt1=False) as editor:
        editor.ask("launch", capture=path, draw=1, invocation=[5, 2],
                   source=tmp_path / "other.comp")
        editor.move("configurationDone")
        assert "has another text" in editor.events[1]["body"]["output"]
        assert [editor.move("next"), editor.move("next")][1] == line("loaded", COMPUTE) - 1
        assert editor.value(":across t * 2u").split()[-10:] == \
            "0,0,0: 0 2 4 6 0,1,0: 8 10 12 14".split()


def test_input_that_is_not_the_protocol():
    for text, cause in (b"help\n", "Content-Length"), (b"Content-Length: 2\r\n\r\n{x", "not JSON"):
        done = subprocess.run([BIN / "jgfx", "dap"], input=text, capture_output=True)
        assert (done.returncode, done.stdout) == (2, b"") and cause in done.stderr.decode()
