"""Reads jgfx's captures and reports, with images, buffers and meshes as NumPy arrays.

    with jgfx.open("gl_app-100-102.jgfx") as capture:
        for draw in capture.frame(100).draws:
            print(draw.number, draw.text, draw.image().mean())

The manual's page python.md describes it.
"""
from .answers import Answer, Reply
from .arrays import Mesh
from .capture import Capture, open
from .edits import Edit, ReplaceShader, SetValue, Skip
from .errors import EditError, Error, QueryError, ReplayDied, ReplayWarning, UnknownField
from .places import Draw, Frame, Place

__all__ = ["Answer", "Capture", "Draw", "Edit", "EditError", "Error", "Frame", "Mesh", "Place",
           "QueryError", "ReplaceShader", "ReplayDied", "ReplayWarning", "Reply", "SetValue",
           "Skip", "UnknownField", "open"]
