//! Progression's formulas at their edges, and its pace.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use wellspring_core::progression::HillTile::{Hole, Left, Locked, Normal, Right};
use wellspring_core::progression::Pickup::{Coin, Heart, Strike, Sword};
use wellspring_core::progression::{
    Descent, Ending, Hill, HillTile, Progress, Refusal, Rules, RunResult, Tap,
};
use wellspring_core::wells::Records;
use wellspring_core::{Amount, DEFAULT_RULES, Timestamp, wells};

const DAY_MS: u64 = 86_400_000;

fn rules() -> Rules {
    Rules::parse(DEFAULT_RULES, &wells::Rules::parse(DEFAULT_RULES).unwrap()).unwrap().unwrap()
}

fn day(number: u64) -> Timestamp {
    Timestamp::EPOCH.plus_ms(number * DAY_MS)
}

fn new_player(rules: &Rules, stage: u32) -> Progress {
    let mut progress = Progress::default();
    progress.welcome(rules);
    progress.characters.values_mut().for_each(|owned| owned.stage = stage);
    progress
}

/// Plays `taps` on a hill where each row after the first is all one tile.
fn run(
    progress: &mut Progress,
    rules: &Rules,
    on: Timestamp,
    rows: &[HillTile],
    taps: &str,
) -> RunResult {
    let rows = [Normal(None)].iter().chain(rows).enumerate();
    let tiles: Vec<_> = rows.flat_map(|(number, &tile)| vec![tile; 6 - number % 2]).collect();
    assert!(progress.start_run(rules, on, 1));
    let run = progress.run.as_mut().unwrap();
    run.hill = Hill::from_tiles(6, 2, &tiles).unwrap();
    let id = run.id.to_string();
    let taps: Vec<_> =
        taps.chars().map(|tap| if tap == 'L' { Tap::Left } else { Tap::Right }).collect();
    progress.finish_run(rules, on.plus_ms(60_000), &id, &taps).unwrap()
}

/// Takes `count` tiles of one kind.
fn through(progress: &mut Progress, rules: &Rules, tile: HillTile, count: usize) -> RunResult {
    run(progress, rules, day(0), &vec![tile; count + 1], &"LR".repeat(count)[..count])
}

#[test]
fn each_stage_has_its_enemy_its_prize_and_its_penalties() {
    let rules = rules();
    // Stage; swords to win, strikes to lose and the prize; the stage after a win, a defeat and a fall.
    let cases = [
        (0, (3, 3, 1), [1, 0, 0]),
        (3, (9, 3, 1), [4, 0, 2]),
        (4, (11, 3, 2), [5, 0, 3]),
        (5, (13, 3, 2), [6, 0, 4]),
        (6, (15, 3, 2), [7, 1, 5]),
        (9, (21, 3, 3), [10, 4, 8]),
        (10, (23, 2, 3), [11, 5, 9]),
    ];
    for (stage, (swords, strikes, prize), stages_after) in cases {
        let endings = [
            (Normal(Some(Sword)), swords, Ending::Won, prize),
            (Normal(Some(Strike)), strikes, Ending::Defeated, 0),
            (Hole, 1, Ending::Fell, 0),
        ];
        for ((tile, count, ending, coins), stage_after) in endings.into_iter().zip(stages_after) {
            let mut progress = new_player(&rules, stage);
            let result = through(&mut progress, &rules, tile, count);
            assert_eq!(
                (result.ending, result.coins.get(), progress.active(&rules).1.stage),
                (ending, coins, stage_after),
                "stage {stage}"
            );
        }
    }
}

#[test]
fn each_level_has_its_hero_and_its_price() {
    let rules = rules();
    let cases = [
        (1, [3, 1, 1], 2),
        (2, [4, 1, 2], 4),
        (3, [4, 1, 2], 6),
        (4, [5, 2, 3], 8),
        (7, [6, 2, 4], 14),
        (8, [7, 3, 5], 16),
    ];
    let mut progress = new_player(&rules, 0);
    for (level, expected, price) in cases {
        let hero = rules.hero(&rules.characters()[0], level);
        assert_eq!([hero.max_hp, hero.damage, hero.heal], expected);

        progress.characters.values_mut().for_each(|owned| owned.level = level);
        progress.coins = Amount::new(price - 1).unwrap();
        assert!(matches!(
            progress.upgrade_character(&rules, "pip"),
            Err(Refusal::NotEnoughCoins { .. })
        ));
        progress.coins = Amount::new(price).unwrap();
        progress.upgrade_character(&rules, "pip").unwrap();
        assert_eq!((progress.coins.get(), progress.active(&rules).1.level), (0, level + 1));
    }
}

#[test]
fn each_tile_has_its_effect() {
    let rules = rules();
    let [plain, coin, sword, heart, strike] =
        [None, Some(Coin), Some(Sword), Some(Heart), Some(Strike)].map(Normal);
    let cases: [(&[HillTile], &str, Ending, u64, usize); 11] = [
        (&[plain, coin], "LR", Ending::Escaped, 1, 2),
        (&[coin, coin, plain], "LR", Ending::Fell, 2, 2),
        (&[plain; 9], "LLLLL", Ending::Fell, 0, 4),
        (&[plain; 9], "RRRRRRR", Ending::Fell, 0, 6),
        (&[Locked, coin], "LRL", Ending::Escaped, 1, 2),
        (&[Right, Left, coin, plain], "LL", Ending::Escaped, 1, 4),
        (&[Left; 9], "L", Ending::Fell, 0, 4),
        (&[plain, Hole], "LR", Ending::Fell, 0, 2),
        (&[sword; 3], "LRL", Ending::Won, 1, 3),
        (&[heart, strike, strike, strike], "LRLR", Ending::Defeated, 0, 4),
        (&[strike, heart, strike, strike], "LRLR", Ending::Escaped, 0, 4),
    ];
    for (rows, taps, ending, coins, last_row) in cases {
        let result = run(&mut new_player(&rules, 0), &rules, day(0), rows, taps);
        assert_eq!(
            (result.ending, result.coins.get(), result.rows),
            (ending, coins, last_row),
            "{rows:?}"
        );
    }
}

#[test]
fn one_characters_runs_never_touch_anothers_stage() {
    let rules = rules();
    let mut progress = new_player(&rules, 7);
    assert_eq!(progress.select_character(&rules, "thistle"), Err(Refusal::CharacterNotOwned));
    assert_eq!(progress.buy_character(&rules, "nobody"), Err(Refusal::UnknownCharacter));
    progress.coins = Amount::new(1000).unwrap();
    progress.buy_character(&rules, "thistle").unwrap();

    let stages = |progress: &Progress| {
        progress.characters.values().map(|owned| owned.stage).collect::<Vec<_>>()
    };
    let runs = [
        ("thistle", Sword, 3, [7, 1]),
        ("pip", Strike, 3, [2, 1]),
        ("pip", Sword, 7, [3, 1]),
        ("thistle", Strike, 3, [3, 0]),
    ];
    for (character, pickup, count, expected) in runs {
        progress.select_character(&rules, character).unwrap();
        through(&mut progress, &rules, Normal(Some(pickup)), count);
        assert_eq!(stages(&progress), expected);
    }
}

#[test]
fn runs_pay_up_to_the_daily_limit_and_distance_lasts_until_a_loss() {
    let rules = rules();
    let mut progress = new_player(&rules, 0);
    let mut farm = |on| {
        run(&mut progress, &rules, day(on), &[Normal(Some(Coin)); 120], &"LR".repeat(60))
            .coins
            .get()
    };
    assert_eq!([0, 0, 0, 0, 1].map(&mut farm), [120, 120, 60, 0, 120]);
    assert_eq!(progress.distance, 600);
    run(&mut progress, &rules, day(1), &[Normal(None), Hole], "LR");
    assert_eq!((progress.distance, progress.best_distance.unwrap().score), (0, 600));
}

#[test]
fn fifteen_days_on_a_seven_day_list_all_pay_and_a_missed_day_starts_it_again() {
    let rules = rules();
    let mut progress = Progress::default();
    let gifts: Vec<_> = (0..15)
        .chain([16, 17])
        .map(|number| progress.claim_gift(&rules, day(number)).unwrap().get())
        .collect();
    assert_eq!(gifts, [10, 15, 20, 30, 40, 50, 75, 10, 15, 20, 30, 40, 50, 75, 10, 10, 15]);
}

/// Looks three taps ahead, and taps the wrong way once in a hundred.
fn play_decently(
    progress: &mut Progress,
    rules: &Rules,
    now: Timestamp,
    rng: &mut fastrand::Rng,
) -> Ending {
    fn worth(mut descent: Descent<'_>, tap: Tap, foresight: u32) -> i64 {
        descent.tap(tap);
        let coins = 2 * descent.coins().get().cast_signed();
        match descent.ending() {
            Some(Ending::Won) => 1000 + coins,
            Some(Ending::Fell | Ending::Defeated) => -1000,
            None if foresight > 1 => worth(descent, Tap::Left, foresight - 1).max(worth(
                descent,
                Tap::Right,
                foresight - 1,
            )),
            _ => 4 * i64::from(descent.hp()) - 3 * i64::from(descent.enemy_lives()) + coins,
        }
    }
    progress.start_run(rules, now, rng.u64(..));
    let run = progress.run.clone().unwrap();
    let (mut descent, mut taps) = (Descent::new(&run.hill, run.fight), Vec::new());
    while descent.ending().is_none() {
        let right = match worth(descent, Tap::Right, 3).cmp(&worth(descent, Tap::Left, 3)) {
            std::cmp::Ordering::Equal => rng.bool(),
            order => order.is_gt() != (rng.u8(..100) == 0),
        };
        taps.push(if right { Tap::Right } else { Tap::Left });
        descent.tap(taps[taps.len() - 1]);
    }
    progress.finish_run(rules, now.plus_ms(60_000), &run.id.to_string(), &taps).unwrap().ending
}

#[test]
fn a_decent_player_wins_early_and_affords_a_second_character_in_about_a_week() {
    let (rules, mut rng) = (rules(), fastrand::Rng::with_seed(1));
    let mut wins = |stage| {
        (0..200)
            .filter(|_| {
                play_decently(&mut new_player(&rules, stage), &rules, day(0), &mut rng)
                    == Ending::Won
            })
            .count()
            / 2
    };
    let win_percent = [0, 3, 10].map(&mut wins);

    let mut days_needed = |_| {
        let mut progress = new_player(&rules, 0);
        (1..30).find(|&number| {
            progress.claim_gift(&rules, day(number)).unwrap();
            for _ in 0..10 {
                play_decently(&mut progress, &rules, day(number), &mut rng);
                if progress.active(&rules).1.level < 4 {
                    progress.upgrade_character(&rules, "pip").ok();
                }
            }
            for achievement in rules.achievements() {
                progress
                    .claim_achievement(&rules, &Records::default(), achievement.id.as_str())
                    .ok();
            }
            progress.buy_character(&rules, "cobble").is_ok()
        })
    };
    let mut days: Vec<u64> = (0..41).map(|player| days_needed(player).unwrap()).collect();
    days.sort_unstable();
    println!(
        "won at stages 0, 3 and 10: {win_percent:?}%; days: least {}, median {}, most {}",
        days[0], days[20], days[40]
    );
    assert!(win_percent[0] >= 85 && win_percent[1] >= 65 && (5..=8).contains(&days[20]));
}
