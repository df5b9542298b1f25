//! `USTRUCT`s and `UENUM`s, whose import is the contract that they came from.

mod names;
mod properties;
mod text;
mod values;

use std::collections::{HashMap, HashSet};

use item_model::{RESERVED_PREFIX, Role, Shape, Variant, references};

use self::names::{error_in_identifier, error_in_spelling};
use self::text::{comment, macro_call, quoted};
use super::Generated;
use crate::contract::History;
use crate::names::model::Model;
use crate::unreal::{OPTIONAL_GUARD, OPTIONAL_GUARD_HEADER, meta};
use crate::{Contract, Error};

const FILE: &str = "ItemContract";

/// The bases that the header declares, unless it is given one for modules.
const MODULE_BASE: &str = "FItemStateModule";
const FRAGMENT_BASE: &str = "FItemFragmentBase";

/// How the header fits into a project.
#[derive(Clone, Copy, Debug, Default)]
pub struct Header<'a> {
    /// Such as `GAME_API`.
    pub api: Option<&'a str>,
    /// The base of the modules. It has an `int32 SchemaVersion`.
    pub base: Option<&'a str>,
    /// The header that declares that base. By default it has the base's name without its `F`.
    pub include: Option<&'a str>,
    /// The modules and fragments to leave out.
    pub except: &'a [String],
}

/// One header, with the newest version of every module and fragment.
///
/// # Errors
///
/// With a line for each thing that Unreal cannot express.
pub fn unreal(contract: &Contract, header: &Header<'_>) -> Result<Generated, Error> {
    let errors = [
        header.api.map(|name| (name, error_in_spelling(name))),
        header.base.map(|name| (name, error_in_identifier(name))),
    ];
    for (name, error) in errors.into_iter().flatten() {
        error.map_or(Ok(()), |cause| Err(Error::of_type(name, cause)))?;
    }
    let include = header
        .include
        .map(str::to_owned)
        .or(header.base.map(|base| format!("{}.h", base.strip_prefix('F').unwrap_or(base))));
    if let Some(path) = include
        .as_ref()
        .filter(|path| path.contains(|c: char| c.is_control() || c == '"' || c == '\\'))
    {
        return Err(Error::of_type(path, "this cannot be the path in an #include"));
    }
    let mut own = contract.clone();
    header.except.iter().for_each(|name| _ = own.types.remove(&name.to_ascii_lowercase()));
    let model = Model::new(&own);
    let mut source = Source::new(&model, header);

    let bases = [(Role::Module, MODULE_BASE), (Role::Fragment, FRAGMENT_BASE)];
    for (role, base) in bases {
        if own.live(role).next().is_some() && (role == Role::Fragment || header.base.is_none()) {
            let version = "\n\tUPROPERTY()\n\tint32 SchemaVersion = 1;\n";
            source.body +=
                &source.structure(&format!("The base of every {role}."), &[], base, version);
        }
    }
    for history in &model.stored {
        source.owner = &history.name;
        source.declare(&history.name, &mut Vec::new());
    }
    if let Some((name, _)) = source.errors.first() {
        let lines = source
            .errors
            .iter()
            .map(|(name, cause)| format!("{name}: {cause}\n"))
            .collect::<String>();
        let cause =
            format!("{}`--except` leaves a module or fragment out", &lines[name.len() + 2..]);
        return Err(Error::of_type(name, cause));
    }

    let needed = [
        (OPTIONAL_GUARD_HEADER, "\tTOptional<"),
        ("GameplayTagContainer.h", "FGameplayTag"),
        ("UObject/PrimaryAssetId.h", "FPrimaryAssetId"),
        ("UObject/SoftObjectPath.h", "FSoftObjectPath"),
    ];
    let needed = needed
        .into_iter()
        .filter(|(_, name)| source.body.contains(name))
        .map(|(file, _)| file.to_owned());
    let includes = ["CoreMinimal.h".to_owned()]
        .into_iter()
        .chain(needed)
        .chain(include)
        .chain([format!("{FILE}.generated.h")]);
    let includes: String = includes.map(|file| format!("#include \"{file}\"\n")).collect();
    let guard = match includes.contains(OPTIONAL_GUARD_HEADER) {
        true => format!("\n{OPTIONAL_GUARD}\n"),
        false => String::new(),
    };
    let mut generated = Generated::new("unreal", ("// ", ""));
    generated
        .add(&format!("{FILE}.h"), &format!("\n#pragma once\n\n{includes}{guard}{}", source.body));
    Ok(generated)
}

struct Source<'a> {
    model: &'a Model<'a>,
    header: &'a Header<'a>,
    /// The C++ name of each struct and enum, by its key.
    identifiers: HashMap<&'a str, String>,
    roots: HashMap<&'a str, &'a History>,
    declared: HashSet<String>,
    body: String,
    /// The module or fragment that is being written.
    owner: &'a str,
    /// What Unreal cannot express, each with the first module or fragment that needed it.
    errors: Vec<(&'a str, String)>,
}

impl<'a> Source<'a> {
    fn new(model: &'a Model<'a>, header: &'a Header<'a>) -> Source<'a> {
        let taken = [header.base.unwrap_or(MODULE_BASE), FRAGMENT_BASE];
        let (identifiers, errors) = names::identifiers(model, taken);
        let roots = model.stored.iter().map(|history| (&*history.name, *history)).collect();
        Source {
            model,
            header,
            identifiers,
            roots,
            declared: HashSet::new(),
            body: String::new(),
            owner: "",
            errors,
        }
    }

    fn base(&self, role: Role) -> &'a str {
        if role == Role::Module { self.header.base.unwrap_or(MODULE_BASE) } else { FRAGMENT_BASE }
    }

    fn refuse(&mut self, place: &str, cause: &str) {
        self.errors.push((self.owner, format!("{place}: {cause}")));
    }

    /// Writes a type after the types that it holds. `open` has the types that are being written, to find a
    /// cycle.
    fn declare(&mut self, key: &str, open: &mut Vec<String>) {
        let (name, named) = (Model::name_of(key), &self.model.layout.types[key]);
        if open.iter().any(|outer| outer == key) {
            return self.refuse(name, "a struct cannot hold itself, even in a container");
        } else if !open.is_empty() && self.roots.contains_key(key) {
            return self
                .refuse(name, "inside another struct, a module would be written with its version");
        } else if key.starts_with(RESERVED_PREFIX) || !self.declared.insert(key.to_owned()) {
            return;
        }
        open.push(key.to_owned());
        references(&named.shape).iter().for_each(|inner| self.declare(inner, open));
        open.pop();

        // Any other type is written in place, or refused there.
        let Some(identifier) = self.identifiers.get(key).cloned() else { return };
        let is_plain = identifier[1..] == *name
            && (identifier.starts_with('F') || name.starts_with(char::is_uppercase));
        let metas = Vec::from_iter((!is_plain).then(|| format!("{}={}", meta::NAME, quoted(name))));
        let text = match &named.shape {
            Shape::Enum(variants) => {
                let lines: String =
                    variants.iter().map(|variant| self.enumerator(name, variant)).collect();
                if variants.len() > 256
                    || variants
                        .iter()
                        .all(|variant| variant.number.is_some_and(|number| number != 0))
                {
                    self.refuse(name, "a UENUM has up to 256 variants, and one of them is 0");
                }
                let head = macro_call("UENUM", &["BlueprintType"], &metas);
                format!(
                    "\n{}{head}\nenum class {identifier} : uint8\n{{\n{lines}}};\n",
                    comment(&named.docs, "")
                )
            }
            shape => {
                let root = self.roots.get(key).map(|history| (history.role, history.latest().0));
                let constructor = root.filter(|(_, version)| *version > 1).map(|(_, version)| {
                    format!("\n\t{identifier}()\n\t{{\n\t\tSchemaVersion = {version};\n\t}}\n")
                });
                let properties = shape.fields().iter().filter_map(|field| {
                    let property = self.property(field, &identifier);
                    property
                        .map_err(|cause| self.refuse(&format!("{name}.{}", field.key), &cause))
                        .ok()
                });
                let members: String = constructor.into_iter().chain(properties).collect();
                let base = root
                    .map(|(role, _)| format!(" : public {}", self.base(role)))
                    .unwrap_or_default();
                self.structure(&named.docs, &metas, &(identifier + &base), &members)
            }
        };
        self.body += &text;
    }

    fn structure(&self, docs: &str, metas: &[String], head: &str, members: &str) -> String {
        let api = self.header.api.map(|api| format!("{api} ")).unwrap_or_default();
        let marker = macro_call("USTRUCT", &["BlueprintType"], metas);
        format!(
            "\n{}{marker}\nstruct {api}{head}\n{{\n\tGENERATED_BODY()\n{members}}};\n",
            comment(docs, "")
        )
    }

    fn enumerator(&mut self, owner: &str, Variant { name, docs, number, .. }: &Variant) -> String {
        let is_byte = number.is_none_or(|number| u8::try_from(number).is_ok());
        let is_truth = ["true", "false"].iter().any(|own| own.eq_ignore_ascii_case(name));
        if let Some(cause) = error_in_identifier(name)
            .or(is_truth.then_some("UnrealHeaderTool refuses `true` and `false` in any case"))
            .or((!is_byte).then_some("its number does not fit a uint8"))
        {
            self.refuse(&format!("{owner}.{name}"), cause);
        }
        format!(
            "{}\t{name}{},\n",
            comment(docs, "\t"),
            number.map(|number| format!(" = {number}")).unwrap_or_default()
        )
    }
}
