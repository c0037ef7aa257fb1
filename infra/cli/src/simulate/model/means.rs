//! What a player can afford, now and by waiting.

use wellspring_core::Amount;
use wellspring_core::engine::view::View;
use wellspring_core::engine::{Amounts, Number};

/// How much of a resource there is, or how many of a piece could be spent.
pub fn held(view: &View, id: &str) -> Number {
    let count_pieces = || {
        let pieces = view.board.iter().flat_map(|board| &board.pieces);
        Number::from(pieces.filter(|piece| piece.id == id && !piece.is_stuck).count() as u64)
    };
    view.resources.get(id).map_or_else(count_pieces, |resource| resource.amount)
}

/// How many times over `costs` can be paid from what `held` gives. `None` if they are nothing.
pub fn times_affordable(costs: &Amounts, held: impl Fn(&str) -> Number) -> Option<Number> {
    costs.iter().filter_map(|(id, cost)| held(id).checked_div(*cost)).min()
}

/// The time until `costs` can be paid, at today's rates. `None` if waiting will not do it.
pub fn wait_ms(view: &View, costs: &Amounts) -> Option<u64> {
    let wait = |(id, &cost): (&String, &Number)| {
        let held = held(view, id);
        if held >= cost {
            return Some(0);
        }
        let resource = view.resources.get(id).filter(|of| of.cap.is_none_or(|cap| cap >= cost))?;
        let ms = ((cost - held) * 1000.into()).checked_div(resource.rate)?;
        Some(Amount::of(-(-ms).floor()).get())
    };
    costs.iter().map(wait).try_fold(0, |longest, ms| Some(ms?.max(longest)))
}
