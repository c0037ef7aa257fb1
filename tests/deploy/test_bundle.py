"""What a release's bundle holds."""

import zipfile

from repository import FUNCTIONS, built_binary, logical_id, template
from samtranslator.yaml_helper import yaml_parse


def test_its_template_differs_only_in_the_code_and_the_architecture(bundle):
    wanted = template("template.yaml")
    wanted["Parameters"]["Architecture"]["AllowedValues"] = ["x86_64"]
    for function in FUNCTIONS:
        resource = wanted["Resources"][logical_id(function)]
        resource["Properties"]["CodeUri"] = f"functions/{function}.zip"
        del resource["Metadata"]

    assert yaml_parse((bundle.backend / "template.yaml").read_text()) == wanted


def test_each_function_is_the_built_one(bundle):
    for function in FUNCTIONS:
        with zipfile.ZipFile(bundle.backend / f"functions/{function}.zip") as archive:
            assert archive.read("bootstrap") == built_binary(function).read_bytes()


def test_it_has_the_clients_and_the_licences_of_what_is_linked(bundle):
    assert (bundle.folder / "clients/unity/package.json").is_file()
    assert (bundle.folder / "clients/godot/addons/wellspring/client.gd").is_file()
    notices = (bundle.folder / "LICENSE-THIRD-PARTY").read_text(errors="replace")
    of_tokio = notices.partition("\n==== tokio ")[2].partition("\n==== ")[0]
    assert "Permission is hereby granted" in of_tokio


def test_it_is_refused_for_arm64(aws, bundle):
    deploy = "sam deploy --stack-name arm --parameter-overrides Architecture=arm64"
    result = aws.attempt(f"cd '{bundle.backend}'; {deploy}")

    assert result.returncode != 0
    assert "Architecture" in result.stdout.rpartition("Error")[2]
    assert "arm-account" not in aws.functions()
