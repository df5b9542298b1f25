//! The model as Rust.

use std::fmt::Write;

use crate::model::{FOREIGN, Field, Module, Record, Type};

const DERIVE: &str = "#[derive(Clone, Debug, PartialEq, ItemData)]";

/// A function that returns the builds of each module, and the types that it needs.
pub fn function(name: &str, modules: &[Vec<Module>], code: &mut String) {
    let mut builds = String::new();
    for versions in modules {
        let mut registries = String::new();
        for (index, module) in versions.iter().enumerate() {
            let scope = format!("{}_{index}", module.name.to_lowercase());
            writeln!(code, "#[allow(unused_imports, clippy::all)] mod {scope} {{").unwrap();
            code.push_str("use std::collections::*; use item_core::*; use item_core::unreal::*;\n");
            declare_module(module, code);
            code.push_str("}\n");
            write!(
                registries,
                "Registry::builder().module::<{scope}::T{}>().build().unwrap(),",
                module.root.id
            )
            .unwrap();
        }
        writeln!(
            builds,
            "Builds {{ name: {:?}, registries: vec![{registries}] }},",
            versions[0].name
        )
        .unwrap();
    }
    writeln!(code, "pub fn {name}() -> Vec<Builds> {{ vec![{builds}] }}").unwrap();
}

fn declare_module(Module { name, root, migrations }: &Module, code: &mut String) {
    let version = migrations.len() + 1;
    let mut head = format!(
        "#[derive(Clone, Debug, PartialEq, StateModule)] #[item(name = {name:?}, version = {version}, register = false)]"
    );
    for (steps, to) in migrations.iter().zip(2..) {
        writeln!(head, "#[item(migrate(to = {to}, {}))]", steps.join(", ")).unwrap();
    }
    declare_record(root, &head, code);
}

fn declare_record(record: &Record, head: &str, code: &mut String) {
    writeln!(code, "{head} pub struct T{} {{", record.id).unwrap();
    for (index, Field { key, ty, has_default, limits }) in record.fields.iter().enumerate() {
        let default =
            if *has_default { format!("default = {},", ty.value()) } else { String::new() };
        let foreign = if ty.is_foreign() { "foreign," } else { "" };
        writeln!(
            code,
            "#[item({default}{limits}{foreign} rename = {key:?})] f{index}: {},",
            ty.rust()
        )
        .unwrap();
    }
    code.push_str("}\n");
    record.fields.iter().for_each(|field| field.ty.declare(code));
}

impl Type {
    pub fn is_foreign(&self) -> bool {
        matches!(self, Type::Leaf(leaf) if leaf.rust == FOREIGN.rust)
    }

    fn declare(&self, code: &mut String) {
        match self {
            Type::Leaf(_) => {}
            Type::Option(inner) | Type::List(inner) | Type::Other(_, inner) => inner.declare(code),
            Type::Record(record) => declare_record(record, DERIVE, code),
            Type::Names(id, names) => {
                writeln!(code, "{DERIVE} enum T{id} {{ {} }}", names.join(",")).unwrap()
            }
            Type::Choice(id, inner) => {
                writeln!(
                    code,
                    "{DERIVE} enum T{id} {{ Off, On({0}), Both {{ own: {0}, more: Vec<T{id}> }} }}",
                    inner.rust()
                )
                .unwrap();
                inner.declare(code);
            }
            Type::Newtype(id, inner) => {
                writeln!(code, "{DERIVE} struct T{id}({});", inner.rust()).unwrap();
                inner.declare(code);
            }
        }
    }

    fn rust(&self) -> String {
        match self {
            Type::Leaf(leaf) => leaf.rust.to_owned(),
            Type::Option(inner) => format!("Option<{}>", inner.rust()),
            Type::List(inner) => format!("Vec<{}>", inner.rust()),
            Type::Other(pattern, inner) => pattern.replace('@', &inner.rust()),
            Type::Record(Record { id, .. })
            | Type::Names(id, _)
            | Type::Choice(id, _)
            | Type::Newtype(id, _) => format!("T{id}"),
        }
    }

    /// One value, in Rust.
    fn value(&self) -> String {
        match self {
            Type::Leaf(leaf) => leaf.value.to_owned(),
            Type::Other("Box<@>", inner) => format!("Box::new({})", inner.value()),
            Type::Other("[@; 2]", inner) => format!("[{0}, {0}]", inner.value()),
            Type::Other("(Uuid, @)", inner) => format!("(Uuid::from_u128(0), {})", inner.value()),
            Type::Option(_) | Type::List(_) | Type::Other(..) => "Default::default()".to_owned(),
            Type::Record(Record { id, fields }) => {
                let values = fields
                    .iter()
                    .enumerate()
                    .map(|(index, field)| format!("f{index}: {},", field.ty.value()));
                format!("T{id} {{ {} }}", values.collect::<String>())
            }
            Type::Names(id, names) => format!("T{id}::{}", names[0]),
            Type::Choice(id, inner) => format!("T{id}::On({})", inner.value()),
            Type::Newtype(id, inner) => format!("T{id}({})", inner.value()),
        }
    }

    /// The same value, in JSON.
    pub fn json(&self) -> String {
        match self {
            Type::Leaf(leaf) => leaf.json.to_owned(),
            Type::Option(_) => "null".to_owned(),
            Type::List(_) => "[]".to_owned(),
            Type::Other("Box<@>", inner) | Type::Newtype(_, inner) => inner.json(),
            Type::Other("[@; 2]", inner) => format!("[{0}, {0}]", inner.json()),
            Type::Other("(Uuid, @)", inner) => {
                format!(r#"["00000000-0000-0000-0000-000000000000", {}]"#, inner.json())
            }
            Type::Other(..) => "{}".to_owned(),
            Type::Record(_) => unreachable!("no edit adds a struct"),
            Type::Names(_, names) => format!("{:?}", names[0]),
            Type::Choice(_, inner) => format!("{{\"On\": {}}}", inner.json()),
        }
    }
}
