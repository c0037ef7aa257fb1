//! A running `wellspring serve`.

use std::ops::Deref;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wellspring_core::DEFAULT_RULES;

use crate::process::{Running, command};
use crate::{Dynamo, Host, NOON, SECRET};

pub struct Server {
    host: Host,
    process: Running,
}

/// How to start a server. By default it keeps nothing, and its clock is stopped at [`NOON`].
#[derive(Default)]
pub struct Setup<'a> {
    pub data: Option<&'a str>,
    pub dynamodb: Option<&'a str>,
    pub rules: Option<&'a NamedTempFile>,
    pub variables: &'a [(&'a str, String)],
    pub arguments: &'a [&'a str],
}

impl Setup<'_> {
    pub async fn start(self) -> Server {
        let mut serve = command("wellspring");
        serve.args(["serve", "--port", "0"]).args(self.arguments);
        match self.data {
            Some(folder) => serve.args(["--data", folder]),
            None => serve.arg("--memory").env("TOKEN_SECRET", SECRET),
        };
        serve.args(self.dynamodb.iter().flat_map(|url| ["--dynamodb-endpoint", url]));
        serve
            .args(self.rules.iter().flat_map(|file| ["--rules".as_ref(), file.path().as_os_str()]));
        let process = Running::start(serve.envs(self.variables.iter().cloned()));
        let host = Host::new(process.line_with("is playing at").await.rsplit(' ').next().unwrap());
        let server = Server { host, process };
        if self.data.is_none() {
            server.set_clock(NOON).await;
        }
        server
    }
}

impl Server {
    pub async fn start() -> Self {
        Setup::default().start().await
    }

    /// A server whose calls to DynamoDB can be watched and spoiled.
    pub async fn behind_proxy() -> (Self, Dynamo) {
        let dynamo = Dynamo::start().await;
        (Setup { dynamodb: Some(&dynamo.proxy_url), ..Setup::default() }.start().await, dynamo)
    }

    pub async fn set_clock(&self, now: u64) {
        self.send(self.request("PUT", "/_dev/clock").json(&json!({ "now": now }))).await.ok();
    }

    pub async fn advance(&self, ms: u64) {
        self.send(self.request("PUT", "/_dev/clock").json(&json!({ "advance": ms }))).await.ok();
    }

    /// Like `kill -9`.
    pub async fn kill(&mut self) {
        self.process.child.kill().await.unwrap();
    }

    pub async fn line_with(&self, text: &str) -> String {
        self.process.line_with(text).await
    }

    /// Every line printed for the requests that have been answered.
    pub async fn output(&self) -> Vec<String> {
        // A line can trail its reply through the pipe, so this waits for a later one.
        let printed = self.process.lines().len();
        self.send(self.request("POST", "/v1/end-of-log")).await;
        self.process.line_after(printed, r#""action":"unknown""#).await;
        self.process.lines()
    }

    pub async fn request_log(&self) -> Vec<Value> {
        self.output().await.iter().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}

impl Deref for Server {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

/// The default rules file, with the first of each text replaced.
pub fn edited_text(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(DEFAULT_RULES.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "the default rules have no {from:?}");
        text.replacen(from, to, 1)
    })
}

/// The same, saved.
pub fn edited_rules(edits: &[(&str, &str)]) -> NamedTempFile {
    rules_file(&edited_text(edits))
}

pub fn rules_file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}
