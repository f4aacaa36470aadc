"""The gallery file through kills, races, damage, backups and old formats."""

import random
import shutil
import subprocess
import time

import pytest
from drawn_faces import NAMES, draw
from harness import ACTOR, PASSENGER, PATIENCE_S, PRESENTER, looped, text_of, wait_for
from stored import FIXTURE, change_by, rows


@pytest.fixture
def artist(newcomer):
    """A user with the format 1 gallery of drawn faces."""
    del newcomer.env["FACETALLY_MODELS"]
    newcomer.gallery.parent.mkdir(parents=True)
    shutil.copy(FIXTURE, newcomer.gallery)
    return newcomer


def contents(file):
    """Everything but the dates of enrolment."""
    tables = ["settings", "people", "samples", "crops", "models"]
    queries = [f"SELECT * FROM {table}" for table in tables] + [
        "SELECT id, person_id, label FROM origins"
    ]
    return [sorted(rows(file, query)) for query in queries]


def test_a_format_1_gallery_opens_whole_and_keeps_working(artist):
    probes = [draw(name, 3, artist.home) for name in NAMES]

    def names():
        return tuple(line["faces"][0]["name"] for line in artist.json("identify", *probes))

    assert artist.people() == dict.fromkeys(NAMES, 3)
    assert names() == NAMES
    assert artist.gallery_bytes() == FIXTURE.read_bytes()
    artist.run("train")
    assert rows(artist.gallery, "PRAGMA user_version") == [(2,)]
    assert rows(artist.gallery, "SELECT * FROM crops") == rows(FIXTURE, "SELECT * FROM crops")
    artist.run("enroll", "Circle", probes[0])
    assert artist.people()["Circle"] == 4
    assert names() == NAMES


@pytest.mark.parametrize("command", ["enroll", "train", "merge", "remove"])
@pytest.mark.parametrize("wanted", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_kills_leave_it_wholly_before_or_wholly_after(artist, command, wanted):
    args = change_by(command, artist.home)
    journal = artist.gallery.with_name("gallery.db-journal")

    def start_afresh(until_it_writes):
        journal.unlink(missing_ok=True)
        shutil.copy(FIXTURE, artist.gallery)
        process = artist.start(*args, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while until_it_writes and not journal.exists() and process.poll() is None:
            time.sleep(0.0005)
        return process

    launched = time.monotonic()
    process = start_afresh(until_it_writes=True)
    began = time.monotonic()
    assert process.wait(PATIENCE_S) == 0
    spans = {False: time.monotonic() - launched, True: time.monotonic() - began}
    before, after = contents(FIXTURE), contents(artist.gallery)
    assert before != after

    chance, kills, midway = random.Random(command), 0, 0
    while kills < wanted or (not midway and kills < 200):
        aimed = chance.random() < 0.8  # Most of a command's life is spent before it writes.
        process = start_afresh(aimed)
        time.sleep(spans[aimed] * chance.random() ** (2 if aimed else 1))
        process.kill()
        kills += process.wait() < 0
        midway += journal.exists()
        assert artist.people()
        assert contents(artist.gallery) in (before, after)
    print(f"{kills} kills, {midway} of them inside a transaction")
    assert midway > 0


def test_several_processes_write_at_once_even_to_a_new_gallery(newcomer):
    photos = {name: draw(name, 0, newcomer.home) for name in NAMES}
    processes = [
        newcomer.start("enroll", name, photo, "--models", "classic")
        for name, photo in [*photos.items(), *photos.items()]
    ]
    for process in processes:
        _, messages = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == 0, messages
    assert newcomer.people() == dict.fromkeys(NAMES, 1)
    assert len(rows(newcomer.gallery, "SELECT * FROM models")) == 3


def test_removal_leaves_no_trace_in_the_file_or_beside_it(user):
    user.run("enroll", "Zacharias", PASSENGER)
    user.run("people", "rename", "Zacharias", "Quentin")
    user.run("train", "--method", "gelml21")
    blobs = rows(
        user.gallery,
        "SELECT jpeg, feature, centre, delm FROM crops JOIN samples s ON s.id = sample_id"
        " JOIN origins o ON o.id = origin_id JOIN models USING (person_id) WHERE person_id = 3",
    )
    traces = [blob[len(blob) // 2 :][:24] for row in blobs for blob in row]
    assert sum(trace in user.gallery_bytes() for trace in traces) > len(traces) * 0.9

    user.run("people", "remove", "Quentin")
    assert list(user.gallery.parent.iterdir()) == [user.gallery]
    left = user.gallery_bytes()
    assert not any(trace in left for trace in traces)
    assert not any(word in left.lower() for word in (b"quentin", b"zacharias", b"passenger"))


def spoil(file, how):
    data = bytearray(file.read_bytes())
    if how == "newer":
        data[60:64] = (99).to_bytes(4, "big")
    elif how == "foreign":
        data[68:72] = b"ELSE"
    elif how == "text":
        data = b"shopping list\n" * 500
    elif how == "truncated":
        data = data[: len(data) // 2]
    elif how == "overwritten":
        data[len(data) // 2 : len(data) // 2 + 9000] = bytes(9000)
    else:
        (blob,) = rows(file, f"SELECT {how} LIMIT 1")[0]
        data[data.index(blob[-40:-24]) + 3] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("newer", "upgrade facetally"),
        ("foreign", "another program's"),
        ("text", "not ours"),
        ("truncated", "is damaged"),
        ("overwritten", "is damaged"),
        ("delm FROM models", "is damaged"),
        ("jpeg FROM crops", "is damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_and_left_alone(user, how, reason):
    spoil(user.gallery, how)
    for args in (
        ["people", "list"],
        ["enroll", "Ada", PASSENGER],
        ["run", PRESENTER],
        ["gallery", "export", "a.db"],
    ):
        assert reason in user.refused(*args)
    assert reason in user.refused("gallery", "import", user.gallery, "--gallery", "new.db")
    assert not (user.home / "new.db").exists()


def test_export_and_import_move_a_gallery_with_its_ids_and_models(user):
    user.run("enroll", "Third", PASSENGER, "--end", 1)
    user.run("enroll", "Fourth", ACTOR, "--end", 1)
    for name in ("Actor", "Fourth"):
        user.run("people", "remove", name)
    user.run("gallery", "export", "backup.db")
    assert (user.home / "backup.db").stat().st_mode & 0o777 == 0o600
    with user.start("gallery", "export", "-") as export:
        user.run("gallery", "import", "-", "--gallery", "moved.db", stdin=export.stdout)
    for args in (
        ["people", "list", "--json"],
        ["people", "show", "Third"],
        ["identify", PRESENTER],
    ):
        said = {
            user.run(*args, "--gallery", file).stdout
            for file in (user.gallery, "backup.db", "moved.db")
        }
        assert len(said) == 1
    user.run("enroll", "Fifth", ACTOR, "--end", 1, "--gallery", "moved.db")
    assert user.json("people", "list", "--json", "--gallery", "moved.db")[0][-1]["id"] == 5


def test_import_adds_to_a_gallery_once(user):
    other = ["--gallery", "other.db"]
    user.run("enroll", "Passenger", PASSENGER, "--end", 1, *other)
    user.run("enroll", "ACTOR", ACTOR, "--end", 1, *other)
    before = user.people()
    user.run("gallery", "import", "other.db")
    after = user.people()
    assert list(after) == ["Actor", "Presenter", "Passenger"] and after["Actor"] > before["Actor"]
    assert set(user.names_in(PASSENGER)) == {"Passenger"}
    assert "0 new samples" in user.run("gallery", "import", "other.db").stdout
    assert user.people() == after


def test_export_and_import_refuse_what_would_lose_something(user):
    (user.home / "notes.txt").write_text("mine")
    assert "is not a gallery" in user.refused("gallery", "export", "notes.txt")
    assert "would overwrite" in user.refused("gallery", "export", user.gallery)
    assert "the gallery itself" in user.refused("gallery", "import", user.gallery)
    assert "No such file" in user.refused("gallery", "import", "gone.db")
    assert "other models" in user.refused("gallery", "import", FIXTURE)
    assert (user.home / "notes.txt").read_text() == "mine"


def test_a_run_follows_a_gallery_that_is_deleted_and_restored(user):
    user.run("gallery", "export", "backup.db")
    events = user.home / "events.jsonl"

    def state_is(state):
        return f'"state":"{state}"' in "".join(text_of(events).splitlines()[-1:])

    with user.running("run", looped(user, PRESENTER), "--paced", "--events", events):
        wait_for(lambda: state_is("known"))
        user.gallery.unlink()
        wait_for(lambda: state_is("unknown"))
        user.run("gallery", "import", "backup.db")
        wait_for(lambda: state_is("known"))
