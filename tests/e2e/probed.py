"""Captures one 32x32 draw, frame 1's draw 1, with shaders that a test gives.

`position` runs over the corners (-1, -1), (1, -1), (-1, 1) and (1, 1). Any other attribute has
(0, 0.25), (1, 0), (0.5, 1) and (0.75, 0.5). Uniforms get what `uniform` says.
"""
from tools import capture, over_driver

VERTEX = "attribute vec2 position;\nvoid main() { gl_Position = vec4(position, 0.0, 1.0); }\n"


def record(folder, fragment, vertex=VERTEX, frames="1", way=(), twin=None):
    """With a `twin`, the device runs that in place of a fragment shader that Mesa rejects."""
    for name, text in (("vertex", vertex), ("vertex.twin", vertex), ("fragment", fragment),
                       ("fragment.twin", twin or fragment)):
        (folder / name).write_bytes(text.encode())
    path = folder / f"{frames}.jgfx"
    capture(path, frames, *over_driver("lenient_driver"), "shader_case", folder, *way,
            TWINS=folder)
    return path


def uniform(name):
    """The four floats that the program gives a uniform."""
    number = 0
    for letter in name:
        number = (number * 31 + ord(letter)) % 2**32
    return [((number + 3 * i) % 2**32 % 7 + 1) / 8 for i in range(4)]
