//! What the two exports say of each player, kept on disk so that files of any size can be joined.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, bail};
use rusqlite::{Connection, OptionalExtension};

/// Where a file gives a player two different values, the value here is null: either could be wrong.
pub struct Join(Connection);

impl Join {
    pub fn new() -> Result<Self> {
        // With no name, SQLite spills to a temporary file, which it deletes afterwards.
        let connection = Connection::open("")?;
        connection.execute_batch(
            "PRAGMA journal_mode = OFF;
             CREATE TABLE balances (player TEXT PRIMARY KEY, balance INTEGER) WITHOUT ROWID;
             CREATE TABLE saves (player TEXT PRIMARY KEY, hash INTEGER, taken INTEGER) WITHOUT ROWID;",
        )?;
        Ok(Self(connection))
    }

    pub fn add_balance(&self, player: &str, balance: i64) -> Result<()> {
        let mut insert = self.0.prepare_cached(
            "INSERT INTO balances VALUES (?1, ?2)
             ON CONFLICT DO UPDATE SET balance = iif(balance = ?2, balance, NULL) RETURNING balance",
        )?;
        match insert.query_row((player, balance), |row| row.get::<_, Option<i64>>(0))? {
            Some(_) => Ok(()),
            None => bail!("an earlier line gives a different balance"),
        }
    }

    pub fn add_save(&self, player: &str, save: &impl Hash) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        save.hash(&mut hasher);
        let mut insert = self.0.prepare_cached(
            "INSERT INTO saves VALUES (?1, ?2, 0)
             ON CONFLICT DO UPDATE SET hash = iif(hash = ?2, hash, NULL)",
        )?;
        insert.execute((player, hasher.finish().cast_signed()))?;
        Ok(())
    }

    /// The balance that goes with a player's save. It is handed out once.
    pub fn take_balance(&self, player: &str) -> Result<i64> {
        let mut take = self.0.prepare_cached(
            "UPDATE saves SET taken = taken + 1 WHERE player = ?1 RETURNING hash IS NULL, taken",
        )?;
        match take.query_row([player], |row| Ok((row.get(0)?, row.get::<_, u64>(1)?)))? {
            (true, _) => bail!("the saves file gives two different games"),
            (false, 2..) => bail!("an earlier line has this player's game"),
            (false, _) => {}
        }
        let mut find = self.0.prepare_cached("SELECT balance FROM balances WHERE player = ?1")?;
        match find.query_row([player], |row| row.get(0)).optional()? {
            Some(Some(balance)) => Ok(balance),
            Some(None) => bail!("the balances file gives two different balances"),
            None => bail!("the balances file has no balance for this player"),
        }
    }

    pub fn balances_without_save(&self) -> Result<u64> {
        let count = "SELECT count(*) FROM balances WHERE player NOT IN (SELECT player FROM saves)";
        Ok(self.0.query_row(count, [], |row| row.get(0))?)
    }
}
