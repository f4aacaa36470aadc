"""Random histories of ordinary actions, after each of which only what was asked for has gone."""

import contextlib
import random
import shutil
import sqlite3
from collections import namedtuple

import pytest
from harness import ACTOR, MODELS, PASSENGER, PRESENTER, still
from web import serving

Track = namedtuple("Track", "id person corrected group home")
CLIPS = {"actor": (ACTOR, 10), "presenter": (PRESENTER, 0.5), "passenger": (PASSENGER, 1)}
AT_CAMERA = ["passenger", "presenter"] * 2 + ["passenger"]
STEPS = "index enroll find merge name reject remove take_back change_pack restart".split()


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return {
        who: [still(clip, at + n / 4, folder / f"{who}-{n}.jpg", "scale=-2:360") for n in range(4)]
        for who, (clip, at) in CLIPS.items()
    }


class History:
    """A user's actions, and all that they must have left. Tracks go by camera id or photo name."""

    def __init__(self, user, photos, seed, query, *there):
        self.user, self.photos, self.query, self.there = user, photos, query, there
        self.random = random.Random(seed)
        self.folder = user.home / "archive"
        self.folder.mkdir()
        self.server = contextlib.ExitStack()
        self.pack = MODELS
        self.restart()
        self.people = self.list_people()
        self.faces = {"Actor": "actor", "Presenter": "presenter"}  # Whom each name shows.
        self.sources = {}
        self.tracks = self.list_tracks()
        self.said = {}  # The person, or 0, whom the user gave a track.
        self.merged = []
        self.meanings = {}  # What each id has stood for.
        self.names = (f"P{n}" for n in range(1000))

    def run(self, *args):
        return self.user.run(*args, *self.there)

    def list_people(self):
        return {one["name"]: (one["id"], one["samples"]) for one in self.api.get("/api/people")}

    def list_tracks(self):
        self.api.get("/api/groups")  # Any question brings names and groups up to date.
        rows = self.query(
            "SELECT coalesce(file_id, 0), id, person, corrected, coalesce(group_id, 0),"
            " coalesce(group_id, former_group, 0) FROM sightings ORDER BY id"
        )
        files = {one["id"]: one["file"].rpartition("/")[2] for one in self.api.get("/api/files")}
        return {files.get(file, row[0]): Track(*row) for file, *row in rows}

    def who(self, key):
        return AT_CAMERA[key - 1] if isinstance(key, int) else key.partition("-")[0]

    def members(self, group):
        return {key for key, track in self.tracks.items() if track.group == group}

    def groups(self):
        return sorted({track.group for track in self.tracks.values()} - {0})

    def forget(self, keys):
        self.said = {key: person for key, person in self.said.items() if key not in keys}
        self.merged = [tracks - keys for tracks in self.merged]

    # Each step returns the tracks that it may erase.

    def restart(self):
        self.server.close()
        self.api = self.server.enter_context(serving(self.user, "serve", *self.there))

    def index(self):
        for own in self.photos.values():
            shutil.copy2(self.random.choice(own[1:]), self.folder)
        self.run("index", self.folder)
        # A file is read again for a new pack, which may find no face in it. What the user said of
        # a track must keep it even then, as `step` checks.
        gone = set(self.tracks) - set(self.list_tracks())
        return {key for key in gone if not self.finds_a_face(key)}

    def finds_a_face(self, photo):
        return bool(self.user.json("identify", self.folder / photo, *self.there)[0]["faces"])

    def enroll(self):
        name, who = next(self.names), self.random.choice(["presenter", "passenger"])
        self.run("enroll", name, self.photos[who][0])
        self.faces[name], self.sources[name] = who, self.photos[who][0]
        self.people[name] = self.list_people()[name]

    def find(self):
        before = self.api.get("/api/stretches")
        self.run("find", "--threshold", self.random.choice([0.01, 1.2]))
        assert self.api.get("/api/stretches") == before
        after = self.list_tracks()
        assert {k: t[:4] for k, t in after.items()} == {k: t[:4] for k, t in self.tracks.items()}

    def merge(self):
        if len(self.groups()) < 2:
            return
        one, other = self.random.sample(self.groups(), 2)
        self.api.call("POST", f"/api/groups/{one}/merge", {"into": other}, status=204)
        self.merged.append(self.members(one) | self.members(other))

    def name(self):
        if not self.groups():
            return
        group, name = self.random.choice(self.groups()), next(self.names)
        made = self.api.call("POST", f"/api/groups/{group}/name", {"name": name}, status=201)
        self.people[name] = made["id"], made["samples"]
        self.said |= dict.fromkeys(self.members(group), made["id"])

    def reject(self):
        voted = [key for key, track in self.tracks.items() if track.person and not track.corrected]
        if voted:
            key = self.random.choice(voted)
            self.api.call("POST", f"/api/sightings/{self.tracks[key].id}/reject", status=204)
            self.forget({key})
            self.said[key] = 0

    def remove(self):
        if len(self.people) == 1:
            return None
        name = self.random.choice(sorted(set(self.people) - {"Actor"}))
        person, _ = self.people.pop(name)
        self.api.call("DELETE", f"/api/people/{person}", status=204)
        named = {key for key, track in self.tracks.items() if track.person == person}
        gone = set(self.tracks) - set(self.list_tracks())
        assert named <= gone
        self.forget(gone)
        shown = {self.faces.get(name), *map(self.who, named)}
        unnamed = {key for key, track in self.tracks.items() if not track.person}
        return named | {key for key in unnamed if self.who(key) in shown}

    def take_back(self):
        if names := sorted(set(self.sources) & set(self.people)):
            name = self.random.choice(names)
            self.run("people", "remove", name, "--source", self.sources[name])
            del self.people[name]

    def change_pack(self):
        self.pack = "classic" if self.pack == MODELS else MODELS
        self.server.close()
        self.run("train", "--models", self.pack)
        self.restart()

    def step(self, name):
        may_go = getattr(self, name)() or set()
        before, self.tracks = self.tracks, self.list_tracks()
        assert set(before) - set(self.tracks) <= may_go
        assert self.list_people() == self.people
        assert {key: self.tracks[key].person for key in self.said} == self.said
        for keys in self.merged:
            assert len({self.tracks[key].home for key in keys}) <= 1
        for key, track in self.tracks.items():
            assert self.meanings.setdefault(("track", track.id), key) == key
        for name, (person, _) in self.people.items():
            assert self.meanings.setdefault(("person", person), name) == name
        for group in self.groups():
            shown = set(map(self.who, self.members(group)))
            earlier = self.meanings.setdefault(("group", group), set(shown))
            assert earlier & shown
            earlier |= shown


@pytest.mark.parametrize("store", ["file", "database"])
@pytest.mark.parametrize(("seed", "rounds"), [(1, 2), pytest.param(3, 6, marks=pytest.mark.slow)])
def test_nothing_goes_but_what_was_asked(watcher, photos, request, store, seed, rounds):
    del watcher.env["FACETALLY_MODELS"]  # So that every command follows the gallery's pack.
    if store == "file":
        there = ()

        def query(statement):
            with contextlib.closing(sqlite3.connect(watcher.sightings, timeout=60)) as file:
                return file.execute(statement).fetchall()
    else:
        server, database = map(request.getfixturevalue, ["postgres", "database"])
        there = "--gallery", database
        watcher.run("gallery", "import", watcher.gallery, *there)
        seed += 100

        def query(statement):
            return [[*map(int, row.split("|"))] for row in server.sql(statement, database)]

    history = History(watcher, photos, seed, query, *there)
    with history.server:
        steps = ["index", *history.random.sample(STEPS * rounds, len(STEPS) * rounds), "index"]
        for name in steps:
            print(name)  # For the report of a failure.
            history.step(name)
