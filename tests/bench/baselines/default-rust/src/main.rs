//! One consistent read and one conditional write, with every default of the SDK left as it comes.

use aws_config::BehaviorVersion;
use aws_sdk_dynamodb::{Client, types::AttributeValue};
use lambda_http::{Error, Request, service_fn};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let client = Client::new(&aws_config::load_defaults(BehaviorVersion::latest()).await);
    let table = std::env::var("TABLE_NAME")?;
    lambda_http::run(service_fn(|_: Request| act(&client, &table))).await
}

async fn act(client: &Client, table: &str) -> Result<String, Error> {
    let read = client
        .get_item()
        .table_name(table)
        .key("pk", AttributeValue::S("baseline".into()))
        .consistent_read(true);
    let mut item = read.send().await?.item.ok_or("no item")?;
    let seen = item.remove("version").ok_or("no version")?;
    let version = seen.as_n().map_err(|_| "not a number")?.parse::<u64>()? + 1;
    item.insert("version".into(), AttributeValue::N(version.to_string()));
    client
        .put_item()
        .table_name(table)
        .set_item(Some(item))
        .condition_expression("version = :seen")
        .expression_attribute_values(":seen", seen)
        .send()
        .await?;
    Ok(format!(r#"{{"version":{version}}}"#))
}
