//! Type-checks the CEL of one rule, and lowers it to an [`Expression`].

mod access;
mod arithmetic;
mod calls;

use cel::common::ast::{Expr, IdedExpr, LiteralValue, SourceInfo, operators};
use cel::parser::Parser;
use item_model::{Role, Shape, Text};

use super::expression::{Expression, Operation};
use super::literals::{self, unknown};
use super::occasion::{DEFINITION, NOW, Occasion};
use super::types::Type;
use super::{Lookup, Named};

const MAX_SOURCE_BYTES: usize = 4096;

/// The deepest nesting of brackets, or of operators in a row. It keeps every runtime within its stack.
const MAX_NESTING: u16 = 24;

/// The variable that has the values of the rule's occasion.
const CONTEXT: &str = "ctx";

/// What is wrong with a rule's CEL.
pub(super) struct Mistake {
    /// Counted from 0.
    pub line: usize,
    pub cause: String,
}

type Checked<T> = Result<T, Mistake>;
type Typed<'a> = (Expression, Type<'a>);

pub(super) struct Checker<'a, 'm> {
    lookup: &'a dyn Lookup,
    /// The rule's `module`.
    own: Option<&'a str>,
    /// The modules that any rule names.
    modules: &'m mut Vec<Named>,
    /// The modules that this rule names. `needs` are those without which it does not run.
    pub names: Vec<usize>,
    pub needs: Vec<usize>,
    has_occasion: bool,
    /// What `item` has: modules, or for a definition fragments.
    role: Role,
    pub names_now: bool,
    /// [`CONTEXT`] if the rule has an occasion, and then the variables of the enclosing loops.
    variables: Vec<(String, Type<'a>)>,
    source: SourceInfo,
}

impl<'a, 'm> Checker<'a, 'm> {
    /// Fails if `own` is not the name of a module.
    pub fn new(
        lookup: &'a dyn Lookup,
        own: Option<&'a str>,
        occasion: Option<&Occasion>,
        modules: &'m mut Vec<Named>,
    ) -> Result<Self, String> {
        let (names, needs, names_now, source) = Default::default();
        let variables = Vec::from_iter(occasion.map(|own| (CONTEXT.to_owned(), own.context())));
        let has_occasion = occasion.is_some();
        let mut checker = Checker {
            lookup,
            own,
            modules,
            names,
            needs,
            has_occasion,
            role: if occasion.is_some_and(|own| own.name == DEFINITION) {
                Role::Fragment
            } else {
                Role::Module
            },
            names_now,
            variables,
            source,
        };
        own.map(|own| checker.module(own, false, true)).transpose()?;
        Ok(checker)
    }

    pub fn check(&mut self, source: &str) -> Checked<Expression> {
        if source.len() > MAX_SOURCE_BYTES {
            let cause = format!("a check has at most {MAX_SOURCE_BYTES} bytes");
            return Err(Mistake { line: 0, cause });
        }
        let parser =
            Parser::new().max_recursion_depth(MAX_NESTING).enable_ident_escape_syntax(true);
        let root;
        (root, self.source) = parser.parse_with_source_info(source).map_err(|errors| {
            let first = &errors.errors[0];
            let detail = first.source.as_ref().filter(|_| first.pos.0 == 0);
            let cause = detail.map_or(first.msg.clone(), ToString::to_string);
            // The parser reports its limit only as text, which includes a dump of its state.
            if cause.to_ascii_lowercase().contains("recursion limit") {
                let cause = format!("a check has at most {MAX_NESTING} levels");
                return Mistake { line: 0, cause };
            }
            let line = usize::try_from(first.pos.0 - 1).unwrap_or(0);
            Mistake { line, cause: format!("not CEL: {cause}") }
        })?;
        self.expect(&root, &Type::BOOL)
    }

    fn mistake(&self, at: &IdedExpr, cause: impl Into<String>) -> Mistake {
        let offset = self.source.offset_for(at.id).map_or(0, |(start, _)| start as usize);
        let before = self.source.source.bytes().take(offset);
        Mistake { line: before.filter(|byte| *byte == b'\n').count(), cause: cause.into() }
    }

    fn mismatch(&self, at: &IdedExpr, expected: &str, found: &Type<'_>) -> Mistake {
        self.mistake(at, format!("expected {expected}, found {}", found.words()))
    }

    fn expect(&mut self, node: &IdedExpr, wanted: &Type<'a>) -> Checked<Expression> {
        let (expression, found) = self.typed(node, Some(wanted))?;
        match (found.is_like(wanted), wanted.words()) {
            (true, _) => Ok(expression),
            (false, words) if words == found.words() => {
                Err(self.mistake(node, format!("each is {words}, but they differ inside")))
            }
            (false, words) => Err(self.mismatch(node, &words, &found)),
        }
    }

    /// Checks `node`. A literal gets the `wanted` type; the caller checks the type of anything else.
    fn typed(&mut self, node: &IdedExpr, wanted: Option<&Type<'a>>) -> Checked<Typed<'a>> {
        match &node.expr {
            Expr::Literal(literal) => {
                let own = wanted.cloned().unwrap_or_else(|| literals::own_type(literal));
                let value =
                    literals::read(literal, &own).map_err(|cause| self.mistake(node, cause));
                Ok((value?, own))
            }
            Expr::List(list) => self.list(node, &list.elements, wanted),
            Expr::Ident(name) => self.variable(name).map_err(|cause| self.mistake(node, cause)),
            Expr::Select(select) => self.select(node, select),
            Expr::Call(call) => self.call(node, call, wanted),
            Expr::Comprehension(comprehension) => self.repeat(node, comprehension),
            Expr::Map(_) | Expr::Struct(_) | Expr::Unspecified => {
                Err(self.mistake(node, "rules have no literals of maps or objects"))
            }
        }
    }

    /// Expressions that must have one type. Their literals take it from the others.
    fn alike(
        &mut self,
        nodes: &[IdedExpr],
        wanted: Option<&Type<'a>>,
    ) -> Checked<(Vec<Expression>, Type<'a>)> {
        let is_null = |node: &IdedExpr| matches!(node.expr, Expr::Literal(LiteralValue::Null));
        let leader = nodes.iter().min_by_key(|node| (takes_type(node), is_null(node)));
        let Some(leader) = leader else {
            return Ok((Vec::new(), wanted.cloned().unwrap_or(Type::BOOL)));
        };
        let (first, common) = self.typed(leader, wanted)?;
        let mut first = Some(first);
        let all = nodes.iter().map(|node| match first.take_if(|_| std::ptr::eq(node, leader)) {
            Some(first) => Ok(first),
            None => self.expect(node, &common),
        });
        Ok((all.collect::<Checked<_>>()?, common))
    }

    fn list(
        &mut self,
        node: &IdedExpr,
        elements: &[IdedExpr],
        wanted: Option<&Type<'a>>,
    ) -> Checked<Typed<'a>> {
        let (element, is_set) = match wanted.map(|wanted| (wanted, &wanted.shape)) {
            Some((tuple, Shape::Tuple(positions))) if positions.len() == elements.len() => {
                let pairs = elements.iter().zip(positions);
                let all = pairs.map(|(node, shape)| self.expect(node, &tuple.part(shape)));
                let all = all.collect::<Checked<_>>()?;
                return Ok((Expression::Call(Operation::List, all), tuple.clone()));
            }
            Some((list, Shape::List(of, _))) => (Some(list.part(of)), false),
            Some((set, Shape::Set(of, _))) => (Some(set.part(of)), true),
            Some((other, _)) => {
                return Err(self.mistake(node, format!("expected {}, found a list", other.words())));
            }
            None => (None, false),
        };
        let (all, element) = self.alike(elements, element.as_ref())?;
        let list = Expression::Call(Operation::List, all);
        Ok(if is_set {
            (Operation::Sort.of([list]), element.set())
        } else {
            (list, element.list())
        })
    }

    fn variable(&mut self, name: &str) -> Result<Typed<'a>, String> {
        if let Some(depth) = self.variables.iter().rposition(|(own, _)| own == name) {
            return Ok((Expression::Variable(depth), self.variables[depth].1.clone()));
        }
        match (name, self.own) {
            ("self" | "oldSelf", Some(own)) => self.module(own, name == "oldSelf", true),
            ("self" | "oldSelf", None) => {
                Err(format!("only a rule with a `{}` has `{name}`", self.role))
            }
            (NOW, _) if self.role == Role::Fragment => {
                Err(format!("a rule on definitions has no `{NOW}`"))
            }
            (NOW, _) if self.has_occasion => {
                self.names_now = true;
                Ok((Expression::Variable(0).member(NOW), Type::of(Shape::Text(Text::Instant))))
            }
            (NOW | CONTEXT, _) => {
                Err(format!("the caller gives `{name}`, so only a rule with an `on` has it"))
            }
            ("item" | "oldItem", _) => {
                Err(format!("name a module of it, as in `{name}.Soulbound`"))
            }
            _ => {
                let own = self.variables.iter().map(|(own, _)| own.as_str());
                let own = own.chain(self.has_occasion.then_some(NOW));
                Err(unknown("name", name, own.chain(["self", "oldSelf", "item", "oldItem"])))
            }
        }
    }

    fn module(&mut self, name: &str, is_old: bool, is_needed: bool) -> Result<Typed<'a>, String> {
        if is_old && self.role == Role::Fragment {
            return Err("a rule on definitions has no old item".to_owned());
        }
        let layout = self.lookup.newest(self.role, name)?;
        let known = self.modules.iter().position(|own| own.name == name && own.is_old == is_old);
        let index = known.unwrap_or_else(|| {
            self.modules.push(Named { name: name.to_owned(), is_old, layout: layout.clone() });
            self.modules.len() - 1
        });
        for (indices, belongs) in [(&mut self.names, true), (&mut self.needs, is_needed)] {
            if belongs && !indices.contains(&index) {
                indices.push(index);
            }
        }
        Ok((Expression::Module(index), Type::root(layout)))
    }
}

/// Whether an expression is made of literals, which take the type that is wanted of them.
fn takes_type(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Literal(_) => true,
        Expr::List(list) => list.elements.iter().all(takes_type),
        Expr::Call(call) if call.func_name == operators::CONDITIONAL => {
            call.args.iter().skip(1).all(takes_type)
        }
        _ => false,
    }
}
