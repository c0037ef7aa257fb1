//! One type for each route: the request's body, and what is done with it.

pub mod account;
pub mod progression;
pub mod sign_in;
pub mod wells;
