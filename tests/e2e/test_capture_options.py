"""jgfx-capture's command line, and what it says when nothing was saved."""
import shlex

import pytest

from test_painter import exact, painting, replayed, said
from tools import BIN, ask, capture, notice_codes, run


def frames_in(path):
    return [frame["frame"] for frame in ask("info", path)["frames"]]


@pytest.mark.parametrize("words, name, frames", [
    (["--frames", "100-102"], "100-102", [100, 101, 102]),
    (["--frames", "5,100-102"], "5_100-102", [5, 100, 101, 102]),
    (["--frames", "0"], "0", [0]),
    (["--frames=100"], "100", [100]),
    (["--frames", "100..102"], "100-102", [100, 101, 102]),
    (["--frames", "100\u2013102"], "100-102", [100, 101, 102]),
    (["--frames", "100, 102"], "100_102", [100, 102]),
    (["--frames", "100,", "102"], "100_102", [100, 102]),
    (["--frames", "100", ",102"], "100_102", [100, 102]),
    (["--frames", "100", "-", "102"], "100-102", [100, 101, 102]),
    (["--frames", "100", "--frames", "5"], "5_100", [5, 100])], ids=str)
def test_frame_lists_and_default_names(words, name, frames, tmp_path):
    run("jgfx-capture", BIN / "painter", "count=103", *words, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [f"painter-{name}.jgfx"]
    assert frames_in(tmp_path / f"painter-{name}.jgfx") == frames


@pytest.mark.parametrize("line, complaint", [
    ("", "name the program to run"),
    ("--frames 1", "name the program to run"),
    ("painter", "choose the frames to save, as in: jgfx-capture painter --frames 100-102"),
    ("painter --frames 102-100", "'102-100': a range must name its first frame first"),
    ("painter --frames abc", "cannot use --frames 'abc': expected a frame number"),
    ("painter --frames", "--frames needs a value; see jgfx-capture --help."),
    ("painter --frames 1,000", "write large numbers without one"),
    ("painter --frames 1 --output", "--output needs a value; see jgfx-capture --help."),
    ("painter --frames 1 --output --exit", "--output needs a value; see jgfx-capture --help."),
    ("painter --frames 1 --process=", "--process needs a value; see jgfx-capture --help."),
    ("painter --frames 1 --surface 0",
     "--surface takes a whole number from 1 to 2147483647, not '0'."),
    ("painter --frames 1 --surface 2x",
     "--surface takes a whole number from 1 to 2147483647, not '2x'."),
    ("painter --frames 1 --frame-end never", "exit or mark, not 'never'."),
    ("painter --frames 1 --frame-end exit", "the whole run is frame 0; use --frames 0."),
    ("--frame 1 painter", "there is no option --frame; see jgfx-capture --help.")])
def test_bad_usage_is_refused_before_the_program_starts(line, complaint, tmp_path):
    done = run("jgfx-capture", *shlex.split(line), cwd=tmp_path, status=2)
    assert len(said(done)) == 1 and complaint in said(done)[0]
    assert done.stdout == "" and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("line, arguments", [
    ("painter -x --frames 1 --help 2 'a b' ''", ["-x", "--help", "2", "a b", ""]),
    ("painter --frames 1 -- --frames 2 -- --exit", ["--frames", "2", "--", "--exit"]),
    ("--frames 1 -- painter --output x -- y", ["--output", "x", "--", "y"])])
def test_which_arguments_are_the_programs(line, arguments, tmp_path):
    run("jgfx-capture", *shlex.split(line), cwd=tmp_path)
    assert ask("info", tmp_path / "painter-1.jgfx")["command"] == ["painter", *arguments]


def test_default_name_never_overwrites(tmp_path):
    for first in (10, 20, 30):
        run("jgfx-capture", "painter", f"first={first}", "--frames", "1", cwd=tmp_path)
    for name, number in (("painter-1", 11), ("painter-1-2", 21), ("painter-1-3", 31)):
        assert replayed(tmp_path / f"{name}.jgfx") == {1: ("matches", painting(number))}


def test_status_is_the_programs(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "painter", "status=3", status=3)
    assert ask("info", tmp_path / "a.jgfx")["complete"]
    capture(tmp_path / "b.jgfx", "1", "painter", "at=5", "do=abort", status=128 + 6)
    assert replayed(tmp_path / "b.jgfx") == exact(1)


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$0" "$@"; exec sleep 600']],
                         ids=["direct", "lingering wrapper"])
def test_exit_ends_the_program(wrapper, tmp_path):
    done = capture(tmp_path / "a.jgfx", "2-3", *wrapper, "painter", "status=3", options=["--exit"])
    assert done.stdout == ""
    assert replayed(tmp_path / "a.jgfx") == exact(2, 3)


def test_no_reference(tmp_path):
    capture(tmp_path / "a.jgfx", "2", "painter", options=["--no-reference"])
    assert replayed(tmp_path / "a.jgfx") == {2: ("no_reference", painting(2))}
    assert "32x24, no reference" in run("jgfx", "info", tmp_path / "a.jgfx").stdout
    assert "holds no device picture" in run("jgfx", "replay", tmp_path / "a.jgfx", "--check",
                                            status=2).stderr


@pytest.mark.parametrize("options, textures", [([], [5]), (["--all-resources"], [5, 9])])
def test_all_resources(options, textures, tmp_path):
    capture(tmp_path / "a.jgfx", "2", "known_scene", options=options)
    assert [each["name"] for each in ask("texture", tmp_path / "a.jgfx")["textures"]] == textures


def test_keep_binaries(tmp_path):
    command = "painter", "at=0", "do=binary_formats"
    # Mesa offers its binary format only with a shader cache.
    cache = {"MESA_SHADER_CACHE_DIR": tmp_path, "MESA_SHADER_CACHE_DISABLE": "false"}
    alone = run(*command, **cache).stdout
    hidden = capture(tmp_path / "a.jgfx", "2", *command, **cache).stdout
    kept = capture(tmp_path / "a.jgfx", "2", *command, options=["--keep-binaries"], **cache).stdout
    assert hidden.startswith("0 binary formats")
    assert kept == alone != hidden


@pytest.mark.parametrize("target", ["pbuffer", "framebuffer"])
@pytest.mark.parametrize("end", ["finish", "flush", "readpixels"])
def test_frame_end(end, target, tmp_path):
    capture(tmp_path / "a.jgfx", "4-5", "painter", f"end={end}", f"target={target}",
            options=["--frame-end", end])
    assert ask("info", tmp_path / "a.jgfx")["frame_end"] == end
    assert replayed(tmp_path / "a.jgfx") == exact(4, 5)


@pytest.mark.parametrize("target", ["pbuffer", "framebuffer"])
def test_frame_end_exit(target, tmp_path):
    run("jgfx-capture", "painter", "end=none", f"target={target}", "at=3", "do=fork_exit",
        "--frame-end=exit", cwd=tmp_path)
    assert ask("info", tmp_path / "painter-0.jgfx")["frames"][0]["draws"] == 20
    assert replayed(tmp_path / "painter-0.jgfx") == {0: ("matches", painting(9))}


@pytest.mark.parametrize("options, picture", [
    ([], painting(101, (16, 12))), (["--surface", "1"], painting(3)),
    (["--surface", "2"], painting(103, (16, 12)))], ids=["all", "first", "second"])
def test_surface(options, picture, tmp_path):
    capture(tmp_path / "a.jgfx", "3", "painter", "surfaces=2", options=options)
    assert replayed(tmp_path / "a.jgfx") == {3: ("matches", picture)}


@pytest.mark.parametrize("options, number", [([], 24), (["--process", "painter_dlopen"], 34)])
def test_process(options, number, tmp_path):
    script = "painter count=2 first=10; painter first=20; painter_dlopen first=30"
    capture(tmp_path / "a.jgfx", "4", "sh", "-c", script, options=options)
    assert replayed(tmp_path / "a.jgfx") == {4: ("matches", painting(number))}


def test_unsupported_call_leaves_a_notice_unless_it_comes_after_the_frames(tmp_path):
    command = "painter", "at=4", "do=unsupported"
    capture(tmp_path / "a.jgfx", "3", *command)
    assert ask("info", tmp_path / "a.jgfx")["notices"] == []
    capture(tmp_path / "a.jgfx", "5", *command)
    assert notice_codes(ask("info", tmp_path / "a.jgfx")) == {"unsupported_earlier"}
    done = capture(tmp_path / "a.jgfx", "3-5", *command)
    assert said(done)[1] == "1 thing could not be captured exactly; jgfx info lists them."
    text = "glCoverageModulationNV is not supported, so replay leaves it out"
    assert text in run("jgfx", "info", tmp_path / "a.jgfx").stdout
    assert said(run("jgfx", "replay", tmp_path / "a.jgfx")) == \
        [f"frame 4: {text}. Capture with --hide-extensions if the program can do without it. "
         "It affects frame 4, draw 1; frame 5, draws 0-1."]
    assert notice_codes(ask("state", tmp_path / "a.jgfx")) == {"unsupported_call"}


def test_function_that_jgfx_does_not_know_leaves_a_notice(tmp_path):
    capture(tmp_path / "a.jgfx", "3-5", "painter", "at=4", "do=unknown")
    assert notice_codes(ask("info", tmp_path / "a.jgfx")) == {"unsupported_call"}
    assert "glUnlistedNV is not supported" in run("jgfx", "info", tmp_path / "a.jgfx").stdout


NEVER_SWAPPED = "painter never swapped; nothing was saved. "


@pytest.mark.parametrize("line, status, explanation", [
    ("./missing", 127, "./missing was not found; nothing was saved."),
    ("/", 126, "cannot run /: Permission denied; nothing was saved."),
    ("painter count=42", 1,
     "painter ended after 42 frames, before frame 100; nothing was saved. Try --frames 39-41."),
    ("painter count=100", 1,
     "painter ended after 100 frames, before frame 100; nothing was saved. Try --frames 97-99."),
    ("painter at=1 do=abort", 134, "painter ended after 1 frame (it was killed by signal 6 "
     "(Aborted)), before frame 100; nothing was saved. Try --frames 0."),
    ("painter at=0 do=abort", 134, "painter was killed by signal 6 (Aborted) in frame 0; nothing "
     "was saved. Try --frames 0, which saves that frame up to its last call."),
    ("painter end=finish", 1, NEVER_SWAPPED +
     "It called glFinish 10 times: try --frame-end finish with frames up to 9."),
    ("painter end=flush", 1, NEVER_SWAPPED +
     "It called glFlush 10 times: try --frame-end flush with frames up to 9."),
    ("painter end=readpixels", 1, NEVER_SWAPPED +
     "It called glReadPixels 10 times: try --frame-end readpixels with frames up to 9."),
    ("painter end=none", 1, NEVER_SWAPPED +
     "Try --frame-end exit --frames 0, which saves the whole run."),
    ("painter --frame-end finish", 1, "painter never called glFinish; nothing was saved. "
     "It swapped 10 times: try --frame-end swap with frames up to 9."),
    ("painter --surface 2", 1,
     "painter swapped, but never surface 2; nothing was saved. Try another --surface, or none."),
    ("painter --process other", 1,
     "no process named other used EGL or GLX, but another did; nothing was saved. Check "
     "--process."),
    ("lookups", 1, "lookups made no OpenGL context; nothing was saved."),
    ("env -i /bin/true", 1, "env never used EGL or GLX; nothing was saved. If another process "
     "draws for it, such as a service or an earlier instance, start that one with jgfx-capture.")],
    ids=lambda value: str(value)[:30])
def test_nothing_saved(line, status, explanation, tmp_path):
    done = run("jgfx-capture", *line.split(), "--frames", "100-102", cwd=tmp_path, status=status)
    assert said(done) == [explanation]
    assert list(tmp_path.iterdir()) == []


def test_program_in_this_folder_without_a_path(tmp_path):
    (tmp_path / "my_app").symlink_to(BIN / "painter")
    (tmp_path / "closed").mkdir(0)
    done = run("jgfx-capture", "my_app", "--frames", "1", cwd=tmp_path, status=127,
               PATH=f"{BIN}:{tmp_path}/closed")
    (tmp_path / "closed").rmdir()
    assert said(done) == ["my_app was not found in PATH; nothing was saved. Try ./my_app."]


def test_frame_0_of_a_program_that_never_swaps(tmp_path):
    done = capture(tmp_path / "a.jgfx", "0", "painter", "end=finish")
    assert said(done)[1] == ("painter never swapped, so frame 0 never ended. It called glFinish "
                             "10 times: try --frame-end finish with frames up to 9.")


def test_program_that_ends_between_chosen_frames(tmp_path):
    done = capture(tmp_path / "a.jgfx", "4,50", "painter")
    assert said(done) == ["painter exited with status 0 before all of frames 4,50; saved those up "
                          f"to 4 to {tmp_path}/a.jgfx."]
    assert replayed(tmp_path / "a.jgfx") == exact(4)


@pytest.mark.parametrize("program", ["painter", "painter_glx"])
def test_desktop_gl_is_captured(program, tmp_path, display):
    capture(tmp_path / "a.jgfx", "1-2", program, "api=desktop", DISPLAY=display)
    assert replayed(tmp_path / "a.jgfx") == exact(1, 2)


def test_folder_and_variables_apply_to_the_program(tmp_path):
    (tmp_path / "there").mkdir()
    script = 'pwd -P; echo "$A|$DISPLAY|$LD_PRELOAD"; exec painter'
    done = capture("a.jgfx", "1", "sh", "-c", script, cwd=tmp_path, options=[
        "--cwd", "there", "--env", "A=b c='d'", "--display", "77", "--env=LD_PRELOAD=libm.so.6"])
    folder, variables = done.stdout.splitlines()[:2]
    assert folder == str(tmp_path.resolve() / "there")
    assert variables.startswith("b c='d'|:77|libm.so.6:")
    assert replayed(tmp_path / "a.jgfx") == exact(1)


@pytest.mark.parametrize("folder, program, status, complaint", [
    ("missing", "painter", 2,
     "cannot start the program in missing: No such file or directory. Check --cwd."),
    (".", "./app", 127, "./app was not found in ., which --cwd names; nothing was saved.")])
def test_wrong_folder(folder, program, status, complaint, tmp_path):
    done = capture("a.jgfx", "1", program, cwd=tmp_path, options=["--cwd", folder], status=status)
    assert said(done) == [complaint]
    assert list(tmp_path.iterdir()) == []
