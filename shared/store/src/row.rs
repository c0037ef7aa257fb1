//! Attributes in and out of DynamoDB, with the format number and version that every item has.

use std::collections::HashMap;
use std::str::FromStr;

use aws_sdk_dynamodb::types::AttributeValue;

use crate::StoreError;
use crate::schema::PARTITION_KEY;

type Attributes = HashMap<String, AttributeValue>;

/// The one format so far. `docs/storage.md` says what changing it involves.
const FORMAT: u64 = 1;

/// An item as DynamoDB holds it.
#[derive(Clone, Debug)]
pub(crate) struct Row(pub Attributes);

impl Row {
    /// A row that can only replace the version before it, or, at version 1, nothing.
    pub fn new(key: String, version: u64) -> Self {
        Self(Attributes::new())
            .with_text(PARTITION_KEY, key)
            .with_number("format", FORMAT)
            .with_number("version", version)
    }

    pub fn with_text(self, name: &str, text: impl Into<String>) -> Self {
        self.with(name, AttributeValue::S(text.into()))
    }

    pub fn with_number(self, name: &str, number: u64) -> Self {
        self.with(name, AttributeValue::N(number.to_string()))
    }

    pub fn with_bytes(self, name: &str, bytes: Vec<u8>) -> Self {
        self.with(name, AttributeValue::B(bytes.into()))
    }

    pub fn require_known_format(&self) -> Result<(), StoreError> {
        match self.number("format")? {
            FORMAT => Ok(()),
            0 => Err(unusable("format")),
            newer => Err(StoreError::NewerFormat(newer)),
        }
    }

    pub fn text(&self, name: &str) -> Result<&str, StoreError> {
        let text = self.0.get(name).and_then(|value| value.as_s().ok());
        text.map(String::as_str).ok_or_else(|| unusable(name))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<T, StoreError> {
        let digits = self.0.get(name).and_then(|value| value.as_n().ok());
        digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| unusable(name))
    }

    pub fn bytes(&self, name: &str) -> Result<&[u8], StoreError> {
        let blob = self.0.get(name).and_then(|value| value.as_b().ok());
        blob.map(AsRef::as_ref).ok_or_else(|| unusable(name))
    }

    fn with(mut self, name: &str, value: AttributeValue) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// Every write takes its condition from here, so there is no way to write without one.
    pub fn condition(&self) -> Result<(&'static str, Option<Attributes>), StoreError> {
        Ok(match self.number::<u64>("version")? {
            0 | 1 => ("attribute_not_exists(pk)", None),
            version => {
                let seen = AttributeValue::N((version - 1).to_string());
                ("version = :seen", Some([(":seen".to_owned(), seen)].into()))
            }
        })
    }
}

fn unusable(name: &str) -> StoreError {
    StoreError::Unreadable(format!("`{name}` is missing or invalid"))
}
