//! What a report changes, in the ledger and in the games of those whom it concerns.

use wellspring_core::engine::{Amounts, Effect, Game, Holding, Number, Refusal};
use wellspring_core::{Dealing, Notice, Occasion, Sale, SavedGame, Timestamp};
use wellspring_store::{Booking, Case, Item, LedgerEntry, Party, PlayerId, Unit, random_bytes};

use super::{Outcome, Report};
use crate::rejection::Error;
use crate::{ApiError, Past, Rulebook};

/// One decision. It runs again after a lost race, so it changes nothing but its booking.
pub(super) struct Clerk<'a> {
    booking: &'a mut Booking,
    rules: &'a Rulebook,
    /// That of `rules`, if they are published.
    revision: Option<u32>,
    now: Timestamp,
    changes: Vec<Change>,
}

/// What a decision came to.
pub(super) struct Ruling {
    pub outcome: Outcome,
    pub changes: Vec<Change>,
}

/// What it did to one game.
pub(super) struct Change {
    pub player: PlayerId,
    pub dealing: Dealing,
    pub effect: Effect,
}

/// A change to one game. It gives the amounts that its player is told of.
type Task<'t> = dyn Fn(&mut Game<'_>) -> Result<(Amounts, Effect), Refusal> + 't;

pub(super) enum Stop {
    Error(Error),
    /// The rules will not give this product or ad.
    Refused(String, Refusal),
    /// A decision cannot wait for the table, so it is made again once this game's rules have been read.
    RulesUnread(PlayerId),
}

/// Why an operator cannot deliver a purchase.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Undelivered(String);

/// Gives `player` a purchase that is paid for and is nobody's, and says what resources they have by it. The
/// [past](Past::fetch) of their game must have been fetched.
pub fn deliver_unclaimed(
    booking: &mut Booking,
    player: PlayerId,
    rules: &Rulebook,
    revision: Option<u32>,
    now: Timestamp,
) -> Result<Amounts, Undelivered> {
    let refuse = |cause: &str| Undelivered(cause.to_owned());
    match booking.entry() {
        LedgerEntry { holder: Some(_), .. } => return Err(refuse("it has a player already")),
        entry if !entry.is_unclaimed() => return Err(refuse("it is refunded, or was never paid")),
        _ => {}
    }
    let report = Report { named: Some(player), ..Report::of(booking.transaction().clone()) };
    let ruling = Clerk::new(booking, rules, revision, now).enter(&report);
    match ruling.map_err(|stop| refuse(&stop.into_error().to_string()))?.outcome {
        Outcome::Granted => Ok(booking.entry().purchase.kept().resources),
        _ => Err(refuse("the player has been deleted")),
    }
}

impl<'a> Clerk<'a> {
    pub fn new(
        booking: &'a mut Booking,
        rules: &'a Rulebook,
        revision: Option<u32>,
        now: Timestamp,
    ) -> Self {
        Self { booking, rules, revision, now, changes: Vec::new() }
    }

    /// Adds `report` to what is known, and then brings the games into line with that.
    pub fn enter(mut self, report: &Report) -> Result<Ruling, Stop> {
        let before = self.booking.entry().clone();
        self.note(report)?;
        let LedgerEntry { holder, purchase, .. } = self.booking.entry().clone();
        if let Some(Sale { product, .. }) = &purchase.sale {
            let (held, none) = (before.purchase.kept(), Holding::default());
            if purchase.goods.is_none() {
                self.deliver(holder, product)?;
            } else if holder != before.holder {
                self.revise(before.holder, product, Dealing::UnlockMoved, &held, &none)?;
                self.revise(holder, product, Dealing::Purchase, &none, &purchase.kept())?;
            } else if purchase.kept().is_less_than(&held) {
                self.revise(holder, product, Dealing::Refund, &held, &purchase.kept())?;
            } else {
                self.revise(holder, product, Dealing::RefundReversed, &held, &purchase.kept())?;
            }
        }
        Ok(self.rule(report))
    }

    /// Pays for an ad, unless the ledger has heard of it. One that the rules refuse is used up too.
    pub fn reward(mut self, ad: &str, player: PlayerId) -> Result<Ruling, Stop> {
        let outcome = if !self.booking.is_new() {
            Outcome::AlreadyGranted
        } else if !self.is_present(player) {
            Outcome::Ignored
        } else {
            match self.give(player, ad, Dealing::Ad, Number::ONE) {
                Err(Stop::Refused(_, Refusal::AtMax | Refusal::Locked)) => Outcome::Ignored,
                given => given.map(|_| Outcome::Granted)?,
            }
        };
        Ok(Ruling { outcome, changes: self.changes })
    }

    pub fn mark_finished(self) -> Ruling {
        self.booking.entry_mut().is_finished = true;
        Ruling { outcome: Outcome::AlreadyGranted, changes: self.changes }
    }

    fn note(&mut self, report: &Report) -> Result<(), Stop> {
        let named = report.named.filter(|&named| self.is_present(named));
        let LedgerEntry { holder, purchase, .. } = self.booking.entry_mut();
        if let Some(refund) = &report.refund {
            purchase.hear(refund, report.message.as_deref());
        }
        match &report.sale {
            Some(Ok(sale)) => _ = purchase.sale.get_or_insert_with(|| sale.clone()),
            Some(Err(unknown)) if purchase.sale.is_none() && !purchase.is_wholly_refunded() => {
                return Err(Stop::Error(unknown.clone()));
            }
            _ => {}
        }
        if let Some(sale) = &purchase.sale {
            let can_move = sale.is_unlock && !purchase.is_wholly_refunded();
            let restorer = report.presenter.filter(|_| can_move);
            *holder = restorer.or(*holder).or(named).or(report.presenter);
        }
        Ok(())
    }

    fn rule(self, report: &Report) -> Ruling {
        let LedgerEntry { holder, purchase, .. } = self.booking.entry();
        let is_granted = self.changes.iter().any(|Change { player, dealing, .. }| {
            matches!(dealing, Dealing::Purchase | Dealing::RefundReversed)
                && report.presenter.is_none_or(|asker| asker == *player)
        });
        let is_refund = report.refund.is_some() && !purchase.refunded_share().is_zero();
        let outcome = match (holder, &purchase.sale) {
            _ if is_granted => Outcome::Granted,
            _ if is_refund || purchase.is_wholly_refunded() => Outcome::Refunded,
            (Some(_), _) => Outcome::AlreadyGranted,
            (None, Some(_)) => Outcome::Unclaimed,
            (None, None) if report.presenter.is_some() => Outcome::Refunded,
            (None, None) => Outcome::Ignored,
        };
        Ruling { outcome, changes: self.changes }
    }

    /// Gives the product whole, since loot has no parts, and then takes back any that is refunded.
    fn deliver(&mut self, holder: Option<PlayerId>, product: &str) -> Result<(), Stop> {
        let purchase = &self.booking.entry().purchase;
        let is_owed =
            |&player: &PlayerId| self.is_present(player) && !purchase.is_wholly_refunded();
        let Some(player) = holder.filter(is_owed) else { return Ok(()) };
        let gave = self.give(player, product, Dealing::Purchase, purchase.quantity())?;
        let purchase = &mut self.booking.entry_mut().purchase;
        purchase.goods = Some(self.rules.game()?.engine().resources_among(gave));
        let (delivered, kept) = (purchase.delivered(), purchase.kept());
        self.revise(holder, product, Dealing::Refund, &delivered, &kept)
    }

    fn give(
        &mut self,
        player: PlayerId,
        id: &str,
        dealing: Dealing,
        count: Number,
    ) -> Result<Amounts, Stop> {
        self.change(player, id, dealing, &|game| {
            game.deliver(id, count).map(|effect| (effect.gave.clone(), effect))
        })
    }

    /// A player who has been deleted has nothing to change.
    fn revise(
        &mut self,
        player: Option<PlayerId>,
        product: &str,
        dealing: Dealing,
        from: &Holding,
        to: &Holding,
    ) -> Result<(), Stop> {
        let Some(player) = player.filter(|&player| from != to && self.is_present(player)) else {
            return Ok(());
        };
        let revise = |game: &mut Game<'_>| Ok((from.gap_to(to), game.revise(product, from, to)));
        self.change(player, product, dealing, &revise).map(drop)
    }

    /// Brings a game up to now, or starts one. Unless `task` is refused, that is recorded, put on
    /// file and told to the player.
    fn change(
        &mut self,
        player: PlayerId,
        id: &str,
        dealing: Dealing,
        task: &Task<'_>,
    ) -> Result<Amounts, Stop> {
        let (mut game, rules) = (game_of(self.booking, player)?.clone(), self.rules);
        let now = self.now.max(game.header().written_at());
        let is_current =
            self.revision.is_none() || game.header().rules_revision() <= rules.newest_revision();
        let past = Past::cached(rules, &game, now).filter(|_| is_current);
        let past = past.ok_or(Stop::RulesUnread(player))?;

        game.enrol(now);
        let saved = &mut game.document;
        let mut visit = saved.visit(&past.eras(), rules.game()?, now, random_bytes());
        saved.start_if_none(&mut visit, fastrand::u64(..));
        let (amounts, effect) =
            task(&mut visit.engine).map_err(|refusal| Stop::Refused(id.to_owned(), refusal))?;
        saved.record(&mut visit, self.revision);

        let occasion = Occasion::Shop(dealing, id.to_owned());
        saved.notices.add(Notice::new(fastrand::u32(..), now, occasion, amounts.clone()));
        if let Some(revision) = self.revision {
            game.mark_revision(revision);
        }
        let mut case = Case::new(now, dealing.name(), id.to_owned());
        case.amounts.clone_from(&amounts);
        self.booking.change_game(player, game, case);
        self.changes.push(Change { player, dealing, effect });
        Ok(amounts)
    }

    fn is_present(&self, player: PlayerId) -> bool {
        self.booking.party(player).is_some_and(Party::is_present)
    }
}

impl From<ApiError> for Stop {
    fn from(error: ApiError) -> Self {
        Self::Error(error.into())
    }
}

impl Stop {
    /// What to answer, if the decision is not to be made again.
    pub fn into_error(self) -> Error {
        Error::Delayed(match self {
            Self::Error(error) => return error,
            Self::Refused(id, Refusal::UnknownId) => format!("the rules no longer sell `{id}`"),
            Self::Refused(id, _) => format!("the `gives` of `{id}` fails for this player"),
            Self::RulesUnread(_) => "the rules have just changed".into(),
        })
    }
}

pub(super) fn game_of(booking: &Booking, player: PlayerId) -> Result<&Item<SavedGame>, ApiError> {
    let missing = || ApiError::Internal("a player is missing from a booking".into());
    Ok(booking.party(player).ok_or_else(missing)?.game())
}
