//! The folder that holds a local game, and the embedded DynamoDB that serves it.

use std::fs;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use dynoxide::Database;
use tokio::net::TcpListener;
use wellspring_store::{Https, Patience, Store, connection, random_bytes};

use crate::clock::DevClock;

pub const DEFAULT_FOLDER: &str = ".wellspring";

pub struct LocalData(pub PathBuf);

impl LocalData {
    pub fn create(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder))
    }

    /// SQLite's own locking lets the server and a command have this open at once.
    pub fn database(&self) -> Result<Database> {
        let file = self.0.join("saves.sqlite");
        let path = file.to_str().context("the data folder's path is not valid Unicode")?;
        Database::new(path).with_context(|| format!("cannot open {path}"))
    }

    pub fn clock(&self) -> Result<DevClock> {
        DevClock::kept_in(self.0.join("clock.json"))
    }

    /// The signing secret, made on first use and readable only by its owner.
    pub fn secret(&self) -> Result<String> {
        let file = self.0.join("token-secret");
        if !file.exists() {
            let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
            draft.write_all(new_secret().as_bytes())?;
            draft.persist_noclobber(&file)?;
        }
        let secret =
            fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(secret.trim().to_owned())
    }
}

pub fn new_secret() -> String {
    data_encoding::HEXLOWER.encode(&random_bytes::<32>())
}

pub fn table_name() -> String {
    connection::variable("TABLE_NAME").unwrap_or_else(|| "wellspring".into())
}

/// Serves `database` at `address` for as long as the process runs, and returns its URL.
pub async fn offer(database: Database, address: SocketAddr) -> Result<String> {
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(dynoxide::server::serve_on(listener, database));
    Ok(url)
}

/// Reaches `database` through the real SDK over loopback, so that there is only one store.
pub async fn embedded_store(database: Database, patience: Patience) -> Result<Store> {
    let endpoint = offer(database, (Ipv4Addr::LOCALHOST, 0).into()).await?;
    let store = Store::new(emulator(&endpoint)?, table_name(), patience);
    store.create_table().await.context("cannot create the table")?;
    Ok(store)
}

/// Settings that send `endpoint` only dummy credentials.
pub fn emulator(endpoint: &str) -> Result<aws_sdk_dynamodb::config::Builder> {
    Ok(connection::to_emulator(endpoint, Https::to_aws()?.into()))
}
