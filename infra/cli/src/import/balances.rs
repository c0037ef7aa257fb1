//! Balances by player, on disk, so that two unsorted exports of any size can be joined.

use anyhow::{Result, bail};
use rusqlite::{Connection, OptionalExtension};

pub struct Balances(Connection);

impl Balances {
    pub fn new() -> Result<Self> {
        // With no name, SQLite spills to a temporary file, which it deletes afterwards.
        let connection = Connection::open("")?;
        connection.execute_batch(
            "PRAGMA journal_mode = OFF;
             CREATE TABLE balances (player TEXT PRIMARY KEY, balance INTEGER, taken INTEGER DEFAULT 0) WITHOUT ROWID;",
        )?;
        Ok(Self(connection))
    }

    /// Two different balances for one player leave them with none, since either could be the wrong one.
    pub fn add(&self, player: &str, balance: i64) -> Result<()> {
        let mut insert = self.0.prepare_cached(
            "INSERT INTO balances (player, balance) VALUES (?1, ?2)
             ON CONFLICT DO UPDATE SET balance = iif(balance = ?2, balance, NULL) RETURNING balance",
        )?;
        match insert.query_row((player, balance), |row| row.get::<_, Option<i64>>(0))? {
            Some(_) => Ok(()),
            None => bail!("an earlier line gives a different balance"),
        }
    }

    /// A player's balance, which is handed out once.
    pub fn take(&self, player: &str) -> Result<i64> {
        let mut take = self.0.prepare_cached(
            "UPDATE balances SET taken = taken + 1 WHERE player = ?1 RETURNING balance, taken",
        )?;
        match take.query_row([player], |row| Ok((row.get(0)?, row.get::<_, u64>(1)?))).optional()? {
            Some((Some(balance), 1)) => Ok(balance),
            Some((Some(_), _)) => bail!("an earlier line has this player's game"),
            Some((None, _)) => bail!("the balances file gives two different balances"),
            None => bail!("the balances file has no balance for this player"),
        }
    }
}
