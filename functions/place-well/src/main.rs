//! The `place-well` Lambda function.

use std::process::ExitCode;

use wellspring_api::{functions, lambda};

fn main() -> ExitCode {
    lambda::run(&functions::PLACE_WELL)
}
