//! Chooses the sets of features to build.

use std::collections::BTreeSet;

use cargo_metadata::Package;
use pairwise_core::{
    Choice, Condition, Effort, Error, Feasibility, Kind, Options, Place, RequiredRow, Row, generate,
};

use super::graph::{Graph, with_truths};
use super::nested::Nests;
use super::predicate::{OFF, ON, Predicate};
use super::rules::{self, Rule, Rules};
use super::scan::{self, Gates};
use crate::message::{self, Failure, Message};

/// Each has a build of its own, and choosing the other sets takes time in their square.
const MOST_FEATURES: usize = 2_000;
/// With more columns, a longer search takes many seconds and saves next to none of the sets.
const WIDE: usize = 1_500;
/// A feature that is on for no reason can supply what a gate forgot to ask for.
const WEIGHT_OF_OFF: u32 = 100;

pub struct Sets {
    pub graph: Graph,
    /// Rows of the graph's model.
    pub sets: Vec<Row>,
    /// The conditions that were combined besides the features.
    pub conditions: Vec<Predicate>,
}

impl Sets {
    pub fn of(package: &Package, options: &Options) -> Result<Self, Failure> {
        let mut graph = Graph::of(package);
        if graph.names.len() > MOST_FEATURES {
            let (name, count) = (&package.name, graph.names.len());
            return Err(
                format!("`{name}` has {count} features, and the limit is {MOST_FEATURES}").into()
            );
        }
        let Rules { constraints: rules, included } = rules::read(package, &graph)?;
        graph.model.constraints.extend(rules.iter().map(|rule| rule.condition.clone()));
        let mut sets = Self { graph, sets: Vec::new(), conditions: Vec::new() };
        if sets.graph.names.is_empty() {
            sets.sets.push(Row::new());
            return Ok(sets);
        }
        let name = &package.name;
        let unused = sets.add_plain_sets().map_err(|error| sets.failure(name, &rules, &error))?;
        if unused.iter().any(|feature| feature == "default") {
            // They are what most users build, so a rule must not keep them from a test.
            return Err(format!("the default features of `{name}` break its rules").into());
        }
        if !unused.is_empty() {
            let text =
                format!("the rules of `{name}` leave `{}` off in every set", unused.join("`, `"));
            message::warn(&[Message::new(text)]);
        }
        for (text, set) in included {
            if let Some(rule) = rules.iter().find(|rule| !rule.condition.holds(&set)) {
                return Err(
                    format!("`{name}` includes {text}, which breaks `{}`", rule.text).into()
                );
            }
            sets.add(set);
        }
        let gates = scan::gates(package, &sets.graph);
        sets.cover(&gates, options).map_err(|error| sets.failure(name, &rules, &error))?;
        Ok(sets)
    }

    /// The valid set that holds the cells and has the fewest features on.
    fn smallest_with(
        &self,
        cells: &[Choice],
        feasibility: &mut Feasibility,
    ) -> Result<Option<Row>, Error> {
        let wanted = cells.iter().filter(|cell| cell.1 == ON).map(|cell| cell.0);
        feasibility.nearest(&self.graph.closure(wanted), cells)
    }

    /// Adds none, the default, all and each alone, or the nearest sets that the rules allow.
    /// Returns the features that no set can have, but for those that a `never` names.
    fn add_plain_sets(&mut self) -> Result<Vec<String>, Error> {
        let (mut feasibility, count) =
            (Feasibility::new(&self.graph.model)?, self.graph.names.len());
        let mut sets = vec![self.smallest_with(&[], &mut feasibility)?];
        if let Some(default) = self.graph.index("default") {
            sets.push(self.smallest_with(&[(default, ON)], &mut feasibility)?);
        }
        sets.push(feasibility.nearest(&vec![ON; count], &[])?);
        let mut unused = Vec::new();
        for feature in 0..count {
            let alone = self.smallest_with(&[(feature, ON)], &mut feasibility)?;
            if alone.is_none()
                && !self.graph.model.constraints.contains(&Condition::is(feature, OFF))
            {
                unused.push(self.graph.names[feature].clone());
            }
            sets.push(alone);
        }
        sets.into_iter().flatten().for_each(|set| self.add(set));
        Ok(unused)
    }

    fn cover(&mut self, gates: &Gates, options: &Options) -> Result<(), Error> {
        let written = gates.written.iter().chain(&self.graph.dependencies);
        let features = (0..self.graph.names.len()).map(Predicate::Feature);
        let written: Vec<Predicate> =
            written.flat_map(Predicate::readings).chain(features).collect();
        let compounds =
            BTreeSet::from_iter(written.iter().cloned().filter_map(Predicate::compound));
        let columns = Vec::from_iter(compounds.iter().map(Predicate::condition));
        let codes = BTreeSet::from_iter(gates.nested.iter().flat_map(Predicate::readings));
        self.conditions = compounds.into_iter().collect();
        // A gate that shuts when a feature is on is left to the array, and to the set of them all.
        let asking = BTreeSet::from_iter(written.into_iter().filter(|gate| !gate.has_negation()));
        let nests = Nests::new(&self.graph, &codes, &asking);
        nests.cover(&self.sets)?.into_iter().for_each(|set| self.add(set));
        self.add_covering_array(&columns, options)
    }

    /// Adds the sets that complete a covering array over the features and the conditions.
    fn add_covering_array(
        &mut self,
        conditions: &[Condition],
        options: &Options,
    ) -> Result<(), Error> {
        let mut model = self.graph.model_with(conditions);
        for feature in &mut model.parameters[..self.graph.names.len()] {
            feature.values[OFF].weight = WEIGHT_OF_OFF;
        }
        for set in &self.sets {
            let cells = with_truths(set, conditions).into_iter().enumerate().collect();
            model.required.push(RequiredRow::new(cells));
        }
        let effort = if model.parameters.len() > WIDE { Effort::Fast } else { options.effort };
        for mut row in generate(&model, &options.clone().with_effort(effort))?.rows {
            row.truncate(self.graph.names.len());
            self.add(row);
        }
        Ok(())
    }

    fn add(&mut self, set: Row) {
        if !self.sets.contains(&set) {
            self.sets.push(set);
        }
    }

    fn failure(&self, package: &str, rules: &[Rule], error: &Error) -> Failure {
        let diagnostic = &error.diagnostics()[0];
        if diagnostic.kind != Kind::Unsatisfiable {
            return format!("cannot choose sets of features for `{package}`: {error}").into();
        }
        let at_fault = rules
            .iter()
            .zip(self.graph.first_rule..)
            .filter(|rule| diagnostic.places.contains(&Place::Constraint(rule.1)));
        let texts: Vec<&str> = at_fault.map(|(rule, _)| rule.text.as_str()).collect();
        format!("no set of the features of `{package}` obeys `{}`", texts.join("` and `")).into()
    }
}
