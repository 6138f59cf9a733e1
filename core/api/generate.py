"""Writes the C tables, entry points and thunks for every call.

usage: generate.py gl.xml egl.xml glx.xml RULES_FOLDER OUTPUT_FOLDER STATE_TABLE...
"""
import re
import sys
from pathlib import Path
from typing import Dict, Iterable, Iterator, List

from effects import Effects, effect_table, implied_flags
from named_calls import named_table
from registry import GL_APIS, Enum, Registry
from rules import Argument, Call, Rules

MAX_ARGUMENTS = 16  # CALL_MAX_ARGS in core/api/call.h
# Made by jgfx itself, beside the core calls.
OWN_EXTENSION_CALLS = re.compile(
    r"gl(GetQueryObjectui64v|QueryCounter|DrawTransformFeedback|WindowRectangles)EXT|"
    r"glPointSizePointerOES|"
    r"glGetFloati_vOES|gl(Begin|End)ConditionalRenderNV|glActiveStencilFaceEXT|glDepthBoundsEXT|"
    r"gl((Gen|Delete)Programs|(Bind|Is)Program|GetProgram(iv|String)|ProgramString)ARB|"
    r"gl(Get)?Program(Env|Local)Parameter4?fvARB|gl(Get|Is)?NamedString(iv)?ARB|"
    r"glGetUniformu?i64vARB|glBind(Frame|Render)bufferEXT")


def member(argument: Argument) -> str:
    """The member of `union value` that holds the argument."""
    if "*" in argument.ctype:
        return "p"
    return {"float": "f", "double": "d"}.get(argument.ctype, argument.ctype[0])


def parameter_list(call: Call) -> str:
    return ", ".join(f"{a.ctype} a{i}" for i, a in enumerate(call.arguments)) or "void"


def packed_call(call: Call) -> Iterator[str]:
    yield f"    struct call call;\n    call.info = &call_table[CALL_{call.name}];"
    for i, argument in enumerate(call.arguments):
        cast = "(void *)" if member(argument) == "p" else ""
        yield f"    call.args[{i}].{member(argument)} = {cast}a{i};"


def is_real(call: Call) -> bool:
    return "PSEUDO" not in call.flags


def is_replayable(call: Call) -> bool:
    return call.name == call.canonical and \
        not {"UNSUPPORTED", "EGL", "GLX"} & set(call.flags)


def call_ids(calls: List[Call]) -> Iterator[str]:
    yield "#pragma once\nenum call_id {"
    yield from (f"    CALL_{call.name}," for call in calls)
    yield "    CALL_COUNT\n};"


def argument_row(argument: Argument, groups: Iterable[str]) -> str:
    group = f"&enum_group_{argument.group}" if argument.group in groups else "NULL"
    return (f'{{"{argument.name}", {group}, VALUE_{argument.type}, SHAPE_{argument.shape}, '
            f"OBJECT_{argument.object}, sizeof({argument.element}), {argument.count_index}, "
            f"{argument.second_index}, {argument.factor}, {int(argument.is_output)}}}")


def call_table(calls: List[Call], groups: Dict[str, List[Enum]]) -> Iterator[str]:
    yield '#include "core/api/call.h"\n#include "enum_groups.h"'
    thunks: Dict[str, str] = {}
    rows = []
    for call in calls:
        types = ", ".join(a.ctype for a in call.arguments) or "void"
        prototype = f"{call.result.ctype} (*)({types})"
        if prototype not in thunks:
            thunks[prototype] = f"invoke_{len(thunks)}"
            values = ", ".join(f"call->args[{i}].{member(a)}" for i, a in enumerate(call.arguments))
            store = "(void)call; " if call.result.ctype == "void" else \
                f"call->result.{member(call.result)} = " + "(void *)" * (member(call.result) == "p")
            yield (f"static void {thunks[prototype]}(api_function function, struct call *call) "
                   f"{{\n    {store}(({prototype})function)({values});\n}}")
        listed = ", ".join(argument_row(a, groups) for a in [call.result] + call.arguments)
        yield f"static const struct arg_info args_{call.name}[] = {{{listed}}};"
        flags = " | ".join("CALL_" + flag for flag in call.flags) or "0"
        rows.append(f'    {{"{call.name}", CALL_{call.name}, CALL_{call.canonical}, {flags}, '
                    f"{len(call.arguments)}, args_{call.name}, args_{call.name} + 1, "
                    f"{thunks[prototype]}}},")
    yield "const struct call_info call_table[CALL_COUNT] = {"
    yield from rows
    yield "};"


def gl_functions(calls: List[Call]) -> Iterator[str]:
    yield "/* FUNCTION(result, name without gl, parameters) for each call that jgfx may make. */"
    for call in calls:
        is_core = any(origin == "core" or origin.startswith("GL_VERSION_")
                      for origin in call.command.origins) and not {"EGL", "GLX"} & set(call.flags)
        if is_core or OWN_EXTENSION_CALLS.fullmatch(call.name):
            types = ", ".join(p.ctype for p in call.command.parameters) or "void"
            yield f"FUNCTION({call.command.result.ctype}, {call.name[2:]}, ({types}))"


def desktop_enums(gl: Registry) -> Iterator[str]:
    """What GL/gl.h and GL/glext.h would add to OpenGL ES's headers, with which they clash."""
    for enum in gl.enums():
        if not enum.is_core.get("gles2") and any(re.match("GL_(VERSION|ARB|EXT|OES)_", origin)
                                                 for origin in gl.origins[enum.name]):
            yield f"#ifndef {enum.name}\n#define {enum.name} {enum.text}\n#endif"


def glx_header(calls: List[Call], glx: Registry) -> Iterator[str]:
    """What GL/glx.h would give, without X's headers. Handles and XIDs are pointers."""
    yield "#pragma once\n#include <stdint.h>"
    yield from (f"#define {enum.name} {enum.value:#x}" for enum in glx.enums())
    for call in calls:
        if "GLX" in call.flags:
            yield f"typedef {call.result.ctype} (*type_of_{call.name})({parameter_list(call)});"


def emitters(calls: List[Call]) -> Iterator[str]:
    yield '#pragma once\n#include "core/api/call.h"\nvoid emit_call(struct call *call);'
    for call in filter(is_replayable, calls):
        # Calls that make a name take it as one more argument.
        makes = call.result.object != "NONE"
        parameters = parameter_list(call)
        if makes:
            parameters = f"{parameters}, {call.result.ctype} made".replace("void, ", "")
        yield f"static inline void emit_{call.name}({parameters}) {{"
        yield from packed_call(call)
        yield f"    call.result.{member(call.result)} = made;" if makes else \
            "    call.result.u = 0;"
        yield "    emit_call(&call);\n}"


def wrappers(calls: List[Call]) -> Iterator[str]:
    real = list(filter(is_real, calls))
    yield '#include "interposer/entry/dispatch.h"'
    for call in real:
        yield f"void entry_{call.name}(void);"
        yield f"static {call.result.ctype} wrap_{call.name}({parameter_list(call)}) {{"
        yield from packed_call(call)
        yield "    dispatch_call(&call);"
        if call.result.ctype != "void":
            yield f"    return ({call.result.ctype})call.result.{member(call.result)};"
        yield "}"
    for table, prefix in [("const api_function dispatch_entries", "entry"),
                          ("const api_function dispatch_wrappers", "wrap"),
                          ("_Atomic api_function dispatch_targets", "wrap")]:
        yield f"{table}[CALL_COUNT] = {{"
        yield from (f"    [CALL_{c.name}] = (api_function){prefix}_{c.name}," for c in real)
        yield "};"


def entries(calls: List[Call]) -> Iterator[str]:
    for index, call in enumerate(calls):
        if is_real(call):
            yield f"ENTRY {call.name}, {index}"


def best_names(enums: List[Enum], apis: List[str]) -> Dict[int, str]:
    """One name for each value: by the order of `apis`, a core name before an extension's."""
    def rank(enum: Enum) -> int:
        return min(2 * apis.index(api) + (not is_core) for api, is_core in enum.is_core.items())
    return {enum.value: enum.name for enum in reversed(sorted(enums, key=rank))}


def enum_groups(gl: Registry, egl: Registry, glx: Registry) -> Dict[str, List[Enum]]:
    """Small values and bits mean something only within a group; the rest have one name each."""
    groups: Dict[str, List[Enum]] = {}
    for enum in gl.enums():
        for group in enum.groups if enum.is_bit or enum.value < 0x100 else ["gl"]:
            groups.setdefault(group, []).append(enum)
    groups["egl"] = [enum for enum in egl.enums() if enum.value >= 0x3000 and not enum.is_bit]
    groups["glx"] = [enum for enum in glx.enums() if enum.namespace in ("GLX", "GL")]
    return {name: enums for name, enums in groups.items() if name}


def enum_tables(groups: Dict[str, List[Enum]]) -> Iterator[str]:
    yield '#include "enum_groups.h"'
    for name, enums in groups.items():
        names = best_names(enums, [*GL_APIS, "egl", "glx"])
        desktop = best_names(enums, ["gl", *GL_APIS, "egl", "glx"])
        rows = ", ".join(f'{{{value:#x}, "{names[value]}", "{desktop[value]}"}}'
                         for value in sorted(names))
        yield f"static const struct enum_name names_{name}[] = {{{rows}}};"
        yield f"const struct enum_group enum_group_{name} = {{names_{name}, {len(names)}}};"


def enum_declarations(groups: Dict[str, List[Enum]]) -> Iterator[str]:
    yield '#pragma once\n#include "core/api/enum_names.h"'
    yield from (f"extern const struct enum_group enum_group_{name};" for name in groups)


def main(gl_path: str, egl_path: str, glx_path: str, rules_folder: str, folder: str,
         *state_tables: str) -> None:
    gl, egl, rules = Registry(gl_path, GL_APIS), Registry(egl_path, ["egl"]), Rules(rules_folder)
    glx = Registry(glx_path, ["glx"])
    commands = {c.name: c for c in [*gl.commands(), *egl.commands(), *glx.commands()]
                if not re.fullmatch(rules.lines["left-out"][0][0], c.name) and
                len(c.parameters) <= MAX_ARGUMENTS}
    commands.update({c.name: c for c in rules.own_commands(commands)})
    calls = rules.classify_all(commands)
    assert all(len(call.arguments) <= MAX_ARGUMENTS for call in calls)
    described = Effects(rules, list(state_tables))
    effects = {call.name: () if call.name in rules.named else described.of(call)
               for call in calls if call.name == call.canonical}
    for call in calls:
        call.flags += sorted(implied_flags(call, effects[call.canonical]))
    groups = enum_groups(gl, egl, glx)
    outputs = {
        "call_ids.h": call_ids(calls), "call_table.c": call_table(calls, groups),
        "gl_functions.h": gl_functions(calls), "emit.h": emitters(calls),
        "wrappers.c": wrappers(calls), "entries.inc": entries(calls),
        "glx_api.h": glx_header(calls, glx), "enum_groups.c": enum_tables(groups),
        "enum_groups.h": enum_declarations(groups), "effect_table.c": effect_table(calls, effects),
        "gl_enums.h": desktop_enums(gl), "named_table.c": named_table(calls, rules),
    }
    Path(folder).mkdir(exist_ok=True)
    for name, lines in outputs.items():
        path, text = Path(folder, name), "\n".join(lines) + "\n"
        # Nearly every source file includes some of these, and is rebuilt if they are written.
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
