//! The daily gift, and achievements.

use super::{Counter, GiftStreak, Progress, Refusal, Rules};
use crate::wells::Records;
use crate::{Amount, Timestamp};

/// The next gift that a player can claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gift {
    /// Consecutive days claimed before it.
    pub streak: u32,
    pub coins: Amount,
    /// The start of the day on which it can be claimed: today, unless today's has been.
    pub available_at: Timestamp,
}

impl Progress {
    pub fn next_gift(&self, rules: &Rules, now: Timestamp) -> Gift {
        let today = rules.day(now);
        let unbroken = self.gift.filter(|gift| gift.last_day >= today - 1);
        let (day, streak) =
            unbroken.map_or((today, 0), |gift| (gift.last_day.saturating_add(1), gift.days));
        let coins = rules.gifts[streak as usize % rules.gifts.len()];
        Gift { streak, coins, available_at: rules.start_of_day(day) }
    }

    pub fn claim_gift(&mut self, rules: &Rules, now: Timestamp) -> Result<Amount, Refusal> {
        let gift = self.next_gift(rules, now);
        if now < gift.available_at {
            return Err(Refusal::GiftClaimed);
        }
        self.gift =
            Some(GiftStreak { last_day: rules.day(now), days: gift.streak.saturating_add(1) });
        self.earn(gift.coins);
        Ok(gift.coins)
    }

    /// Where a counter stands, given the records of the player's wells.
    pub fn count(&self, counter: &Counter, wells: &Records) -> u64 {
        match counter {
            Counter::Merges => wells.merges.into(),
            Counter::WellsMade { level } => {
                wells.wells_made.get(level).copied().unwrap_or(0).into()
            }
            Counter::StagesWon => self.stages_won.into(),
            Counter::CoinsEarned => self.coins_earned.get(),
            Counter::CharactersOwned => self.characters.len() as u64,
        }
    }

    pub fn claim_achievement(
        &mut self,
        rules: &Rules,
        wells: &Records,
        id: &str,
    ) -> Result<Amount, Refusal> {
        let achievement =
            rules.achievements.iter().find(|achievement| achievement.id.as_str() == id);
        let achievement = achievement.ok_or(Refusal::UnknownAchievement)?;
        if self.achievements.contains(&achievement.id) {
            return Err(Refusal::AchievementClaimed);
        }
        let value = self.count(&achievement.counter, wells);
        if value < achievement.threshold.get() {
            return Err(Refusal::AchievementNotReached { value, threshold: achievement.threshold });
        }
        self.achievements.insert(achievement.id.clone());
        self.earn(achievement.reward);
        Ok(achievement.reward)
    }
}
