#!/usr/bin/python3
"""Asks pixel history, probe and mesh about random programs, and holds the answers against plain
replays. usage: answers.py FIRST-LAST

It shares no arithmetic with jgfx, and takes as true only the `image` and `state` queries. It exits
with 1 if an answer is wrong and does not say that it failed its check."""
import math
import random
import re
import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tools import Server, capture

DRAWS_PER_SEED = 3
RIGHT, FLAGGED, SILENT = "right", "failed their check", "wrong in silence"
# The random programs' shaders do none of this, so their replay is edited: (old, new) pairs.
END = "tints[1] * .3;\n"
DISCARD = (END, END + "if (shade.y < .3) discard;\n")
EDITS = [
    [], [], [DISCARD],
    [(END, END + "gl_FragDepth = fract(shade.z * 3.);\n")],
    [(END, END + "gl_SampleMask[0] = int(shade.w * 16.);\n")],
    [DISCARD, ("void main", "layout(early_fragment_tests) in;\nvoid main")],
    [("320 es\n", "320 es\n#extension GL_EXT_shader_framebuffer_fetch : require\n"),
     ("out vec4 first", "inout vec4 first"), ("first = fract(", "first = first * .5 + .5 * fract("),
     ("first.gbra", "shade")]]
ENCODINGS = {"rgba8": "B", "float32": "f", "int32": "i", "uint32": "I"}
BITS = {"565": (5, 6, 5, 0), "RGBA4": (4,) * 4, "RGB5_A1": (5, 5, 5, 1), "R11F": (6, 6, 5, 0),
        "RGB10_A2": (10, 10, 10, 2), "16F": (10,) * 4, "32F": (20,) * 4, "": (8,) * 4}


class Disagreement(Exception):
    pass


def expect(is_true, what):
    if not is_true:
        raise Disagreement(what)


def numbers(values):
    return [float(value) for value in values]


def near(ours, theirs, room):
    return all(a == b or abs(a - b) <= room or (math.isnan(a) and math.isnan(b))
               for a, b in zip(numbers(ours), numbers(theirs)))


class Draw:
    """What plain replays tell of one draw."""

    def __init__(self, server, draw, tests_early=False):
        self.server, self.call, self.tests_early = server, draw["call"], tests_early
        state = self.ask("state", changes=False)[0]
        self.state = {row["name"]: row["value"] for row in state["state"]}
        self.attachments = {each["attachment"]: each for each in state["framebuffer"]["attachments"]
                            if each.get("width")}
        self.is_complete = state["framebuffer"]["status"] == "GL_FRAMEBUFFER_COMPLETE"
        self.images = {}

    def ask(self, query, **fields):
        reply, payload = self.server.ask(query, **{"call": self.call, **fields})
        return reply.get("result"), payload

    def get(self, name, index=0):
        return self.state.get(f"{name}[{index}]", self.state[name])

    def is_on(self, name, index=0):
        return self.get(name, index) == "GL_TRUE"

    def read(self, sample):
        """Each attachment's pixels before and after the draw, by (x, y) from the top left."""
        for is_after in (False, True):
            for name in self.attachments:
                image, payload = self.ask("image", call=self.call - 1 + is_after, attachment=name,
                                          sample=sample)
                if not image:
                    continue
                code = ENCODINGS[image["encoding"]]
                self.images.setdefault(name, {"channels": image["channels"]})[is_after] = {
                    (at % image["width"], at // image["width"]):
                    [value / 255 if code == "B" else value for value in pixel]
                    for at, pixel in enumerate(struct.iter_unpack(4 * code, payload))}
        self.images = {name: image for name, image in self.images.items() if len(image) == 3}

    def changes(self, name):
        image = self.images[name]
        return [at for at, pixel in image[True].items() if not near(pixel, image[False][at], 0)]


def blend(draw, buffer, source, target):
    def factor(name, channel):
        colors = {"SRC": source, "DST": target, "CONSTANT": draw.get("GL_BLEND_COLOR")}
        inverse, color, part = re.fullmatch(r"GL_(ONE_MINUS_)?([A-Z]+)_?(\w*)", name).groups()
        value = colors[color][3 if part == "ALPHA" else channel] if part else color == "ONE"
        return 1 - value if inverse else value

    def channel(i):
        part = "ALPHA" if i == 3 else "RGB"
        s = source[i] * factor(draw.get(f"GL_BLEND_SRC_{part}", buffer), i)
        d = target[i] * factor(draw.get(f"GL_BLEND_DST_{part}", buffer), i)
        return {"GL_FUNC_ADD": s + d, "GL_FUNC_SUBTRACT": s - d, "GL_FUNC_REVERSE_SUBTRACT": d - s,
                "GL_MIN": min(source[i], target[i]), "GL_MAX": max(source[i], target[i])
                }[draw.get("GL_BLEND_EQUATION" + "_ALPHA" * (i == 3), buffer)]
    return [channel(i) for i in range(4)] if draw.is_on("GL_BLEND", buffer) else source


def check_color(draw, name, at, fragments):
    image, buffer, form = draw.images[name], int(name[5:]), draw.attachments[name]["format"]
    bits = next(bits for part, bits in BITS.items() if part in form)
    is_float, is_srgb = form.endswith("F"), "SRGB" in form
    lowest, highest = (0 if "R11F" in form else -math.inf, math.inf) if is_float else (0, 1)
    color, room = list(image[False][at]), [0] * 4
    for fragment in fragments:
        if fragment["outcome"] != "written":
            continue
        source = numbers(fragment["output"])
        if not all(map(math.isfinite, source + color)):
            return
        target = [((value + .055) / 1.055) ** 2.4 if value > .04045 else value / 12.92
                  for value in color[:3]] + color[3:] if is_srgb else color
        mixed = blend(draw, buffer, source if is_float else [min(max(value, 0), 1)
                                                             for value in source], target)
        for i, value in enumerate(min(max(value, lowest), highest) for value in mixed):
            if draw.get("GL_COLOR_WRITEMASK", buffer)[i] == "GL_TRUE" and \
                    "rgba"[i] in image["channels"]:
                if is_srgb and i < 3:
                    value = 1.055 * value ** (1 / 2.4) - .055 if value > .0031308 else value * 12.92
                size = max(1, abs(value), abs(color[i])) if is_float else 1
                color[i], room[i] = value, room[i] + size * (1 / (2 ** bits[i] - 1) + 2 / 255)
    for i in range(4):
        expect(near([color[i]], [image[True][at][i]], room[i]),
               f"the fragments give {color}, and the replay {image[True][at]}")


def check_depth_and_stencil(draw, at, fragments):
    passing = ("written", "mask") + ("discard",) * draw.tests_early
    if draw.tests_early and any(fragment["outcome"] == "coverage" for fragment in fragments):
        return  # the outcome does not tell whether it got as far as the tests
    if "depth" in draw.images:
        depth = draw.images["depth"][False][at][0]
        for fragment in fragments:
            if fragment["outcome"] in passing and draw.is_on("GL_DEPTH_TEST") and \
                    draw.is_on("GL_DEPTH_WRITEMASK"):
                depth = min(max(float(fragment["depth"]), 0), 1)
        expect(near([depth], draw.images["depth"][True][at], 2e-3), f"depth should be {depth}")
    if "stencil" in draw.images and draw.is_on("GL_STENCIL_TEST"):
        value = draw.images["stencil"][False][at][0]
        for fragment in fragments:
            side = "GL_STENCIL_" if fragment["front_facing"] else "GL_STENCIL_BACK_"
            step = "PASS_DEPTH_PASS" if fragment["outcome"] in passing else \
                {"stencil": "FAIL", "depth": "PASS_DEPTH_FAIL"}.get(fragment["outcome"])
            new = {"GL_KEEP": value, "GL_ZERO": 0, "GL_REPLACE": draw.get(side + "REF"),
                   "GL_INCR": min(value + 1, 255), "GL_DECR": max(value - 1, 0),
                   "GL_INVERT": ~value, "GL_INCR_WRAP": value + 1, "GL_DECR_WRAP": value - 1
                   }[draw.get(side + step) if step else "GL_KEEP"]
            mask = int(draw.get(side + "WRITEMASK"), 16) & 255
            value = value & ~mask | new & mask
        expect(value == draw.images["stencil"][True][at][0], f"stencil should be {value}")


def event_of(draw, history):
    return next((event for event in history["events"] if event["call"] == draw.call), None)


def check_history(draw, name, at, history):
    def value(values):
        """Empty where the answer does not know it."""
        known = values["color" if name.startswith("color") else name]
        return [] if known is None else known if name.startswith("color") else [known]

    image, event = draw.images[name], event_of(draw, history)
    if history["events"]:
        expect(near(value(history["events"][-1]["after"]), image[True][at], 1e-6),
               "the last call does not leave what the replay has")
    for earlier, later in zip(history["events"], history["events"][1:]):
        expect(near(value(earlier["after"]), value(later["before"]), 0),
               f"a call before {later['call']} is missing")
    if event:
        expect(near(value(event["before"]), image[False][at], 1e-6), "another value before")
    if not event or event["fragments"]:
        fragments = event["fragments"] if event else []
        if name.startswith("color"):
            check_color(draw, name, at, fragments)
        check_depth_and_stencil(draw, at, fragments)


def check_probe(draw, name, at, history, probe):
    event = event_of(draw, history) or {"fragments": []}
    shaded = [fragment for fragment in event["fragments"]
              if fragment["outcome"] not in ("rasterizer_discard", "culling", "scissor")]
    expect(len(shaded) == (probe["fragments"] if probe else 0), "another number of fragments")
    if not probe:
        return
    fragment = shaded[probe["fragment"]]
    values = {variable["name"]: variable["values"] for variable in probe["variables"]}
    expect(fragment["front_facing"] == probe["front_facing"], "another face")
    expect(not fragment["output"] if probe["discarded"] else fragment["outcome"] != "discard",
           "another fate")
    if not probe["discarded"]:
        x, y = values["gl_FragCoord"][:2]
        expect((int(x), draw.attachments[name]["height"] - 1 - int(y)) == at, "another pixel")
        output = values.get({"color0": "first", "color1": "second"}.get(name))
        expect(not output or not fragment["output"] or near(output, fragment["output"], 1e-3),
               f"the output is {output}, and the history's {fragment['output']}")


class Mesh:
    """A shape's primitives on the screen, in pixels from the top left. Its w must be 1."""

    def __init__(self, draw, shape, payload, height):
        self.size, count, rows = shape["corners"], shape["primitives"], shape["points"]
        self.positions = list(struct.iter_unpack("4f", payload[:16 * rows]))
        left, bottom, width, tall = draw.get("GL_VIEWPORT")
        screen = [(left + (x + 1) / 2 * width, height - bottom - (y + 1) / 2 * tall, z)
                  for x, y, z, _ in self.positions]
        self.primitives = [[screen[row] for row in corners] for corners in struct.iter_unpack(
            "I" * self.size, payload[16 * rows:16 * rows + 4 * self.size * count])]
        self.is_back = [facing == 1 for facing in payload[len(payload) - count:]]
        self.reach = {1: 4, 2: 1.5 + draw.get("GL_LINE_WIDTH"), 3: 0.8}[self.size]

    def distance(self, index, at):
        """From the pixel's centre to the primitive; negative inside a triangle."""
        corners, x, y = self.primitives[index], at[0] + .5, at[1] + .5
        distances, sides = [], set()
        for (ax, ay, _), (bx, by, _) in zip(corners, corners[1:] + corners[:1]):
            dx, dy = bx - ax, by - ay
            along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0), 1)
            distances.append(math.hypot(ax + along * dx - x, ay + along * dy - y))
            cross = dx * (y - ay) - dy * (x - ax)
            sides.add((cross > 0) - (cross < 0))
        return -min(distances) if self.size == 3 and sides in ({1}, {-1}) else min(distances)

    def facings_near(self, at, reach):
        return Counter(not is_back for index, is_back in enumerate(self.is_back)
                       if self.distance(index, at) <= reach)


def check_mesh(draw, mesh, changed, histories):
    culled = {"GL_FRONT": {True}, "GL_BACK": {False}, "GL_FRONT_AND_BACK": {True, False}}[
        draw.get("GL_CULL_FACE_MODE")] if draw.is_on("GL_CULL_FACE") and mesh.size == 3 else set()
    for at in changed:
        expect(set(mesh.facings_near(at, mesh.reach)) - culled, f"nothing of it lies on {at}")
    left, bottom, width, tall = draw.get("GL_VIEWPORT")
    for at, height, history in histories:
        fragments = (event_of(draw, history) or {"fragments": []})["fragments"]
        listed = Counter(is_front for _, _, is_front in {
            (each["instance"], each["primitive"], each["front_facing"]) for each in fragments})
        expect(not listed - mesh.facings_near(at, mesh.reach), f"it lacks a face at {at}")
        if 0 <= at[0] - left < width and 0 <= height - 1 - at[1] - bottom < tall:
            expect(not mesh.facings_near(at, -0.8) - listed, f"it has a face too many at {at}")


def check_rows(mesh, rows):
    for row in rows["rows"]:
        expect(not row["values"][0] or near(row["values"][0], mesh.positions[row["row"]], 1e-5),
               f"row {row['row']} is not the shape's")


class Tally:
    def __init__(self):
        self.counts, self.complaints = Counter(), []

    def judge(self, question, answer, compare):
        check = answer["check"] if answer else {"verdict": "passed"}
        try:
            compare()
            verdict, words = RIGHT, ""
        except Disagreement as disagreement:
            verdict, words = SILENT, str(disagreement)
        if check["verdict"] == "failed":
            verdict, words = FLAGGED, f"{check['reason']} ({words or 'no fault found here'})"
        self.counts[question["query"], verdict] += 1
        self.counts[question["query"], "unchecked"] += check["verdict"] == "unchecked"
        if verdict != RIGHT:
            self.complaints.append(f"{verdict}: {question}: {words}")

    def total(self, verdict):
        return sum(count for (_, each), count in self.counts.items() if each == verdict)


def question_draw(draw, chance, tally, label, pixel_count=2):
    """Asks about pixels that the draw changed, about another, and about its mesh."""
    def ask(query, **fields):
        return {**label, "query": query, "call": draw.call, **fields}, *draw.ask(query, **fields)

    samples = max((each["samples"] for each in draw.attachments.values()), default=0)
    sample = chance.randrange(samples or 1)
    if draw.is_complete:
        draw.read(sample)
    if not draw.images:
        return
    width, height = (min(each[side] for each in draw.attachments.values())
                     for side in ("width", "height"))
    colors = [name for name in draw.images if name.startswith("color")]
    name = chance.choice(colors if colors and chance.random() < 0.8 else list(draw.images))
    changed = sorted({at for each in draw.images for at in draw.changes(each)
                      if at[0] < width and at[1] < height})
    if len({(each["width"], each["height"]) for each in draw.attachments.values()}) > 1:
        return  # rows from the top would not match between the images
    histories = []
    for at in chance.sample(changed, min(pixel_count, len(changed))) + \
            [(chance.randrange(width), chance.randrange(height))]:
        question, history, _ = ask("pixel", x=at[0], y=at[1], attachment=name, sample=sample)
        tally.judge(question, history, lambda: check_history(draw, name, at, history))
        histories.append((at, height, history))
        question, probe, _ = ask("probe", x=at[0], y=at[1])
        tally.judge(question, probe, lambda: check_probe(draw, name, at, history, probe))
    question, shape, payload = ask("mesh_shape")
    if shape and not shape["undefined"]:
        mesh = Mesh(draw, shape, payload, height)
        tally.judge(question, shape, lambda: check_mesh(
            draw, mesh, chance.sample(changed, min(20, len(changed))), histories))
        question, rows, _ = ask("mesh", side="after", first=chance.randrange(shape["points"] or 1))
        if rows and rows["columns"]:
            tally.judge(question, rows, lambda: check_rows(mesh, rows))


def check_transfers(server, question, history):
    """Each call that is listed has the replay's values, and no other changes the pixel."""
    def replayed(call):
        reply, payload = server.ask("image", **{**question["image"], "call": call})
        if "result" not in reply:
            return None
        image = reply["result"]
        code = ENCODINGS[image["encoding"]]
        at = (question["y"] * image["width"] + question["x"]) * struct.calcsize(4 * code)
        values = struct.unpack_from(4 * code, payload, at) if at < len(payload) else []
        return [value / 255 if code == "B" else value for value in values]

    ends = [event["call"] - 1 for event in history["events"][1:]] + [question["call"]]
    for event, end in zip(history["events"], ends):
        is_depth = "DEPTH" in history["image"]["format"]
        left = [event["after"]["depth"]] if is_depth else event["after"]["color"] or [None]
        for call in event["call"], end:
            expect(left == [None] or near(left, replayed(call) or left, 1e-6),
                   f"call {event['call']} left {left}, and the replay has another at {call}")


def question_texture(server, draw, chance, tally, label):
    """Asks about a texture, which uploads, copies and mipmaps write too."""
    textures = server.ask("resources", call=draw["call"])[0]["result"]["textures"]
    for texture in chance.sample(textures, min(4, len(textures))):
        chosen = {"texture": texture["name"], "level": chance.choice((0, 0, 1)),
                  "layer": chance.choice((0, 0, 1))}
        image = server.ask("image", call=draw["call"], **chosen)[0].get("result")
        if not image:
            continue
        at = {"call": draw["call"], "x": chance.randrange(image["width"]),
              "y": chance.randrange(image["height"])}
        history = server.ask("pixel", **chosen, **at)[0]["result"]
        question = {**label, "query": "pixel", "image": chosen, **at}
        tally.judge(question, history, lambda: check_transfers(server, question, history))


def edit_shader(server, draw, source, edit):
    """False if the edit does not apply."""
    for old, new in edit:
        source = source.replace(old, new)
    shaders = [{"call": draw["call"], "stage": "fragment", "source": source}]
    shaders *= bool(source and edit)
    return any(each["applied"] for each in
               server.ask("edits", shaders=shaders)[0]["result"]["shaders"])


def question_seed(seed, folder, tally):
    chance = random.Random(seed)
    first = chance.randrange(6)
    path = folder / f"{seed}.jgfx"
    capture(path, f"{first}-{first + 1}", "random_program", seed, folder / str(seed),
            options=["--exit"])
    with Server(path) as server:
        draws = [draw for draw in server.ask("draws")[0]["result"]["draws"]
                 if draw["kind"] == "draw" and not draw["error"]]
        chosen = sorted(chance.sample(draws, min(DRAWS_PER_SEED, len(draws))),
                        key=lambda draw: draw["call"])
        sources = [server.ask("shader", call=draw["call"], stage="fragment")[0]
                   .get("result", {}).get("source") or "" for draw in chosen]
        for draw in chosen[-1:]:
            question_texture(server, draw, chance, tally, {"seed": seed})
        for draw, source in zip(chosen, sources):
            edit = chance.randrange(len(EDITS))
            is_edited = edit_shader(server, draw, source, EDITS[edit])
            question_draw(Draw(server, draw, is_edited and "early" in str(EDITS[edit])), chance,
                          tally, {"seed": seed, "edit": edit})


def main():
    if len(sys.argv) != 2 or not (seeds := re.fullmatch(r"\s*(\d+)(?:\D+(\d+))?\s*", sys.argv[1])):
        sys.exit("usage: answers.py FIRST-LAST, as in 1-500")
    tally = Tally()
    for seed in range(int(seeds[1]), int(seeds[2] or seeds[1]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            question_seed(seed, Path(folder), tally)
        while tally.complaints:
            print(tally.complaints.pop(0), flush=True)
    for query in ("pixel", "probe", "mesh_shape", "mesh"):
        print(f"{query}:", ", ".join(f"{tally.counts[query, verdict]} {verdict}"
                                     for verdict in (RIGHT, FLAGGED, SILENT)),
              f"({tally.counts[query, 'unchecked']} of all these say that they are unchecked)")
    return int(tally.total(SILENT) > 0)


if __name__ == "__main__":
    sys.exit(main())
