"""docs/godot.md, followed in an empty project that has only the zip for the Asset Library."""

import re
import subprocess
import tomllib
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

import pytest
from gateway import gateway, make_certificate
from harness import HERE, PROJECT, ROOT, assert_compiles, godot, run_script
from local_server import local_server

ADDON = PROJECT / "addons/wellspring"
MANUAL = (ROOT / "docs/godot.md").read_text("utf-8")
BLOCK = re.compile(r"^```gdscript\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLES = BLOCK.findall(MANUAL + (ADDON / "README.md").read_text("utf-8"))
# Without these, a method that the addon does not have would still compile.
SETTINGS = """config_version=5
[debug]
gdscript/warnings/unsafe_method_access=2
gdscript/warnings/unsafe_property_access=2
gdscript/warnings/untyped_declaration=2
[network]
tls/certificate_bundle_override="{certificate}"
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder in which the manual's command has made the zip."""
    folder = tmp_path_factory.mktemp("manual")
    (folder / "clients").symlink_to(ROOT / "clients")
    [command] = re.findall(r"^python3 .*\.zip.*", MANUAL, re.MULTILINE)
    subprocess.run(command, shell=True, cwd=folder, check=True)
    make_certificate(folder / "gateway.crt")
    return folder


@pytest.fixture(scope="module")
def project(work: Path) -> Path:
    folder = work / "game"
    with ZipFile(work / "wellspring-godot.zip") as archive:
        archive.extractall(folder)
    (folder / "project.godot").write_text(SETTINGS.format(certificate=work / "gateway.crt"))
    classes = tomllib.loads((HERE / "stand_ins.toml").read_text())
    # A game may well have classes with the names of the addon's parts.
    source = "".join(path.read_text() for path in ADDON.rglob("*.gd"))
    for name in re.findall(r"^(?:const|class) _?([A-Z][a-z]\w+)", source, re.MULTILINE):
        classes[name] = ""
    for name, members in classes.items():
        (folder / f"{name}.gd").write_text(f"class_name {name}\n{members}\n")
    (folder / "examples").mkdir()
    for index, example in enumerate(EXAMPLES):
        (folder / f"examples/{index}.gd").write_text(example)
    godot(folder, work, "--import")
    return folder


@pytest.fixture(scope="module")
def server() -> Iterator[str]:
    [options] = re.findall(r"wellspring serve (--memory .*)", MANUAL)
    with local_server(*options.split()) as url:
        yield url


def assert_prints_its_comments(example: str, project: Path, home: Path) -> None:
    (home / "example.gd").write_text(example)
    promised = re.findall(r"print\(.*  # (.*)", example)
    printed = run_script(project, home, "example.gd", home / "example.gd")
    assert promised and printed.splitlines() == promised


def test_the_zip_holds_only_the_addon(work: Path) -> None:
    with ZipFile(work / "wellspring-godot.zip") as archive:
        assert archive.namelist()[0] == "addons/"
        for name in archive.namelist()[1:]:
            assert re.fullmatch(r"addons/wellspring/(.*(/|\.gd|\.uid)|README.md|LICENSE)?", name)
        assert archive.read("addons/wellspring/LICENSE") == (ROOT / "LICENSE-MIT").read_bytes()


def test_every_example_compiles(project: Path, tmp_path: Path) -> None:
    assert len(EXAMPLES) == MANUAL.count("```gdscript") + 1
    assert_compiles(project, tmp_path, project / "examples", project / "addons")


def test_a_mere_warning_stops_a_script_compiling(project: Path, tmp_path: Path) -> None:
    (project / "careless").mkdir()
    (project / "careless/unused.gd").write_text("signal never_emitted\n")
    with pytest.raises(AssertionError, match="never_emitted"):
        assert_compiles(project, tmp_path, project / "careless")


def test_the_first_example(project: Path, server: str, tmp_path: Path) -> None:
    example = EXAMPLES[0].replace("http://127.0.0.1:8080", server)
    assert_prints_its_comments(example, project, tmp_path)


def test_the_first_example_over_tls(project: Path, server: str, tmp_path: Path) -> None:
    with gateway(server, project.parent / "gateway.crt") as (url, ports):
        example = EXAMPLES[0].replace("http://127.0.0.1:8080", url)
        assert_prints_its_comments(example, project, tmp_path)
    assert len(ports) == 3 and len(set(ports)) == 1


def test_the_example_of_a_forgotten_player(project: Path, server: str, tmp_path: Path) -> None:
    session = tmp_path / "session"
    session.write_text("forgotten")
    ending = f"""	print(amount("apples"))  # 30
func _init() -> void:
	url = "{server}"
	session_path = "{session}"
"""
    assert_prints_its_comments(EXAMPLES[1] + ending, project, tmp_path)


def test_the_example_of_amounts(project: Path, tmp_path: Path) -> None:
    [example] = [example for example in EXAMPLES if "WellspringAmount" in example]
    assert_prints_its_comments(example, project, tmp_path)
