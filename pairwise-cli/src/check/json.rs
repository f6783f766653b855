//! The findings, for a program. docs/checking.md describes each field.

use std::io::{self, Write};

use pairwise_core::{Choice, Profile, Violation};
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::wording::percent;

/// Writes the long lists an entry at a time, as each entry repeats names of any length.
pub fn write(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let analysis = &findings.analysis;
    let coverage = &analysis.asked.coverage;
    let redundant = analysis.redundant.iter().map(|&row| findings.line(row));
    writeln!(out, "{{")?;
    for (name, value) in [
        ("ok", json!(findings.is_complete())),
        ("valid", json!(coverage.violations.is_empty())),
        ("complete", json!(findings.missing_count() == 0)),
        ("rows", json!(findings.rows.len())),
        ("coverage", share(&analysis.asked)),
        ("next", json!(analysis.next.as_ref().map(share))),
        ("redundant_lines", Value::from_iter(redundant)),
    ] {
        writeln!(out, "  \"{name}\": {value},")?;
    }
    list("missing", coverage.missing.iter().map(|cells| values(findings, cells)), out)?;
    writeln!(out, ",")?;
    list("violations", coverage.violations.iter().map(|each| violation(findings, each)), out)?;
    writeln!(out, "\n}}")
}

fn list(name: &str, entries: impl Iterator<Item = Value>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "  \"{name}\": [")?;
    let mut is_empty = true;
    for entry in entries {
        write!(out, "{}\n    {entry}", if is_empty { "" } else { "," })?;
        is_empty = false;
    }
    write!(out, "{}]", if is_empty { "" } else { "\n  " })
}

fn share(profile: &Profile) -> Value {
    let (covered, feasible) = (profile.coverage.covered, profile.coverage.feasible);
    json!({
        "strength": profile.strength,
        "covered": covered,
        "feasible": feasible,
        "percent": percent(covered, feasible),
    })
}

fn violation(findings: &Findings, violation: &Violation) -> Value {
    let rule = violation.constraint.map(|index| findings.rule(index));
    json!({
        "line": findings.line(violation.row),
        "constraint": rule.map(|rule| json!({ "line": rule.line, "text": rule.text })),
        "values": values(findings, &findings.culprits(violation)),
    })
}

fn values(findings: &Findings, cells: &[Choice]) -> Value {
    let entry = |&(parameter, value): &Choice| {
        let parameter = &findings.model().parameters[parameter];
        (parameter.name.as_str(), parameter.values[value].name.as_str())
    };
    cells.iter().map(entry).collect()
}
