//! What a designer is told about a simulated rules file. A [`Report`] is also what `--json` prints.

mod chart;
mod findings;
mod page;
mod table;
mod text;
mod wells;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use wellspring_core::{GameRules, Timestamp};

pub use self::chart::income_chart;
pub use self::page::page;
pub use self::text::text;
use super::goals::{Goal, Goals};
use super::model::{First, Habit, Period, Story, Wait};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    file: String,
    days: u64,
    #[serde(skip)]
    from: Timestamp,
    /// The id and the name of each.
    #[serde(skip)]
    resources: Vec<(String, String)>,
    goals: Vec<Goal>,
    players: Vec<Outcome>,
    /// The ids of the goals that no player reached.
    never_reached: Vec<String>,
    #[serde(flatten)]
    wells: Option<wells::Levels>,
}

/// How the game went for one player. Times count from its start, and `None` is never.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    #[serde(flatten)]
    habit: Habit,
    /// By the id of each goal.
    firsts: BTreeMap<String, First>,
    last_new_at_ms: Option<u64>,
    restarts: usize,
    /// Actions that cost pieces.
    orders: usize,
    /// By the id of each resource, as text.
    most_held: BTreeMap<String, String>,
    longest_wait: Wait,
    board_full_at_ms: Option<u64>,
    no_move_left_at_ms: Option<u64>,
    /// Why some goal is out of this player's reach for good.
    dead_end: Option<String>,
    #[serde(flatten)]
    wells: Option<wells::Progress>,
    #[serde(skip)]
    story: Story,
}

impl Report {
    pub fn new(
        file: &Path,
        rules: &GameRules,
        goals: &Goals,
        period: Period,
        stories: Vec<Story>,
    ) -> Self {
        let is_reached =
            |index: usize| stories.iter().any(|story| story.firsts[index].reached_at_ms.is_some());
        let never_reached = goals.all.iter().zip(0..).filter(|&(_, index)| !is_reached(index));
        let cramped = goals.chains.iter().find_map(|chain| findings::cannot_fit(&stories, chain));
        Self {
            file: file.display().to_string(),
            days: period.days,
            from: period.from,
            resources: goals.resources.clone(),
            goals: goals.all.clone(),
            never_reached: never_reached.map(|(goal, _)| goal.id.clone()).collect(),
            players: stories
                .into_iter()
                .map(|story| Outcome::new(story, goals, cramped.as_deref()))
                .collect(),
            wells: rules.wells().map(wells::Levels::of),
        }
    }

    /// Such as "30 days from 2027-01-31".
    fn period(&self) -> String {
        let (date, plural) =
            (crate::console::date(self.from), if self.days == 1 { "" } else { "s" });
        format!("{} day{plural} from {:.10}", self.days, date.to_string())
    }
}

impl Outcome {
    /// `cramped` is a dead end that lies ahead of every player.
    fn new(story: Story, goals: &Goals, cramped: Option<&str>) -> Self {
        let ids = goals.all.iter().map(|goal| goal.id.clone());
        Self {
            habit: story.habit,
            firsts: ids.zip(story.firsts.iter().copied()).collect(),
            last_new_at_ms: story.firsts.iter().filter_map(|first| first.reached_at_ms).max(),
            restarts: story.restarts,
            orders: story.orders,
            most_held: story.most.iter().map(|(id, most)| (id.clone(), most.to_string())).collect(),
            longest_wait: story.longest_wait,
            board_full_at_ms: story.board_full_at_ms,
            no_move_left_at_ms: story.halt.map(|(at, _)| at),
            dead_end: findings::halted(&story, goals).or(cramped).map(str::to_owned),
            wells: wells::Progress::of(&story, goals),
            story,
        }
    }
}
