//! The findings, for a program. docs/checking.md describes each field.

use pairwise_core::{Profile, Violation};
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::wording::percent;

pub fn render(findings: &Findings) -> String {
    let analysis = &findings.analysis;
    let coverage = &analysis.asked.coverage;
    let violations = coverage.violations.iter().map(|each| violation(findings, each));
    let missing = coverage.missing.iter().map(|cells| values(findings, cells));
    let redundant = analysis.redundant.iter().map(|&row| findings.line(row));
    let all = json!({
        "ok": findings.is_complete(),
        "valid": coverage.violations.is_empty(),
        "complete": findings.missing_count() == 0,
        "rows": findings.rows.len(),
        "coverage": share(&analysis.asked),
        "next": analysis.next.as_ref().map(share),
        "missing": Value::from_iter(missing),
        "violations": Value::from_iter(violations),
        "redundant_lines": Value::from_iter(redundant),
    });
    format!("{all:#}\n")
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

fn values(findings: &Findings, cells: &[(usize, usize)]) -> Value {
    let entry = |&(parameter, value): &(usize, usize)| {
        let parameter = &findings.model().parameters[parameter];
        (parameter.name.as_str(), parameter.values[value].name.as_str())
    };
    cells.iter().map(entry).collect()
}
