"""What the alarms and the dashboard watch. The emulator keeps them, and evaluates none."""

import json
import re

import pytest
from manual import Page
from repository import template

TABLE = template("template.yaml")["Resources"]["Table"]["Properties"]
# None stands for the table itself.
THROTTLES = {
    (metric, index)
    for metric in ("ReadThrottleEvents", "WriteThrottleEvents")
    for index in (None, *(each["IndexName"] for each in TABLE["GlobalSecondaryIndexes"]))
}


@pytest.fixture
def watched(new_stack):
    return new_stack(AlarmEmail="me@example.com")


def test_the_alarms_are_the_documented_ones_and_each_sends_mail(new_stack, google_secret):
    watched = new_stack(AlarmEmail="me@example.com", GoogleServiceAccountSecret=google_secret)
    monitoring = Page("stack.md").sections["Monitoring"]
    documented = re.findall(r"^\| `([a-z-]+)` \|", monitoring, re.M)

    alarms = watched.alarms()

    assert sorted(alarms) == sorted(documented)
    (topic,) = {action for alarm in alarms.values() for action in alarm["AlarmActions"]}
    assert all(alarm["AlarmActions"] for alarm in alarms.values())
    mailed = watched.aws.client("sns").list_subscriptions_by_topic(TopicArn=topic)["Subscriptions"]
    assert [subscription["Endpoint"] for subscription in mailed] == ["me@example.com"]


def test_one_request_under_unreadable_rules_is_enough_for_an_alarm(watched):
    logs = watched.aws.client("logs")
    (found,) = logs.describe_metric_filters(logGroupName=watched.output("LogGroup"))[
        "metricFilters"
    ]
    (metric,) = found["metricTransformations"]
    alarm = watched.alarms()["unreadable-rules"]

    assert found["filterPattern"] == '{ $.unreadableRules = "*" }'
    assert alarm["Namespace"] == metric["metricNamespace"]
    assert alarm["MetricName"] == metric["metricName"]
    assert (metric["metricValue"], alarm["Statistic"], alarm["EvaluationPeriods"]) == (
        "1",
        "Sum",
        1,
    )
    assert (alarm["ComparisonOperator"], alarm["Threshold"]) == ("GreaterThanThreshold", 0)
    for remedy in ("wellspring rules publish", "rollback", watched.output("TableName")):
        assert remedy in alarm["AlarmDescription"]


def test_polls_are_watched_only_with_both_an_address_and_a_key(watched, new_stack, google_secret):
    def metrics(stack):
        found = stack.aws.client("logs").describe_metric_filters(
            logGroupName=stack.output("LogGroup")
        )
        return [each["metricTransformations"][0]["metricName"] for each in found["metricFilters"]]

    unwatched = new_stack(GoogleServiceAccountSecret=google_secret)

    assert (unwatched.alarms(), metrics(unwatched)) == ({}, [])
    assert "google-refunds" not in watched.alarms()
    assert metrics(watched) == ["UnreadableRules"]


def test_the_throttle_alarm_adds_up_the_table_and_every_index():
    alarm = template("monitoring.yaml")["Resources"]["TableThrottleAlarm"]["Properties"]
    total, *queries = alarm["Metrics"]

    counted = set()
    for query in queries:
        metric = query["MetricStat"]["Metric"]
        dimensions = {each["Name"]: each["Value"] for each in metric["Dimensions"]}
        assert dimensions["TableName"] == {"Ref": "TableName"}
        counted.add((metric["MetricName"], dimensions.get("GlobalSecondaryIndexName")))

    assert counted == THROTTLES
    assert total["Expression"] == " + ".join(f"FILL({query['Id']}, 0)" for query in queries)


def test_the_dashboard_shows_the_throttles_of_its_own_table_and_every_index(stack):
    cloudwatch = stack.aws.client("cloudwatch")
    body = cloudwatch.get_dashboard(DashboardName=f"{stack.name}-us-east-1")["DashboardBody"]

    shown = set()
    for widget in json.loads(body)["widgets"]:
        for namespace, metric, *pairs in widget["properties"].get("metrics", []):
            if namespace == "AWS/DynamoDB":
                dimensions = dict(zip(pairs[::2], pairs[1::2], strict=True))
                assert dimensions["TableName"] == stack.output("TableName")
                shown.add((metric, dimensions.get("GlobalSecondaryIndexName")))

    assert shown >= THROTTLES
