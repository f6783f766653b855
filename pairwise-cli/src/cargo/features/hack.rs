//! The flags of cargo-hack, under its names and with its meanings.

use std::collections::BTreeSet;

use cargo_metadata::Package;
use clap::Args;
use pairwise_core::Condition;

use super::graph::Graph;
use super::rules::{self, Rule, all_on, any_on};
use crate::cargo::words::{flag, matches};
use crate::message::Message;

/// Those that we lack, and what to write instead.
const LACKING: [(&[&str], &str); 13] = [
    (&["--feature-powerset"], "leave it out: the sets stand in for the powerset"),
    (&["--depth"], "leave it out, or write `--strength N` for more than pairs"),
    (&["--optional-deps"], "leave it out: they count as features, and `--skip NAME` drops one"),
    (&["--include-deps-features"], "write `--features NAME/FEATURE`, in a run for each"),
    (&["--exclude-no-default-features"], "write `--at-least-one-of '*'`"),
    (&["--exclude-all-features"], "name those that clash with `--mutually-exclusive-features`"),
    (&["--remove-dev-deps"], "write `--no-dev-deps`, which changes no manifest"),
    (&["--no-private"], "write `--ignore-private`"),
    (
        &["--rust-version", "--version-range", "--version-step"],
        "write `cargo +VERSION pairwise features`, in a run for each version",
    ),
    (
        &["--clean-per-run", "--clean-per-version"],
        "run `cargo clean` between runs with `--partition`",
    ),
    (&["--log-group"], "leave it out: a set that passes prints one line"),
    (&["--print-command-list"], "write `--list`"),
    (&["--no-manifest-path"], "leave it out, and run in the package's folder"),
];
/// Those that we have, and that cargo would not know.
const OURS: [&str; 10] = [
    "--at-least-one-of",
    "--each-feature",
    "--exclude-features",
    "--group-features",
    "--ignore-private",
    "--ignore-unknown-features",
    "--include-features",
    "--mutually-exclusive-features",
    "--no-dev-deps",
    "--skip",
];
/// Those of cargo that cargo-hack lists as its own.
const CARGOS: [&str; 5] = ["--color", "--locked", "--target", "--verbose", "-v"];

/// Refuses a flag that is lacking, or on the wrong side of the `--`, before clap does so with no advice.
pub fn check(words: &[String]) -> Result<(), Message> {
    let sides = [(&CARGOS[..], "after the subcommand"), (&OURS[..], "before the `--`")];
    for (words, (misplaced, place)) in words.split(|word| word == "--").zip(sides) {
        // A program's own arguments may follow.
        for name in words.iter().take_while(|word| *word != "run").map(|word| flag(word)) {
            if let Some((_, advice)) = LACKING.iter().find(|(names, _)| names.contains(&name)) {
                return Err(Message::new(format!("there is no `{name}` here; {advice}")));
            } else if misplaced.contains(&name) {
                return Err(Message::new(format!("write `{name}` {place}")));
            }
        }
    }
    Ok(())
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Features, as lists of names or globs with commas or spaces between")]
pub struct Arguments {
    /// Switch these on in every set
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Never ask for these, though another feature may imply them
    #[arg(long, visible_alias = "skip", value_name = "LIST")]
    exclude_features: Vec<String>,
    /// Ask only for these, and for at least one
    #[arg(long, value_name = "LIST")]
    include_features: Vec<String>,
    /// Ask for these together or not at all; repeat it for more groups
    #[arg(long, value_name = "LIST")]
    group_features: Vec<String>,
    /// Ask for at most one of these; repeat it for more groups
    #[arg(long, value_name = "LIST")]
    mutually_exclusive_features: Vec<String>,
    /// Have at least one of these; repeat it for more groups
    #[arg(long, value_name = "LIST")]
    at_least_one_of: Vec<String>,
    /// Pass over a name in `--features` for a package that lacks it
    #[arg(long)]
    ignore_unknown_features: bool,
    /// Build only no features, the default ones, all of them, and each alone
    #[arg(long, conflicts_with = "strength")]
    pub each_feature: bool,
}

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|name| !name.is_empty())
}

impl Arguments {
    fn lists(&self) -> [(&str, &[String]); 6] {
        [
            ("--features", &self.features),
            ("--exclude-features", &self.exclude_features),
            ("--include-features", &self.include_features),
            ("--group-features", &self.group_features),
            ("--mutually-exclusive-features", &self.mutually_exclusive_features),
            ("--at-least-one-of", &self.at_least_one_of),
        ]
    }

    /// A name that no member of the workspace has is a typo.
    pub fn check_names(&self, members: &[&Package]) -> Result<(), String> {
        let known = rules::features_of(members);
        for (flag, lists) in self.lists() {
            let names = lists.iter().flat_map(|list| names(list));
            for name in names.filter(|name| flag != "--features" || !name.contains('/')) {
                rules::check_name(flag, name, &known)?;
            }
        }
        Ok(())
    }

    /// Whether `--each-feature` includes the set of all features.
    pub fn wants_all(&self) -> bool {
        let lists =
            [&self.exclude_features, &self.include_features, &self.mutually_exclusive_features];
        lists.into_iter().flatten().all(|list| names(list).next().is_none())
    }

    /// What `--features` asks of a package's dependencies.
    pub fn extras(&self, package: &Package) -> Result<Vec<String>, String> {
        let mut extras = Vec::new();
        for name in self.features.iter().flat_map(|list| names(list)) {
            let dependency = name.split_once('/').map(|(it, _)| it.trim_end_matches('?'));
            let mut dependencies =
                package.dependencies.iter().map(|it| it.rename.as_ref().unwrap_or(&it.name));
            let is_known = match dependency {
                Some(wanted) => dependencies.any(|it| it == wanted),
                None => package.features.keys().any(|feature| matches(name, feature)),
            };
            if !is_known && !self.ignore_unknown_features {
                let package = &package.name;
                return Err(format!(
                    "`{package}` has no `{name}`; to pass over it, add `--ignore-unknown-features`"
                ));
            }
            extras.extend((is_known && dependency.is_some()).then(|| name.to_owned()));
        }
        Ok(extras)
    }

    /// `held` are the features that are on whatever is asked for.
    pub fn rules(&self, graph: &Graph, held: &[usize]) -> Vec<Rule> {
        let find = |list: &String| {
            Vec::from_iter(BTreeSet::from_iter(names(list).flat_map(|it| graph.matching(it))))
        };
        let all = |lists: &[String]| Vec::from_iter(lists.iter().flat_map(find));
        let mut rules = Vec::new();
        let mut add = |text: String, condition| rules.push(Rule { text, condition });

        let given = self.features.iter().flat_map(|list| names(list));
        let given = Vec::from_iter(given.flat_map(|name| match name.split_once('/') {
            Some((dependency, _)) => Vec::from_iter(graph.optional_feature(dependency)),
            None => graph.matching(name),
        }));
        for &feature in &given {
            add(format!("--features {}", graph.names[feature]), all_on(&[feature]));
        }

        let (excluded, included) = (all(&self.exclude_features), all(&self.include_features));
        let mut units = Vec::from_iter(self.group_features.iter().map(find));
        let grouped = units.concat();
        let is_open = self.include_features.is_empty();
        let singles = (0..graph.names.len()).filter(|feature| {
            (is_open || included.contains(feature))
                && !excluded.contains(feature)
                && !grouped.contains(feature)
        });
        units.extend(singles.map(|feature| vec![feature]));
        units.retain(|unit| !unit.is_empty());
        if !is_open && !units.is_empty() {
            add("--include-features".into(), Condition::any(units.iter().map(|it| all_on(it))));
        }
        units.extend(given.iter().chain(held).map(|&feature| vec![feature]));
        let narrowing = self.lists()[1..4]
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|it| it.0)
            .collect::<Vec<_>>();
        for condition in rules::asking_only_for(&units, graph) {
            add(narrowing.join(" "), condition);
        }

        for list in &self.mutually_exclusive_features {
            // One feature that implies several of them, such as `full`, is still built.
            let group = find(list);
            let has_several = |unit: &&Vec<usize>| {
                !rules::at_most_one(&group).holds(&graph.closure(unit.iter().copied()))
            };
            let wholes = units.iter().filter(has_several).map(|unit| all_on(unit));
            let condition = Condition::any(wholes.chain([rules::at_most_one(&group)]));
            add(format!("--mutually-exclusive-features {list}"), condition);
        }
        for list in self.at_least_one_of.iter().filter(|list| !find(list).is_empty()) {
            add(format!("--at-least-one-of {list}"), any_on(&find(list)));
        }
        rules
    }
}
