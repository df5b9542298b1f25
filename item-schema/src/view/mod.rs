//! One module as one build of a client sees it.
//!
//! Unlike a rollback, a view may lose values, since the stored entry stays as it is.

mod nearest;

use item_model::{
    Downgrade, ENTRY_DEPTH, Json, Layout, MAX_DEPTH, Operation, Problem, ProblemKind, Problems,
    is_part_key,
};

use crate::Contract;
use crate::compile::ForeignSchemas;
use crate::contract::{History, Known};

/// The data of each of a view's [`members`](View::members), at its newest version.
pub(crate) type Values = Vec<Option<Json>>;

#[derive(Debug)]
pub(crate) struct View {
    /// It has the name, the version and the layout that the build knows.
    pub way: Downgrade,
    /// The module, and then each that has been split off it since the build was made.
    pub members: Vec<History>,
    foreign: ForeignSchemas,
    rounds: bool,
}

impl View {
    pub(crate) fn new(contract: &Contract, history: &History, known: &Known) -> View {
        let way = contract.way_down(history, known.version, &known.layout);
        let parts = way.joins.iter().filter_map(|join| contract.find(&join.module));
        View {
            members: [history].into_iter().chain(parts).cloned().collect(),
            foreign: ForeignSchemas::new(&[(known.version, known.layout.clone())].into()),
            rounds: known.rounds,
            way,
        }
    }

    /// What the build is sent for these values, with every default written out, or why it is sent nothing.
    pub(crate) fn show(&self, values: &Values) -> Result<Json, String> {
        if let Some(obstacle) = &self.way.obstacle {
            return Err(obstacle.clone());
        }
        let mut known = self.members.iter().zip(values).map(|(member, value)| {
            let mut data = value.clone()?;
            nearest::narrow(member.latest().1, &mut data);
            nearest::fill(member.latest().1, &mut data);
            Some(data)
        });
        let mut whole = known.next().flatten();
        for (join, part) in self.way.joins.iter().zip(known) {
            let Some(part) = part else { continue };
            let (last, outer) = join.keys.split_last().expect("a part lies under a key");
            let parent = outer.iter().fold(whole.as_mut(), |data, key| data?.get_mut(key));
            parent
                .ok_or_else(|| format!("it has no entry to take {}", join.module))?
                .set(last, part);
        }
        let mut data = whole.ok_or("there is no such entry")?;
        let older = apply(&self.way.down, &mut data).and_then(|()| {
            nearest::narrow(&self.way.layout, &mut data);
            let mut data = self.read(data)?;
            if !self.rounds {
                return Ok(data);
            }
            nearest::round_as_unreal(&self.way.layout, &mut data);
            // Rounding can take an integer past its bound.
            nearest::narrow(&self.way.layout, &mut data);
            self.read(data)
        });
        older.map_err(|problem| problem.to_string())
    }

    /// Data of the build's own, in canonical spelling and with every default written out.
    pub(crate) fn read(&self, mut data: Json) -> Result<Json, Problem> {
        let problems = complete(&self.way.layout, &mut data)?;
        match problems.iter().find(|problem| problem.kind == ProblemKind::UnknownKey) {
            Some(unknown) => Err(unknown.clone()),
            None => self.foreign.check(self.way.version, &data).map(|()| data),
        }
    }

    /// Migrates data that [`read`](View::read) has given.
    pub(crate) fn upgrade(&self, mut whole: Json) -> Result<Values, Problem> {
        apply(&self.way.up, &mut whole)?;
        self.complete(self.split(whole))
    }

    /// Takes the parts out of a module's data.
    pub(crate) fn split(&self, mut whole: Json) -> Values {
        let parts = self.way.joins.iter().rev().map(|join| {
            let (last, outer) = join.keys.split_last()?;
            let parent = outer.iter().try_fold(&mut whole, |data, key| data.get_mut(key))?;
            parent.remove(last).filter(|part| !part.is_null())
        });
        let mut values: Values = parts.collect();
        values.push(Some(whole));
        values.reverse();
        for data in values.iter_mut().flatten() {
            // What is left under the key of a part is for a module that has been retired.
            if let Json::Object(members) = data {
                members.retain(|(key, _)| !is_part_key(key));
            }
        }
        values
    }

    /// Validates values, and writes out their defaults.
    pub(crate) fn complete(&self, mut values: Values) -> Result<Values, Problem> {
        for (member, data) in self.members.iter().zip(&mut values) {
            let (Some(data), (version, layout)) = (data, member.latest()) else { continue };
            complete(layout, data)?;
            member.foreign_schemas().check(version, data)?;
        }
        Ok(values)
    }
}

fn apply(operations: &[Operation], data: &mut Json) -> Result<(), Problem> {
    operations.iter().try_for_each(|operation| operation.apply(data))
}

/// Sets keep their order, so that an element has one index at every version.
pub(crate) fn complete(layout: &Layout, data: &mut Json) -> Result<Problems, Problem> {
    let mut problems = Problems::keeping_order();
    layout.normalize(&layout.root, data, &mut problems);
    if let Some(problem) = problems.first_fatal() {
        return Err(problem.clone());
    }
    nearest::fill(layout, data);
    if data.depth() > MAX_DEPTH - ENTRY_DEPTH {
        return Err(Problem::new(format!("at most {MAX_DEPTH} levels of nesting"), "more"));
    }
    Ok(problems)
}
