//! Reads `rules.toml`.

use std::ops::Range;

use item_model::has_nul;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::check::Checker;
use super::literals::unknown;
use super::{Lookup, Rule, Rules};

pub(crate) const RULES_FILE: &str = "rules.toml";

const MAX_RULES: usize = 1000;
const KEYS: [&str; 3] = ["check", "module", "message"];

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
        let mut tables = Vec::from_iter(table.get_ref());
        tables.sort_by_key(|(name, _)| name.span().start);
        if let Some((name, _)) = tables.get(MAX_RULES) {
            let line = file.line(name.span().start);
            return Err(vec![(line, format!("there can be at most {MAX_RULES} rules"))]);
        }
        let (mut rules, mut problems) = (Rules::default(), Vec::new());
        for (name, table) in tables {
            if let Err((line, cause)) = file.add(&mut rules, name.get_ref(), name.span(), table) {
                problems.push((line, format!("{}: {cause}", name.get_ref().escape_debug())));
            }
        }
        if problems.is_empty() { Ok(rules) } else { Err(problems) }
    }
}

struct File<'a> {
    line_ends: Vec<usize>,
    lookup: &'a dyn Lookup,
}

impl File<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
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
        let [Some((source, span)), module, message] = values else {
            return Err(at(heading, "expected a `check`"));
        };

        let (module, module_span) = module.unzip();
        let mut checker = Checker::new(self.lookup, module.as_deref(), &mut rules.modules)
            .map_err(|cause| at(module_span.unwrap_or_default(), &cause))?;
        let check = checker.check(&source).map_err(|mistake| {
            // Counted from the end, since TOML drops a line break at the start of a string.
            let lines_after = source.matches('\n').count().saturating_sub(mistake.line);
            let line = self.line(span.end).saturating_sub(lines_after);
            (line.max(self.line(span.start)), mistake.cause)
        })?;
        let Checker { names, needs, .. } = checker;
        let source = source.trim().to_owned();
        let message = message.map(|(message, _)| message);
        rules.rules.push(Rule {
            name: name.to_owned(),
            message: message.unwrap_or_else(|| format!("failed rule: {source}")),
            is_about_change: names.iter().any(|index| rules.modules[*index].is_old),
            module,
            source,
            needs,
            names,
            check,
        });
        Ok(())
    }
}
