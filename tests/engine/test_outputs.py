"""An output takes an earlier file's place only when it is whole."""

import os
import signal

import pytest
from harness import PATIENCE_S, PRESENTER, lines_so_far, looped, probe, text_of, wait_for

EARLIER = "the earlier good file\n"


@pytest.fixture
def out(newcomer):
    folder = newcomer.home / "out"
    folder.mkdir()
    return folder


def earlier(folder, *names):
    for name in names:
        (folder / name).write_text(EARLIER)
    return dict.fromkeys(names, EARLIER)


def contents(folder):
    return {path.name: path.read_text(errors="replace") for path in folder.iterdir()}


def test_a_cut_that_fills_the_disk_leaves_the_earlier_one(archivist, out):
    before = earlier(out, "a.mp4")
    group = archivist.json("groups", "--json")[0][0]["id"]
    cut = ["find", "--group", group, "--cut", out / "a.mp4"]
    archivist.wrapper = ["prlimit", "--fsize=40000"]
    assert "cannot write" in archivist.run(*cut, status=1).stderr
    assert contents(out) == before


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_on_a_file_that_is_ended_early_leaves_the_earlier_files(user, out, ending):
    before = earlier(out, "a.mp4", "events", "visits")
    outputs = ["--output", out / "a.mp4", "--events", out / "events", "--visits", out / "visits"]
    with user.start("run", looped(user, PRESENTER), *outputs, "--frames", "new") as process:
        wait_for(lambda: len(lines_so_far(user.home / "new")) > 10)
        process.send_signal(ending)
        said = process.communicate(timeout=PATIENCE_S)[1]
    assert said.count("was left as it was") == (3 if ending == signal.SIGINT else 0)
    assert {name: text for name, text in contents(out).items() if name[0] != "."} == before


def test_live_lines_go_into_the_file_that_is_being_followed(user, out, serve):
    before = earlier(out, "a.mp4", "frames", "visits")
    outputs = ["--output", out / "a.mp4", "--frames", out / "frames", "--visits", out / "visits"]
    user.run("run", serve(lambda request: request.send_error(404)), *outputs, status=1)
    assert contents(out) == before
    with (out / "frames").open() as followed:
        with user.running("run", looped(user, PRESENTER), "--paced", *outputs):
            wait_for(lambda: "Presenter" in text_of(out / "frames"))
        assert "Presenter" in followed.read()
    assert EARLIER not in text_of(out / "visits") and probe(out / "a.mp4")["nb_read_frames"]


def test_a_link_and_permissions_outlast_a_new_output_and_standard_output_is_not_replaced(user, out):
    earlier(out, "real.mp4", "log")
    (out / "real.mp4").chmod(0o640)
    (out / "link.mp4").symlink_to("real.mp4")
    (out / ".facetally-killed").mkdir()
    with (out / "log").open("w") as log:
        user.run(
            "run", PRESENTER, "--output", out / "link.mp4", "--frames", "/dev/stdout", stdout=log
        )
        assert os.fstat(log.fileno()).st_nlink == 1
    assert sorted(contents(out)) == ["link.mp4", "log", "real.mp4"]
    assert (out / "link.mp4").is_symlink() and (out / "real.mp4").stat().st_mode & 0o777 == 0o640
    assert int(probe(out / "real.mp4")["nb_read_frames"]) == len(lines_so_far(out / "log"))
