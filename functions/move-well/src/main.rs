//! The `move-well` Lambda function.

use std::process::ExitCode;

use wellspring_api::{functions, lambda};

fn main() -> ExitCode {
    lambda::run(&functions::MOVE_WELL)
}
