//! Which function serves which routes. The SAM template says the same, and a test compares them.

use crate::handlers::{
    account, amounts, catalogue, leaderboard, play, progression, reset, sign_in, wells,
};
use crate::purchases::{admob, apple, google, pretend, redeem, stripe};
use crate::{Function, Route};

/// This one also serves batches, `/v1/play` and the catalogue, so that a client warms one function.
pub const GET_UPDATED_STATE: Function = Function {
    name: "get-updated-state",
    routes: &[
        Route::of_game::<wells::GetUpdatedState>(),
        Route::of_game::<wells::Batch>(),
        Route::of_game::<play::Play>(),
        Route::of_game::<catalogue::GetCatalogue>(),
    ],
};

pub const PLACE_WELL: Function =
    Function { name: "place-well", routes: &[Route::of_game::<wells::PlaceWell>()] };

pub const MOVE_WELL: Function =
    Function { name: "move-well", routes: &[Route::of_game::<wells::MoveWell>()] };

pub const MERGE_WELLS: Function =
    Function { name: "merge-wells", routes: &[Route::of_game::<wells::MergeWells>()] };

pub const RESET: Function = Function { name: "reset", routes: &[Route::of_game::<reset::Reset>()] };

pub const ACCOUNT: Function = Function {
    name: "account",
    routes: &[
        Route::to::<sign_in::SignIn>(),
        Route::to::<account::CreateRecoveryCode>(),
        Route::to::<account::Link>(),
        Route::to::<account::SignOut>(),
        Route::to::<account::SignOutOthers>(),
        Route::to::<account::SetDisplayName>(),
        Route::to::<account::GetData>(),
        Route::to::<account::SetData>(),
        Route::to::<account::Export>(),
        Route::to::<account::Delete>(),
    ],
};

pub const PROGRESSION: Function = Function {
    name: "progression",
    routes: &[
        Route::of_progression::<progression::GetProgress>(),
        Route::of_progression::<progression::BuyCharacter>(),
        Route::of_progression::<progression::UpgradeCharacter>(),
        Route::of_progression::<progression::SelectCharacter>(),
        Route::of_progression::<progression::StartRun>(),
        Route::of_progression::<progression::FinishRun>(),
        Route::of_progression::<progression::ClaimGift>(),
        Route::of_progression::<progression::ClaimAchievement>(),
        Route::of_progression::<progression::SetName>(),
        Route::of_progression::<progression::GetLeaderboard>(),
    ],
};

pub const LEADERBOARD: Function =
    Function { name: "leaderboard", routes: &[Route::of_game::<leaderboard::PostScore>()] };

/// Its routes need [`Sellers`](crate::purchases::Sellers) among a request's extensions.
pub(crate) const PURCHASES: Function = Function {
    name: "purchases",
    routes: &[
        Route::of_game::<redeem::Redeem>(),
        Route::of_hook::<apple::Notifications>(),
        Route::of_hook::<stripe::Events>(),
        Route::of_hook::<admob::Callbacks>(),
    ],
};

/// The gateway has no route to this. A schedule sends it to the `purchases` function.
pub const POLL_GOOGLE: Route = Route::of_hook::<google::RefundPoll>();

/// For a developer's own machine, and in no function: they stand in for the stores' hooks.
pub const PRETEND_HOOKS: [Route; 2] =
    [Route::to::<pretend::WatchAd>(), Route::to::<pretend::GiveRefund>()];

/// Those of [`all`] that the first release had. Its length is part of its type.
pub const ALL: [Function; 7] =
    [GET_UPDATED_STATE, PLACE_WELL, MOVE_WELL, MERGE_WELLS, RESET, ACCOUNT, PROGRESSION];

/// For a developer's own machine, and in no function: it lets a player set their own amounts.
pub const SET_AMOUNTS: Route = Route::of_game::<amounts::SetAmounts>();

/// Every function.
pub fn all() -> impl Iterator<Item = Function> {
    ALL.into_iter().chain([LEADERBOARD, PURCHASES])
}

/// Every route, for a host that serves them all.
pub fn all_routes() -> Vec<Route> {
    all().flat_map(|function| function.routes).copied().collect()
}
