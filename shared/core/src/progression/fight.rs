//! Going down a hill, tap by tap, against an enemy.

use super::hill::below;
use super::{Hill, HillTile, Pickup, Tap};
use crate::Amount;

/// Every number that decides a run and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fight {
    pub hero: Hero,
    pub enemy: Enemy,
    pub pickup_coins: Amount,
    pub win_coins: Amount,
    pub defeat_stages: u32,
    pub fall_stages: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hero {
    pub max_hp: u32,
    pub damage: u32,
    pub heal: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enemy {
    pub lives: u32,
    pub damage: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    /// Lost at 0 HP.
    Defeated,
    /// Lost in a hole, over the edge, or by giving up.
    Fell,
    /// Reached the last row with the fight undecided.
    Escaped,
}

/// A character on its way down.
#[derive(Clone, Copy, Debug)]
pub struct Descent<'a> {
    hill: &'a Hill,
    fight: Fight,
    row: usize,
    index: usize,
    locked: bool,
    hp: u32,
    enemy_lives: u32,
    coins: Amount,
    ending: Option<Ending>,
}

impl<'a> Descent<'a> {
    pub fn new(hill: &'a Hill, fight: Fight) -> Self {
        Self {
            hill,
            fight,
            row: 0,
            index: hill.start.into(),
            locked: false,
            hp: fight.hero.max_hp,
            enemy_lives: fight.enemy.lives,
            coins: Amount::ZERO,
            ending: None,
        }
    }

    /// Takes a tap and any slides that follow it. Once the run has ended this does nothing.
    pub fn tap(&mut self, tap: Tap) {
        if self.ending.is_some() || std::mem::take(&mut self.locked) {
            return;
        }
        let mut step = Some(tap);
        while let Some(direction) = step {
            step = self.step(direction);
        }
    }

    /// The last row landed on.
    pub fn row(&self) -> usize {
        self.row
    }

    pub fn hp(&self) -> u32 {
        self.hp
    }

    pub fn enemy_lives(&self) -> u32 {
        self.enemy_lives
    }

    /// Coins picked up so far.
    pub fn coins(&self) -> Amount {
        self.coins
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Goes down one row, and returns the slide that follows, if any.
    fn step(&mut self, direction: Tap) -> Option<Tap> {
        let Some(index) = below(self.hill.width, self.row, self.index, direction) else {
            self.ending = Some(Ending::Fell);
            return None;
        };
        (self.row, self.index) = (self.row + 1, index);
        let tile = self.hill.rows[self.row][index];
        self.locked = tile == HillTile::Locked;
        if let HillTile::Normal(Some(pickup)) = tile {
            self.take(pickup);
        }
        self.ending = self.ending_on(tile);
        tile.slide().filter(|_| self.ending.is_none())
    }

    fn take(&mut self, pickup: Pickup) {
        let Fight { hero, enemy, pickup_coins, .. } = self.fight;
        match pickup {
            Pickup::Coin => self.coins = self.coins.saturating_add(pickup_coins),
            Pickup::Sword => self.enemy_lives = self.enemy_lives.saturating_sub(hero.damage),
            Pickup::Heart => self.hp = self.hp.saturating_add(hero.heal).min(hero.max_hp),
            Pickup::Strike => self.hp = self.hp.saturating_sub(enemy.damage),
        }
    }

    /// What is on the last row counts before reaching it does.
    fn ending_on(&self, tile: HillTile) -> Option<Ending> {
        if tile == HillTile::Hole {
            Some(Ending::Fell)
        } else if self.enemy_lives == 0 {
            Some(Ending::Won)
        } else if self.hp == 0 {
            Some(Ending::Defeated)
        } else {
            (self.row + 1 == self.hill.rows.len()).then_some(Ending::Escaped)
        }
    }
}
