#![deny(warnings)]

macro_rules! module {
    ($(#[$docs:meta])* $name:ident, $wire:literal, $version:expr, $($field:ident: $type:ty = $default:expr),*; $max:expr) => {
        $(#[$docs])*
        #[derive(Clone, Debug, PartialEq, item_core::StateModule)]
        #[item(unreal, name = $wire, version = $version)]
        struct $name {
            $(#[item(default = $default)] $field: $type,)*
            #[item(default, max = $max)]
            chance: f32,
        }
    };
}

module!(
    /// A gem.
    Gem, "Jewel", 1, cursed: bool = true, name: String = "ruby"; 1
);

fn main() {
    let modules =
        item_core::StateModules::from_json(r#"[{"StructName":"Jewel","Data":{}}]"#).unwrap();
    assert!(modules.to_json().unwrap().contains(r#""bCursed":true,"name":"ruby","chance":0.0"#));
}
