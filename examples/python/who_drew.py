#!/usr/bin/env python3
"""Finds the draw that gave a pixel its colour, and shows the pixel without that draw.

usage: who_drew.py CAPTURE X Y
"""
import sys

import jgfx

if len(sys.argv) != 4:
    sys.exit(__doc__)
x, y = int(sys.argv[2]), int(sys.argv[3])

with jgfx.open(sys.argv[1]) as capture:
    frame = capture.frames[0]
    writers = [event for event in frame.pixel(x, y).events if event.changed]
    if not writers:
        sys.exit("No call of the first frame changed that pixel.")
    last = writers[-1]
    print(f"{frame.picture()[y, x].tolist()} comes from draw {last.draw}: {last.text}")
    with capture.edited(jgfx.Skip(last.call)):
        print(f"{frame.picture()[y, x].tolist()} is what lies beneath it")
