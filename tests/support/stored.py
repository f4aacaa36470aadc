"""Looks into galleries, and changes the one of drawn faces."""

import contextlib
import sqlite3

from drawn_faces import draw
from harness import ROOT

FIXTURE = ROOT / "tests/fixtures/gallery-v1.db"


def rows(file, query):
    with contextlib.closing(sqlite3.connect(file)) as database:
        return database.execute(query).fetchall()


def tables(file):
    names = rows(file, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: sorted(rows(file, f"SELECT * FROM {name}"), key=repr) for (name,) in names}


def change_by(command, folder):
    return {
        "enroll": ["enroll", "New", draw("Circle", 3, folder)],
        "train": ["train"],
        "merge": ["people", "merge", "Circle", "Lozenge"],
        "remove": ["people", "remove", "Circle"],
    }[command]
