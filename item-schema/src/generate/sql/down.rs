//! Takes lists down: to the versions that a contract writes, or to what an older one reads.

use std::cmp::Reverse;

use item_model::{
    DIFFERS, Downgrade, Json, Layout, NEWER_KEY, Operation, PatternSegment, RIVAL, Role,
};

use super::function::{Function, Functions, Variables};
use super::readers::Readers;
use super::steps::{Steps, give_up};
use super::text::{Code, comment, identifier, json, json_lines, literal, text_array};
use super::{MARK, ROLLBACK_MARK, Target, layouts, quick};
use crate::contract::History;
use crate::names::sql::identifiers;
use crate::{Contract, Rollback};

/// The version that each module of a contract is to go down to.
pub(super) struct Goal<'a> {
    contract: &'a Contract,
    /// The prefix of each function's name.
    prefix: &'static str,
    mark: &'static str,
    /// A module comes before its parts.
    ways: Vec<(&'a History, &'a Downgrade)>,
    /// The modules that keep their version but have been widened since the older contract, each with its older
    /// layout.
    grown: Vec<(&'a History, &'a Layout)>,
    /// For a name in lower case, the least and greatest version at which its entry is left alone.
    resting: Vec<(String, [u8; 2])>,
    /// For a name in lower case, the version above which its entry is reported, and the reason.
    limits: Vec<(String, u8, String)>,
}

impl<'a> Goal<'a> {
    fn new(
        contract: &'a Contract,
        prefix: &'static str,
        mark: &'static str,
        way_down: impl Fn(&'a History) -> Option<&'a Downgrade>,
    ) -> Goal<'a> {
        let mut ways: Vec<_> = contract
            .live(Role::Module)
            .filter_map(|history| Some((history, way_down(history)?)))
            .collect();
        ways.sort_by_key(|(_, way)| Reverse(way.joins.len()));
        Goal {
            contract,
            prefix,
            mark,
            ways,
            grown: Vec::new(),
            resting: Vec::new(),
            limits: Vec::new(),
        }
    }

    pub fn of_write(contract: &'a Contract) -> Goal<'a> {
        let mut goal =
            Goal::new(contract, "items_write", MARK, |history| contract.written(history));
        goal.resting = goal
            .ways
            .iter()
            .map(|(_, way)| (way.name.to_ascii_lowercase(), [way.version; 2]))
            .collect();
        for (part, parent) in contract.joined_on_write() {
            let reason =
                format!("it is written inside {}, and there is none that can take it", parent.name);
            goal.limits.push((part.to_ascii_lowercase(), 0, reason));
        }
        goal
    }

    pub fn of_rollback(rollback: &'a Rollback) -> Goal<'a> {
        let contract = &rollback.current;
        let mut goal = Goal::new(contract, "items_rollback", ROLLBACK_MARK, |history| {
            rollback.way_down(history)
        });
        for history in contract.live(Role::Module) {
            let older = rollback.older(history).map(History::latest);
            for name in history.names().map(str::to_ascii_lowercase) {
                goal.resting.extend(older.map(|(version, _)| (name.clone(), [1, version])));
                goal.limits.push(match older {
                    Some((version, _)) => (
                        name,
                        version,
                        "SQL cannot bring it to the newest version, from which it would go down"
                            .to_owned(),
                    ),
                    None => (name, 0, Rollback::UNKNOWN.to_owned()),
                });
            }
            let has_grown =
                |older: &(u8, _)| older.0 == history.latest().0 && older.1 != history.latest().1;
            goal.grown.extend(older.filter(has_grown).map(|(_, layout)| (history, &**layout)));
        }
        goal
    }

    pub fn is_empty(&self) -> bool {
        self.ways.is_empty()
    }

    /// The second argument of `items_upgraded`.
    pub fn resting(&self) -> Json {
        Json::object(
            self.resting.iter().map(|(name, ends)| (&**name, Json::array(ends.map(Json::integer)))),
        )
    }

    /// The function for a list, whose name ends in `_list`, after those that it calls.
    pub fn functions(&self, target: &Target<'_>) -> Functions {
        let (mut all, mut body, schema) = (Functions::default(), Code::new(), &*target.body_schema);
        let mut readers = Readers::new(target, self.prefix, self.mark);
        let modules: Vec<&str> = self.ways.iter().map(|(history, _)| &*history.name).collect();
        let names = identifiers(&format!("{}_down_", self.prefix), &modules, &[]);
        for ((history, way), name) in self.ways.iter().zip(names) {
            all.code += &entry_function(history, way, &name, schema, &mut readers)
                .definition(target, self.mark);
            self.take_down(
                &mut body,
                history,
                way,
                &format!("{schema}{}", identifier(&name)),
                schema,
            );
            all.names.push(name);
        }
        for (history, layout) in &self.grown {
            find(&mut body, history, schema);
            body.open("IF explains AND data IS NOT NULL THEN");
            let reading = readers.call(layout, "data", false);
            body.line(format!("data := to_jsonb({schema}items_data_problem({reading}));"));
            body.line("stays := stays || jsonb_strip_nulls(jsonb_build_object(place, 'in the older contract, ' || (data #>> '{}')));");
            body.close("END IF;");
        }

        let name = format!("{}_list", self.prefix);
        let limits = self.limits.iter().map(|(name, version, reason)| {
            (&**name, Json::array([Json::integer(*version), reason.as_str().into()]))
        });
        all.code += &target.fill(
            include_str!("templates/down_list.sql"),
            &[
                ("name", &format!("{}{name}", target.schema)),
                ("ways", &body.finish()),
                ("limits", &json_lines(&Json::object(limits))),
                ("own_mark", &literal(self.mark)),
            ],
        );
        all.names.push(name);
        all.code.insert_str(0, &readers.functions.code);
        all.names.extend(readers.functions.names);
        all
    }

    /// Gathers a module and its parts, and puts what `function` makes of them in their place.
    fn take_down(
        &self,
        code: &mut Code,
        history: &History,
        way: &Downgrade,
        function: &str,
        schema: &str,
    ) {
        find(code, history, schema);
        code.open("IF data IS NOT NULL THEN");
        code.line("joined := '{}';");
        code.line("others := modules;");
        code.line("others[place] := NULL;");
        for join in &way.joins {
            let version = self.contract.find(&join.module).map_or(1, |part| part.latest().0);
            let (keys, outer) =
                (text_array(&join.keys), text_array(&join.keys[..join.keys.len() - 1]));
            code.line(format!(
                "part := array_position(modules, {});",
                literal(&join.module.to_ascii_lowercase())
            ));
            code.line(format!(
                "inner_data := {schema}items_data_at(list -> (part - 1), {version});"
            ));
            code.open(format!("IF inner_data IS NOT NULL AND {schema}items_other_keys(list -> (part - 1)) = '{{}}' AND data #> {outer} IS NOT NULL AND data #> {keys} IS NULL THEN"));
            code.line(format!("data := jsonb_set(data, {keys}, inner_data);"));
            code.line("joined := joined || part;");
            code.line("others[part] := NULL;");
            code.close("END IF;");
        }
        code.line(format!(
            "data := CASE WHEN others && {} THEN to_jsonb(text {}) ELSE coalesce({schema}items_only({function}(data, false), 'object'), {function}(data, true)) END;",
            text_array(&way.rivals),
            literal(RIVAL)
        ));
        code.open("IF jsonb_typeof(data) = 'object' THEN");
        code.line(format!("data := jsonb_build_object('StructName', {}, 'Data', data || '{{\"schemaVersion\": {}}}');", literal(&way.name), way.version));
        code.line(format!("list := jsonb_set(list, ARRAY[(place - 1)::text], {schema}items_other_keys(list -> (place - 1)) || data);"));
        code.line("modules := others;");
        code.line("gone := gone || joined;");
        code.branch("ELSE");
        code.line(format!(
            "stays := stays || jsonb_build_object(place, {} || (data #>> '{{}}'));",
            literal(&way.stays(""))
        ));
        code.close("END IF;");
        code.close("END IF;");
    }
}

/// Sets `place` and `data` to those of a module's entry, if it is at the newest version.
fn find(code: &mut Code, history: &History, schema: &str) {
    code.gap();
    code.line(comment(&history.name));
    code.line(format!(
        "place := array_position(modules, {});",
        literal(&history.name.to_ascii_lowercase())
    ));
    // The other keys are NULL where the name or the data has two spellings.
    let is_clear =
        format!("place IS NOT NULL AND {schema}items_other_keys(list -> (place - 1)) IS NOT NULL");
    code.line(format!(
        "data := CASE WHEN {is_clear} THEN {schema}items_data_at(list -> (place - 1), {}) END;",
        history.latest().0
    ));
}

/// The call that validates and respells the variable `data`.
pub(super) fn normalized(layout: &Layout, schema: &str, readers: &mut Readers<'_>) -> String {
    let (table, reading) = (json(&layouts::table(layout)), readers.call(layout, "data", false));
    format!("{schema}items_normalized({table}, data, {reading})")
}

/// The SQL counterpart of `Downgrade::run`. The function returns the older data, or a JSON string with the
/// reason for failing.
///
/// Without `normalizes`, it writes a faster function for data that is canonical at both versions. A failure of
/// that one proves nothing.
fn entry_function<'a>(
    history: &'a History,
    way: &Downgrade,
    name: &'a str,
    schema: &str,
    readers: &mut Readers<'_>,
) -> Function<'a> {
    let (mut code, mut variables) = (Code::new(), Variables::default());
    match way.obstacle_without_schemas() {
        Some(obstacle) => code.line(give_up(obstacle)),
        None => {
            let mut steps = Steps {
                code: &mut code,
                variables: &mut variables,
                schema,
                layouts: vec![&way.whole, &way.layout],
                operations: way.down.iter().chain(&way.up).collect(),
                way: "on the way down and up again".to_owned(),
                slots: Vec::new(),
            };
            there_and_back(&mut steps, way, readers);
        }
    }
    let parameters = "data jsonb, normalizes boolean";
    Function { heading: &history.name, name, parameters, variables, code }
}

fn there_and_back(steps: &mut Steps<'_>, way: &Downgrade, readers: &mut Readers<'_>) {
    let schema = steps.schema;
    for (name, kind) in [
        ("whole", "jsonb"),
        ("older", "jsonb"),
        ("again", "jsonb"),
        ("came", "record"),
        ("became", "record"),
    ] {
        steps.variables.declare(name, kind);
    }
    let mut normalize = |code: &mut Code, variable: &str, layout: &Layout| {
        code.line(format!("{variable} := {};", normalized(layout, schema, readers)));
        code.open(format!("IF {variable}.problem IS NOT NULL THEN"));
        code.line(format!("RETURN to_jsonb({variable}.problem);"));
        code.close("END IF;");
        code.line(format!("data := {variable}.canonical;"));
    };
    steps.code.open("IF normalizes THEN");
    normalize(steps.code, "came", &way.whole);
    steps.code.close("END IF;");
    steps.begin();
    fill(steps, way);
    steps.code.line("whole := data;");

    steps.write("Down.", &way.down);
    steps.code.gap();
    steps.code.open("IF normalizes THEN");
    normalize(steps.code, "became", &way.layout);
    steps.code.open("IF became.unknown_keys > came.unknown_keys THEN");
    steps.code.line(give_up(NEWER_KEY));
    steps.code.close("END IF;");
    let is_valid = quick::condition(&way.layout, Some(way), "data", &[], schema);
    steps.code.branch(format!("ELSIF ({is_valid}) IS NOT TRUE THEN"));
    steps.code.line("RETURN NULL;");
    steps.code.close("END IF;");
    steps.code.line("older := data;");

    steps.write("Up again, which has to give the same value.", &way.up);
    return_if(steps.code, "data = whole");
    steps.code.open("IF normalizes THEN");
    steps.code.line(format!("became := {};", normalized(&way.whole, schema, readers)));
    return_if(
        steps.code,
        "became.meaning = came.meaning AND became.unknown_keys = came.unknown_keys",
    );
    steps.code.line(give_up(DIFFERS));
    steps.code.close("END IF;");
    fill(steps, way);
    steps.write("A part that is missing is the same as null.", &way.blank);
    steps.code.line("again := data;");
    steps.code.line("data := whole;");
    steps.write("The same for the value that came.", &way.blank);
    steps.code.line("RETURN CASE WHEN data = again THEN older END;");
}

fn return_if(code: &mut Code, condition: &str) {
    code.open(format!("IF {condition} THEN"));
    code.line("RETURN older;");
    code.close("END IF;");
}

/// Writes out the defaults. The game saves every key, so the usual entry needs none.
fn fill(steps: &mut Steps<'_>, way: &Downgrade) {
    fn keys_of(operation: &Operation) -> Option<Vec<&str>> {
        operation.path()?.0.iter().map(PatternSegment::key).collect()
    }
    for operation in &way.fill {
        let keys = keys_of(operation).map(text_array);
        keys.iter().for_each(|keys| steps.code.open(format!("IF data #> {keys} IS NULL THEN")));
        steps.write("A default.", [operation]);
        keys.iter().for_each(|_| steps.code.close("END IF;"));
    }
}
