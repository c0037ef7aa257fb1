//! The `get-updated-state` Lambda function.

use std::process::ExitCode;

use wellspring_api::{functions, lambda};

fn main() -> ExitCode {
    lambda::run(&functions::GET_UPDATED_STATE)
}
