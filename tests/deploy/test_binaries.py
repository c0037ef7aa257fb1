"""What is shipped is what was last built, and Lambda can load it."""

import re
import shutil
import subprocess

import pytest
from mock_aws import FUNCTIONS, INFRA, built_binary, logical_id

GLIBC_OF_AMAZON_LINUX_2023 = (2, 34)
SAM_BUILD = INFRA / ".aws-sam" / "build"


@pytest.mark.parametrize("function", FUNCTIONS)
def test_lambda_has_the_glibc_that_it_needs(function):
    command = ["readelf", "--version-info", built_binary(function)]
    needs = re.findall(r"GLIBC_(\d+)\.(\d+)", subprocess.check_output(command, text=True))

    assert max((int(major), int(minor)) for major, minor in needs) <= GLIBC_OF_AMAZON_LINUX_2023


def test_each_function_is_packaged_with_its_own_binary(aws, packaged):
    for function in FUNCTIONS:
        assert aws.packaged_binary(packaged, function) == built_binary(function).read_bytes()


@pytest.fixture
def stale_binary():
    """Leaves something else in place of the reset function, as an earlier build would."""
    binary = built_binary("reset")
    # Moved aside and not overwritten, because it may be a hard link into Cargo's cache.
    fresh = binary.rename(binary.parent.with_suffix(".fresh"))
    binary.write_bytes(b"stale")
    yield
    binary.unlink(missing_ok=True)
    fresh.rename(binary)
    shutil.rmtree(SAM_BUILD.parent, ignore_errors=True)


@pytest.mark.usefixtures("stale_binary")
def test_neither_way_of_building_ships_a_stale_binary(aws):
    def copy_of(function):
        return SAM_BUILD / logical_id(function) / "bootstrap"

    aws.run("sam", "build")

    fresh = built_binary("reset").read_bytes()
    assert fresh.startswith(b"\x7fELF")
    for function in FUNCTIONS:
        assert copy_of(function).read_bytes() == built_binary(function).read_bytes()

    # This is how SAM's copy stands after an edit and `cargo build-functions`.
    copy_of("reset").write_bytes(b"stale")
    assert aws.packaged_binary(aws.package(), "reset") == fresh
