//! The `data` and the `stamps` of a progress item, and the outcomes in its receipts.

use serde::{Deserialize, Serialize};
use wellspring_core::progression::{
    Best, DayStamp, DayStamps, DisplayName, Ending, Enemy, Fight, GiftStreak, Hero, Hill, HillTile,
    OwnedCharacter, Pickup, Progress, Run, RunId, RunResult,
};

use super::{amount, decode, encode, id, timestamp};
use crate::{Document, Item, Outcome, PlayerId, StoreError, hill_ranking};

/// A tile is stored as its position here, two to a byte.
const TILES: [HillTile; 9] = [
    HillTile::Normal(None),
    HillTile::Normal(Some(Pickup::Coin)),
    HillTile::Normal(Some(Pickup::Sword)),
    HillTile::Normal(Some(Pickup::Heart)),
    HillTile::Normal(Some(Pickup::Strike)),
    HillTile::Hole,
    HillTile::Locked,
    HillTile::Left,
    HillTile::Right,
];

#[derive(Serialize, Deserialize)]
struct PackedProgress {
    coins: u64,
    coins_earned: u64,
    stages_won: u32,
    name: Option<String>,
    selected: Option<String>,
    /// Id, level and stage.
    characters: Vec<(String, u32, u32)>,
    achievements: Vec<String>,
    /// The last day claimed, and the length of the streak.
    gift: Option<(i64, u32)>,
    run_day: i64,
    run_coins_that_day: u64,
    distance: u64,
    /// A score, and when it was set.
    best_stage: Option<(u64, u64)>,
    best_distance: Option<(u64, u64)>,
    run: Option<PackedRun>,
}

#[derive(Serialize, Deserialize)]
struct PackedRun {
    id: u64,
    character: String,
    theme: String,
    stage: u32,
    started_at_ms: u64,
    ms_per_tap: u32,
    max_hp: u32,
    damage: u32,
    heal: u32,
    enemy_lives: u32,
    enemy_damage: u32,
    pickup_coins: u64,
    win_coins: u64,
    defeat_stages: u32,
    fall_stages: u32,
    width: u8,
    start: u8,
    tile_count: usize,
    tiles: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
enum PackedEnding {
    Won,
    Defeated,
    Fell,
    Escaped,
}

impl Document for Progress {
    const KIND: &'static str = "progress";
    const HAS_SCORES: bool = true;

    fn pack(&self) -> Vec<u8> {
        let best = |best: Best| (best.score, best.set_at.ms());
        let characters = self.characters.iter();
        encode(&PackedProgress {
            coins: self.coins.get(),
            coins_earned: self.coins_earned.get(),
            stages_won: self.stages_won,
            name: self.name.as_ref().map(|name| name.as_str().to_owned()),
            selected: self.selected.as_ref().map(ToString::to_string),
            characters: characters
                .map(|(id, owned)| (id.to_string(), owned.level, owned.stage))
                .collect(),
            achievements: self.achievements.iter().map(ToString::to_string).collect(),
            gift: self.gift.map(|gift| (gift.last_day, gift.days)),
            run_day: self.run_day,
            run_coins_that_day: self.run_coins_that_day.get(),
            distance: self.distance,
            best_stage: self.best_stage.map(best),
            best_distance: self.best_distance.map(best),
            run: self.run.as_ref().map(pack_run),
        })
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        let packed: PackedProgress = decode(bytes)?;
        let best = |(score, ms)| timestamp(ms).map(|set_at| Best { score, set_at });
        let character = |(character, level, stage)| {
            id(character).map(|id| (id, OwnedCharacter { level, stage }))
        };
        Ok(Self {
            coins: amount(packed.coins)?,
            coins_earned: amount(packed.coins_earned)?,
            stages_won: packed.stages_won,
            name: packed.name.map(DisplayName::restore),
            selected: packed.selected.map(id).transpose()?,
            characters: packed.characters.into_iter().map(character).collect::<Result<_, _>>()?,
            achievements: packed.achievements.into_iter().map(id).collect::<Result<_, _>>()?,
            gift: packed.gift.map(|(last_day, days)| GiftStreak { last_day, days }),
            run_day: packed.run_day,
            run_coins_that_day: amount(packed.run_coins_that_day)?,
            distance: packed.distance,
            best_stage: packed.best_stage.map(best).transpose()?,
            best_distance: packed.best_distance.map(best).transpose()?,
            run: packed.run.map(unpack_run).transpose()?,
        })
    }

    fn display_name(&self) -> Option<&DisplayName> {
        self.name.as_ref()
    }

    fn index_attributes(&self, player: PlayerId) -> Vec<(&'static str, String)> {
        hill_ranking::index_attributes(player, self)
    }
}

/// For the gift and for runs: a time, and the UTC offset then, both in milliseconds.
type PackedStamps = [Option<(u64, i64)>; 2];

impl Item<Progress> {
    /// Stamps only refine the days in the document, so any that cannot be read count as none.
    pub fn day_stamps(&self) -> DayStamps {
        let packed = self.stamps.as_ref().and_then(|bytes| decode::<PackedStamps>(bytes).ok());
        let stamp = |(ms, utc_offset_ms)| DayStamp::new(timestamp(ms).ok()?, utc_offset_ms);
        let mut stamps = DayStamps::default();
        [stamps.gift, stamps.runs] =
            packed.unwrap_or_default().map(|packed| packed.and_then(stamp));
        stamps
    }

    pub fn set_day_stamps(&mut self, stamps: DayStamps) {
        let pack = |stamp: DayStamp| (stamp.at().ms(), stamp.utc_offset_ms());
        let packed: PackedStamps = [stamps.gift, stamps.runs].map(|stamp| stamp.map(pack));
        self.stamps = (stamps != DayStamps::default()).then(|| encode(&packed));
    }
}

fn pack_run(run: &Run) -> PackedRun {
    let code = |tile| (0..).zip(&TILES).find_map(|(code, known)| (known == tile).then_some(code));
    let tiles = run.hill.rows().iter().flatten();
    let codes: Vec<u8> = tiles.map(|tile| code(tile).expect("every tile is in the list")).collect();
    PackedRun {
        id: run.id.0,
        character: run.character.to_string(),
        theme: run.theme.to_string(),
        stage: run.stage,
        started_at_ms: run.started_at.ms(),
        ms_per_tap: run.ms_per_tap,
        max_hp: run.fight.hero.max_hp,
        damage: run.fight.hero.damage,
        heal: run.fight.hero.heal,
        enemy_lives: run.fight.enemy.lives,
        enemy_damage: run.fight.enemy.damage,
        pickup_coins: run.fight.pickup_coins.get(),
        win_coins: run.fight.win_coins.get(),
        defeat_stages: run.fight.defeat_stages,
        fall_stages: run.fight.fall_stages,
        width: run.hill.width(),
        start: run.hill.start(),
        tile_count: codes.len(),
        tiles: codes
            .chunks(2)
            .map(|pair| pair[0] | pair.get(1).map_or(0, |code| code << 4))
            .collect(),
    }
}

fn unpack_run(packed: PackedRun) -> Result<Run, StoreError> {
    let codes =
        packed.tiles.iter().flat_map(|byte| [byte & 0xF, byte >> 4]).take(packed.tile_count);
    let tiles: Option<Vec<HillTile>> =
        codes.map(|code| TILES.get(usize::from(code)).copied()).collect();
    let hill = tiles
        .filter(|tiles| tiles.len() == packed.tile_count)
        .and_then(|tiles| Hill::from_tiles(packed.width, packed.start, &tiles))
        .ok_or_else(|| StoreError::unreadable("the hill is malformed"))?;
    Ok(Run {
        id: RunId(packed.id),
        character: id(packed.character)?,
        theme: id(packed.theme)?,
        stage: packed.stage,
        started_at: timestamp(packed.started_at_ms)?,
        ms_per_tap: packed.ms_per_tap,
        fight: Fight {
            hero: Hero { max_hp: packed.max_hp, damage: packed.damage, heal: packed.heal },
            enemy: Enemy { lives: packed.enemy_lives, damage: packed.enemy_damage },
            pickup_coins: amount(packed.pickup_coins)?,
            win_coins: amount(packed.win_coins)?,
            defeat_stages: packed.defeat_stages,
            fall_stages: packed.fall_stages,
        },
        hill,
    })
}

impl Outcome for RunResult {
    fn pack(&self) -> Vec<u8> {
        let ending = match self.ending {
            Ending::Won => PackedEnding::Won,
            Ending::Defeated => PackedEnding::Defeated,
            Ending::Fell => PackedEnding::Fell,
            Ending::Escaped => PackedEnding::Escaped,
        };
        encode(&(ending, self.coins.get(), self.rows))
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        let (ending, coins, rows) = decode(bytes)?;
        let ending = match ending {
            PackedEnding::Won => Ending::Won,
            PackedEnding::Defeated => Ending::Defeated,
            PackedEnding::Fell => Ending::Fell,
            PackedEnding::Escaped => Ending::Escaped,
        };
        Ok(Self { ending, coins: amount(coins)?, rows })
    }
}
