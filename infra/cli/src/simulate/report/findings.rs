//! What a designer should look into, in sentences.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Report;
use super::wells::LosingMerge;
use crate::simulate::goals::{Goal, Goals, Kind};
use crate::simulate::model::{First, Halt, Story};

/// How many names a sentence lists. The table has them all.
const NAMES_MAX: usize = 12;

/// Why the moves ran out, if that left something unreached.
pub fn halted(story: &Story, goals: &Goals) -> Option<&'static str> {
    let (_, halt) = story.halt?;
    let unreached =
        goals.all.iter().zip(&story.firsts).filter(|(_, first)| first.reached_at_ms.is_none());
    let lacks_a_piece = unreached.map(|(goal, _)| goal.kind == Kind::Piece).max()?;
    Some(match halt {
        Halt::NoMeans => "there is no income that could pay for another move",
        Halt::NoPair if lacks_a_piece => {
            "the board is too small to hold the pieces that the next level is made from"
        }
        Halt::NoPair => "the board is full, and nothing else is on offer",
        Halt::MergeLocked => "the board filled up before the next level could be unlocked",
    })
}

/// A player can be busy for months on a chain whose top is out of reach, so this goes by counting:
/// each level above those that can be had takes one more tile to make.
pub fn cannot_fit(stories: &[Story], (name, pieces): &(String, Range<usize>)) -> Option<String> {
    let each = stories.iter().map(|story| &story.firsts[pieces.clone()]);
    let bases = each
        .clone()
        .filter_map(|firsts| firsts.iter().rposition(|first| first.unmerged_at_ms.is_some()));
    let (base, tiles) = (bases.max()?, stories.first()?.tiles);
    // If better and better pieces came after the player had made them, better ones yet may follow.
    let came_later = |first: &&First| {
        first.reached_at_ms.zip(first.unmerged_at_ms).is_some_and(|(made, came)| came > made)
    };
    let is_rising = |firsts: &[First]| firsts[1..].iter().filter(came_later).count() > 1;
    let has_top = |firsts: &[First]| firsts.last().is_some_and(|top| top.reached_at_ms.is_some());
    let (levels, reach) = (pieces.len(), base + tiles);
    (reach < levels && !each.into_iter().any(|firsts| is_rising(firsts) || has_top(firsts))).then(|| {
        format!(
            "the board is too small for the {levels} levels of {name}, unless better pieces come \
             later. None above level {} came but by merging, and from those {tiles} tiles can make \
             level {reach} at most",
            base + 1,
        )
    })
}

impl Report {
    pub(super) fn findings(&self) -> Vec<String> {
        let mut findings = self.dead_ends();
        let mut never = BTreeMap::<_, Vec<_>>::new();
        for (goal, index) in
            self.goals.iter().zip(0..).filter(|(goal, _)| self.never_reached.contains(&goal.id))
        {
            never.entry(self.why_never(goal, index)).or_default().push(goal);
        }
        findings.extend(never.iter().map(|(why, goals)| format!("{why}: {}.", names(goals))));
        if findings.is_empty() {
            findings
                .push("No player met a dead end, and between them they reached everything.".into());
        }
        let losing = self.wells.iter().flat_map(|wells| &wells.merges_that_lower_income);
        findings.extend(losing.map(|LosingMerge { from, to, income_before, income_after }| {
            format!("Merging two {from} into {to} lowers income, from {income_before} to {income_after} a second.")
        }));
        findings
    }

    fn why_never(&self, goal: &Goal, index: usize) -> &'static str {
        let stories = self.players.iter().map(|player| &player.story);
        let mut offered =
            stories.filter(|story| story.firsts[index].offered_at_ms.is_some()).peekable();
        if goal.kind == Kind::Piece {
            "Pieces that no player ever had"
        } else if offered.peek().is_none() {
            "Never reached, and never unlocked"
        } else if offered.any(|story| story.was_withdrawn(index)) {
            "Never reached, and locked again (if by another choice, try that one with --avoid)"
        } else {
            "Never reached, for being too dear or not worth it"
        }
    }

    /// One sentence for each cause, with the players who met it.
    fn dead_ends(&self) -> Vec<String> {
        let mut causes = BTreeMap::<_, Vec<_>>::new();
        for player in &self.players {
            if let Some(cause) = &player.dead_end {
                causes.entry(cause).or_default().push(player.habit.name);
            }
        }
        causes
            .iter()
            .map(|(cause, players)| format!("Dead end for {}: {cause}.", players.join(", ")))
            .collect()
    }
}

fn names(goals: &[&Goal]) -> String {
    let listed =
        goals.iter().take(NAMES_MAX).map(|goal| goal.name.as_str()).collect::<Vec<_>>().join(", ");
    match goals.len().saturating_sub(NAMES_MAX) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
