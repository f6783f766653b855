//! The platforms that a command builds for.

use std::env;
use std::process::Command;

use cargo_metadata::cargo_platform::{Cfg, Platform};
use cargo_metadata::{Dependency, DependencyKind};

use super::{config, output_of};
use crate::cargo::words::values;

pub struct Platforms {
    host: Target,
    targets: Vec<Target>,
}

#[derive(Clone)]
struct Target {
    name: String,
    cfgs: Vec<Cfg>,
}

impl Platforms {
    pub fn of(flags: &[String]) -> Result<Self, String> {
        let mut names = Vec::from_iter(values(flags, "--target").into_iter().map(str::to_owned));
        if names.is_empty() {
            names = config::words("build", "target", flags);
        }
        let split = |name, mark| Some(env::var(name).ok()?.split(mark).map(Into::into).collect());
        let mut rustflags: Vec<String> = split("CARGO_ENCODED_RUSTFLAGS", '\x1f')
            .or_else(|| split("RUSTFLAGS", ' '))
            .unwrap_or_else(|| config::words("build", "rustflags", flags));
        rustflags.retain(|flag| !flag.is_empty());

        let version = output_of(rustc().arg("-vV"))?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
        if names.is_empty() {
            let host = Target::new(host, &rustflags)?;
            return Ok(Self { targets: vec![host.clone()], host });
        }
        let names = names.iter().map(|name| if name == "host-tuple" { host } else { name });
        let targets = names.map(|name| Target::new(name, &rustflags)).collect::<Result<_, _>>()?;
        // With a `--target`, cargo keeps the flags from build scripts.
        Ok(Self { host: Target::new(host, &[])?, targets })
    }

    /// The name of the first.
    pub fn name(&self) -> &str {
        &self.targets[0].name
    }

    pub fn has(&self, platform: &Platform) -> bool {
        self.targets.iter().any(|target| platform.matches(&target.name, &target.cfgs))
    }

    pub fn use_dependency(&self, dependency: &Dependency) -> bool {
        dependency.target.as_ref().is_none_or(|platform| match dependency.kind {
            DependencyKind::Build => platform.matches(&self.host.name, &self.host.cfgs),
            _ => self.has(platform),
        })
    }
}

impl Target {
    fn new(name: &str, rustflags: &[String]) -> Result<Self, String> {
        let mut command = rustc();
        command.args(["--print", "cfg", "--target", name]).args(rustflags);
        command.args(name.ends_with(".json").then_some("-Zunstable-options"));
        let cfgs = output_of(&mut command)?.lines().flat_map(str::parse).collect();
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name).trim_end_matches(".json");
        Ok(Self { name: name.to_owned(), cfgs })
    }
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}
