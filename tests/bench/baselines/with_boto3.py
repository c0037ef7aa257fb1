"""One consistent read and one conditional write, with boto3 under AWS's own runtime client."""

import json
import os

import boto3

client = boto3.client("dynamodb")
table = os.environ["TABLE_NAME"]


def handler(event: object, context: object) -> dict[str, object]:
    key = {"pk": {"S": "baseline"}}
    item = client.get_item(TableName=table, Key=key, ConsistentRead=True)["Item"]
    version = int(item["version"]["N"]) + 1
    client.put_item(
        TableName=table,
        Item={**item, "version": {"N": str(version)}},
        ConditionExpression="version = :seen",
        ExpressionAttributeValues={":seen": item["version"]},
    )
    return {"statusCode": 200, "body": json.dumps({"version": version})}
