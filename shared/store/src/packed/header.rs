//! The `writes` attribute: the part of a header that nobody needs to read in the console.

use serde::{Deserialize, Serialize};

use super::{decode, encode, timestamp};
use crate::header::Receipt;
use crate::{Header, StoreError};

#[derive(Serialize, Deserialize)]
struct PackedWrites {
    written_at_ms: u64,
    window_start_ms: u64,
    window_writes: u32,
    receipts: Vec<Receipt>,
}

pub fn pack(header: &Header) -> Vec<u8> {
    encode(&PackedWrites {
        written_at_ms: header.written_at.ms(),
        window_start_ms: header.window_start.ms(),
        window_writes: header.window_writes,
        receipts: header.receipts.clone(),
    })
}

/// The fields that have attributes of their own are left at their defaults.
pub fn unpack(bytes: &[u8]) -> Result<Header, StoreError> {
    let packed: PackedWrites = decode(bytes)?;
    Ok(Header {
        written_at: timestamp(packed.written_at_ms)?,
        window_start: timestamp(packed.window_start_ms)?,
        window_writes: packed.window_writes,
        receipts: packed.receipts,
        ..Header::default()
    })
}
