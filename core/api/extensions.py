"""Writes each GL extension that has calls: its name, whether it is for OpenGL ES, and the calls.

usage: extensions.py gl.xml OUTPUT
"""
import sys
import xml.etree.ElementTree as ElementTree

from registry import supports

# NVIDIA's extensions for OpenGL ES that the registry lacks.
UNREGISTERED = {
    "GL_NV_texture_array": ["glTexImage3DNV", "glTexSubImage3DNV", "glCopyTexSubImage3DNV",
                            "glCompressedTexImage3DNV", "glCompressedTexSubImage3DNV",
                            "glFramebufferTextureLayerNV"],
    "GL_NV_timer_query": ["glQueryCounterNV", "glGetQueryObjectui64vNV"],
}


def main(registry: str, output: str) -> None:
    rows = {name: (True, calls) for name, calls in UNREGISTERED.items()}
    for node in ElementTree.parse(registry).getroot().findall("extensions/extension"):
        # Drivers list some of desktop GL's extensions on ES contexts too.
        is_es = supports(node, "gles2")
        calls = [command.get("name", "") for require in node.findall("require")
                 if require.get("api", "gles2") == "gles2" or not is_es
                 for command in require.findall("command")]
        if calls:
            rows[node.get("name", "")] = is_es, calls
    with open(output, "w", encoding="utf-8") as file:
        file.writelines(f'{{"{name}", {int(is_es)}, "{" ".join(calls)}"}},\n'
                        for name, (is_es, calls) in sorted(rows.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
