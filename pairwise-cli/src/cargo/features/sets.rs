//! Chooses the sets of features to build.

use std::collections::BTreeSet;

use pairwise_core::internal::round_of;
use pairwise_core::{
    Choice, Condition, Effort, Error, Feasibility, Kind, Options, Place, RequiredRow, Round, Row,
    generate,
};

use super::commands::Commands;
use super::graph::{Graph, with_truths};
use super::hack;
use super::nested::Nests;
use super::platform::Platforms;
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
    /// With a budget, the round that the sets are.
    pub round: Option<Round>,
    /// How many of the first sets stay first: none, the default and all.
    leading: usize,
    /// The feature `default`, if it does nothing but list other features.
    alias: Option<usize>,
}

impl Sets {
    pub fn of(
        commands: &Commands<'_>,
        platforms: &Platforms,
        flags: &hack::Arguments,
        options: &Options,
    ) -> Result<Self, Failure> {
        let Commands { package, cargo, .. } = commands;
        let is_everywhere = cargo.workspace.has_first_resolver();
        let graph = Graph::of(package, &|it| is_everywhere || platforms.use_dependency(it));
        if graph.names.len() > MOST_FEATURES {
            let (name, count) = (&package.name, graph.names.len());
            return Err(
                format!("`{name}` has {count} features, and the limit is {MOST_FEATURES}").into()
            );
        }
        let name = &package.name;
        let Rules { constraints: mut rules, included, are_for_platform } =
            rules::read(package, &cargo.workspace.metadata, &graph, platforms)?;
        let mut sets = Self {
            graph,
            sets: Vec::new(),
            conditions: Vec::new(),
            round: None,
            leading: 0,
            alias: None,
        };
        if sets.graph.names.is_empty() {
            sets.sets.push(Row::new());
            return Ok(sets);
        }
        sets.obey(&rules);
        let unused = sets.unused().map_err(|error| sets.failure(name, &rules, &error))?;
        if unused.contains(&"default") && !are_for_platform {
            // They are what most users build, so a rule must not keep them from a test.
            return Err(format!("the default features of `{name}` break its rules").into());
        }
        if !unused.is_empty() {
            let text =
                format!("the rules of `{name}` leave `{}` off in every set", unused.join("`, `"));
            message::warn(&[Message::new(text)]);
        }
        for (text, set) in included.iter().filter(|_| !are_for_platform) {
            if let Some(rule) = rules.iter().find(|rule| !rule.condition.holds(set)) {
                return Err(
                    format!("`{name}` includes {text}, which breaks `{}`", rule.text).into()
                );
            }
        }

        let held = commands.held()?;
        if !held.is_empty() {
            let names = Vec::from_iter(held.iter().cloned()).join("`, `");
            message::say(&format!("{name}: a dev-dependency holds `{names}` on in every set"));
        }
        let held = Vec::from_iter(held.iter().filter_map(|name| sets.graph.index(name)));
        rules.extend(held.iter().map(|&feature| Rule {
            text: format!("{} = on, for a dev-dependency", sets.graph.names[feature]),
            condition: Condition::is(feature, ON),
        }));
        rules.extend(flags.rules(&sets.graph, &held));
        sets.obey(&rules);

        let gates = scan::gates(package, &sets.graph, &|it| cargo.invocation.may_build(it));
        sets.alias = sets.graph.index("default").filter(|default| {
            let mut readings = gates.written.iter().flat_map(Predicate::readings);
            package.features["default"].iter().all(|entry| sets.graph.index(entry).is_some())
                && !readings.any(|gate| gate.condition().parameters().contains(default))
        });
        let with_all = !flags.each_feature || flags.wants_all();
        sets.add_plain_sets(with_all).map_err(|error| sets.failure(name, &rules, &error))?;
        let mut standing = Vec::new();
        for (_, set) in included {
            let on = (0..set.len()).filter(|&feature| set[feature] == ON);
            let set = sets.graph.closure(on.chain(held.iter().copied()));
            if sets.graph.obeys_rules(&set) {
                let cells = set.iter().copied().enumerate().filter(|it| Some(it.0) != sets.alias);
                standing.push(RequiredRow::new(cells.collect()));
                sets.add(set);
            }
        }
        if !flags.each_feature {
            sets.cover(&gates).map_err(|error| sets.failure(name, &rules, &error))?;
        }
        sets.finish(options, &standing, !flags.each_feature)
            .map_err(|error| sets.failure(name, &rules, &error))?;
        Ok(sets)
    }

    fn obey(&mut self, rules: &[Rule]) {
        let constraints = &mut self.graph.model.constraints;
        constraints.truncate(self.graph.first_rule);
        constraints.extend(rules.iter().map(|rule| rule.condition.clone()));
    }

    /// The features that no set can have, but for those that a rule switches off by name.
    fn unused(&self) -> Result<Vec<&str>, Error> {
        let Graph { names, model, .. } = &self.graph;
        let (mut feasibility, mut unused) = (Feasibility::new(model)?, Vec::new());
        for (feature, name) in names.iter().enumerate() {
            if !self.graph.obeys_rules(&self.graph.closure([feature]))
                && !model.constraints.contains(&Condition::is(feature, OFF))
                && !feasibility.allows(&[(feature, ON)])?
            {
                unused.push(name.as_str());
            }
        }
        Ok(unused)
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
    fn add_plain_sets(&mut self, with_all: bool) -> Result<(), Error> {
        let (mut feasibility, count) =
            (Feasibility::new(&self.graph.model)?, self.graph.names.len());
        let mut sets = vec![self.smallest_with(&[], &mut feasibility)?];
        if let Some(default) = self.graph.index("default") {
            sets.push(self.smallest_with(&[(default, ON)], &mut feasibility)?);
        }
        if with_all {
            sets.push(feasibility.nearest(&vec![ON; count], &[])?);
        }
        sets.into_iter().flatten().for_each(|set| self.add(set));
        self.leading = self.sets.len();
        for feature in 0..count {
            if let Some(set) = self.smallest_with(&[(feature, ON)], &mut feasibility)? {
                self.add(set);
            }
        }
        Ok(())
    }

    fn cover(&mut self, gates: &Gates) -> Result<(), Error> {
        let written = gates.written.iter().chain(&self.graph.dependencies);
        let features = (0..self.graph.names.len()).map(Predicate::Feature);
        let written: Vec<Predicate> =
            written.flat_map(Predicate::readings).chain(features).collect();
        let compounds =
            BTreeSet::from_iter(written.iter().cloned().filter_map(Predicate::compound));
        let codes = BTreeSet::from_iter(gates.nested.iter().flat_map(Predicate::readings));
        self.conditions = compounds.into_iter().collect();
        let nests = Nests::new(&self.graph, &codes, &BTreeSet::from_iter(written));
        nests.cover(&self.sets)?.into_iter().for_each(|set| self.add(set));
        Ok(())
    }

    /// Adds a covering array if one is wanted, and then keeps only the round that the options name.
    /// The `standing` sets are in every round.
    fn finish(
        &mut self,
        options: &Options,
        standing: &[RequiredRow],
        with_array: bool,
    ) -> Result<(), Error> {
        let mut complete = |seed| {
            let whole = Options::default().with_strength(options.strength).with_seed(seed);
            if with_array { self.with_covering_array(whole) } else { Ok(self.sets.clone()) }
        };
        (self.sets, self.round) = match options.round {
            Some(_) => round_of(options, standing, &mut complete)
                .map(|(sets, round)| (sets, Some(round)))?,
            None => (complete(options.seed)?, None),
        };
        Ok(())
    }

    /// The sets, and those that complete a covering array over the features and the conditions,
    /// with the best first.
    fn with_covering_array(&self, options: Options) -> Result<Vec<Row>, Error> {
        let conditions = &Vec::from_iter(self.conditions.iter().map(Predicate::condition));
        let mut model = self.graph.model_with(conditions);
        for feature in &mut model.parameters[..self.graph.names.len()] {
            feature.values[OFF].weight = WEIGHT_OF_OFF;
        }
        for set in &self.sets {
            let cells = with_truths(set, conditions).into_iter().enumerate().collect();
            model.required.push(RequiredRow::new(cells));
        }
        let effort = if model.parameters.len() > WIDE { Effort::Fast } else { options.effort };
        let mut suite = generate(&model, &options.with_effort(effort))?;
        model.required.truncate(self.leading);
        suite.put_best_first(&model);
        let mut sets = Vec::new();
        for mut row in suite.rows {
            row.truncate(self.graph.names.len());
            if self.sets.contains(&row) || !self.has(&self.sets, &row) && !self.has(&sets, &row) {
                sets.push(row);
            }
        }
        Ok(sets)
    }

    fn add(&mut self, set: Row) {
        if !self.has(&self.sets, &set) {
            self.sets.push(set);
        }
    }

    /// Whether one of some sets builds the same as this one.
    fn has(&self, sets: &[Row], set: &Row) -> bool {
        sets.iter()
            .any(|other| (0..set.len()).all(|it| other[it] == set[it] || Some(it) == self.alias))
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
        let mut texts: Vec<&str> = at_fault.map(|(rule, _)| rule.text.as_str()).collect();
        texts.dedup();
        format!("no set of the features of `{package}` obeys `{}`", texts.join("` and `")).into()
    }
}
