"""The package of `tools/package deb`, in a bare Debian."""

import pytest
from bare_debian import Debian, built, do_the_main_job

pytestmark = pytest.mark.package


def test_it_installs_with_no_compiler_does_the_main_job_and_has_a_sound_unit(tmp_path):
    debian = Debian.fresh(tmp_path / "debian")
    debian.install(built("*_amd64.deb")[-1])
    assert not list(debian.folder.glob("usr/bin/*gcc*"))
    do_the_main_job(lambda *args: debian.run("facetally", *args))

    debian.install("systemd")
    assert debian.run("systemd-analyze", "verify", "facetally.service").stderr == ""
