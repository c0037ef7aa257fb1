//! Wellspring as its users meet it: real processes, real HTTP, the real SDK and embedded DynamoDB.

mod accounts;
mod any_host;
mod batch;
mod costs;
mod decoding;
mod faults;
mod functions;
mod import;
mod leaderboards;
mod live_rules;
mod local_server;
mod openapi;
mod outside_sign_in;
mod players;
mod progression;
mod races;
mod reference_games;
mod requests;
mod retries;
mod rules_tools;
mod saves;
mod template;
