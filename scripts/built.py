"""The module jgfx of this checkout, over the built program. JGFX_BUILD names the build folder."""
import os
import sys
import warnings
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("JGFX_BUILD", ROOT / "build")).resolve() / "bin"

sys.path.insert(0, str(ROOT / "python"))
import jgfx as jgfx  # noqa: E402

# These scripts read the checks in the answers themselves.
warnings.simplefilter("ignore", jgfx.ReplayWarning)


def open_capture(path: str | Path, **options: Any) -> jgfx.Capture:
    return jgfx.open(path, program=BIN / "jgfx", **options)


def covered_pixel(draw: jgfx.Draw, share: float) -> dict[str, int]:
    """Of those that the draw covers, the one that comes after this share of them. Empty if none."""
    try:
        overlay = draw.query("overlay", kind="overdraw").to_array()
    except jgfx.QueryError:
        return {}
    rows, columns = (overlay[..., :3].any(axis=2) & (overlay[..., 3] > 0)).nonzero()
    index = int(len(rows) * share)
    return {"x": int(columns[index]), "y": int(rows[index])} if len(rows) else {}


def shader_source(draw: jgfx.Draw, stage: str) -> str:
    """Empty if the draw has no such stage."""
    try:
        return draw.shader(stage)
    except jgfx.QueryError:
        return ""
