//! Changes to a type.

use crate::model::{Field, LEAVES, Maker, Module, Record, Type};

/// The type under any options and lists, and the `[]`s that lead there.
fn innermost(mut ty: &mut Type) -> (&mut Type, String) {
    let mut brackets = String::new();
    loop {
        brackets += if matches!(ty, Type::List(_)) { "[]" } else { "" };
        match ty {
            Type::Option(inner) | Type::List(inner) => ty = inner,
            _ => return (ty, brackets),
        }
    }
}

impl Maker {
    /// One of the structs that a step can reach, and the start of the paths into it.
    fn place<'a>(&mut self, record: &'a mut Record, path: String) -> (&'a mut Record, String) {
        let index = self.rng.usize(..record.fields.len());
        let found = (index..record.fields.len())
            .find(|&at| matches!(innermost(&mut record.fields[at].ty).0, Type::Record(_)));
        let Some(index) = found.filter(|_| !self.one_in(3)) else { return (record, path) };
        let Field { key, ty, .. } = &mut record.fields[index];
        let (Type::Record(inner), brackets) = innermost(ty) else { unreachable!() };
        self.place(inner, format!("{path}{key}{brackets}."))
    }

    /// An edit that its steps make safe.
    pub fn edit_with_steps(&mut self, root: &mut Record) -> Vec<String> {
        loop {
            let (record, path) = self.place(root, String::new());
            if let Some(steps) = self.try_edit(record, &path, true) {
                return steps;
            }
        }
    }

    fn try_edit(
        &mut self,
        record: &mut Record,
        path: &str,
        is_careful: bool,
    ) -> Option<Vec<String>> {
        let (count, key) = (record.fields.len(), self.key());
        let (index, other) = (self.rng.usize(..count), self.rng.usize(..count));
        let (old, new) = (format!("{path}{}", record.fields[index].key), format!("{path}{key}"));
        let step = match self.rng.u32(..9) {
            0 => {
                record.fields[index].key = key;
                format!("rename({old:?}, {new:?})")
            }
            1 => {
                record.fields.push(Field { key, has_default: false, ..self.field() });
                format!("add({new:?}, {})", record.fields[count].ty.json())
            }
            2 if count > 2 => match record.fields.remove(index).ty {
                Type::Record(_) => format!("remove({old:?})"),
                ty => format!("remove({old:?}, restore = {})", ty.json()),
            },
            // The value moves into an object that takes its place.
            3 => {
                let inner = Field { key: key.clone(), ..record.fields[index].clone() };
                let (has_default, ty) = (
                    inner.is_optional(),
                    Type::Record(Record { id: self.id(), fields: vec![inner] }),
                );
                record.fields[index] =
                    Field { ty, has_default, limits: "", ..record.fields[index].clone() };
                format!("rename({old:?}, {:?})", format!("{old}.{key}"))
            }
            // It moves into a neighbour.
            4 | 5 if index != other => {
                let moved = Field { key: key.clone(), ..record.fields[index].clone() };
                let Field { key: neighbour, ty, has_default, .. } = &mut record.fields[other];
                let target = match ty {
                    Type::Record(target) if !(is_careful && *has_default) => target,
                    Type::Option(inner) if !is_careful => {
                        if let Type::Record(target) = &mut **inner {
                            target
                        } else {
                            return None;
                        }
                    }
                    _ => return None,
                };
                target.fields.push(moved);
                let step = format!("rename({old:?}, {:?})", format!("{path}{neighbour}.{key}"));
                record.fields.remove(index);
                step
            }
            // It moves out of its object.
            6 => {
                let Field { ty: Type::Record(source), has_default, .. } = &mut record.fields[index]
                else {
                    return None;
                };
                if source.fields.len() < 2 || is_careful && *has_default {
                    return None;
                }
                let moved = source.fields.remove(0);
                let step = format!("rename({:?}, {new:?})", format!("{old}.{}", moved.key));
                record.fields.push(Field { key, ..moved });
                step
            }
            _ => {
                let (ty, brackets) = innermost(&mut record.fields[index].ty);
                let (inside, values) = match ty {
                    Type::Names(_, names) => {
                        let (at, name) = (self.rng.usize(..names.len()), format!("V{}", self.id()));
                        (
                            "",
                            format!(
                                "{:?}, {name:?}",
                                std::mem::replace(&mut names[at], name.clone())
                            ),
                        )
                    }
                    // Samples are full of these values.
                    Type::Leaf(leaf) => match leaf.rust {
                        "u8" | "i32" | "i64" | "u64" => ("", "1.0, 2".to_owned()),
                        "f32" | "f64" | "Decimal" => ("", "1.50, 2.5".to_owned()),
                        "String" => ("", r#""text", "'$$\\""#.to_owned()),
                        "Tag" => ("", r#""sample.TAG", "New""#.to_owned()),
                        "GameplayTag" => (".tagName", r#""sample.TAG", "New""#.to_owned()),
                        _ => return None,
                    },
                    _ => return None,
                };
                let step = format!("replace({:?}, {values})", format!("{old}{brackets}{inside}"));
                // An integer that was replaced once is no longer there to replace.
                return (!self.is_repeat(&step)).then(|| vec![step]);
            }
        };
        Some(vec![step])
    }

    fn is_repeat(&mut self, step: &str) -> bool {
        let last_key = step.split("\", ").next().unwrap_or(step).rsplit('.').next().unwrap_or(step);
        !self.replaced.insert(last_key.trim_start_matches("replace(\"").to_owned())
    }

    /// Edits as people make them: some safe, some with a step or the version forgotten.
    pub fn careless_edit(&mut self, first: &Module) -> Module {
        let mut module = first.clone();
        let mut steps = Vec::new();
        let has_version = !self.one_in(3);
        for _ in 0..self.rng.usize(1..=2) {
            loop {
                let (record, path) = self.place(&mut module.root, String::new());
                if self.one_in(if has_version { 12 } else { 2 }) {
                    break self.tweak(record);
                } else if let Some(more) = self.try_edit(record, &path, false) {
                    break steps.extend(more.into_iter().filter(|_| !self.one_in(6)));
                }
            }
        }
        module.migrations.extend(has_version.then_some(steps));
        module
    }

    /// A change that has no step.
    fn tweak(&mut self, record: &mut Record) {
        let index = self.rng.usize(..record.fields.len());
        let field = &mut record.fields[index];
        match (self.rng.u32(..6), &mut field.ty) {
            (0, _) => field.has_default = !field.has_default,
            (1, Type::Option(inner)) => field.ty = (**inner).clone(),
            (1, ty) if !ty.is_foreign() => *ty = Type::Option(ty.clone().into()),
            (2, Type::Names(_, names)) => names.push(format!("V{}", self.id())),
            (3, Type::Names(_, names)) => drop(names.pop()),
            (4, Type::Names(_, names)) => names.reverse(),
            (2 | 3, Type::List(_)) => field.limits = "max_len = 2,",
            (2, Type::Leaf(leaf)) if LEAVES[1..8].iter().any(|number| number.rust == leaf.rust) => {
                field.limits = "max = 9,"
            }
            (3 | 4, Type::Leaf(leaf)) if field.limits.is_empty() => {
                *leaf = LEAVES[self.rng.usize(1..10)]
            }
            _ => record.fields.push(self.field()),
        }
    }
}
