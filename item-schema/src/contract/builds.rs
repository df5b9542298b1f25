//! The client builds that a contract supports, each as a file of `clients/` with the schemas that it knows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{
    Json, Layout, Native, Role, Shape, Union, VERSION_KEY, nearest, needs_bigint, parts,
};

use super::{Contract, History};
use crate::Error;
use crate::compile::version_schema;

pub(super) const CLIENTS_FOLDER: &str = "clients";

const EXACT_KEY: &str = "exact";

/// Which values a build can hold and save again unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientKind {
    /// Those that Unreal's converter keeps. It saves an instant in whole seconds, a timespan in ticks, an integer by way
    /// of a double, and an absent container as an empty one. So the build is sent them that way.
    Unreal,
    /// Every value that its schemas allow.
    Exact,
}

/// What one build of a client knows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Build {
    pub name: String,
    pub kind: ClientKind,
    pub modules: Vec<Known>,
}

/// A module as a build knows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Known {
    pub name: String,
    pub version: u8,
    /// Without docs. A version can be widened after a build is made, so this may be narrower than the version's file.
    pub layout: Arc<Layout>,
    /// Whether the layout has values that the build would save as others.
    pub rounds: bool,
}

impl Known {
    pub(super) fn new(name: &str, version: u8, layout: &Layout, kind: ClientKind) -> Known {
        let mut shapes = layout.types.values().map(|named| &named.shape);
        let rounds = kind == ClientKind::Unreal && shapes.any(|shape| is_rounded(layout, shape));
        Known { name: name.to_owned(), version, layout: undocumented(layout).into(), rounds }
    }

    /// Whether the build knows all of that layout.
    pub(crate) fn is(&self, layout: &Layout) -> bool {
        *self.layout == undocumented(layout)
    }
}

impl Build {
    /// A build that is made from `contract`.
    pub(crate) fn of(name: &str, kind: ClientKind, contract: &Contract) -> Build {
        let modules = contract.live(Role::Module).map(|module| {
            let (version, layout) = module.latest();
            Known::new(&module.name, version, layout, kind)
        });
        Build { name: name.to_owned(), kind, modules: modules.collect() }
    }

    /// `name` is that of the file, without its extension.
    pub(crate) fn path(name: &str) -> PathBuf {
        Path::new(CLIENTS_FOLDER).join(format!("{name}.json"))
    }

    pub(crate) fn to_json(&self) -> Json {
        let schemas = self.modules.iter().map(|Known { name, version, layout, .. }| {
            (name.as_str(), version_schema(name, *version, layout, false))
        });
        let is_exact = self.kind == ClientKind::Exact;
        Json::object([(EXACT_KEY, is_exact.into()), ("modules", Json::object(schemas))])
    }
}

/// Reads a build's file. `read` gives the layout of a module from its name, its version and its schema.
pub(super) fn parse(
    name: &str,
    path: &Path,
    json: &Json,
    read: impl Fn(&str, u8, &Json) -> Result<Layout, Error>,
) -> Result<Build, Error> {
    let (Some(Json::Bool(is_exact)), Some(Json::Object(modules)), 2) =
        (json.get(EXACT_KEY), json.get("modules"), json.members().len())
    else {
        let cause = r#"expected {"exact": false, "modules": {..}}, as `items client add` writes"#;
        return Err(Error::file(path, cause));
    };
    let kind = if *is_exact { ClientKind::Exact } else { ClientKind::Unreal };
    let modules = modules.iter().map(|(name, schema)| {
        let stamp = ["properties", VERSION_KEY, "const"].iter().try_fold(schema, |at, k| at.get(k));
        let version = stamp.and_then(|stamp| stamp.as_integer()?.try_into().ok());
        let cause = format!("modules: {name:?} has no constant for {VERSION_KEY:?}");
        let version = version.ok_or_else(|| Error::file(path, cause))?;
        Ok(Known::new(name, version, &read(name, version, schema)?, kind))
    });
    Ok(Build { name: name.to_owned(), kind, modules: modules.collect::<Result<_, Error>>()? })
}

/// Whether Unreal's converter can change a value of this shape, short of the named types in it.
fn is_rounded(layout: &Layout, shape: &Shape) -> bool {
    let is_container = |shape| {
        matches!(layout.resolve(shape), Shape::List(..) | Shape::Set(..) | Shape::Map { .. })
    };
    let is_own = match shape {
        Shape::Text(text) => matches!(text.native(), Native::Instant | Native::Timespan),
        Shape::Integer(all) => needs_bigint(all),
        Shape::Option(inner) => is_container(inner),
        _ => shape.fields().iter().any(|field| field.omit_none && is_container(&field.shape)),
    };
    is_own || shape.parts().into_iter().any(|part| is_rounded(layout, part))
}

/// Why a client cannot have this name, which is also that of its file.
pub(crate) fn error_in_client_name(name: &str) -> Option<&'static str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte));
    let is_valid = is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= 64;
    (!is_valid).then_some(
        "a client's name has up to 64 letters, digits, `.`, `_`, `+` and `-`, and starts with a letter or digit",
    )
}

impl Contract {
    /// The names of the client builds that it supports, sorted.
    pub fn clients(&self) -> impl Iterator<Item = &str> {
        self.builds.iter().map(|build| build.name.as_str())
    }

    /// The build of that name, in any ASCII case.
    pub(crate) fn build(&self, name: &str) -> Result<&Build, Error> {
        self.builds.iter().find(|build| build.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let advice = match nearest(name, self.clients()) {
                Some(nearest) => format!("did you mean {nearest}?"),
                None => "`items client add` records one".to_owned(),
            };
            Error::file(&self.dir, format!("there is no client {name:?}; {advice}"))
        })
    }

    /// Each module that a build knows and may be sent, with its history. An older build would get the parts that have been
    /// split off a module along with it, so those must not be restricted either.
    pub(crate) fn known_to<'a>(
        &'a self,
        build: &'a Build,
    ) -> impl Iterator<Item = (&'a Known, &'a History)> {
        let live =
            build.modules.iter().filter_map(|known| Some((known, self.module(&known.name).ok()?)));
        live.filter(|(known, history)| {
            let parts = history.lineage().parts_after(known.version, &|name| self.lineage(name));
            let mut members =
                parts.into_iter().filter_map(|part| self.find(part)).chain([*history]);
            !members.any(|member| member.is_restricted)
        })
    }

    /// Refuses a build that knows a module or a version which this contract has never had.
    pub(crate) fn verify_build(&self, build: &Build) -> Result<(), String> {
        let mut seen = std::collections::HashSet::new();
        build.modules.iter().try_for_each(|Known { name, version, .. }| {
            let found = self.find(name).filter(|history| history.role == Role::Module);
            match found {
                _ if self.is_retired(name) => Ok(()),
                Some(history) if !seen.insert(&history.name) => {
                    Err(format!("it has {} under two names", history.name))
                }
                Some(history) if history.versions_named(name).any(|(own, _)| own == *version) => Ok(()),
                _ => Err(format!(
                    "this build knows version {version} of {name}, and the contract does not have it"
                )),
            }
        })
    }
}

fn undocumented(layout: &Layout) -> Layout {
    fn clear(shape: &mut Shape) {
        match shape {
            Shape::Struct(fields) => fields.iter_mut().for_each(|field| field.docs.clear()),
            Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => {
                variants.iter_mut().for_each(|variant| variant.docs.clear());
            }
            _ => {}
        }
        parts(shape).into_iter().for_each(|(_, part)| clear(part));
    }
    let mut layout = layout.clone();
    for named in layout.types.values_mut() {
        named.docs.clear();
        clear(&mut named.shape);
    }
    layout
}
