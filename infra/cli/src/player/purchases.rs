//! `player purchases` and `player deliver`: the ledger, for support.

use std::cell::Cell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::json;
use wellspring_api::Past;
use wellspring_api::purchases::deliver_unclaimed;
use wellspring_core::Timestamp;
use wellspring_core::engine::{Amounts, Number};
use wellspring_store::{
    Booking, BookingKey, Document, LedgerEntry, Page, PlayerId, SalvagedPlayer, Status,
    Transaction, Unit,
};

use super::Who;
use super::bundle::in_words;
use crate::console::{Console, date, one_line};
use crate::scan::Scan;
use crate::target::{Connected, Target};

type Entries = Vec<(Transaction, LedgerEntry)>;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    wanted: Wanted,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Wanted {
    /// The `playerId` that sign-in returns.
    player: Option<PlayerId>,
    /// Apple's transaction id, Google's order id or purchase token, or Stripe's payment or session id.
    #[arg(long, value_name = "ID")]
    transaction: Option<String>,
    /// Those that are paid for, and name no player. This reads the whole table.
    #[arg(long)]
    unclaimed: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    transaction: String,
    reference: Option<String>,
    /// These are unknown for a refund of something that was never presented.
    product: Option<String>,
    quantity: Option<u32>,
    #[serde(serialize_with = "as_ms")]
    at: Option<Timestamp>,
    test: bool,
    /// `granted`, `unclaimed`, `refunded` or `player-deleted`.
    status: &'static str,
    refunded_percent: String,
    player_id: Option<String>,
    /// The resources that the player has by it, after refunds.
    kept: BTreeMap<String, String>,
}

pub async fn list(Options { wanted, target }: &Options, console: Console) -> Result<()> {
    let (table, entries) = if let Some(player) = wanted.player {
        let (table, player) = Who { player, target: target.clone() }.open().await?;
        let cases = player.casebook().cases().iter().filter(|case| case.is_of_shop());
        let entries =
            load(cases.filter_map(|case| Transaction::parse(case.id.as_ref()?)), &table).await?;
        (table, entries)
    } else {
        let table = target.connect().await?;
        let entries = match &wanted.transaction {
            Some(id) => look_up(id, &table, console).await?,
            None => search(LedgerEntry::is_unclaimed, &table, console).await?,
        };
        (table, entries)
    };
    let mut listed = Vec::new();
    for (transaction, entry) in &entries {
        listed.push(Listed::of(transaction, entry, &table).await?);
    }
    listed.sort_by_key(|purchase| purchase.at);
    let lines: Vec<_> = listed.iter().map(Listed::line).collect();
    let text = if lines.is_empty() { "There are no purchases.".into() } else { lines.join("\n") };
    console.report(&json!({ "purchases": listed }), text)
}

pub async fn deliver(who: &Who, id: &str, console: Console) -> Result<()> {
    let (player, (table, stored)) = (who.player, who.open().await?);
    let found = look_up(id, &table, console).await?;
    let [(transaction, _)] = &found[..] else {
        let names: Vec<_> = found.iter().map(|(of, _)| of.to_string()).collect();
        bail!("several purchases have that id, so give a whole name: {}", names.join(" or "));
    };
    let (rules, store) = (table.rules_in_play(console).await?, &table.store);
    Past::fetch(&rules, &stored.readable().game, table.clock.now(), store, &mut store.budget())
        .await?;
    let (revision, gave) =
        (table.served_rules.is_none().then_some(rules.revision()), Cell::default());
    let deliver = |booking: &mut Booking, now| {
        gave.set(deliver_unclaimed(booking, player, &rules, revision, now)?);
        Ok(true)
    };
    let key = BookingKey::new(transaction.clone(), [player]);
    table.change(&key, deliver).await.with_context(|| format!("cannot deliver {transaction}"))?;
    let gave: Amounts = gave.take();
    let report = json!({ "playerId": player.to_string(), "transaction": transaction.to_string(), "gave": texts(&gave) });
    let goods = if gave.is_empty() { String::new() } else { format!(": {}", in_words(&gave, "")) };
    console.report(&report, format_args!("Delivered {transaction} to {player}{goods}."))
}

/// An id that is no entry's key can be its reference, and finding that takes a scan.
async fn look_up(id: &str, table: &Connected, console: Console) -> Result<Entries> {
    let id = id.trim();
    let keys = [
        Transaction::parse(id),
        Transaction::of_apple(id, false),
        Transaction::of_apple(id, true),
        Some(Transaction::of_google(id)),
        Transaction::of_stripe(id),
    ];
    let mut found = load(keys.into_iter().flatten(), table).await?;
    if found.is_empty() {
        let refers = |entry: &LedgerEntry| {
            entry.purchase.sale.as_ref().is_some_and(|sale| sale.reference.as_deref() == Some(id))
        };
        found = search(refers, table, console).await?;
    }
    if found.is_empty() {
        bail!("the ledger has no transaction `{id}`");
    }
    Ok(found)
}

async fn load(keys: impl Iterator<Item = Transaction>, table: &Connected) -> Result<Entries> {
    let mut entries = Entries::new();
    for key in keys {
        if entries.iter().all(|(known, _)| *known != key) {
            let entry = table.store.ledger_entry(&key, &mut table.store.budget()).await?;
            entries.extend(entry.map(|entry| (key, entry)));
        }
    }
    Ok(entries)
}

async fn search(
    is_wanted: impl Fn(&LedgerEntry) -> bool,
    table: &Connected,
    console: Console,
) -> Result<Entries> {
    let mut found = Entries::new();
    let look_at = |page: Page| {
        for (transaction, entry) in page.ledger {
            match entry {
                Ok(entry) => found.extend(is_wanted(&entry).then_some((transaction, entry))),
                Err(error) => console.warn(format_args!("{transaction}: {error}")),
            }
        }
        Ok(())
    };
    Scan::of(&[LedgerEntry::KIND]).run(&table.store, console, look_at).await?;
    Ok(found)
}

impl Listed {
    async fn of(transaction: &Transaction, entry: &LedgerEntry, table: &Connected) -> Result<Self> {
        let (purchase, mut holder) = (&entry.purchase, entry.holder);
        if let Some(player) = entry.holder {
            let stored: SalvagedPlayer =
                table.store.load(&player, &mut table.store.budget()).await?;
            holder.take_if(|_| stored.header().status() == Status::Deleted);
        }
        let sale = purchase.sale.as_ref();
        let status = match (entry.holder, holder) {
            _ if purchase.is_wholly_refunded() || sale.is_none() => "refunded",
            (None, _) => "unclaimed",
            (_, None) => "player-deleted",
            _ => "granted",
        };
        Ok(Self {
            transaction: transaction.to_string(),
            reference: sale.and_then(|sale| sale.reference.clone()),
            product: sale.map(|sale| sale.product.clone()),
            quantity: sale.map(|sale| sale.quantity),
            at: sale.map(|sale| sale.at),
            test: sale.is_some_and(|sale| sale.is_test),
            status,
            refunded_percent: (purchase.refunded_share() * Number::from(100)).floor().to_string(),
            player_id: holder.map(|player| player.to_string()),
            kept: texts(&purchase.kept().resources),
        })
    }

    fn line(&self) -> String {
        let mut notes = vec![self.status.to_owned()];
        if self.status != "refunded" && self.refunded_percent != "0" {
            notes.push(format!("{}% refunded", self.refunded_percent));
        }
        notes.extend(self.test.then(|| "test".to_owned()));
        let goods =
            self.product.as_ref().zip(self.quantity).map(|(id, count)| format!("{count} {id}"));
        let cells = [
            self.at.map(|at| date(at).to_string()),
            goods,
            Some(notes.join(", ")),
            self.player_id.clone(),
            Some(self.transaction.clone()),
            self.reference.as_deref().map(one_line),
        ];
        cells.into_iter().flatten().collect::<Vec<_>>().join("  ")
    }
}

fn texts(amounts: &Amounts) -> BTreeMap<String, String> {
    amounts.iter().map(|(id, count)| (id.clone(), count.to_string())).collect()
}

#[expect(clippy::ref_option, reason = "serde sets the signature")]
fn as_ms<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(Timestamp::ms).serialize(serializer)
}
