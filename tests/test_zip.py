"""What goes into each platform's zip. Building one needs the network, so .ci/run does that."""

import pytest

from scripts import build_zip


@pytest.mark.parametrize("name", build_zip.PLATFORMS)
def test_only_windows_on_arm_lacks_a_library(name):
    wanted = build_zip.requirements(build_zip.PLATFORMS[name])
    assert set(build_zip.COMPILED) - set(wanted) == ({"uharfbuzz"} if name == "windows-arm64" else set())
    assert not set(wanted) & set(build_zip.SHIPPED_WITH_BLENDER)


def test_a_zip_of_100_mb_fails_the_build(tmp_path):
    archive = tmp_path / "a.zip"
    with archive.open("wb") as file:
        file.truncate(99_999_999)
        build_zip.check_size(archive)
        file.truncate(100_000_000)
    with pytest.raises(SystemExit, match="must be under 100 MB"):
        build_zip.check_size(archive)
