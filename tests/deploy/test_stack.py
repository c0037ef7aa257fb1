"""Deploying and updating. moto makes the table, functions, roles, log groups and dashboard."""

import io
import json
import re
import zipfile

import pytest
from mock_aws import FUNCTIONS, built_binary, fit_for_moto

OWN_SECRET = "a-secret-of-at-least-thirty-two-characters"
SETTINGS = ("Architectures", "Environment", "Handler", "MemorySize", "Role", "Runtime", "Timeout")


@pytest.fixture(scope="module", autouse=True)
def stacks(aws, packaged):
    """Two stacks in one account: one as it comes, and one with its options turned over."""
    template = fit_for_moto(packaged)
    aws.deploy(template, "plain")
    aws.deploy(
        template,
        "custom",
        "AlarmEmail=alarms@example.com",
        "Dashboard=false",
        "MemorySize=256",
        f"OwnTokenSecret={OWN_SECRET}",
        "RestoredTableSuffix=-restored",
    )


def table_of(aws, stack):
    tables = aws.client("dynamodb").list_tables()["TableNames"]
    (table,) = (name for name in tables if name.startswith(f"{stack}-"))
    return table


def variables(aws, stack, name):
    functions = aws.functions()
    return {functions[f"{stack}-{each}"]["Environment"]["Variables"][name] for each in FUNCTIONS}


def granted_tables(aws, function):
    iam = aws.client("iam")
    role = aws.functions()[function]["Role"].rpartition("/")[2]
    (policy,) = iam.list_role_policies(RoleName=role)["PolicyNames"]
    document = iam.get_role_policy(RoleName=role, PolicyName=policy)["PolicyDocument"]
    return set(re.findall(r":table/([\w.-]+)", str(document)))


def test_function_names_follow_the_stack(aws):
    expected = {f"{stack}-{function}" for stack in ("plain", "custom") for function in FUNCTIONS}

    assert aws.functions().keys() == expected


@pytest.mark.parametrize(("stack", "suffix"), [("plain", ""), ("custom", "-restored")])
def test_functions_use_and_are_granted_only_the_table_in_play(aws, stack, suffix):
    table = table_of(aws, stack) + suffix

    assert variables(aws, stack, "TABLE_NAME") == {table}
    for function in FUNCTIONS:
        assert granted_tables(aws, f"{stack}-{function}") == {table}


def test_an_own_secret_reaches_every_function(aws):
    assert variables(aws, "custom", "TOKEN_SECRET") == {OWN_SECRET}


def test_parts_with_a_fee_exist_only_where_they_are_wanted(aws):
    (dashboard,) = aws.client("cloudwatch").list_dashboards()["DashboardEntries"]
    (topic,) = aws.client("sns").list_topics()["Topics"]

    assert dashboard["DashboardName"] == "plain-us-east-1"
    assert ":custom-" in topic["TopicArn"]


def test_the_dashboard_is_json_about_its_own_table(aws):
    body = aws.client("cloudwatch").get_dashboard(DashboardName="plain-us-east-1")["DashboardBody"]

    widgets = {each["properties"]["title"]: each for each in json.loads(body)["widgets"]}
    assert {row[-1] for row in widgets["Table"]["properties"]["metrics"]} == {
        table_of(aws, "plain")
    }


def test_update_code_replaces_the_code_and_nothing_else(aws):
    old_code = io.BytesIO()
    with zipfile.ZipFile(old_code, "w") as archive:
        archive.writestr("bootstrap", "an earlier release")
    for function in FUNCTIONS:
        aws.client("lambda").update_function_code(
            FunctionName=f"custom-{function}", ZipFile=old_code.getvalue()
        )
    before = aws.functions()

    aws.run("./update-code", "custom")

    after = aws.functions()
    assert after.keys() == before.keys()
    for function in FUNCTIONS:
        name = f"custom-{function}"
        assert after[name]["CodeSha256"] != before[name]["CodeSha256"]
        assert [after[name][key] for key in SETTINGS] == [before[name][key] for key in SETTINGS]
        assert after[f"plain-{function}"] == before[f"plain-{function}"]
        assert not built_binary(function).with_suffix(".zip").exists()
    hashes = {after[f"custom-{function}"]["CodeSha256"] for function in FUNCTIONS}
    assert len(hashes) == len(FUNCTIONS), "two functions were given the same binary"


def test_update_code_makes_nothing_for_a_mistyped_stack(aws):
    before = aws.functions()

    printed = aws.run("./update-code", "plian", status=1)

    assert "cannot find plian-account" in printed
    assert aws.functions() == before
