"""Analyses cost what is drawn. These count the driver's work, and check against whole images."""
import base64
import io
import json
import struct

import pytest
from PIL import Image, ImageChops

from tools import BIN, Server, ask, capture, run

# Over the size below which all of a target is read, and no multiple of a tile or of a reduction.
WIDTH, HEIGHT = 803, 601
AREA = WIDTH * HEIGHT
DRAWS = 16
TARGETS = ["target=window", "target=color uploads=1", "target=depth", "target=samples", "fixed=1"]


def record(folder, settings, frames=1):
    path = folder / "tiny.jgfx"
    capture(path, f"0-{frames - 1}", "tiny_draws", *settings.split(), f"count={frames}",
            f"width={WIDTH}", f"height={HEIGHT}", f"draws={DRAWS}")
    return path


def counted(path, command, *options):
    """The command's answer, and the work of all its processes."""
    log = path.with_suffix(".counts")
    log.write_bytes(bytes(24))
    answer = ask(command, path, *options, COUNTS=log, ASAN_OPTIONS="verify_asan_link_order=0",
                 LD_PRELOAD=BIN.parent / "lib/tests/libcounting_driver.so")
    counts = struct.unpack("3q", log.read_bytes())
    return answer, dict(zip(("pixels_read", "draws", "links"), counts))


def apply_change(state, change):
    if isinstance(change, list):
        return change[0]
    copy = type(state)(state)
    for key, inner in change.items():
        key = int(key) if isinstance(state, list) else key
        copy[key] = apply_change(state[key], inner)
    return copy


def steps_of(server, **fields):
    """Each draw's state, and the pictures by their names."""
    states, pictures, state = [], {}, None
    for line in server.ask("steps", **fields)[1].splitlines():
        item = json.loads(line)
        if "picture" in item:
            patch = Image.open(io.BytesIO(base64.b64decode(item["png"])))
            picture = pictures[item["base"]].copy() if "base" in item else patch
            if "base" in item:
                picture.paste(patch, (item["x"], item["y"]), patch)
            pictures[item["picture"]] = picture
        elif "step" in item:
            states.append(state := apply_change(state, item.get("change", {})))
    return states, pictures


def target_view(state):
    return state["framebuffer"]["attachments"][0]["view"]


def shown(path, draw):
    run("jgfx", "texture", path, "--draw", draw, "--output", path.with_suffix(".png"))
    return Image.open(path.with_suffix(".png")).convert("RGB")


def image_after(server, draw, **fields):
    reply, payload = server.ask("image", draw=draw, **fields)
    answer = reply["result"]
    assert answer["encoding"] == "rgba8"
    return Image.frombytes("RGBA", (answer["width"], answer["height"]), payload).convert("RGB")


@pytest.mark.parametrize("settings", TARGETS)
def test_the_pictures_of_a_report_are_those_of_whole_reads(tmp_path, settings):
    path = record(tmp_path, settings + " shape=all")
    with Server(path) as server:
        states, pictures = steps_of(server)
        views = [pictures[target_view(state)["picture"]] for state in states]
        assert len({view.tobytes() for view in views}) > DRAWS * 3 // 4
        # Only a command maps depths to greys, and one for each draw would take too long.
        for draw in (2, 3, 7, DRAWS) if "depth" in settings else range(DRAWS + 1):
            whole = shown(path, draw) if "depth" in settings else image_after(server, draw)
            assert views[draw].tobytes() == whole.tobytes(), f"draw {draw}"


def test_a_footprint_holds_the_corners_that_an_es_polygon_mode_draws(tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BIN.parent / "tegra"))
    monkeypatch.setenv("TEGRA_EXTENSIONS", "1")
    with Server(record(tmp_path, "corners=1")) as server:
        states, pictures = steps_of(server)
        first, whole = image_after(server, 1), image_after(server, DRAWS)
    assert first.getbbox() == (13, 551, 50, 588)
    assert pictures[target_view(states[DRAWS])["picture"]].tobytes() == whole.tobytes()


def test_reduced_pictures_and_sampled_textures_follow_each_change(tmp_path):
    with Server(record(tmp_path, "target=color uploads=1 shape=all")) as server:
        states, pictures = steps_of(server, picture_size=402)
        for draw, state in list(enumerate(states))[1:]:
            texture = state["textures"][0]
            for view, fields in ((texture["view"], {"texture": texture["name"]}),
                                 (target_view(state), {})):
                whole = image_after(server, draw, **fields)
                assert view["reduction"] == 2
                assert pictures[view["picture"]].tobytes() == whole.reduce(2).tobytes(), draw


@pytest.mark.parametrize("settings", ["target=window", "fixed=1"])
def test_profile_counts_the_pixels_that_each_draw_changes(tmp_path, settings):
    path = record(tmp_path, settings + " shape=all")
    counts = {row["draw"]: row["pixels"] for row in ask("profile", path, "--rounds", 1)["draws"]}
    with Server(path) as server:
        images = [image_after(server, draw) for draw in range(DRAWS + 1)]
    for draw in range(1, DRAWS + 1):
        reds = ImageChops.difference(images[draw - 1], images[draw]).getchannel("R")
        changed = AREA - reds.histogram()[0]
        # Whether the viewport cuts a wide point is the driver's choice.
        assert counts[draw] in ((4, 21 * 21) if draw % 8 == 5 else (changed,)), f"draw {draw}"


@pytest.mark.parametrize("settings", [
    "shape=viewport", "shape=scissor", "shape=scattered", "target=color uploads=1",
    "target=samples", "fixed=1 shape=line"])
def test_tiny_draws_are_not_read_as_whole_targets(tmp_path, settings):
    path = record(tmp_path, settings)
    assert counted(path, "profile", "--rounds", 1)[1]["pixels_read"] < AREA / 4
    assert counted(path, "findings")[1]["pixels_read"] < AREA / 4
    # Whole reads are for five checkpoints, the clear, the frame, the sampled texture, and the true
    # values of the draw that the report opens at. One for each draw would make over twenty.
    answer, work = counted(path, "report", "--output", tmp_path / "report.zip")
    assert answer["replayed_draws"] == DRAWS + 1 and not answer["problems"]
    assert AREA < work["pixels_read"] < AREA * 10


def test_a_report_of_depths_reads_only_what_was_drawn_when_their_range_moves(tmp_path):
    path = record(tmp_path, "target=depth")
    work = counted(path, "report", "--output", tmp_path / "a.zip")[1]
    assert AREA < work["pixels_read"] < AREA * 6


def test_findings_survive_more_queries_than_a_scene_of_llvmpipe_holds(tmp_path):
    capture(tmp_path / "tiles.jgfx", "0", "tiles", 2000, 1024)
    assert ask("findings", tmp_path / "tiles.jgfx")["draws_checked"] == 2000


def test_a_pixel_under_many_programs_compiles_only_some_of_them(tmp_path):
    path, count, listed = tmp_path / "programs.jgfx", 120, 100
    capture(path, "0", "tiny_draws", f"draws={count}", f"programs={count}", "stacked=1")
    replay = counted(path, "replay")[1]
    answer, work = counted(path, "pixel", "--at", "200,200")
    assert [event["draw"] for event in answer["events"]] == [0]
    # One blank stand-in serves them all, in each of the two replays.
    assert work["links"] <= 2 * (replay["links"] + 1)

    answer, work = counted(path, "pixel", "--at", "26,229")
    events = answer["events"][1:]
    assert [len(event["fragments"]) for event in events] == [0] * (count - listed) + [1] * listed
    assert [event["after"]["rgba8"][0] for event in events] == list(range(1, count + 1))
    assert {event["outcome"] for event in events} == {"written"}
    assert "over 100 programs" in events[0]["note"]
    assert work["links"] <= 2 * (replay["links"] + 1) + listed
    assert ask("pixel", path, "--at", "26,229", "--draw", 1)["events"][-1]["fragments"]


def test_narrow_depths_are_the_first_of_each_four_values(tmp_path):
    with Server(record(tmp_path, "target=depth")) as server:
        wide = server.ask("image", draw=DRAWS)[1]
        reply, narrow = server.ask("image", draw=DRAWS, narrow=True)
    depths = memoryview(narrow).cast("f").tolist()
    assert reply["result"]["narrow"] and len(set(depths)) == DRAWS + 1
    assert depths == memoryview(wide).cast("f")[::4].tolist()


def test_a_part_of_an_image(tmp_path):
    with Server(record(tmp_path, "shape=all")) as server:
        whole = image_after(server, DRAWS)
        part = image_after(server, DRAWS, part=[20, 400, 300, 201])
        assert len(part.getcolors()) > 2
        assert part.tobytes() == whole.crop((20, 400, 320, 601)).tobytes()
        for wrong in [20, 400, 300, 202], [-1, 0, 1, 1], [0, 0, 0, 1], [0, 0, 1], "all":
            assert f"image of {WIDTH}x{HEIGHT}" in server.ask("image", part=wrong)[0]["error"]
