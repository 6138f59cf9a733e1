"""Applies rules/*.txt to the registry's calls: what each argument is and how long its data is."""
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Dict, List, Optional, Tuple

from registry import Command, Parameter, parse_prototype

# Registry type -> (value type in core/api/call.h, C type that passes it).
SCALARS: Dict[str, Tuple[str, str]] = {
    name: kind for names, kind in [
        ("GLenum EGLenum", ("ENUM", "uint32_t")),
        ("GLbitfield", ("BITS", "uint32_t")),
        ("GLboolean", ("BOOL", "uint8_t")),
        ("EGLBoolean Bool", ("BOOL", "uint32_t")),
        ("GLint GLsizei GLfixed GLclampx EGLint EGLNativeFileDescriptorKHR int int32_t Status",
         ("INT", "int32_t")),
        ("GLshort", ("INT", "int16_t")),
        ("GLbyte", ("INT", "int8_t")),
        ("GLuint GLhandleARB unsignedint GLXVideoDeviceNV", ("UINT", "uint32_t")),
        ("GLushort GLhalfNV", ("UINT", "uint16_t")),
        ("GLubyte GLchar GLcharARB char void", ("UINT", "uint8_t")),
        ("GLintptr GLsizeiptr EGLAttrib EGLAttribKHR EGLnsecsANDROID GLint64 GLint64EXT int64_t",
         ("INT", "int64_t")),
        ("GLintptrARB GLsizeiptrARB GLvdpauSurfaceNV", ("INT", "int64_t")),
        ("GLuint64 GLuint64EXT EGLTime EGLTimeKHR EGLTimeNV EGLuint64KHR EGLuint64NV unsignedlong",
         ("UINT", "uint64_t")),
        ("GLfloat GLclampf float", ("FLOAT", "float")),
        ("GLdouble GLclampd",  ("DOUBLE", "double")),
    ] for name in names.split()
}
# Rule -> shape in core/api/call.h. After a colon comes the parameter that holds the count or key.
SHAPES = {
    "array": "ARRAY", "by-pname": "BY_PNAME", "string": "STRING", "strings": "STRINGS",
    "pixels": "PIXELS", "one-pixel": "ONE_PIXEL", "unpack-bytes": "UNPACK_BYTES",
    "pack-pointer": "PACK_POINTER", "indices": "INDICES", "offset": "OFFSET",
    "attrib-list": "ATTRIB_LIST", "out-first": "ARRAY",
}
VALUE_TYPES = {"enum": "ENUM", "maybe-enum": "MAYBE_ENUM", "location": "LOCATION",
               "block-index": "BLOCK_INDEX"}


@dataclass
class Argument:
    name: str
    ctype: str
    type: str = "HANDLE"
    shape: str = "SCALAR"
    element: str = "uint8_t"
    group: str = ""
    object: str = "NONE"
    count_index: int = -1
    second_index: int = -1
    factor: int = 1
    is_output: bool = False


@dataclass
class Call:
    name: str
    canonical: str
    flags: List[str]
    result: Argument
    arguments: List[Argument]
    command: Command


def plain_argument(parameter: Parameter) -> Argument:
    """What the C type alone tells. Every pointer and handle stays opaque."""
    argument = Argument(parameter.name, "void *", group=parameter.group)
    if parameter.ctype == "void":
        argument.type, argument.ctype = "VOID", "void"
    elif "*" in parameter.ctype:
        argument.ctype = "const void *" if parameter.ctype.startswith("const") else "void *"
    elif parameter.base in SCALARS:
        argument.type, argument.ctype = SCALARS[parameter.base]
    elif parameter.base == "GLsync":
        argument.object = "SYNC"
    if argument.type != "VOID":
        argument.element = argument.ctype
    return argument


def default_rule(command: Command, parameter: Parameter) -> str:
    """The rule for a pointer that the rules do not mention; stops the build if none is clear."""
    is_const = parameter.ctype.startswith("const")
    uniform = re.fullmatch(r"gl(?:Program)?Uniform(Matrix)?(\d)(?:x(\d))?\w+v", command.name)
    if uniform:
        rows = int(uniform[3] or uniform[2]) if uniform[1] else 1
        return f"array:count*{int(uniform[2]) * rows}"
    if parameter.name == "return":
        return "opaque"
    if parameter.base in ("GLchar", "GLcharARB", "char") and parameter.ctype.count("*") == 1:
        return "string" if is_const else "string:bufSize"
    if command.name.startswith("egl"):
        return "opaque"
    if command.name.startswith("glGet") and not is_const:
        return "out-first"
    if re.fullmatch(r"\w+(\*\d+)?", parameter.length):
        return "array:" + parameter.length
    raise SystemExit(f"rules: no rule says what {command.name}'s pointer {parameter.name} is")


def apply_shape(argument: Argument, parameter: Parameter, rule: str, names: List[str]) -> None:
    kind, *operands = rule.split(":")
    if kind == "opaque":
        return
    argument.shape = SHAPES[kind]
    argument.is_output = not parameter.ctype.startswith("const") and \
        kind not in ("pack-pointer", "attrib-list")
    argument.type, argument.element = SCALARS[parameter.base]
    if parameter.base == "void":
        argument.type = "BYTES"
    if operands:
        count, _, factor = operands[0].partition("*")
        if count.isdigit():
            argument.factor = int(count)
        else:
            argument.count_index, argument.factor = names.index(count), int(factor or 1)
    if len(operands) > 1:
        argument.second_index = names.index(operands[1])
    if kind == "out-first":
        # A query that was given no room writes nothing.
        limits = [name for name in ("bufSize", "maxCount", "count") if name in names]
        if limits and parameter.name not in ("length", "count", "size", "type"):
            argument.second_index = names.index(limits[0])


class Rules:
    def __init__(self, folder: str) -> None:
        self.lines: Dict[str, List[List[str]]] = {"calls": []}
        # The common rules come last, so that the others can make exceptions to them.
        for path in sorted(Path(folder).glob("*.txt"), key=lambda p: (p.stem == "common", p)):
            lines = [words for words in map(str.split, path.read_text("utf-8").splitlines())
                     if words and not words[0].startswith("#")]
            for word, *rest in lines:
                self.lines.setdefault(word, []).append(rest)
        self.es_origins = {"core", "pseudo", "joined"}.union(
            *(w for k, *w in lines if k == "extension"))
        self.origins = self.es_origins.union(*self.lines["extension"])
        self.supported = re.compile("|".join(sum(self.lines["calls"], [])))
        self.arg_rules = [(re.compile(call), re.compile(name), rule)
                          for call, name, rule in self.lines["arg"]]
        self.flag_rules = [(flag, re.compile(pattern)) for flag, pattern in self.lines["flag"]]
        self.families: Dict[str, List[Command]] = {}
        # A named call's twin, and then its selectors.
        self.named: Dict[str, List[str]] = {}

    def is_supported(self, command: Command) -> bool:
        return bool(command.origins & self.origins or self.supported.fullmatch(command.name))

    def own_commands(self, listed: Dict[str, Command]) -> List[Command]:
        """The calls that the registries do not hold."""
        own = [parse_prototype(" ".join(words), origin)
               for origin in ("pseudo", "joined", "xlib") for words in self.lines[origin]]
        return own + [replace(listed[model], name=name) for name, model in self.lines["unlisted"]]

    def _canonical(self, command: Command, commands: Dict[str, Command]) -> Command:
        """The supported call that this one is another name for, or itself. Where OpenGL ES has
        a name for it, that is the one."""
        family = command.family
        for pattern, suffix in self.lines["alias"]:
            if re.fullmatch(pattern, command.name):
                family = command.name[:-len(suffix)]
        for name, same in self.lines["same"]:
            if name == command.name:
                family = same
        relatives = [commands[family]] if family in commands else []
        relatives += self.families.get(family, [])
        supported = sorted(filter(self.is_supported, relatives),
                           key=lambda other: not other.origins & self.es_origins)
        return supported[0] if supported and "core" not in command.origins else command

    def _rule(self, command: Command, parameter: Parameter) -> Optional[str]:
        for call, name, rule in self.arg_rules:
            if name.fullmatch(parameter.name) and call.fullmatch(command.name):
                return rule
        return None

    def _argument(self, command: Command, parameter: Parameter) -> Argument:
        argument = plain_argument(parameter)
        names = [p.name for p in command.parameters]
        rule = self._rule(command, parameter)
        if rule == "plain":
            rule = None
        if rule and rule.startswith("group:"):
            argument.group, rule = rule[len("group:"):], None
        if rule and rule.startswith("object"):
            kind, operand = rule.split(":")
            argument.object = operand.upper() if kind == "object" else "BY_ENUM"
            if kind == "object-by":
                argument.second_index = names.index(operand)
            rule = None
        if rule in VALUE_TYPES:
            if argument.type != "FLOAT":
                argument.type = VALUE_TYPES[rule]
        elif "*" in parameter.ctype:
            apply_shape(argument, parameter, rule or default_rule(command, parameter), names)
        return argument

    def classify_all(self, commands: Dict[str, Command]) -> List[Call]:
        """Sorted, so that a name is found by bisection."""
        for command in commands.values():
            self.families.setdefault(command.family, []).append(command)
        self._find_twins(commands)
        return [self._classify_named(commands[name]) if name in self.named else
                self._classify(commands[name], commands) for name in sorted(commands)]

    def _find_twins(self, commands: Dict[str, Command]) -> None:
        for pattern, template, *selectors in self.lines["named"]:
            for found in filter(None, map(re.compile(pattern).fullmatch, commands)):
                twin = commands.get(found.expand(template))
                if twin and self.is_supported(self._canonical(twin, commands)):
                    self.named.setdefault(found[0], [twin.name, *selectors])

    def _classify_named(self, command: Command) -> Call:
        """Its data goes with its twin."""
        has_data = "each" in self.named[command.name]
        return Call(command.name, command.name, ["NOT_REPLAYED"], plain_argument(command.result),
                    [self._argument(command, p) if has_data or "*" not in p.ctype else
                     plain_argument(p) for p in command.parameters], command)

    def _classify(self, command: Command, commands: Dict[str, Command]) -> Call:
        # A window system's calls are shown and never replayed, so each keeps its own name.
        system = [flag for flag, pattern in self.lines["window-system"]
                  if re.fullmatch(pattern, command.name)]
        model = command if system else self._canonical(command, commands)
        flags = sorted({flag for flag, pattern in self.flag_rules if pattern.fullmatch(model.name)})
        flags += system + ["NOT_REPLAYED"] * len(system) + \
            ["PSEUDO"] * ("pseudo" in command.origins)
        if system or self.is_supported(model):
            return Call(command.name, model.name, flags, self._argument(model, model.result),
                        [self._argument(model, p) for p in model.parameters], command)
        is_query = re.match("gl(Get|Is)", command.name)
        return Call(command.name, command.name,
                    ["NOT_REPLAYED", "UNLISTED" if is_query else "UNSUPPORTED"],
                    plain_argument(command.result),
                    [plain_argument(p) for p in command.parameters], command)
