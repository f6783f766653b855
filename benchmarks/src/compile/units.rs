//! Where a build's time goes. Cargo runs this program in place of rustc, and it logs each call.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use wait4::Wait4;

/// The variable that names the log. It is set only for the calls that stand in for rustc.
pub const LOG: &str = "PAIRWISE_BENCHMARK_LOG";

/// Runs rustc as cargo's `RUSTC_WRAPPER`, and adds a line to the log.
pub fn wrap_rustc(log: OsString) -> Result<ExitCode> {
    let mut words = std::env::args().skip(1);
    let rustc = words.next().context("cargo passes the path of rustc")?;
    let arguments: Vec<String> = words.collect();
    let ended = Command::new(rustc).args(&arguments).spawn()?.wait4()?;

    let values = |flag: &'static str| {
        arguments.array_windows().filter(move |[name, _]| name == flag).map(|[_, value]| &**value)
    };
    let hash = values("-C").find_map(|option| option.strip_prefix("extra-filename="));
    // A call with no hash only asks rustc about itself.
    if let Some((name, hash)) = values("--crate-name").next().zip(hash) {
        let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        let externs: String = values("--extern").collect();
        let line = format!("{name}\t{hash}\t{seconds}\t{externs}\n");
        File::options().append(true).create(true).open(log)?.write_all(line.as_bytes())?;
    }
    Ok(if ended.status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One call of rustc.
pub struct Unit {
    pub name: String,
    /// Its CPU time.
    pub seconds: f64,
    /// What the names of its output files end with.
    hash: String,
    /// The paths of the libraries that it needs.
    externs: String,
}

/// The units of a build.
pub fn read(log: &Path) -> Result<Vec<Unit>> {
    let unit = |line: &str| {
        let [name, hash, seconds, externs] = line.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        let seconds = seconds.parse().ok()?;
        Some(Unit { name: name.into(), seconds, hash: hash.into(), externs: externs.into() })
    };
    let text = fs::read_to_string(log)?;
    text.lines().map(|line| unit(line).with_context(|| format!("cannot read `{line}`"))).collect()
}

/// The slowest series of units in which each needs the one before. More jobs run other units beside
/// it, but shorten it only where rustc uses threads or a unit starts on another's metadata.
pub fn critical_chain(units: &[Unit]) -> Vec<&Unit> {
    slowest_chain(units, &|_| true)
}

fn slowest_chain<'u>(units: &'u [Unit], may_end: &dyn Fn(&Unit) -> bool) -> Vec<&'u Unit> {
    let chains = units.iter().filter(|unit| may_end(unit)).map(|last| {
        let mut chain = slowest_chain(units, &|needed| last.externs.contains(&needed.hash));
        chain.push(last);
        chain
    });
    chains.max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default()
}

/// The CPU time of some units.
pub fn total(units: &[&Unit]) -> f64 {
    units.iter().map(|unit| unit.seconds).sum()
}

#[cfg(test)]
mod tests {
    use super::{Unit, critical_chain};

    #[test]
    fn the_chain_follows_the_slowest_series_and_not_the_slowest_unit() {
        let unit = |name: &str, seconds, externs: &str| Unit {
            name: name.into(),
            seconds,
            hash: format!("-{name}"),
            externs: externs.into(),
        };
        // A unit that starts on another's metadata may end before it, as `c` does.
        let units =
            [unit("b", 3.0, ""), unit("c", 2.0, "-a"), unit("a", 2.0, ""), unit("d", 1.0, "-b-c")];
        let names: Vec<&str> = critical_chain(&units).iter().map(|unit| &*unit.name).collect();
        assert_eq!(names, ["a", "c", "d"]);
    }
}
