"""Measure the figures of docs/figures.md, and write them into its tables.

That page describes DATA, and what must be installed. FACETALLY names the program, and
FACETALLY_MODELS the networks.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import accuracy
import archive
import hard_redaction
import liveness
import machines
import page
import papers
import redaction
import speed
from program import ROOT, Row, Tables, new_gallery, run

PAGE = ROOT / "docs/figures.md"
# Each takes DATA, the part of it to score ("test" or "tune"), and a folder for its own files.
SECTIONS: dict[str, Callable[[Path, str, Path], Tables]] = {
    "accuracy": accuracy.measure,
    "archive": archive.measure,
    "redaction": redaction.measure,
    "hard-redaction": hard_redaction.measure,
    "liveness": liveness.measure,
    "papers": papers.measure,
    "speed": speed.measure_files,
    "cameras": speed.measure_cameras,
    "quiet-cameras": speed.measure_quiet_cameras,
    "scale": speed.measure_scale,
    "page": page.measure,
    "machines": machines.measure,
}


def describe_machine(scratch: Path) -> str:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    shown = run("models", *new_gallery(scratch))
    origin = Path(os.environ.get("FACETALLY_MODELS", "")) / "ORIGIN"  # As tools/test leaves it.
    networks = f": {origin.read_text().strip()}" if origin.is_file() else ""
    model = f"family {cpu.get('cpu family')}, model {cpu.get('model')}"
    bfloat16 = "with" if "bf16" in cpu.get("flags", "") else "without"
    return (
        f"- **CPU:** {len(os.sched_getaffinity(0))} cores of an {cpu.get('model name')}"
        f" ({model}), {bfloat16} bfloat16\n"
        f"- **Build:** {run('--version').strip()} on {shown.split('Back end: ')[1].strip()}\n"
        f"- **Networks:** `{shown.split()[0].rstrip(':')}`{networks}\n"
    )


def as_markdown(rows: Sequence[Row]) -> str:
    head, *body = ("| " + " | ".join(map(str, row)) + " |\n" for row in rows)
    return head + "|---" * len(rows[0]) + "|\n" + "".join(body)


def divided_at(name: str) -> tuple[str, str, str]:
    """The page up to that place's opening marker, what stands there, and the rest."""
    parts = re.fullmatch(rf"(.*<!-- {name} -->\n)(.*?)(\n<!-- end -->.*)", PAGE.read_text(), re.S)
    if not parts:
        raise SystemExit(f"{PAGE} has no place marked <!-- {name} -->")
    return parts[1], parts[2], parts[3]


def write(name: str, text: str) -> None:
    before, _, after = divided_at(name)
    PAGE.write_text(before + text + after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("sections", metavar="SECTION", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--tune", action="store_true", help="only print, and score the tune data")
    args = parser.parse_intermixed_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        machine = describe_machine(scratch)
        # One page never mixes machines: another one must measure all of it, and writes it at once.
        same_machine = divided_at("machine")[1] == machine
        writing = not args.tune and (same_machine or not args.sections)
        if not writing:
            print("The page stays as it is, since this is tune data or another set-up:\n" + machine)
        places = {"machine": machine}
        for section in args.sections or SECTIONS:
            start, part = time.monotonic(), "tune" if args.tune else "test"
            for name, rows in SECTIONS[section](args.data.resolve(), part, scratch):
                places[name] = as_markdown(rows)
                print(places[name], flush=True)
                if writing and same_machine:
                    write(name, places[name])
            print(f"{section} took {time.monotonic() - start:.0f} s\n", file=sys.stderr)
        if writing and not same_machine:
            for name, text in places.items():
                write(name, text)


if __name__ == "__main__":
    main()
