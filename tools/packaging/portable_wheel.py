"""Turns the wheel that pip built on Debian's libraries into a manylinux wheel that brings them.

Usage: portable_wheel.py WHEEL OUT_FOLDER FOLDER_OF_REBUILT_LIBRARIES...
"""

import email
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import auditwheel

HERE = Path(__file__).parent
SYSTEM = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")
# All that the user's system must have. Manylinux also expects X11, GLib and more, which a server lacks.
OF_THE_SYSTEM = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so\..*")
# These come with the `openvino` package. Its TBB serves us too, so that there is one pool of threads.
OF_OPENVINO = re.compile(r"lib(openvino|tbb)\.so\..*")
DATA = {
    "/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml": "",
    **{
        f"/usr/share/fonts/truetype/noto/NotoSans{script}-Bold.ttf": "fonts"
        for script in ("", "Arabic", "Devanagari", "Hebrew", "Thai")
    },
}
LICENCE = "GPL-3.0-or-later as a whole; facetally's own code is MIT. See NOTICES.md."


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def use_openvino_package(package: Path) -> str:
    """Takes the copy of OpenVINO out, and returns the requirement that replaces it."""
    (library,) = package.glob("lib/libopenvino.so.*")
    year, minor, patch = library.suffix[1:3], library.suffix[3], library.suffix[4]
    for file in package.glob("lib/libopenvino*"):
        file.unlink()
    shutil.rmtree(package / "lib/openvino-licences")
    for binary in binaries_of(package):
        up = os.path.relpath(package, binary.parent)
        paths = f"$ORIGIN/{up}/lib:$ORIGIN/{up}/../openvino/libs"
        run("patchelf", "--force-rpath", "--set-rpath", paths, binary)
    return f"openvino==20{year}.{minor}.{patch}"  # Each release has a library of another name.


def binaries_of(package: Path) -> list[Path]:
    return [package / "facetally", *package.rglob("*.so")]


def libraries_of(package: Path) -> dict[str, str]:
    """The path of each library that is needed, by its name."""
    return dict(re.findall(r"(\S+) => (\S+)", run("ldd", *binaries_of(package))))


def origin_of(file: Path) -> tuple[str, Path]:
    """The source package with its version, and its statement of copyright."""
    debian = file.parent.parent.parent / "source/debian"
    if debian.is_dir():  # It was built again, beside its source.
        name, version = (debian / "changelog").read_text().split()[:2]
        return f"{name}={version.strip('()')}", debian / "copyright"
    owners = run("dpkg-query", "--search", f"*/{file.resolve().name}").partition(": ")[0]
    fields = "${Package} ${source:Package}=${source:Version}"
    name, source = run("dpkg-query", "-W", "-f", fields, owners.split(",")[0]).split()
    return source, Path(f"/usr/share/doc/{name}/copyright")


def credit(files: list[Path], licences: Path) -> None:
    """Writes where each file is from, and under which terms."""
    origins = dict(map(origin_of, files))
    for source, statement in origins.items():
        shutil.copy(statement, licences / f"{source.partition('=')[0]}.txt")
    shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
    (licences / "SOURCES.txt").write_text("".join(f"{source}\n" for source in sorted(origins)))


def add_metadata(file: Path, requirements: list[str]) -> None:
    metadata = email.message_from_string(file.read_text())
    metadata.replace_header("License", LICENCE)
    for requirement in requirements:
        metadata["Requires-Dist"] = requirement
    file.write_text(metadata.as_string())


def narrow_policy() -> None:
    """Has our own copy of auditwheel bundle the rest of what manylinux expects of a system."""
    file = Path(auditwheel.__file__).with_name("policy") / "manylinux-policy.json"
    policies = json.loads(file.read_text())
    for policy in policies:
        policy["lib_whitelist"] = list(filter(OF_THE_SYSTEM.fullmatch, policy["lib_whitelist"]))
    file.write_text(json.dumps(policies))


def main(wheel: str, out: str, *rebuilt: str) -> None:
    # The system's choice of BLAS may be one of 35 MB, and no time is spent in it.
    os.environ["LD_LIBRARY_PATH"] = ":".join([*rebuilt, f"{SYSTEM}/blas", f"{SYSTEM}/lapack"])
    with tempfile.TemporaryDirectory() as scratch:
        run("wheel", "unpack", "--dest", scratch, wheel)
        (tree,) = Path(scratch).iterdir()
        (information,) = tree.glob("*.dist-info")
        package = tree / "facetally"
        add_metadata(information / "METADATA", [use_openvino_package(package), "certifi"])

        for file, folder in {**DATA, str(HERE / "fonts.conf"): ""}.items():
            (package / "bundled" / folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, package / "bundled" / folder)
        libraries = libraries_of(package)
        excluded = list(filter(OF_OPENVINO.fullmatch, libraries))
        bundled = [
            path
            for name, path in libraries.items()
            if name not in excluded and not OF_THE_SYSTEM.fullmatch(name)
        ]
        licences = information / "licenses/bundled"
        licences.mkdir(parents=True)
        credit([Path(file) for file in (*bundled, *DATA)], licences)
        shutil.copy(HERE / "../../third_party/NOTICES.md", licences.parent)

        run("wheel", "pack", "--dest-dir", scratch, tree)
        narrow_policy()
        options = [f"--exclude={name}" for name in excluded]
        run("auditwheel", "repair", "-z9", *options, "-w", out, *Path(scratch).glob("*.whl"))


if __name__ == "__main__":
    main(*sys.argv[1:])
