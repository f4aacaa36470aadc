"""`train`'s options, and `eval`."""

import random
import re
import shutil

import pytest
from harness import ACTOR, GROUP, PASSENGER, PRESENTER, ffmpeg, still


@pytest.fixture
def patterns(tmp_path):
    """patterns(sets) draws three noisy 8x8 patterns, as single images or as sets of three."""

    def draw(sets):
        noise = random.Random(1)
        for label in range(3):
            pattern = [noise.randrange(150) for _ in range(64)]
            for i in range(12):
                file = (
                    tmp_path / f"data/class{label}" / (f"{i // 3}/{i}.pgm" if sets else f"{i}.pgm")
                )
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(b"P5 8 8 255\n" + bytes(p + noise.randrange(60) for p in pattern))
        return tmp_path / "data"

    return draw


@pytest.fixture
def strangers(tmp_path):
    for time_s in (0, 1, 2):
        still(PASSENGER, time_s, tmp_path / f"strangers/{time_s}.jpg")
    shutil.copy(GROUP, tmp_path / "strangers")
    return tmp_path / "strangers"


def test_a_gelml21_gallery_works_live_and_takes_changes(user, scene):
    assert "GELML21" in user.run("train", "--method", "gelml21").stdout
    left = [e for e in user.json("run", scene, "--events", "-") if e["event"] == "left"]
    assert {e["name"] for e in left} == {"Actor", "Presenter", None}
    assert all(e["votes"] >= 3 for e in left)

    user.run("enroll", "Passenger", PASSENGER, "--start", 2)
    user.run("people", "remove", "Actor")
    user.run("people", "remove", "Presenter")
    assert sorted(user.names_in(scene), key=str) == [None, None, "Passenger"]
    assert "GELML21" in user.run("train").stdout


def test_strangers_set_a_threshold_that_lasts_until_reset(user, strangers):
    def threshold():
        return user.json("identify", GROUP)[0]["faces"][0]["threshold"]

    default = threshold()
    result = user.run("train", "--strangers", strangers, "--false-accept", 0.001)
    assert (
        "too few strangers" in result.stderr and "it takes 1000, and there are 4" in result.stderr
    )
    assert threshold() == default

    assert (
        "It names 1 of 4 strangers"
        in user.run("train", "--strangers", strangers, "--false-accept", 0.25).stdout
    )
    calibrated = threshold()
    lines = user.json("identify", strangers)
    assert sum(any(face["name"] for face in line["faces"]) for line in lines) == 1
    assert calibrated > default
    user.run("train")
    assert threshold() == calibrated
    user.run("train", "--reset")
    assert threshold() == default


def test_train_tunes_and_reports_doubtful_labels(user):
    assert "nothing was tuned" in user.run("train", "--tune").stderr
    for time_s in (14, 16):
        user.run("enroll", "Actor", still(ACTOR, time_s, user.home / f"{time_s}.jpg"))
    user.run("enroll", "Actor", still(PRESENTER, 2, user.home / "wrong.jpg"))
    user.run("enroll", "Host", PRESENTER, "--start", 1.2)
    report = user.run("train", "--tune").stdout
    assert "Tuned on" in report
    assert re.findall(r"mislabelled.*/(.*), more like", report) == ["wrong.jpg"]
    assert "Possibly one person: Presenter and Host" in report


@pytest.mark.parametrize(
    "sets, args",
    [
        (False, ["--features", "pixels", "--method", "elm,relm,gelm,gelml21,delm"]),
        (False, ["--features", "equalised", "--subspace", "kda", "--mirror"]),
        (True, ["--features", "lbp", "--subspace", "pca", "--dims", 6]),
        (
            True,
            [
                "--features",
                "pixels",
                "--noise",
                "probe",
                "--method",
                "delm",
                "--paper",
                "--width",
                2,
            ],
        ),
    ],
)
def test_eval_learns_easy_classes(newcomer, patterns, sets, args):
    results = newcomer.json("eval", patterns(sets), *args, "--nodes", 200, "--repeats", 2, "--json")
    assert results
    for result in results:
        assert list(result)[:5] == ["method", "accuracy", "sd", "train_seconds", "test_seconds"]
        assert result["accuracy"] >= 80


def test_eval_is_repeatable_and_cannot_learn_labels_that_mean_nothing(newcomer):
    noise = random.Random(2)
    for i in range(60):
        file = newcomer.home / f"data/{i % 3}/{i}.pgm"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"P5 8 8 255\n" + noise.randbytes(64))

    def accuracy(*args):
        common = [
            "--features",
            "pixels",
            "--method",
            "gelm",
            "--subspace",
            "lda",
            "--nodes",
            100,
            "--json",
        ]
        return newcomer.json("eval", "data", *common, *args)[0]["accuracy"]

    assert accuracy("--threads", 1) == accuracy("--threads", 2) != accuracy("--seed", 2)
    assert accuracy() < 50


def test_eval_takes_clips_as_sets(newcomer):
    for name, clip, starts in [("actor", ACTOR, (12, 15)), ("presenter", PRESENTER, (0, 1.5))]:
        (newcomer.home / "data" / name).mkdir(parents=True)
        for start in starts:
            ffmpeg(
                "-ss",
                start,
                "-t",
                0.4,
                "-i",
                clip,
                "-an",
                newcomer.home / f"data/{name}/{start}.mp4",
            )
    for features in ("embedding", "lbp"):
        (result,) = newcomer.json(
            "eval", "data", "--method", "delm", "--features", features, "--json"
        )
        assert result["accuracy"] == 100


def test_eval_names_an_empty_and_a_small_class(newcomer, patterns):
    data = patterns(False)
    for file in list((data / "class1").iterdir())[3:]:
        file.unlink()
    assert "'class1' has 3" in newcomer.refused(
        "eval", data, "--features", "pixels", "--train-per-class", 3
    )
    (data / "hollow").mkdir()
    assert "hollow has no photos" in newcomer.refused("eval", data, "--features", "pixels")


def test_eval_on_csv_uses_only_the_first_dims(newcomer):
    (newcomer.home / "a.csv").write_text("label,x,y\nA,1,9\nA,2,9\nB,-1,-9\nB,-2,-9\n")
    (newcomer.home / "b.csv").write_text("label,x,y\na,1,-9\nb,-1,9\n")
    command = ["eval", "--train", "a.csv", "--test", "b.csv", "--method", "gelm"]
    assert newcomer.json(*command, "--dims", 1, "--json")[0]["accuracy"] == 100
    assert newcomer.json(*command, "--json")[0]["accuracy"] == 0
    assert "more than the 2 numbers" in newcomer.refused(*command, "--dims", 3)
    (newcomer.home / "b.csv").write_text("label,x,y\nA,1,2\nC,1,2\n")
    assert "b.csv:3: the class 'C'" in newcomer.refused(*command)


def test_the_open_set_test_and_its_page(newcomer, strangers):
    for name, clip, times in [("<b>Actor & co", ACTOR, (12, 15)), ("Presenter", PRESENTER, (0, 2))]:
        still(clip, times[0], newcomer.home / "enroll" / name / "1.jpg")
        still(clip, times[1], newcomer.home / "probe" / name / "2.jpg")
    folders = ["--enroll", "enroll", "--probe", "probe", "--strangers", strangers]
    results = newcomer.json("eval", *folders, "--json", "--report", "report.html")
    assert [r["method"] for r in results] == ["delm", "gelml21", "cosine"]
    for r in results:
        assert (r["rank1"], r["named_right"], r["strangers_named"], r["named_at_1_percent"]) == (
            100,
            100,
            0,
            None,
        )

    assert [(f["folder"], f["named_right"]) for f in results[0]["folders"]] == [
        ("probe/<b>Actor & co", 100),
        ("probe/Presenter", 100),
        ("strangers", None),
    ]

    page = (newcomer.home / "report.html").read_text()
    assert page.count("<svg") == 2
    assert {source[:16] for source in re.findall(r'(?:src|href)="(.*?)"', page)} == {
        "data:image/jpeg;"
    }
    assert "&lt;b&gt;Actor &amp; co" in page and "<b>Actor" not in page
    assert not newcomer.gallery.exists()
    assert "would overwrite" in newcomer.refused(
        "eval", *folders, "--report", "probe/Presenter/2.jpg"
    )


def test_eval_gives_the_rates_of_each_set(newcomer):
    for name, probe in [("easy", (PRESENTER, 2)), ("mislabelled", (ACTOR, 15))]:
        folder = newcomer.home / "sets" / name
        still(PRESENTER, 0, folder / "enroll/Ada/1.jpg")
        still(*probe, folder / "probe/Ada/2.jpg")
        still(PASSENGER, 1, folder / "strangers/3.jpg")
    delm = newcomer.json("eval", "sets", "--json")[0]
    assert (delm["named_right"], delm["strangers"]) == (50, 2)
    assert {f["folder"]: f["named_right"] for f in delm["folders"]} == {
        "easy": 100,
        "mislabelled": 0,
    }
