#![deny(warnings)]
#![forbid(unsafe_code)]
#![allow(dead_code, non_camel_case_types)]

type Result<T> = std::result::Result<T, ()>;
struct Option;
struct Some;
struct None;
struct Ok;
struct Err;
struct Vec;
struct Box;
struct str;
struct usize;
trait Default {}
mod core {}

#[derive(Clone, Debug, PartialEq, item_core::StateModule)]
struct Gem {
    #[item(default, max_len = 3)]
    cuts: std::vec::Vec<Cut>,
    inner: std::option::Option<std::boxed::Box<Self>>,
}

#[derive(Clone, Debug, PartialEq, item_core::ItemData)]
enum Cut {
    Ok,
    Some(Tree),
    Error { code: u8 },
}

#[derive(Clone, Debug, PartialEq, item_core::ItemData)]
struct Tree(std::vec::Vec<Tree>);

fn main() {
    let json =
        r#"[{"StructName":"Gem","Data":{"cuts":["Ok",{"Some":[[]]},{"Error":{"code":1}}]}}]"#;
    assert_eq!(item_core::StateModules::from_json(json).unwrap().gem().unwrap().cuts.len(), 3);
}
