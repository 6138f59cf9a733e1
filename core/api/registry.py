"""Reads the calls and enums of OpenGL, OpenGL ES, EGL and GLX from the Khronos XML registry."""
import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from typing import Dict, Iterator, List, Set

# Their specifications cover OpenGL ES, which older registries do not say.
ALSO_IN_ES = {"GL_NV_texture_barrier"}
# What gl.xml describes. Where they have different names for one thing, the first one's is jgfx's.
GL_APIS = ["gles2", "gl", "gles1"]


@dataclass
class Parameter:
    name: str
    ctype: str
    group: str = ""
    length: str = ""

    @property
    def base(self) -> str:
        return re.sub(r"const|struct|\*|\s", "", self.ctype)


@dataclass
class Command:
    name: str
    result: Parameter
    parameters: List[Parameter]
    # The name that the call and all its aliases lead back to.
    family: str
    # "core" for the registry's first API, other APIs' versions, extensions, or "pseudo".
    origins: Set[str] = field(default_factory=set)


@dataclass
class Enum:
    name: str
    value: int
    text: str
    groups: List[str]
    is_bit: bool
    namespace: str
    # For each API that has it, whether a version does, and not only an extension.
    is_core: Dict[str, bool]


def _parameter(node: ElementTree.Element) -> Parameter:
    name = node.findtext("name", "")
    text = "".join(node.itertext())
    return Parameter(name, text[:text.rindex(name)].strip(), node.get("group", ""),
                     node.get("len", ""))


def supports(node: ElementTree.Element, api: str) -> bool:
    """Whether a version or an extension belongs to `api`."""
    return api in node.get("supported", node.get("api", "")).split("|") or \
        (api == "gles2" and node.get("name") in ALSO_IN_ES)


def required(node: ElementTree.Element, api: str, tag: str = "*") -> List[str]:
    """The names that a version or an extension brings to `api`."""
    return [item.get("name", "") for require in node.findall("require")
            if require.get("api", api) == api for item in require.findall(tag)]


class Registry:
    """The part of one registry file that belongs to `apis`: GL_APIS, or "egl" or "glx"."""

    def __init__(self, path: str, apis: List[str]) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.origins: Dict[str, Set[str]] = {}
        self.is_core: Dict[str, Dict[str, bool]] = {}
        for api in apis:
            for feature in self.root.findall("feature"):
                if feature.get("api") == api:
                    self._note_origin(feature, api,
                                      "core" if api == apis[0] else feature.get("name", ""))
            for extension in self.root.findall("extensions/extension"):
                # A protected one is for a platform that is long gone.
                if supports(extension, api) and not (api == "glx" and extension.get("protect")):
                    self._note_origin(extension, api, extension.get("name", ""))

    def _note_origin(self, node: ElementTree.Element, api: str, origin: str) -> None:
        for name in required(node, api):
            self.origins.setdefault(name, set()).add(origin)
            self.is_core.setdefault(name, {}).setdefault(api, node.tag == "feature")

    def commands(self) -> Iterator[Command]:
        """The APIs' calls, and other APIs' names for them, which drivers take on any context."""
        commands = []
        for node in self.root.findall("commands/command"):
            result = _parameter(node.findall("proto")[0])
            name, result.name = result.name, "return"
            alias = node.find("alias")
            commands.append(Command(name, result, [_parameter(p) for p in node.findall("param")],
                                    name if alias is None else alias.get("name", ""),
                                    self.origins.get(name, set())))
        families = {command.family for command in commands if command.origins}
        return (command for command in commands if command.family in families)

    def enums(self) -> Iterator[Enum]:
        for block in self.root.findall("enums"):
            for node in block.findall("enum"):
                name, value = node.get("name", ""), node.get("value", "")
                if name in self.origins and re.fullmatch(r"0x[0-9A-Fa-f]{1,8}|\d+", value):
                    yield Enum(name, int(value, 0), value, node.get("group", "").split(","),
                               block.get("type") == "bitmask", block.get("namespace", ""),
                               self.is_core[name])


def parse_prototype(text: str, origin: str) -> Command:
    """A call with no result, from `name(type name, ...)`."""
    name, _, rest = text.rstrip(")").partition("(")
    parameters = [Parameter(found[2], found[1].strip())
                  for found in re.finditer(r"([^,]+?)(\w+)(?:,|$)", rest)]
    return Command(name, Parameter("return", "void"), parameters, name, {origin})
