//! The SDK's way to DynamoDB: in process, slow at times, and not to be trusted.

use std::sync::Arc;
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use data_encoding::BASE64;
use dynoxide::Database;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::world::{ARRIVAL, Arrival, Books};

/// A safeguard to disable, to show that the audit notices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sabotage {
    VersionCondition,
    Receipts,
}

#[derive(Clone)]
pub struct Network {
    pub database: Database,
    pub books: Arc<Books>,
    pub sabotage: Option<Sabotage>,
    /// Of each hundred calls, how many go wrong.
    pub fault_percent: u8,
}

impl std::fmt::Debug for Network {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Network")
    }
}

impl HttpConnector for Network {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let operation =
            request.headers().get("x-amz-target").unwrap().rsplit('.').next().unwrap().to_owned();
        let body = serde_json::from_slice(request.body().bytes().unwrap()).unwrap();
        // A call that is on its way goes on when its sender stops waiting.
        let delivery = tokio::spawn(self.clone().deliver(
            operation,
            body,
            ARRIVAL.try_with(Clone::clone).ok(),
        ));
        HttpConnectorFuture::new(async {
            let (status, body) =
                delivery.await.unwrap().ok_or_else(|| ConnectorError::io("reset".into()))?;
            Ok(HttpResponse::new(status.try_into().unwrap(), body.to_string().into()))
        })
    }
}

impl Network {
    async fn deliver(
        self,
        operation: String,
        request: Value,
        arrival: Option<Arrival>,
    ) -> Option<(u16, Value)> {
        let error = |status, code| Some((status, json!({ "__type": code })));
        let latency = || sleep(Duration::from_millis(fastrand::u64(1..20)));
        let stall = || sleep(Duration::from_millis(fastrand::u64(500..6000)));
        let fault = (arrival.is_some() && fastrand::u8(..100) < self.fault_percent)
            .then(|| fastrand::u8(..7));

        latency().await;
        match fault {
            Some(0) => return error(400, "ThrottlingException"),
            Some(1) => return error(500, "InternalServerError"),
            Some(2) => return None,
            Some(3) => stall().await,
            _ => {}
        }
        let reply = self.carry_out(&operation, request, arrival);
        latency().await;
        if let Some(4..) = fault {
            self.books.count("lost DynamoDB reply");
        }
        match fault {
            Some(4) => return None,
            Some(5) => return error(500, "InternalServerError"),
            Some(6) => stall().await,
            _ => {}
        }
        Some(reply)
    }

    fn carry_out(
        &self,
        operation: &str,
        mut request: Value,
        arrival: Option<Arrival>,
    ) -> (u16, Value) {
        if self.sabotage == Some(Sabotage::VersionCondition) {
            request.as_object_mut().unwrap().retain(|name, _| !name.contains("Expression"));
        }
        let result = match operation {
            "CreateTable" => self
                .database
                .create_table(serde_json::from_value(request).unwrap())
                .map(|reply| json!(reply)),
            "GetItem" => self
                .database
                .get_item(serde_json::from_value(request).unwrap())
                .map(|reply| json!(reply)),
            "PutItem" => {
                if self.sabotage == Some(Sabotage::Receipts) {
                    drop_receipts(&mut request["Item"]["writes"]["B"]);
                }
                let result = self.database.put_item(serde_json::from_value(request).unwrap());
                match &result {
                    Ok(_) => self.books.landed(&arrival.unwrap()),
                    Err(_) => self.books.count("lost race"),
                }
                result.map(|reply| json!(reply))
            }
            other => panic!("unexpected {other}"),
        };
        result.map_or_else(
            |error| (error.status_code(), serde_json::from_str(&error.to_json()).unwrap()),
            |reply| (200, reply),
        )
    }
}

/// The attribute is three variable-length numbers, and then the list of receipts.
fn drop_receipts(writes: &mut Value) {
    let bytes = BASE64.decode(writes.as_str().unwrap().as_bytes()).unwrap();
    let numbers = bytes.split_inclusive(|byte| byte & 0x80 == 0).take(3).flatten();
    *writes = BASE64.encode(&numbers.copied().chain([0]).collect::<Vec<u8>>()).into();
}
