//! Reads `rules.toml`.

use std::ops::Range;

use item_model::has_nul;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::check::Checker;
use super::literals::unknown;
use super::{DEFINITION, Lookup, Occasion, Rule, Rules};

pub(crate) const RULES_FILE: &str = "rules.toml";

const MAX_RULES: usize = 1000;
const MAX_OCCASIONS: usize = 100;
const MAX_VALUES: usize = 100;
const KEYS: [&str; 5] = ["check", "module", "message", "on", "fragment"];

/// The table that has a table for each occasion. A rule can have this name too, since a rule has no tables.
const OCCASIONS: &str = "occasions";

/// A line, counted from 1, and what is wrong there.
type Problem = (usize, String);

impl Rules {
    /// The error has the first problem of each rule that has one.
    pub fn parse(text: &str, lookup: &dyn Lookup) -> Result<Rules, Vec<Problem>> {
        let file = File { line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), lookup };
        let table = DeTable::parse(text).map_err(|error| {
            let line = file.line(error.span().unwrap_or_default().start);
            vec![(line, format!("not TOML: {}", error.message()))]
        })?;
        let (declarations, tables): (Vec<_>, Vec<_>) =
            in_order(table.get_ref()).into_iter().partition(|(name, table)| {
                let has_tables =
                    |table: &DeTable<'_>| table.values().any(|own| own.get_ref().is_table());
                name.get_ref() == OCCASIONS && table.get_ref().as_table().is_some_and(has_tables)
            });
        if let Some((name, _)) = tables.get(MAX_RULES) {
            let line = file.line(name.span().start);
            return Err(vec![(line, format!("there can be at most {MAX_RULES} rules"))]);
        }
        let (mut rules, mut problems) = (Rules::default(), Vec::new());
        let declarations = declarations.iter().filter_map(|(_, table)| table.get_ref().as_table());
        for (index, (name, table)) in declarations.flat_map(in_order).enumerate() {
            if index == MAX_OCCASIONS {
                let line = file.line(name.span().start);
                return Err(vec![(
                    line,
                    format!("there can be at most {MAX_OCCASIONS} occasions"),
                )]);
            }
            match file.occasion(name, table.get_ref()) {
                Ok(occasion) => rules.occasions.push(occasion),
                Err((line, cause)) => {
                    problems.push((
                        line,
                        format!("{OCCASIONS}.{}: {cause}", name.get_ref().escape_debug()),
                    ));
                }
            }
        }
        // The rules of an occasion that has a mistake would only repeat it.
        if !problems.is_empty() {
            return Err(problems);
        }
        for (name, table) in tables {
            if let Err((line, cause)) = file.add(&mut rules, name.get_ref(), name.span(), table) {
                problems.push((line, format!("{}: {cause}", name.get_ref().escape_debug())));
            }
        }
        if problems.is_empty() { Ok(rules) } else { Err(problems) }
    }
}

/// The members of a table in the order of the file.
fn in_order<'t, 'i>(
    table: &'t DeTable<'i>,
) -> Vec<(&'t Spanned<DeString<'i>>, &'t Spanned<DeValue<'i>>)> {
    let mut members = Vec::from_iter(table);
    members.sort_by_key(|(name, _)| name.span().start);
    members
}

struct File<'a> {
    line_ends: Vec<usize>,
    lookup: &'a dyn Lookup,
}

impl File<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    fn occasion(
        &self,
        name: &Spanned<DeString<'_>>,
        table: &DeValue<'_>,
    ) -> Result<Occasion, Problem> {
        let line = self.line(name.span().start);
        let Some(table) = table.as_table().filter(|table| table.len() <= MAX_VALUES) else {
            return Err((
                line,
                format!(
                    "expected an occasion: a table of up to {MAX_VALUES} values with their types"
                ),
            ));
        };
        let mut occasion = Occasion::new(name.get_ref()).map_err(|cause| (line, cause))?;
        for (key, kind) in in_order(table) {
            occasion
                .declare(key.get_ref(), kind.get_ref())
                .map_err(|cause| (self.line(key.span().start), cause))?;
        }
        Ok(occasion)
    }

    fn add(
        &self,
        rules: &mut Rules,
        name: &str,
        heading: Range<usize>,
        table: &Spanned<DeValue<'_>>,
    ) -> Result<(), Problem> {
        let at = |span: Range<usize>, cause: &str| (self.line(span.start), cause.to_owned());
        if name.is_empty() || name.contains(char::is_control) {
            return Err(at(heading, "a rule's name cannot be empty, or have a control character"));
        }
        let Some(table) = table.get_ref().as_table() else {
            return Err(at(
                heading,
                "expected a rule: its name in square brackets, and then its `check`",
            ));
        };
        let mut values = [const { None }; KEYS.len()];
        for (key, value) in table {
            let index = KEYS.iter().position(|own| own == key.get_ref());
            let index = index
                .ok_or_else(|| at(key.span(), &unknown("key", key.get_ref(), KEYS.into_iter())))?;
            let text = value.get_ref().as_str().filter(|text| !has_nul(text));
            let text = text.ok_or_else(|| at(value.span(), "expected a string without NUL"))?;
            // TOML keeps the file's line endings inside a multi-line string.
            values[index] = Some((text.replace("\r\n", "\n"), value.span()));
        }
        let [Some((source, span)), module, message, on, fragment] = values else {
            return Err(at(heading, "expected a `check`"));
        };

        let is_of_definitions = on.as_ref().is_some_and(|(on, _)| on == DEFINITION);
        let (rules, module) = match (is_of_definitions, module, fragment) {
            (true, Some((_, span)), _) => {
                return Err(at(span, "a rule on definitions has a `fragment`, and no `module`"));
            }
            (false, _, Some((_, span))) => {
                return Err(at(span, "a rule with a `fragment` needs `on = \"definition\"`"));
            }
            (true, _, fragment) => {
                let new = || {
                    Rules { occasions: vec![Occasion::of_definitions()], ..Rules::default() }.into()
                };
                (&mut **rules.of_definitions.get_or_insert_with(new), fragment)
            }
            (false, module, _) => (rules, module),
        };
        let (module, module_span) = module.unzip();
        let occasion = match &on {
            Some(_) if is_of_definitions => rules.occasions.first_mut(),
            Some((on, span)) => {
                Some(declared(&mut rules.occasions, on).map_err(|cause| at(span.clone(), &cause))?)
            }
            None => None,
        };
        let mut checker =
            Checker::new(self.lookup, module.as_deref(), occasion.as_deref(), &mut rules.modules)
                .map_err(|cause| at(module_span.unwrap_or_default(), &cause))?;
        let check = checker.check(&source).map_err(|mistake| {
            // Counted from the end, since TOML drops a line break at the start of a string.
            let lines_after = source.matches('\n').count().saturating_sub(mistake.line);
            let line = self.line(span.end).saturating_sub(lines_after);
            (line.max(self.line(span.start)), mistake.cause)
        })?;
        let Checker { names, needs, names_now, .. } = checker;
        if let Some(occasion) = occasion.filter(|_| names_now) {
            occasion.require_now();
        }
        let source = source.trim().to_owned();
        let message = message.map(|(message, _)| message);
        rules.rules.push(Rule {
            name: name.to_owned(),
            message: message.unwrap_or_else(|| format!("failed rule: {source}")),
            is_about_change: names.iter().any(|index| rules.modules[*index].is_old),
            module,
            on: on.map(|(on, _)| on),
            source,
            needs,
            names,
            check,
        });
        Ok(())
    }
}

/// A rule's `on` must be declared, since a misspelled one would make a rule that never runs.
fn declared<'a>(occasions: &'a mut [Occasion], name: &str) -> Result<&'a mut Occasion, String> {
    match occasions.iter().position(|own| own.name == name) {
        Some(index) => Ok(&mut occasions[index]),
        None => {
            Occasion::check_name(name)?;
            let cause = unknown(
                "occasion",
                name,
                occasions.iter().map(|own| own.name.as_str()).chain([DEFINITION]),
            );
            Err(format!("{cause} (`[{OCCASIONS}.{name}]` would declare it)"))
        }
    }
}
