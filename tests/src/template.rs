//! The SAM template, as JSON.

use serde_json::{Value, json};
use serde_norway::Value as Yaml;

/// A short form such as `!Ref Table` becomes `{"!Ref": "Table"}`.
pub fn load() -> Value {
    let text = std::fs::read_to_string(crate::path("infra/template.yaml")).unwrap();
    to_json(&serde_norway::from_str(&text).unwrap())
}

pub fn resources_of<'a>(template: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let resources = template["Resources"].as_object().unwrap().values();
    resources
        .filter(move |resource| resource["Type"] == kind)
        .map(|resource| &resource["Properties"])
}

/// Each function's properties, by the name of the binary that it ships.
pub fn functions(template: &Value) -> impl Iterator<Item = (&str, &Value)> {
    resources_of(template, "AWS::Serverless::Function").map(|function| {
        let code = function["CodeUri"].as_str().unwrap();
        (code.strip_prefix("../target/lambda/").unwrap().trim_end_matches('/'), function)
    })
}

pub fn variables<'a>(template: &'a Value, function: &'a Value) -> impl Iterator<Item = &'a str> {
    let sections = [&template["Globals"]["Function"], function].into_iter();
    sections
        .filter_map(|section| section["Environment"]["Variables"].as_object())
        .flat_map(|variables| variables.keys())
        .map(String::as_str)
}

/// Each of a function's routes, as a method and a path.
pub fn routes(function: &Value) -> impl Iterator<Item = (String, &str)> {
    function["Events"].as_object().unwrap().values().map(|event| {
        let route = &event["Properties"];
        (route["Method"].as_str().unwrap().to_uppercase(), route["Path"].as_str().unwrap())
    })
}

fn to_json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::Tagged(tagged) => json!({ tagged.tag.to_string(): to_json(&tagged.value) }),
        Yaml::Sequence(items) => items.iter().map(to_json).collect(),
        Yaml::Mapping(members) => {
            members.iter().map(|(name, value)| (name.as_str().unwrap(), to_json(value))).collect()
        }
        scalar => serde_json::to_value(scalar).unwrap(),
    }
}
