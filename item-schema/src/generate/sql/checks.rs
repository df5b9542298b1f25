//! Compiles a rule's check to PL/pgSQL. NULL stands for an error, which gives `AND`, `OR` and `NOT` the meaning
//! that they have in a rule.

use item_model::Json;

use super::function::Variables;
use super::patterns;
use super::text::{Code, json, literal, text_array};
use crate::rules::{Expression, MAX_ROUNDS, Operation};

/// Each call gives an expression, and first writes the loops whose results that reads.
pub(super) struct Compiler<'a> {
    code: &'a mut Code,
    declared: &'a mut Variables,
    schema: &'a str,
    variables: Vec<String>,
    /// The product of the lengths of the enclosing loops.
    rounds: String,
    loops: usize,
}

impl<'a> Compiler<'a> {
    /// The check of a rule on an occasion has that occasion's values in `context`.
    pub(super) fn new(
        code: &'a mut Code,
        declared: &'a mut Variables,
        schema: &'a str,
        has_context: bool,
    ) -> Compiler<'a> {
        let variables = Vec::from_iter(has_context.then(|| "context".to_owned()));
        Compiler { code, declared, schema, variables, rounds: "1".to_owned(), loops: 0 }
    }

    /// A `boolean`.
    pub(super) fn truth(&mut self, expression: &Expression) -> String {
        self.logic(expression)
            .unwrap_or_else(|| format!("nullif({}, 'null')::boolean", self.value(expression)))
    }

    /// A `boolean`, if SQL has the operator.
    fn logic(&mut self, expression: &Expression) -> Option<String> {
        let Expression::Call(operation, operands) = expression else { return None };
        Some(match (operation, &operands[..]) {
            (Operation::Not, [operand]) => format!("(NOT {})", self.truth(operand)),
            (Operation::Equal, [a, b]) => format!("({} = {})", self.value(a), self.value(b)),
            (Operation::And, [a, b]) => format!("({} AND {})", self.truth(a), self.truth(b)),
            (Operation::Or, [a, b]) => format!("({} OR {})", self.truth(a), self.truth(b)),
            (Operation::Less, [a, b]) => {
                let (a, b) = (self.value(a), self.value(b));
                format!("{}items_rule_less({a}, {b})", self.schema)
            }
            (Operation::HasKey, [map, key]) => {
                format!("(nullif({}, 'null') ? {})", self.value(map), self.text(key))
            }
            (Operation::StartsWith, [a, b]) => {
                format!("starts_with({} COLLATE \"C\", {})", self.text(a), self.text(b))
            }
            (Operation::IsUnder, [a, b]) => {
                format!(
                    "starts_with({} COLLATE \"C\" || '.', {} || '.')",
                    self.text(a),
                    self.text(b)
                )
            }
            _ => return None,
        })
    }

    /// A `text`, for a string.
    fn text(&mut self, expression: &Expression) -> String {
        match expression {
            Expression::String(text) => format!("text {}", literal(text)),
            _ => format!("({} #>> '{{}}')", self.value(expression)),
        }
    }

    /// A `numeric`, for an integer.
    fn number(&mut self, expression: &Expression) -> String {
        format!("nullif({}, 'null')::numeric", self.value(expression))
    }

    /// A `jsonb`.
    fn value(&mut self, expression: &Expression) -> String {
        let (constant, schema) = (|value: Json| format!("jsonb {}", json(&value)), self.schema);
        if let Some(truth) = self.logic(expression) {
            return format!("to_jsonb({truth})");
        }
        match expression {
            Expression::Null => constant(Json::Null),
            Expression::Bool(value) => constant((*value).into()),
            Expression::Integer(value) => constant(Json::integer(*value)),
            Expression::String(text) => constant(text.as_str().into()),
            Expression::Module(index) => format!("module_{index}"),
            Expression::Variable(depth) => self.variables[*depth].clone(),
            Expression::Members(of, keys) => {
                let (last, path) = keys.split_last().expect("a member has a key");
                let path = if path.is_empty() {
                    String::new()
                } else {
                    format!(" #> {}", text_array(path))
                };
                format!("{schema}items_rule_member({}{path}, {})", self.value(of), literal(last))
            }
            Expression::Matches(text, pattern) => {
                let pattern = Expression::String(patterns::spelled(pattern));
                self.apply("Matches", text, &pattern)
            }
            Expression::Call(operation, operands) => self.call(*operation, operands),
        }
    }

    fn call(&mut self, operation: Operation, operands: &[Expression]) -> String {
        use Operation::{
            Add, All, Digits, Divide, Entry, Exists, ExistsOne, Filter, If, List, Multiply,
            Remainder, Subtract,
        };
        match (operation, operands) {
            (If, [test, then, otherwise]) => {
                let (test, then) = (self.truth(test), self.value(then));
                let otherwise = self.value(otherwise);
                format!("(CASE {test} WHEN true THEN {then} WHEN false THEN {otherwise} END)")
            }
            (List, _) => {
                let elements = Vec::from_iter(operands.iter().map(|one| self.value(one)));
                format!("{}items_rule_list(ARRAY[{}]::jsonb[])", self.schema, elements.join(", "))
            }
            (Add | Subtract | Multiply | Divide | Remainder, [a, b]) => {
                let (a, b) = (self.number(a), self.number(b));
                format!("{}items_rule_compute('{operation:?}', {a}, {b})", self.schema)
            }
            (Entry, [map, key]) => format!("({} -> {})", self.value(map), self.text(key)),
            (Digits, [integer]) => format!("to_jsonb({}::text)", self.number(integer)),
            (All | Exists | ExistsOne | Filter, [list, test]) => self.repeat(operation, list, test),
            _ => {
                let second = operands.get(1).unwrap_or(&Expression::Null);
                self.apply(&format!("{operation:?}"), &operands[0], second)
            }
        }
    }

    fn apply(&mut self, operation: &str, a: &Expression, b: &Expression) -> String {
        let (a, b) = (self.value(a), self.value(b));
        format!("{}items_rule_apply('{operation}', {a}, {b}, {})", self.schema, self.rounds)
    }

    fn repeat(&mut self, operation: Operation, list: &Expression, test: &Expression) -> String {
        let list = self.value(list);
        self.loops += 1;
        let n = self.loops;
        let outer = std::mem::replace(&mut self.rounds, format!("rounds_{n}"));
        self.code.open("DECLARE");
        self.code.line(format!("list_{n} jsonb := nullif({list}, 'null');"));
        self.code
            .line(format!("rounds_{n} bigint := {outer}::bigint * jsonb_array_length(list_{n});"));
        self.code.line(format!("is_sound boolean := coalesce(rounds_{n} <= {MAX_ROUNDS}, false);"));
        let keeps_hits = operation == Operation::Filter;
        self.code.line(if keeps_hits { "hits jsonb[] := '{}';" } else { "hits integer := 0;" });
        self.code.branch("BEGIN");
        self.code.open(format!(
            "FOR index_{n} IN 0 .. (CASE WHEN is_sound THEN jsonb_array_length(list_{n}) ELSE 0 END) - 1 LOOP"
        ));
        self.variables.push(format!("(list_{n} -> index_{n})"));
        let truth = self.truth(test);
        let element = self.variables.pop().expect("it was just pushed");
        self.code.line(format!("truth := {truth};"));
        self.code.line("is_sound := is_sound AND truth IS NOT NULL;");
        self.code.line(format!("CONTINUE WHEN truth IS NOT {};", operation != Operation::All));
        self.code.line(match keeps_hits {
            true => format!("hits := array_append(hits, {element});"),
            false => "hits := hits + 1;".to_owned(),
        });
        let result = match operation {
            Operation::All | Operation::Exists => {
                self.code.line("EXIT;");
                let hit = operation == Operation::Exists;
                format!("WHEN hits > 0 THEN {hit} WHEN is_sound THEN {}", !hit)
            }
            Operation::ExistsOne => "WHEN is_sound THEN hits = 1".to_owned(),
            _ => "WHEN is_sound THEN hits".to_owned(),
        };
        self.code.close("END LOOP;");
        self.declared.declare(&format!("result_{n}"), "jsonb");
        self.code.line(format!("result_{n} := to_jsonb(CASE {result} END);"));
        self.code.close("END;");
        self.rounds = outer;
        format!("result_{n}")
    }
}
