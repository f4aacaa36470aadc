"""A gallery in PostgreSQL, from one machine."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import time
import urllib.parse

import pytest
from drawn_faces import NAMES, draw
from harness import (
    ACTOR,
    MODELS,
    PASSENGER,
    PATIENCE_S,
    PRESENTER,
    PROGRAM,
    User,
    wait_for,
)
from ports import free_port
from postgres_server import PASSWORD
from stored import FIXTURE, change_by, rows, tables
from web import serving


@pytest.mark.debian
def test_the_tests_of_the_store_pass_on_it_too(postgres, database):
    names = {"FACETALLY_TEST_DATABASE": database}
    names["FACETALLY_TEST_TABLES"] = str(postgres.folder_of(database))
    command = [PROGRAM.with_name("unit_tests"), "--test-suite=store"]
    done = subprocess.run(command, env=os.environ | names, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"test cases: +(\d+)", done.stdout)[1]) > 12


def test_the_commands_answer_as_they_do_for_a_file(newcomer, database, archive):
    odd = newcomer.home / os.fsdecode(b"caf\xe9 '?$1%.mp4")
    shutil.copy(PRESENTER, odd)
    script = [
        ["index", archive],
        ["groups", "--json"],
        ["find", "--group", 2, "--in", archive, "--json"],
        ["enroll", "Zoë'; --", odd, "--end", 1.2],
        ["index", odd],
        ["enroll", "Driver", "--group", 1],
        ["enroll", "Actor", ACTOR, "--start", 9, "--end", 11],
        ["find", "--json"],
        ["report", "--json"],
        ["people", "merge", "Actor", "Driver"],
        ["people", "rename", "Driver", "Both"],
        ["index", "--forget", archive / "car.mp4"],
        ["people", "remove", "ZOË'; --"],
        ["index", "--list", "--json"],
        ["find", "--json"],
        ["groups", "--json"],
        ["people", "list", "--json"],
    ]
    for args in script:
        # A sum of seconds can round either way, depending on the order that its rows come in.
        unsteady = r" in \d+ s;" + (r"|(?<=\.\d\d)\d" if args[0] == "groups" else "")
        answers = {
            re.sub(unsteady, "", newcomer.run(*args, "--gallery", store).stdout)
            for store in ("file.db", database)
        }
        assert len(answers) == 1, args
    assert [person["name"] for person in json.loads(answers.pop())] == ["Both"]


def test_the_page_corrects_and_undoes_as_it_does_for_a_file(watcher, database):
    watcher.run("gallery", "import", watcher.gallery, "--gallery", database)
    questions = ["sightings", "visits", "presence", "groups", "stretches", "report"]
    questions += ["sightings?person=2&source=%3Da.mp4&before=99", "sightings?source=%00%FF"]
    questions += [f"visits?day={time.strftime('%F')}", "sightings?grouped=1&person=0", "people/2"]
    answers = []
    for store in (watcher.gallery, database):
        with serving(watcher, "serve", "--gallery", store) as client:

            def history(client=client):
                return [client.get(f"/api/{x}") for x in questions]

            told = [history()]
            by_state = {sighting["state"]: sighting["id"] for sighting in told[0][0]}
            naming = f"/api/sightings/{by_state['unknown']}/name"
            with client.open("POST", naming, {"name": "Ada"}) as reply:
                undo = reply.headers["Facetally-Undo"]
            told.append(history())
            client.call("POST", f"/api/undo/{undo}", status=204)
            client.call("POST", f"/api/sightings/{by_state['known']}/reject", status=204)
            answers.append([*told, history()])
    assert answers[0] == answers[1]
    assert answers[0][0] != answers[0][1] != answers[0][2]


def test_import_and_export_move_all_of_it_there_and_back(watcher, database, archive, postgres):
    there = "--gallery", database
    watcher.run("index", archive)
    with serving(watcher, "serve") as client:
        known = next(one for one in client.get("/api/sightings") if one["state"] == "known")
        client.call("POST", f"/api/sightings/{known['id']}/reject", status=204)
    watcher.run("gallery", "import", watcher.gallery, *there)
    assert (
        "0 new samples of 0 people;"
        in watcher.run("gallery", "import", watcher.gallery, *there).stdout
    )
    said = watcher.run("gallery", "export", "people.db", *there).stderr
    assert "--sightings" in said and "--rejections" in said
    assert not (watcher.home / "people.db.sightings").exists()

    watcher.run("gallery", "export", "back.db", "--rejections", "--sightings", *there)
    for original, suffix in ((watcher.gallery, ""), (watcher.sightings, ".sightings")):
        copy = watcher.home / f"back.db{suffix}"
        assert copy.stat().st_mode & 0o777 == 0o600
        expected, found = tables(original), tables(copy)
        for contents in (expected, found):
            contents.pop("judged", None)  # It only saves time, and is rebuilt.
            # An export keeps its retention under another key, so that nothing expires in it.
            contents["cameras"] = [row[1:] for row in contents.get("cameras", [])]
        assert found == expected


def test_the_galleries_of_two_machines_become_one(watcher, database, archive, tmp_path_factory):
    other = User(tmp_path_factory.mktemp("other"))
    other.run("enroll", "Driver", PASSENGER, "--end", 1)
    other.run("index", archive)
    there = "--gallery", database
    for user in (watcher, other):
        user.run("gallery", "import", user.gallery, *there)

    def places(user, *args):
        return [(one["file"], one["start"]) for one in user.json("find", *args, "--json")]

    for user, name in ((other, "Driver"), (watcher, "Presenter")):
        assert set(places(user, name, *there)) > set(places(user, name)) != set()


def test_removal_leaves_no_trace_in_its_tables(watcher, postgres, database):
    there = "--gallery", database
    watcher.run("gallery", "import", watcher.gallery, *there)
    watcher.run("people", "rename", "Presenter", "Zacharias", *there)
    postgres.sql("ANALYZE", database)
    blobs = rows(
        watcher.gallery,
        "SELECT jpeg, feature, delm FROM crops JOIN samples s ON s.id = sample_id"
        " JOIN origins o ON o.id = origin_id JOIN models USING (person_id) WHERE person_id = 2",
    ) + rows(
        watcher.sightings,
        "SELECT jpeg, centre FROM faces JOIN sightings ON id = sighting_id WHERE person = 2",
    )
    traces = [blob[len(blob) // 2 :][:24] for row in blobs for blob in row] + [b"Zacharias"]

    def found():
        postgres.sql("CHECKPOINT")
        stored = b"".join(file.read_bytes() for file in postgres.folder_of(database).iterdir())
        return sum(trace in stored for trace in traces)

    assert found() > 0.8 * len(traces)
    watcher.run("people", "remove", "Zacharias", *there)
    assert found() == 0


@pytest.mark.parametrize("command", ["enroll", "train", "merge", "remove"])
@pytest.mark.parametrize("wanted", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_kills_leave_it_wholly_before_or_wholly_after(
    newcomer, postgres, database, command, wanted
):
    del newcomer.env["FACETALLY_MODELS"]
    newcomer.run("gallery", "import", FIXTURE, "--gallery", database)
    args = change_by(command, newcomer.home)
    parts = [
        "settings",
        "people",
        "samples",
        "crops",
        "models",
        "(SELECT id, person_id FROM origins)",
    ]
    query = " UNION ALL ".join(f"SELECT md5(t::text) FROM {part} t" for part in parts)

    def start_writing():
        """The command is held at the writers' lock, so that it is known when it begins."""
        url = postgres.new_gallery(like=database)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(postgres.psql(url), **pipes) as holder:
            print("SELECT pg_advisory_lock(x'4654414C'::int, 0);", file=holder.stdin, flush=True)
            holder.stdout.readline()
            process = newcomer.start(
                *args, "--gallery", url, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            wait_for(lambda: postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        return url, process

    url, process = start_writing()
    began = time.monotonic()
    assert process.wait(PATIENCE_S) == 0
    span = time.monotonic() - began
    before, after = (sorted(postgres.sql(query, one)) for one in (database, url))
    assert before != after

    chance, kills, midway = random.Random(command), 0, 0
    while kills < wanted or (not midway and kills < 100):
        url, process = start_writing()
        time.sleep(span * chance.random() ** 2)
        process.kill()
        kills += process.wait() < 0
        found = sorted(postgres.sql(query, url))
        assert found in (before, after)
        midway += found == before
        postgres.sql(f"DROP DATABASE {url.rpartition('/')[2]} (FORCE)")
    print(f"{kills} kills, {midway} of them inside a transaction")
    assert midway > 0


def test_loading_people_who_were_just_added_scans_no_table_for_each(user, postgres, database):
    user.run("gallery", "import", user.gallery, "--gallery", database)
    many = "FROM generate_series(3, 3000) i"
    postgres.sql(
        "ALTER TABLE origins SET (autovacuum_enabled = off);"
        "ALTER TABLE samples SET (autovacuum_enabled = off);"
        f"INSERT INTO people SELECT i, i, i {many};"
        f"INSERT INTO origins SELECT i, i, '', '', 0, 0, '' {many};"
        "INSERT INTO samples (origin_id, time_s, quality, feature)"
        f" SELECT i, 0, 1, feature {many}, (SELECT feature FROM samples LIMIT 8) s",
        database,
    )
    (people,) = user.json("people", "list", "--json", "--gallery", database)
    assert len(people) == 3000
    query = "SELECT seq_scan, idx_scan FROM pg_stat_user_tables WHERE relname = 'samples'"

    def scans():
        return [int(count) for count in postgres.sql(query, database)[0].split("|")]

    wait_for(lambda: sum(scans()) >= 3000)
    assert scans()[0] < 100


def test_several_processes_make_the_tables_and_write_at_once(newcomer, database):
    photos = {name: draw(name, 0, newcomer.home) for name in NAMES}
    there = "--gallery", database
    processes = [
        newcomer.start("enroll", name, photo, "--models", "classic", *there)
        for name, photo in [*photos.items(), *photos.items()]
    ]
    for process in processes:
        _, messages = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == 0, messages
    people = newcomer.json("people", "list", "--json", *there)[0]
    assert {person["name"]: person["samples"] for person in people} == dict.fromkeys(NAMES, 1)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("UPDATE state SET format = 99", "upgrade facetally"),
        ("ALTER TABLE state RENAME TO notes", "another program's"),
        ("UPDATE models SET delm = set_byte(delm, 99, get_byte(delm, 99) # 1)", "is damaged"),
    ],
)
def test_newer_foreign_or_damaged_tables_are_refused(user, postgres, database, change, reason):
    user.run("gallery", "import", user.gallery, "--gallery", database)
    postgres.sql(change, database)
    for args in (["identify", PRESENTER], ["gallery", "export", "a.db"]):
        assert reason in user.refused(*args, "--gallery", database)


def test_passwords_and_tls_are_libpqs_and_are_never_shown(user, postgres, database, certificate):
    postgres.use_certificate(certificate)
    plain = database.replace("site@", "guarded@")
    tls = f"sslmode=verify-full&sslrootcert={certificate}"
    quoted = urllib.parse.quote(PASSWORD, safe="")
    inline = database.replace("site@", f"guarded:{quoted}@")
    (user.home / "pgpass").write_text(f"*:*:*:guarded:{PASSWORD}\n")
    (user.home / "pgpass").chmod(0o600)
    (user.home / "services").write_text(
        f"[faces]\nhost=127.0.0.1\nport={postgres.port}\nuser=guarded\npassword={PASSWORD}\n"
        f"dbname={database.rpartition('/')[2]}\n"
    )
    (user.home / "site.yaml").write_text(f"gallery: {inline}?{tls}\n")

    def said(*args, status=0, **env):
        user.env, usual = user.env | env, user.env
        done = user.run(*args, "--verbose", status=status)
        user.env = usual
        assert "w0rd" not in done.stdout + done.stderr
        return done.stdout + done.stderr

    assert f"{plain} is empty" in said("run", PRESENTER, "--gallery", inline, status=1)
    said("gallery", "import", user.gallery, "--config", "site.yaml")
    (user.home / "site.yaml").write_text(f"gallery: {inline.replace(quoted, '${DB_WORD}')}\n")
    assert "Actor" in said("people", "list", "--config", "site.yaml", DB_WORD=quoted)
    assert "DB_WORD is not set" in said("people", "list", "--config", "site.yaml", status=1)
    for address, env in (
        (f"{plain}?{tls}", {"PGPASSWORD": PASSWORD}),
        (f"{plain}?password={quoted}", {}),
        (plain, {"PGPASSFILE": "pgpass"}),
        ("postgresql://?service=faces", {"PGSERVICEFILE": "services"}),
    ):
        assert "Actor" in said("people", "list", "--gallery", address, **env)
    for address, status, reason in (
        (inline.replace("w0rd", "w0rd2"), 1, "password authentication failed"),
        (f"{inline}?sslmode=disable", 1, "no encryption"),
        (inline.replace(str(postgres.port), str(free_port())), 1, "Connection refused"),
        (database.replace("site@", f"guarded:{PASSWORD}@"), 2, "%40"),
    ):
        assert reason in said("people", "list", "--gallery", address, status=status)
    for args in (["gallery", "export"], ["gallery", "import"], ["people", "list"]):
        said(*args, inline, status=2)


def test_a_silent_host_leads_to_the_next(user, postgres, database):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        both = database.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        assert user.json("people", "list", "--json", "--gallery", f"{both}?connect_timeout=2") == [
            []
        ]


def test_a_server_at_its_limit_of_connections_is_waited_for(user, postgres, database):
    postgres.sql("CREATE USER latecomer CONNECTION LIMIT 0")
    (postgres.data / "pg_hba.conf").write_text(
        (postgres.data / "pg_hba.conf").read_text() + "host all latecomer all trust\n"
    )
    postgres.sql("SELECT pg_reload_conf()")
    with user.start("people", "list", "--gallery", database.replace("site@", "latecomer@")) as late:
        assert "limit of connections" in late.stderr.readline()
        postgres.sql("ALTER USER latecomer SUPERUSER")
        assert late.wait(PATIENCE_S) == 0


def test_a_role_that_does_not_own_the_tables_is_told_what_removal_left(user, postgres, database):
    user.run("gallery", "import", user.gallery, "--gallery", database)
    grants = "CREATE ROLE guest; GRANT USAGE ON SCHEMA facetally TO guest;"
    postgres.sql(f"{grants} GRANT ALL ON ALL TABLES IN SCHEMA facetally TO guest", database)
    guest = "--gallery", f"{database}?options=-crole%3Dguest"
    assert "VACUUM FULL" in user.run("people", "remove", "Actor", *guest).stderr
    assert "permission denied" in user.refused("enroll", "Ada", PASSENGER, "--end", 1, *guest)


def test_each_machine_keeps_the_pack_where_it_likes(database, tmp_path_factory):
    first, second = (User(tmp_path_factory.mktemp("machine")) for _ in range(2))
    there = "--gallery", database
    for user in (first, second):
        del user.env["FACETALLY_MODELS"]
        user.env["HF_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
        shutil.copytree(MODELS, user.home / "pack")
    first.run("enroll", "Actor", ACTOR, "--start", 9, "--end", 10, "--models", "pack", *there)
    second.run("enroll", "Presenter", PRESENTER, "--end", 1, "--models", "pack", *there)
    shutil.rmtree(first.home / "pack")
    assert second.names_in(PRESENTER, *there) == ["Presenter"]
    assert "--models" in first.refused("identify", PRESENTER, *there)
    assert "other models" in first.refused("identify", PRESENTER, "--models", "classic", *there)


@pytest.mark.parametrize("suite", ["shared", "writers"])
def test_bench_clears_no_gallery_that_is_in_use(user, postgres, suite):
    people, history = postgres.new_gallery(), postgres.new_gallery()
    user.run("gallery", "import", user.gallery, "--gallery", people)
    user.run("index", PASSENGER, "--gallery", history)
    query = "SELECT count(*) FROM people UNION ALL SELECT count(*) FROM sightings"
    before = [postgres.sql(query, url) for url in (people, history)]
    for store in (people, history, user.gallery):
        done = user.run("bench", PRESENTER, "--suite", suite, "--gallery", store, status=2)
        assert "needs an empty PostgreSQL gallery" in done.stderr
    assert [postgres.sql(query, url) for url in (people, history)] == before
