#!/usr/bin/env python3
"""Says how many pixels each draw changes, and over which depths, and saves the last depth buffer.

usage: depth_range.py CAPTURE [HOST]
"""
import sys
from typing import Any, Dict

import numpy

import jgfx

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)

with jgfx.open(sys.argv[1], on=sys.argv[2] if sys.argv[2:] else None) as capture:
    latest: Dict[object, Any] = {}
    for draw in capture.frames[0].draws:
        for target in draw.state().framebuffer.attachments:
            if target.attachment != "depth":
                continue
            depth = draw.image("depth")
            key = target.object, target.get("name", 0), depth.shape
            changed = depth[depth != latest[key]] if key in latest else depth
            latest[key] = depth
            if changed.size:
                print(f"draw {draw.number}: {changed.size} pixels, "
                      f"from {changed.min():.4f} to {changed.max():.4f}")
    if not latest:
        sys.exit("No draw of the first frame has a depth buffer.")
    numpy.save("depth.npy", depth)
