//! `docs/openapi.json` is what the wire types generate.

use std::collections::BTreeSet;

use wellspring_api::{functions, openapi};

#[test]
fn the_committed_description_is_current() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
    let generated = openapi::document();
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(file, format!("{generated:#}\n")).unwrap();
    }
    let committed: serde_json::Value =
        serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    assert!(committed == generated, "run `UPDATE_OPENAPI=1 cargo test openapi`");
}

#[test]
fn every_route_is_described() {
    let document = openapi::document();
    let described: BTreeSet<&str> =
        document["paths"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(described, functions::all_routes().iter().map(|route| route.path).collect());
}
