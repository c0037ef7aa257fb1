"""Runs MiniStack, after adding the seven things that the templates need and it lacks.

They reach into its private parts, so its version is pinned. docs/deploy-tests.md lists them,
because what they do is our reading of AWS and not an independent one.
"""

import json
from copy import deepcopy
from typing import Any
from unittest import mock

from ministack import app
from ministack.core import iam_actions
from ministack.services import apigateway, dynamodb
from ministack.services.cloudformation import changesets, engine, provisioners
from samtranslator.translator import transform as sam

Json = dict[str, Any]
# A physical id, and the attributes for Fn::GetAtt.
Provisioned = tuple[str, Json]

RESOURCE_TYPES = provisioners._RESOURCE_HANDLERS


def import_openapi_bodies() -> None:
    """SAM describes an API's routes and CORS in its Body, which MiniStack does not read."""
    handlers = RESOURCE_TYPES["AWS::ApiGatewayV2::Api"]
    create, update = handlers["create"], handlers["update"]

    def create_from_body(logical_id: str, properties: Json, stack: str) -> Provisioned:
        api, attributes = create(logical_id, with_cors(properties), stack)
        replace_routes(api, properties["Body"]["paths"], stack)
        return api, attributes

    def update_from_body(api: str, old: Json, new: Json, stack: str, *rest: str) -> Provisioned:
        api, attributes = update(api, old, with_cors(new), stack, *rest)
        replace_routes(api, new["Body"]["paths"], stack)
        return api, attributes

    handlers.update(create=create_from_body, update=update_from_body)


def with_cors(properties: Json) -> Json:
    return properties | {"CorsConfiguration": properties["Body"].get("x-amazon-apigateway-cors")}


def replace_routes(api: str, paths: Json, stack: str) -> None:
    def add(kind: str, **properties: str) -> str:
        create = RESOURCE_TYPES[f"AWS::ApiGatewayV2::{kind}"]["create"]
        return create(kind, {"ApiId": api} | properties, stack)[0]

    apigateway._routes[api].clear()
    apigateway._integrations[api].clear()
    for path, operations in paths.items():
        for method, operation in operations.items():
            described = operation["x-amazon-apigateway-integration"]
            integration = add(
                "Integration",
                IntegrationUri=described["uri"],
                PayloadFormatVersion=described["payloadFormatVersion"],
            )
            add("Route", RouteKey=f"{method.upper()} {path}", Target=f"integrations/{integration}")


def give_parameters_to_the_sam_transform() -> None:
    """Given none, the transform writes the default of AllowedOrigins into the API for good."""
    transform = sam.transform

    def apply_transforms(template: Json, given: list[Json], previous: Json) -> Json:
        parameters = engine._transform_parameters(template, given, previous)

        def transform_with_parameters(template: Json, _: Json, policies: object) -> Json:
            return transform(template, parameters, policies)

        with mock.patch.object(sam, "transform", transform_with_parameters):
            return engine._apply_transforms(template, given, previous)

    changesets._apply_transforms = apply_transforms


def tell_iam_the_leading_keys() -> None:
    """A ForAllValues condition holds of a key that is absent, so every item would be allowed."""
    context_of = iam_actions.dynamodb_service_context

    def context_with_keys(body: bytes) -> Json:
        keys = partition_keys(json.loads(body))
        return context_of(body) | ({"dynamodb:LeadingKeys": keys} if keys else {})

    iam_actions.dynamodb_service_context = context_with_keys


def partition_keys(request: Json) -> list[str]:
    keys = [request[member]["pk"]["S"] for member in ("Key", "Item") if member in request]
    for step in request.get("TransactItems", []):
        (operation,) = step.values()
        keys += partition_keys(operation)
    return keys


def make_index_limits_numbers() -> None:
    """MiniStack keeps a parameter's text there, and the SDK cannot then read DescribeTable."""
    handlers = RESOURCE_TYPES["AWS::DynamoDB::Table"]
    create = handlers["create"]

    def create_with_numbers(logical_id: str, properties: Json, stack: str) -> Provisioned:
        properties = deepcopy(properties)
        for index in properties["GlobalSecondaryIndexes"]:
            limits = index["OnDemandThroughput"]
            limits.update({name: int(units) for name, units in limits.items()})
        return create(logical_id, properties, stack)

    handlers["create"] = create_with_numbers


def apply_time_to_live() -> None:
    """MiniStack's tables have the setting, and its CloudFormation does not pass it on."""
    handlers = RESOURCE_TYPES["AWS::DynamoDB::Table"]
    create, update = handlers["create"], handlers["update"]

    def applied(provisioned: Provisioned, properties: Json) -> Provisioned:
        if setting := properties.get("TimeToLiveSpecification"):
            dynamodb._update_ttl({"TableName": provisioned[0], "TimeToLiveSpecification": setting})
        return provisioned

    def create_with_it(logical_id: str, properties: Json, stack: str) -> Provisioned:
        return applied(create(logical_id, properties, stack), properties)

    def update_with_it(table: str, old: Json, new: Json, *rest: str) -> Provisioned:
        return applied(update(table, old, new, *rest), new)

    handlers.update(create=create_with_it, update=update_with_it)


def accept_metric_math() -> None:
    """MiniStack refuses an alarm on an expression. It gets one on a metric that nothing sends."""
    record = provisioners._cw_metric_alarm_record

    def record_without_math(name: str, properties: Json) -> Json:
        if "Metrics" in properties:
            properties = properties | {"Metrics": [], "Namespace": "Unsent", "MetricName": name}
        return record(name, properties)

    provisioners._cw_metric_alarm_record = record_without_math


def accept_saved_queries() -> None:
    """MiniStack does not know the type. Nothing is made for it."""
    RESOURCE_TYPES["AWS::Logs::QueryDefinition"] = {
        "create": lambda logical_id, _properties, stack: (f"{stack}-{logical_id}", {}),
        "delete": lambda _physical_id, _properties: None,
    }


if __name__ == "__main__":
    import_openapi_bodies()
    give_parameters_to_the_sam_transform()
    tell_iam_the_leading_keys()
    make_index_limits_numbers()
    apply_time_to_live()
    accept_metric_math()
    accept_saved_queries()
    app.main()
