// One consistent read and one conditional write, with no SDK and the thinnest runtime loop.

import { createHash, createHmac } from "node:crypto";
import http from "node:http";
import https from "node:https";

const env = process.env;
const endpoint = new URL(env.AWS_ENDPOINT_URL_DYNAMODB);
const invocations = `http://${env.AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation`;

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const hmac = (key, text) => createHmac("sha256", key).update(text).digest();

function send(client, url, options, body) {
  return new Promise((resolve, reject) => {
    const request = client.request(url, options, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve({ response, text: Buffer.concat(chunks).toString() }));
    });
    request.on("error", reject).end(body);
  });
}

async function dynamodb(operation, input) {
  const body = JSON.stringify({ TableName: env.TABLE_NAME, ...input });
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const headers = {
    "content-type": "application/x-amz-json-1.0",
    host: endpoint.host,
    "x-amz-date": time,
    "x-amz-target": `DynamoDB_20120810.${operation}`,
  };
  const names = Object.keys(headers).join(";");
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`);
  const canonical = ["POST", "/", "", lines.join(""), names, sha256(body)].join("\n");
  const scope = [time.slice(0, 8), env.AWS_REGION, "dynamodb", "aws4_request"];
  const toSign = ["AWS4-HMAC-SHA256", time, scope.join("/"), sha256(canonical)].join("\n");
  const signature = [...scope, toSign].reduce(hmac, `AWS4${env.AWS_SECRET_ACCESS_KEY}`);
  headers.authorization =
    `AWS4-HMAC-SHA256 Credential=${env.AWS_ACCESS_KEY_ID}/${scope.join("/")}, ` +
    `SignedHeaders=${names}, Signature=${signature.toString("hex")}`;

  const { response, text } = await send(https, endpoint, { method: "POST", headers }, body);
  if (response.statusCode !== 200) throw new Error(text);
  return JSON.parse(text);
}

async function act() {
  const key = { pk: { S: "baseline" } };
  const { Item: item } = await dynamodb("GetItem", { Key: key, ConsistentRead: true });
  const version = Number(item.version.N) + 1;
  await dynamodb("PutItem", {
    Item: { ...item, version: { N: String(version) } },
    ConditionExpression: "version = :seen",
    ExpressionAttributeValues: { ":seen": item.version },
  });
  return { statusCode: 200, body: JSON.stringify({ version }) };
}

for (;;) {
  const { response, text } = await send(http, `${invocations}/next`, {});
  JSON.parse(text);
  const url = `${invocations}/${response.headers["lambda-runtime-aws-request-id"]}/response`;
  await send(http, url, { method: "POST" }, JSON.stringify(await act()));
}
