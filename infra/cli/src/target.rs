//! Which table a command works on: the local game's, or a deployed one.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use aws_config::{BehaviorVersion, Region};
use aws_smithy_runtime_api::client::http::SharedHttpClient;
use dynoxide::Database;
use wellspring_api::Rulebook;
use wellspring_store::{Https, Patience, Store};

use crate::clock::DevClock;
use crate::local_data::{self, LocalData};

#[derive(clap::Args)]
#[command(next_help_heading = "Which game")]
pub struct Target {
    /// The local server's data folder.
    #[arg(long, value_name = "DIR", default_value = local_data::DEFAULT_FOLDER, conflicts_with_all = ["table", "endpoint"])]
    data: PathBuf,
    /// A deployed table, instead of local data.
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Another DynamoDB endpoint. A plain http one is taken for an emulator, and sent no credentials.
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The AWS profile for a deployed table.
    #[arg(long, value_name = "NAME", requires = "table")]
    profile: Option<String>,
    /// The AWS region of a deployed table.
    #[arg(long, value_name = "NAME", requires = "table")]
    region: Option<String>,
}

/// An open table, and the time there.
pub struct Connected {
    pub store: Store,
    pub clock: DevClock,
}

impl Target {
    pub async fn connect(&self) -> Result<Connected> {
        if self.is_local() {
            let data = LocalData::create(self.data.clone())?;
            let store = local_data::embedded_store(data.database()?, Patience::OPERATOR).await?;
            return Ok(Connected { store, clock: data.clock()? });
        }
        let mut config = match &self.endpoint {
            Some(url) if url.starts_with("http://") => local_data::emulator(url)?,
            _ => Box::pin(self.aws_settings()).await?,
        };
        if let Some(region) = self.region() {
            config = config.region(region);
        }
        let store = Store::new(config, self.table_name(), Patience::OPERATOR);
        let reached = store.current_revision(&mut store.budget()).await;
        reached.with_context(|| {
            format!("cannot read the {self}: check its name, region and endpoint")
        })?;
        Ok(Connected { store, clock: DevClock::default() })
    }

    /// For a dry run, which must not so much as create a folder.
    pub async fn connect_to_rehearse(&self) -> Result<Connected> {
        if !self.is_missing() {
            return self.connect().await;
        }
        let store = local_data::embedded_store(Database::memory()?, Patience::OPERATOR).await?;
        Ok(Connected { store, clock: DevClock::default() })
    }

    /// For commands that only make sense on a game that exists. A mistyped folder is not created.
    pub async fn connect_to_existing(&self) -> Result<Connected> {
        ensure!(
            !self.is_missing(),
            "there is no {self}: give --data, or --table for a deployed game"
        );
        self.connect().await
    }

    async fn aws_settings(&self) -> Result<aws_sdk_dynamodb::config::Builder> {
        let mut loader = aws_config::defaults(BehaviorVersion::latest())
            .http_client(SharedHttpClient::from(Https::to_anywhere()?));
        if let Some(profile) = &self.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = self.region() {
            loader = loader.region(region);
        }
        if let Some(endpoint) = &self.endpoint {
            loader = loader.endpoint_url(endpoint);
        }
        let config = loader.load().await;
        ensure!(
            config.region().is_some(),
            "no AWS region is set: give --region, or set one in the profile"
        );
        Ok((&config).into())
    }

    fn region(&self) -> Option<Region> {
        self.region.clone().map(Region::new)
    }

    fn is_missing(&self) -> bool {
        self.is_local() && !self.data.is_dir()
    }

    fn is_local(&self) -> bool {
        self.table.is_none() && self.endpoint.is_none()
    }

    fn table_name(&self) -> String {
        self.table.clone().unwrap_or_else(local_data::table_name)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_local() {
            write!(formatter, "local game in {}", self.data.display())
        } else {
            write!(formatter, "table {}", self.table_name())
        }
    }
}

impl Connected {
    /// The rules that players are under.
    pub async fn rules(&self) -> Result<Rulebook> {
        let revision = self.store.current_revision(&mut self.store.budget()).await?;
        Rulebook::of(revision).context("the published rules cannot be read by this release")
    }
}
