//! The engine: any idle economy, from a rules file.
//!
//! ```
//! use wellspring_core::Timestamp;
//! use wellspring_core::engine::{Command, Game, Number, Rules, Save, Times};
//!
//! let rules = Rules::parse(
//!     r#"
//!     resources.buns = { start = 100, per_second = "2 * oven" }
//!     resources.oven = { price = { buns = "ceil(100 * 1.15^oven)" } }
//!     "#,
//! )?;
//! let mut game = Game::resume(Save::new(Timestamp::EPOCH, [7; 16]), &[], &rules, Timestamp::EPOCH);
//! game.arrive();
//! game.apply(&Command::act("oven", Times::Most))?;
//!
//! let game = Game::resume(game.save(), &[], &rules, Timestamp::EPOCH.plus_ms(60_000));
//! assert_eq!(game.amount("buns"), Some(Number::from(120)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod command;
mod deal;
mod figures;
mod formula;
mod game;
mod give;
mod leaderboard;
mod limits;
mod mail;
mod minting;
mod number;
mod problem;
mod restart;
mod review;
mod rules;
mod save;
mod shop;
mod state;
mod time;
mod times;
pub mod view;
mod work;

pub use board::{SavedBoard, SavedChain, SavedLevel, SavedPiece};
pub use command::{Command, Played};
pub use deal::Refusal;
pub(crate) use formula::stepwise_price;
pub use game::{Effect, FailedFormula, Game};
pub use leaderboard::{Leaderboard, Period};
pub use number::{InvalidNumber, Number};
pub use problem::{Place, Problem};
pub use rules::{Chain, Data, Label, Rules, piece_id};
pub(crate) use rules::{Ladder, LadderLevel, check_outline, parse_toml};
pub use save::{Key, Record, Save, Seed};
pub use shop::{Ad, Holding, Product, Shop};
pub use times::Times;

pub use crate::grid::{Coord, Tile};

/// Amounts, by the id of what they are amounts of.
pub type Amounts = std::collections::BTreeMap<String, Number>;
