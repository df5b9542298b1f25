use item_core::{Fragment, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, was("same")))]
struct Same;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, was("A"), was("B")))]
struct TwoNames;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, split("mods[].note", "Note")))]
struct ThroughList;

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(version = 2, migrate(to = 2, split("note", "Note")))]
struct SplitFragment;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2), write = 1)]
struct NoHistory;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2), write = 2, history = "schemas")]
struct NotOlder;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2), write = 1, history = "nowhere")]
struct NoSchema;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, with = up), write = 1, history = "schemas")]
struct NoInverse;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, down = up))]
struct LoneInverse;

fn up(data: serde_json::Value) -> Result<serde_json::Value, String> {
    Ok(data)
}

fn main() {}
