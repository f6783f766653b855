//! The user's cargo command, and what it builds.

use cargo_metadata::{Package, Target, TargetKind};

use super::output_of;
use crate::cargo::cargo;
use crate::cargo::words::{self, Filters, TARGET_FLAGS, flag, has_any, split_at_dashes, values};
use crate::message::Message;

/// The flags that choose packages or features, which each set does for itself.
const RESERVED: [&str; 11] = [
    "--all",
    "--all-features",
    "--exclude",
    "--features",
    "--manifest-path",
    "--no-default-features",
    "--package",
    "--workspace",
    "-F",
    "-m",
    "-p",
];
/// The subcommands that build no dev-dependency, unless they have one of [`DEVELOPMENT_FLAGS`].
const PLAIN: [&str; 7] = ["build", "check", "clippy", "doc", "run", "rustc", "rustdoc"];
const TESTING: [&str; 2] = ["bench", "test"];
const DEVELOPMENT_FLAGS: [&str; 7] =
    ["--all-targets", "--bench", "--benches", "--example", "--examples", "--test", "--tests"];

#[derive(Default)]
pub struct Invocation {
    /// Such as `check` or `nextest run`. A set's flags come next, as `run` gives its program all
    /// that follows the first plain word.
    pub subcommand: Vec<String>,
    pub flags: Vec<String>,
    /// The `--`, and what follows it.
    pub passed_on: Vec<String>,
}

impl Invocation {
    /// Refuses a command that would undo the sets.
    pub fn new(words: &[String]) -> Result<Self, Message> {
        let Some(first) = words.first() else { return Ok(Self::default()) };
        if first == "cargo" || first.starts_with(['+', '-']) {
            let help = "write `cargo pairwise features -- check`, or `cargo +nightly pairwise ...`";
            let text = "the command must begin with a subcommand of cargo";
            return Err(Message::new(text).help(help));
        }
        let mut words = without_aliases(words)?;
        let length = match words[0].as_str() {
            name if is_of_cargo(name) => 1,
            _ => {
                let names = Vec::from_iter(words.iter().take_while(|word| !word.starts_with('-')));
                let run = names.iter().position(|word| ["run", "r"].contains(&word.as_str()));
                run.map_or(names.len(), |at| at + 1)
            }
        };
        let mut rest = words.split_off(length);
        if words == ["run"]
            && let Some(at) = words::first_operand(split_at_dashes(&rest).0)
        {
            rest.insert(at, "--".to_owned());
        }
        let rest = words::unbundled(&rest);
        let (flags, passed_on) = split_at_dashes(&rest);
        if let Some(word) = flags.iter().find(|word| RESERVED.contains(&flag(word))) {
            let text = format!("`{word}` would override the sets of features");
            return Err(Message::new(text).help("choose packages and features before the `--`"));
        }
        Ok(Self { subcommand: words, flags: flags.to_vec(), passed_on: passed_on.to_vec() })
    }

    /// It is empty under `--list` with no command.
    pub fn name(&self) -> &str {
        self.subcommand.first().map_or("", String::as_str)
    }

    /// Whether it can be asked for cargo's JSON messages.
    pub fn can_report(&self) -> bool {
        is_of_cargo(self.name()) && !has_any(&self.flags, &["--message-format"])
    }

    pub fn needs_dev_dependencies(&self) -> bool {
        let is_test_profile = values(&self.flags, "--profile").contains(&"test");
        TESTING.contains(&self.name())
            || self.name() == "nextest"
            || has_any(&self.flags, &DEVELOPMENT_FLAGS)
            || is_test_profile && ["check", "clippy", "rustc"].contains(&self.name())
    }

    /// Whether it is known to build no dev-dependency.
    pub fn is_plain(&self) -> bool {
        PLAIN.contains(&self.name()) && !self.needs_dev_dependencies()
    }

    /// Whether it may compile a target. Others can need any library, binary or build script.
    pub fn may_build(&self, target: &Target) -> bool {
        let (one, all) = match () {
            () if target.is_test() => ("--test", "--tests"),
            () if target.is_example() => ("--example", "--examples"),
            () if target.is_bench() => ("--bench", "--benches"),
            () => return true,
        };
        let chooses = has_any(&self.flags, &TARGET_FLAGS.map(|(name, _)| name));
        let by_kind = has_any(&self.flags, &[all, "--all-targets"]);
        by_kind || self.names(one, target) || !(chooses || self.is_plain())
    }

    /// Whether a package has a target that the flags ask for. Among several packages, cargo too
    /// passes over those with none.
    pub fn applies_to(&self, package: &Package) -> bool {
        let has = |flag| has_any(&self.flags, &[flag]);
        let by_name = ["--bin", "--example", "--test", "--bench"];
        let by_kind = ["--all-targets", "--bins", "--examples", "--tests", "--benches"];
        let is_asked = |target: &Target| {
            use TargetKind::{CDyLib, DyLib, Lib, ProcMacro, RLib, StaticLib};
            target.kind.iter().any(|kind| match kind {
                Lib | RLib | ProcMacro => has("--lib") || has("--doc"),
                DyLib | CDyLib | StaticLib => has("--lib"),
                kind => self.names(&format!("--{kind}"), target),
            })
        };
        let is_narrow = has("--lib") || has("--doc") || has_any(&self.flags, &by_name);
        !is_narrow || has_any(&self.flags, &by_kind) || package.targets.iter().any(is_asked)
    }

    fn names(&self, flag: &str, target: &Target) -> bool {
        values(&self.flags, flag).iter().any(|glob| words::matches(glob, &target.name))
    }

    /// The words that may choose tests by name.
    pub fn test_filters(&self) -> Vec<String> {
        let is_verb = |word: &String| ["test", "bench", "run", "r"].contains(&word.as_str());
        let verb = self.subcommand.iter().position(is_verb).filter(|_| !self.is_plain());
        verb.map_or_default(|at| {
            Filters::of(&[&self.subcommand[at + 1..], &self.flags, &self.passed_on].concat()).names
        })
    }
}

fn is_of_cargo(name: &str) -> bool {
    PLAIN.contains(&name) || TESTING.contains(&name)
}

/// An alias such as `t` can hide both what is built and where a program's arguments begin.
fn without_aliases(words: &[String]) -> Result<Vec<String>, Message> {
    let mut words = words.to_vec();
    if is_of_cargo(&words[0]) {
        return Ok(words);
    }
    let list = output_of(cargo().args(["--list", "--color", "never"])).map_err(Message::new)?;
    let mut aliases = Vec::from_iter(list.lines().filter_map(|line| line.split_once(" alias: ")));
    // Each is used once, so that aliases in a circle end.
    while let Some(at) = aliases.iter().position(|(name, _)| name.trim() == words[0]) {
        let meaning = super::config::words("alias", &words[0], &[]);
        let listed = aliases.swap_remove(at).1.trim().to_owned();
        words.splice(..1, if meaning.is_empty() { vec![listed] } else { meaning });
    }
    Ok(words)
}
