"""What CloudFormation is given for the API, which moto cannot deploy and `sam local` never sees."""

import json

import pytest
from mock_aws import ROOT, expand

ORIGINS = "https://a.example,https://b.example"


@pytest.fixture(scope="module")
def resources(packaged):
    return expand(packaged, AllowedOrigins=ORIGINS)["Resources"]


@pytest.fixture(scope="module")
def api(resources):
    return resources["Api"]["Properties"]["Body"]


def test_cors_keeps_its_headers_whichever_origins_are_allowed(api):
    _, any_origin, listed = api["x-amazon-apigateway-cors"]["Fn::If"]

    assert any_origin["allowOrigins"] == ["*"]
    assert "authorization" in any_origin["allowHeaders"]
    assert "retry-after" in any_origin["exposeHeaders"]
    assert listed == any_origin | {"allowOrigins": {"Fn::Split": [",", ORIGINS]}}


def test_the_gateway_has_the_documented_routes(api):
    documented = json.loads((ROOT / "docs" / "openapi.json").read_text())["paths"]

    routes = {path: list(methods) for path, methods in api["paths"].items()}
    assert routes == {path: ["post"] for path in documented if not path.startswith("/_dev/")}


def test_throttles_name_routes_that_exist(resources, api):
    stage = resources["ApiApiGatewayDefaultStage"]["Properties"]

    assert stage["StageName"] == "$default"
    assert stage["RouteSettings"]
    assert stage["RouteSettings"].keys() <= {f"POST {path}" for path in api["paths"]}
