"""Writes the stand-in's entry points, which scramble names around a hook or Mesa's function.

usage: generate.py gl.xml egl.xml OUTPUT_FOLDER SOURCE...

A source takes over a call, or a GL call and its aliases, by defining hook_NAME. Hooks run under the
driver's lock and see Mesa's names.
"""
import re
import sys
from pathlib import Path
from typing import Dict, Iterable, Iterator, List, Optional, Set

from registry import Command, Registry

NAMED_CLASSES = {"buffer", "framebuffer", "program", "program pipeline", "query", "renderbuffer",
                 "sampler", "shader", "texture", "transform feedback", "vertex array"}
UNCLASSED_NAMES = {"srcName", "dstName", "name", "object"}
DRAWS = re.compile(r"gl((Multi)?Draw(Arrays|Elements|Range)\w*|Clear|ClearBuffer\w+)")
READS = re.compile(r"gl(Readn?Pixels|BlitFramebuffer|CopyTex(Sub)?Image\dD)")
OTHER_WORK = re.compile(r"gl(Dispatch\w+|Copy\w+SubData|GenerateMipmap|Tex(Sub)?Image\dD)")
BUFFER_WORK = re.compile(r"gl(MapBuffer\w*|BufferSubData)")
FENCES = re.compile(r"glFinish|glFenceSync|eglCreateSync(KHR)?|eglWait(GL|Client)|eglSwapBuffers.*")
GETTERS = re.compile(r"glGet(Integer(64)?(v|i_v)|Floatv|VertexAttrib(fv|iv|Iiv|Iuiv)|Queryiv(EXT)?|"
                     r"FramebufferAttachmentParameteriv|ProgramPipelineiv(EXT)?|"
                     r"TexLevelParameter[if]v)")
RUNS = re.compile(r"gl((Multi)?Draw(Arrays|Elements|Range)|Dispatch)\w*")
TYPED = re.compile(r"gl(Get)?(VertexAttrib|TexParameter|SamplerParameter)(I?)[1-4]?(f|i|ui)v?")
NAME_STATE = re.compile(
    r"GL_(TEXTURE_BINDING_\w+|\w+_(BUFFER|STORE|ARRAY|PIPELINE|FEEDBACK)_BINDING|"
    r"\w*(FRAME|RENDER)BUFFER_BINDING|SAMPLER_BINDING|IMAGE_BINDING_NAME|VERTEX_BINDING_BUFFER|"
    r"(CURRENT|ACTIVE)_PROGRAM|CURRENT_QUERY|FRAMEBUFFER_ATTACHMENT_OBJECT_NAME|"
    r"(VERTEX|FRAGMENT|GEOMETRY|COMPUTE|TESS_CONTROL|TESS_EVALUATION)_SHADER)")


def prototype(command: Command, name: str) -> str:
    parameters = ", ".join(f"{p.ctype} {p.name}" for p in command.parameters)
    return f"{command.result.ctype} {name}({parameters or 'void'})"


def arguments(command: Command) -> str:
    return ", ".join(p.name for p in command.parameters)


def named_parameters(registry: Registry) -> Dict[str, Set[str]]:
    """For each call, its parameters that hold object names; its own name stands for the result."""
    return {node.findtext("proto/name", ""):
            {part.findtext("name", "") for part in node if part.get("class") in NAMED_CLASSES}
            for node in registry.root.findall("commands/command")}


def scrambling(command: Command, named: Set[str], before: List[str], after: List[str]) -> None:
    names = [p.name for p in command.parameters]
    for p in command.parameters:
        count = re.fullmatch(r"(n|count)|COMPSIZE\((num\w+)\)", p.length)
        if p.ctype == "GLuint" and p.name in named | UNCLASSED_NAMES:
            before.append(f"{p.name} = scramble({p.name});")
        elif p.name in named and count and p.ctype.startswith("const"):
            before.append(f"{p.name} = scrambled_copy({count[1] or count[2]}, {p.name});")
            after.append(f"free((void *){p.name});")
        elif p.name in named and count:
            after.append(f"scramble_all({p.length}, {p.name});")
        elif p.ctype == "GLint" and p.name == "location":
            program = "program" if "program" in names else "program_for_uniforms()"
            before.append(f"location = location_for_mesa({program}, location);")
    if command.name in named:
        after.append("result = scramble(result);")
    if GETTERS.fullmatch(command.family):
        state = "pname" if "pname" in names else names[0]
        after.append(f"if (holds_name({state})) *{names[-1]} = scramble(*{names[-1]});")


def typed_values(command: Command) -> Iterator[str]:
    """Follows the setters of constants and border colours, and converts for their queries."""
    match = TYPED.fullmatch(command.family)
    if not match:
        return
    is_query, owner, is_integer, letters = match.groups()
    # The plain integer queries convert by rules of their own.
    if is_query and not is_integer and letters != "f":
        return
    kind = "FLOAT" if not is_integer else "INT" if letters == "i" else "UINT"
    names = [p.name for p in command.parameters]
    given = ", ".join(names if is_query else names[:1 if owner == "VertexAttrib" else 2])
    verb = "convert" if is_query else "note"
    if owner == "VertexAttrib":
        yield f"types_{verb}_constant({given}, {kind});"
    elif command.family.endswith("v"):
        yield f"types_{verb}_border({int(owner == 'SamplerParameter')}, {given}, {kind});"


def entry_point(command: Command, hook: Optional[str], named: Set[str]) -> Iterator[str]:
    before: List[str] = []
    after: List[str] = []
    if command.name.startswith("gl"):
        scrambling(command, named, before, after)
        after += typed_values(command)
    elif command.name != "eglGetError":
        before.append("egl_call_begin();")
        after.append("egl_call_end();")
    if any(kind.fullmatch(command.family) for kind in (DRAWS, READS, OTHER_WORK)):
        before += ["mirrors_refresh();", "maps_copy_changes();"]
    if RUNS.fullmatch(command.family):
        before.append("wraps_draw_begin();")
        after += ["wraps_draw_end();", "stores_note_run();"]
    if any(kind.fullmatch(command.family) for kind in (DRAWS, READS, OTHER_WORK, BUFFER_WORK)):
        before.append("cuda_before_gl_work();")
        after.append("cuda_after_gl_work();")
    if FENCES.fullmatch(command.family):
        before += ["mirrors_publish();", "maps_copy_changes();"]
    if DRAWS.fullmatch(command.family):
        before.append("implicit_draw_begin();")
        after.append("implicit_draw_end();")
    if READS.fullmatch(command.family):
        before.append("GLuint replaced = implicit_read_begin();")
        after.append("implicit_read_end(replaced);")
    if hook:
        before.append("driver_lock();")
        after.insert(0, "driver_unlock();")
    call = f"{'hook_' + hook if hook else 'mesa.' + command.name}({arguments(command)});"
    if command.result.ctype != "void":
        call = f"{command.result.ctype} result = {call}"
        after.append("return result;")
    is_shared = "core" in command.origins and command.name.startswith("gl")
    yield f"{'EXPORT' if is_shared else 'static'} {prototype(command, 'tegra_' + command.name)} {{"
    yield from ("    " + line for line in [*before, call, *after])
    yield "}"


def exports(commands: Iterable[Command]) -> Iterator[str]:
    for command in commands:
        if "core" in command.origins:
            result = "" if command.result.ctype == "void" else "return "
            yield f"{prototype(command, 'tegra_' + command.name)};"
            yield (f"EXPORT {prototype(command, command.name)} "
                   f"{{ {result}tegra_{command.name}({arguments(command)}); }}")


def main() -> None:
    gl, egl = Registry(sys.argv[1], ["gles2"]), Registry(sys.argv[2], ["egl"])
    hooks = {name for path in sys.argv[4:]
             for name in re.findall(r"\bhook_(\w+)\(", Path(path).read_text())}
    gl_commands = [command for command in gl.commands() if command.origins]
    egl_commands = [command for command in egl.commands() if command.origins]
    commands = {command.name: command for command in gl_commands + egl_commands}
    named = {**named_parameters(gl), "glBeginConditionalRenderNV": {"id"}}

    header = ["#pragma once", "struct mesa {"]
    header += [f"    {prototype(c, f'(*{name})')};" for name, c in commands.items()]
    header += ["};", *(f"{prototype(commands[name], 'hook_' + name)};" for name in sorted(hooks))]

    states = {enum.value for enum in Registry(sys.argv[1], ["gles2", "gl"]).enums()
              if NAME_STATE.fullmatch(enum.name)}
    source = ['#include "driver.h"', "static bool holds_name(GLenum state) {",
              f"    return {' || '.join(f'state == {value}' for value in sorted(states))};", "}"]
    for name, command in commands.items():
        choices = [name, command.family] if name.startswith("gl") else [name]
        hook = next((choice for choice in choices if choice in hooks), None)
        source += entry_point(command, hook, named.get(name, set()))
    source.append("const struct entry entries[] = {")
    source += [f'    {{"{name}", (function)tegra_{name}, (function *)&mesa.{name}, '
               f"{int(name in hooks)}}}," for name in commands]
    by_family = {command.family: command.name for command in reversed(gl_commands)}
    source += [f'    {{"{c.name}", (function)tegra_{by_family[c.family]}, NULL, 1}},'
               for c in gl.commands() if not c.origins]
    source += ["    {0}};", *exports(egl_commands)]

    files = {"mesa.h": header, "entries.c": source,
             "gles.c": ['#include "driver.h"', *exports(gl_commands)]}
    for name, lines in files.items():
        Path(sys.argv[3], name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
