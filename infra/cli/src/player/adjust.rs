//! `player grant`, `take` and `reset`. Each changes a game, tells its player and is put on file, in
//! one write.

use std::cell::Cell;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};
use wellspring_api::{Past, Rulebook};
use wellspring_core::engine::{Amounts, Number, Refusal};
use wellspring_core::wells::WATER;
use wellspring_core::{Amount, Notice, Occasion, SavedGame, Timestamp, Unadjusted, Visit};
use wellspring_store::{
    Case, Item, PlayerId, PlayerItems, PlayerOnFile, Status, Unit, WholePlayerKey, random_bytes,
};

use super::bundle::{COINS, Typed, in_words};
use crate::console::Console;
use crate::target::Connected;

const ID_BYTES_MAX: usize = 256;
const MESSAGE_CHARACTERS_MAX: usize = 500;

#[derive(clap::Args)]
pub struct Transfer {
    #[command(flatten)]
    bundle: Typed,
    /// Names this for ever: an order or ticket number, say. A repeat changes nothing more.
    #[arg(long, value_parser = transfer_id)]
    id: String,
    #[command(flatten)]
    message: Message,
}

#[derive(clap::Args)]
pub struct Message {
    /// Words for the player, who is shown them once.
    #[arg(long, value_name = "TEXT", value_parser = message)]
    message: Option<String>,
}

/// One player's game, with the rules at hand that bring it up to now.
pub struct Desk {
    player: PlayerId,
    table: Connected,
    rules: Rulebook,
    revision: Option<u32>,
    console: Console,
}

/// A change and its record.
struct Order<'a> {
    occasion: Occasion,
    id: Option<&'a str>,
    what: String,
    message: &'a Message,
    is_told: bool,
}

impl Desk {
    pub async fn open(
        player: PlayerId,
        game: &Item<SavedGame>,
        table: Connected,
        console: Console,
    ) -> Result<Self> {
        let rules = table.rules_in_play(console).await?;
        Past::fetch(&rules, game, table.clock.now(), &table.store, &mut table.store.budget())
            .await?;
        let revision = table.served_rules.is_none().then_some(rules.revision());
        Ok(Self { player, table, rules, revision, console })
    }

    pub async fn grant(&self, transfer: &Transfer) -> Result<()> {
        let (bundle, player) = (transfer.bundle.resolve(&self.rules)?, self.player);
        let change = |items: &mut PlayerItems, now| {
            if transfer.bundle.water.is_some() {
                self.require_water(&items.game)?;
            }
            let given = self.give(&bundle, items, now)?;
            let ceiling = Amount::MAX;
            ensure!(
                !given.is_empty(),
                "the balance is at its ceiling of {ceiling}, so nothing was granted"
            );
            Ok(given)
        };
        let given =
            self.carry_out(transfer.order(Occasion::Grant, in_words(&bundle, "")), change).await?;

        let is_short =
            |given: &Amounts| [WATER, COINS].iter().any(|id| given.get(*id) < bundle.get(*id));
        let text = match &given {
            Some(given) if is_short(given) => format!(
                "Granted only {} of {} to {player}, whose balance is now at its ceiling.",
                in_words(given, ""),
                in_words(&bundle, "")
            ),
            Some(given) => format!("Granted {} to {player}.", in_words(given, "")),
            None => format!("{player} has had this grant already, so nothing was added."),
        };
        let (granted, given) = (given.is_some(), given.unwrap_or_default());
        let added = if transfer.bundle.is_one_flag() {
            Amount::of(given.into_values().sum()).get().into()
        } else {
            by_id(&given)
        };
        let report = json!({ "playerId": player.to_string(), "id": transfer.id, "granted": granted, "added": added });
        self.console.report(&report, text)
    }

    pub async fn take(&self, transfer: &Transfer) -> Result<()> {
        let (bundle, player) = (transfer.bundle.resolve(&self.rules)?, self.player);
        let order = transfer.order(Occasion::Take, in_words(&bundle, "-"));
        let taken = self.carry_out(order, |items, now| self.remove(&bundle, items, now)).await?;
        let text = match &taken {
            Some(taken) if *taken == bundle => {
                format!("Took {} from {player}.", in_words(taken, ""))
            }
            Some(taken) if taken.is_empty() => format!("{player} had none of that to take."),
            Some(taken) => format!("Took {} from {player}, who had no more.", in_words(taken, "")),
            None => format!("This has been taken from {player} already, so nothing more was."),
        };
        let report = json!({
            "playerId": player.to_string(),
            "id": transfer.id,
            "taken": taken.is_some(),
            "removed": by_id(&taken.unwrap_or_default()),
        });
        self.console.report(&report, text)
    }

    pub async fn reset(&self, message: &Message, clears_scores: bool) -> Result<()> {
        let reset = |PlayerItems { game, progress, .. }: &mut PlayerItems, now| {
            ensure!(game.document.settled_at().is_some(), "the player has no game to reset");
            let mut visit = self.visit(game, now)?;
            visit.reset();
            game.document.record(&mut visit, self.revision);
            if clears_scores {
                progress.scores_mut().clear();
            }
            Ok(Amounts::new())
        };
        let what = "the game".to_owned();
        let order = Order { occasion: Occasion::Reset, id: None, what, message, is_told: true };
        self.carry_out(order, reset).await?;
        let report = json!({ "playerId": self.player.to_string(), "reset": true });
        let text = format_args!("{} starts again, with only what is permanent.", self.player);
        self.console.report(&report, text)
    }

    /// What `change` came to, unless the order is a repeat. An error leaves its id unused.
    async fn carry_out(
        &self,
        order: Order<'_>,
        change: impl Fn(&mut PlayerItems, Timestamp) -> Result<Amounts>,
    ) -> Result<Option<Amounts>> {
        let (outcome, grant_id) = (Cell::default(), order.id.map(str::to_owned));
        let key = WholePlayerKey { player: self.player, grant_id };
        let apply = |PlayerOnFile { items, casebook, .. }: &mut PlayerOnFile, now| {
            if let Some(earlier) = &items.granted {
                ensure!(*earlier == order.what, "that --id was used for a grant of {earlier}");
                return Ok(false);
            }
            ensure!(items.header().status() != Status::Deleted, "the player has been deleted");
            let untouched = items.game.document.clone();
            let amounts = change(items, now)?;
            // Water alone is changed as of the last payment, which leaves a game on its own rules.
            let game = &items.game.document;
            let is_recorded = *game != untouched && game.settled_at().is_none_or(|at| at >= now);
            if let Some(revision) = self.revision.filter(|_| is_recorded) {
                items.game.mark_revision(revision);
            }
            items.granted = Some(order.what.clone());
            casebook.document.add(order.case(&amounts, now));
            if let Some(notice) = order.notice(&amounts, now) {
                items.game.document.notices.add(notice);
            }
            outcome.set(amounts);
            Ok(true)
        };
        Ok(self.table.change(&key, apply).await?.map(|_| outcome.take()))
    }

    fn give(&self, bundle: &Amounts, items: &mut PlayerItems, now: Timestamp) -> Result<Amounts> {
        let (mut bundle, mut given, game) = (bundle.clone(), Amounts::new(), &mut items.game);
        let coins = bundle.remove(COINS).map(Amount::of);
        if !bundle.is_empty() {
            game.enrol(now);
            let visit = self.visit(game, now)?;
            if bundle.keys().any(|id| id != WATER) {
                visit.check()?;
            }
            let granted = game.document.grant(visit, self.revision, &bundle, fastrand::u64(..));
            given =
                granted.map_err(|fault| explain(&fault, "resource, piece, timer or loot table"))?;
        }
        given.extend(change_coins(items, coins, Amount::saturating_add));
        Ok(given)
    }

    fn remove(&self, bundle: &Amounts, items: &mut PlayerItems, now: Timestamp) -> Result<Amounts> {
        let (mut bundle, mut taken, game) = (bundle.clone(), Amounts::new(), &mut items.game);
        let coins = bundle.remove(COINS).map(Amount::of);
        if !bundle.is_empty() {
            let visit = self.visit(game, now)?;
            visit.check()?;
            let removed = game.document.take(visit, self.revision, &bundle);
            taken = removed.map_err(|fault| explain(&fault, "resource or piece"))?;
        }
        taken.extend(change_coins(items, coins, Amount::saturating_sub));
        Ok(taken)
    }

    fn visit(&self, game: &Item<SavedGame>, now: Timestamp) -> Result<Visit<'_>> {
        let is_current = self.revision.is_none()
            || game.header().rules_revision() <= self.rules.newest_revision();
        let past = Past::cached(&self.rules, game, now).filter(|_| is_current);
        let past = past.context("the rules have just changed, so run this again")?;
        Ok(game.document.visit(&past.eras(), self.rules.game()?, now, random_bytes()))
    }

    fn require_water(&self, game: &Item<SavedGame>) -> Result<()> {
        ensure!(
            self.rules.game()?.wells().is_some(),
            "this game has no Water, because its rules have no [[levels]]"
        );
        ensure!(
            game.document.water().is_some(),
            "the player has no game to add Water to; try again once they have started one"
        );
        Ok(())
    }
}

impl Transfer {
    fn order(&self, occasion: Occasion, what: String) -> Order<'_> {
        // Scripts of the first release serve clients that would never collect a notice.
        let is_told = occasion == Occasion::Take || !self.bundle.is_one_flag();
        Order { occasion, id: Some(&self.id), what, message: &self.message, is_told }
    }
}

impl Order<'_> {
    fn case(&self, amounts: &Amounts, now: Timestamp) -> Case {
        let mut case = Case::new(now, self.occasion.name(), self.what.clone());
        (case.id, case.message) = (self.id.map(str::to_owned), self.message.message.clone());
        case.amounts.clone_from(amounts);
        case
    }

    fn notice(&self, amounts: &Amounts, now: Timestamp) -> Option<Notice> {
        let has_news = self.is_told && (self.occasion == Occasion::Reset || !amounts.is_empty());
        let mut notice =
            Notice::new(fastrand::u32(..), now, self.occasion.clone(), amounts.clone());
        notice.message.clone_from(&self.message.message);
        (has_news || notice.message.is_some()).then_some(notice)
    }
}

/// How far the Coins moved, if they did.
fn change_coins(
    items: &mut PlayerItems,
    by: Option<Amount>,
    change: fn(Amount, Amount) -> Amount,
) -> Option<(String, Number)> {
    let held = &mut items.progress.document.coins;
    let moved = std::mem::replace(held, change(*held, by?)).get().abs_diff(held.get());
    (moved > 0).then(|| (COINS.to_owned(), moved.into()))
}

fn explain(Unadjusted { id, refusal, .. }: &Unadjusted, wanted: &str) -> anyhow::Error {
    match refusal {
        Refusal::UnknownId => anyhow!("the rules have no {wanted} called `{id}`"),
        Refusal::NotAllowed => anyhow!("`{id}` comes only in whole numbers"),
        Refusal::BoardFull => anyhow!(
            "there are too few free tiles for `{id}`, and under the sample's keys alone there is no queue"
        ),
        refusal => anyhow!("nothing was changed, because of `{id}`. {refusal}"),
    }
}

fn by_id(amounts: &Amounts) -> Value {
    let members = amounts.iter().map(|(id, count)| (id.clone(), count.to_string().into()));
    members.collect::<Map<_, _>>().into()
}

fn transfer_id(text: &str) -> Result<String, String> {
    let id = Some(text.trim()).filter(|id| (1..=ID_BYTES_MAX).contains(&id.len()));
    id.map(str::to_owned).ok_or_else(|| format!("expected 1 to {ID_BYTES_MAX} bytes"))
}

fn message(text: &str) -> Result<String, String> {
    let fits = |text: &&str| (1..=MESSAGE_CHARACTERS_MAX).contains(&text.chars().count());
    let text = Some(text.trim()).filter(fits).map(str::to_owned);
    text.ok_or_else(|| format!("expected 1 to {MESSAGE_CHARACTERS_MAX} characters"))
}
