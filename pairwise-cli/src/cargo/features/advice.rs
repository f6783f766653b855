//! Tells a fault from a set that was never meant to build, and words the rule for each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::causes::Term;
use super::commands::Commands;
use super::platform::Platforms;
use super::predicate::ON;
use super::transcript::diagnostics;

const TABLE: &str = "package.metadata.pairwise";

static NIGHTLY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^error\[E0(554|658)\]|(requires|only accepted on) (a|the) nightly")
        .expect("it is valid")
});
/// A link kind or a module of the standard library that this platform lacks.
static ABSENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^error\[E0455\]|(no|find) `\w+` in `(os|arch)`").expect("it is valid")
});
static PLATFORM_CFG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[(, ](windows|unix|target_\w+) *[,)=]"#).expect("it is valid"));
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"--> (.+):(\d+):\d+").expect("it is valid"));

pub struct Adviser<'a> {
    pub commands: &'a Commands<'a>,
    pub platforms: &'a Platforms,
    pub names: &'a [String],
}

impl Adviser<'_> {
    /// `features` are those of a set that holds the cause, and `output` is its build's.
    pub fn lines(&self, cause: &[Term], features: &[&str], output: &str) -> Vec<String> {
        let error = diagnostics(output, "error").first().map_or_default(|lines| lines.join("\n"));
        let (reason, table) = if NIGHTLY.is_match(&error) {
            ("it needs a nightly compiler", TABLE.to_owned())
        } else if self.needs_another_platform(&error) {
            ("it needs another platform", format!("{TABLE}.target.{:?}", self.platforms.name()))
        } else if error.contains("compile_error!") {
            ("a `compile_error!` forbids it", TABLE.to_owned())
        } else {
            let line = format!("to keep testing it:  include = [{features:?}]    (in [{TABLE}])");
            return Vec::from_iter((!features.is_empty()).then_some(line));
        };
        let rules = self.rules_against(cause).into_iter();
        let rules = rules.map(|rule| format!("to leave it out:  {rule}    (in [{table}])"));
        [reason.to_owned()].into_iter().chain(rules).collect()
    }

    fn needs_another_platform(&self, error: &str) -> bool {
        if error.contains("compile_error!") {
            return self.gate_before(error).is_some_and(|gate| PLATFORM_CFG.is_match(&gate));
        }
        let dependencies = &self.commands.package.dependencies;
        let is_elsewhere = |name: &String| {
            let mut declared = dependencies.iter().filter(|it| it.name == *name);
            !declared.any(|it| self.platforms.use_dependency(it))
        };
        let names_absent_crate =
            dependencies.iter().filter(|it| is_elsewhere(&it.name)).any(|it| {
                let name = it.rename.as_ref().unwrap_or(&it.name).replace('-', "_");
                ["crate", "crate for"]
                    .iter()
                    .any(|noun| error.contains(&format!("{noun} `{name}`")))
            });
        let gate = error.split_once("configured out").map(|(_, note)| note);
        names_absent_crate
            || ABSENT.is_match(error)
            || gate.is_some_and(|gate| PLATFORM_CFG.is_match(gate) && !gate.contains("feature"))
    }

    /// The source from the last `cfg` before an error, up to the error's line.
    fn gate_before(&self, error: &str) -> Option<String> {
        let place = PLACE.captures(error)?;
        let root = &self.commands.cargo.workspace.metadata.workspace_root;
        let source = std::fs::read_to_string(root.join(&place[1])).ok()?;
        let source = String::from_iter(source.split_inclusive('\n').take(place[2].parse().ok()?));
        Some(source.rsplit_once("compile_error!")?.0.rsplit_once("cfg")?.1.to_owned())
    }

    /// The rules that leave out the sets which hold a cause, and no others.
    fn rules_against(&self, cause: &[Term]) -> Vec<String> {
        let (mut ways, mut off) = (vec![Vec::new()], Vec::new());
        for (features, value) in cause {
            let names = features.iter().map(|&feature| self.names[feature].clone());
            if *value == ON {
                let with = |name: String| {
                    ways.iter().map(move |on| [&on[..], std::slice::from_ref(&name)].concat())
                };
                ways = names.flat_map(with).collect();
            } else {
                off.extend(names);
            }
        }
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for on in ways {
            let (key, entry) = match (&on[..], &off[..]) {
                ([], []) => continue,
                ([one], []) => ("never", format!("{one:?}")),
                ([], [one]) => ("always", format!("{one:?}")),
                ([_, _], []) => ("mutually-exclusive", format!("{on:?}")),
                ([], _) => ("at-least-one", format!("{off:?}")),
                ([one], _) => ("requires", format!("{one:?} = {off:?}")),
                _ => {
                    let off = off.iter().map(|name| format!("!{name}"));
                    ("exclude", format!("{:?}", Vec::from_iter(on.into_iter().chain(off))))
                }
            };
            entries.entry(key).or_default().push(entry);
        }
        let rule = |(key, entries): (&str, Vec<String>)| match key {
            "requires" => format!("{key} = {{ {} }}", entries.join(", ")),
            _ => format!("{key} = [{}]", entries.join(", ")),
        };
        entries.into_iter().map(rule).collect()
    }
}
