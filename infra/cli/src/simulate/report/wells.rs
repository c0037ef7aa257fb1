//! The members that a report has only for a game with `[[levels]]`.

use serde::Serialize;
use wellspring_core::Amount;
use wellspring_core::wells::{Rules, WATER};

use crate::simulate::goals::Goals;
use crate::simulate::model::Story;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Levels {
    levels: Vec<String>,
    pub merges_that_lower_income: Vec<LosingMerge>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LosingMerge {
    pub from: String,
    pub to: String,
    pub income_before: u64,
    pub income_after: u64,
}

/// One player's. Each list has a time for each level.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    unlocked_at_ms: Vec<Option<u64>>,
    first_made_at_ms: Vec<Option<u64>>,
    final_income: u64,
}

impl Levels {
    pub fn of(rules: &Rules) -> Self {
        let levels = rules.levels();
        let merges = levels.iter().zip(levels.iter().skip(1)).map(|(from, to)| LosingMerge {
            from: from.name.clone(),
            to: to.name.clone(),
            income_before: 2 * from.per_second.get(),
            income_after: to.per_second.get(),
        });
        Self {
            levels: levels.iter().map(|level| level.name.clone()).collect(),
            merges_that_lower_income: merges
                .filter(|merge| merge.income_after < merge.income_before)
                .collect(),
        }
    }
}

impl Progress {
    pub fn of(story: &Story, goals: &Goals) -> Option<Self> {
        let firsts = &story.firsts[goals.wells.clone()?];
        Some(Self {
            unlocked_at_ms: firsts.iter().map(|first| first.offered_at_ms).collect(),
            first_made_at_ms: firsts.iter().map(|first| first.reached_at_ms).collect(),
            final_income: Amount::of(story.samples.get(WATER)?.last()?.rate).get(),
        })
    }
}
