//! The findings, for a person.

use pairwise_core::{Choice, Violation};

use crate::findings::{Findings, Rule};
use crate::wording::{LONGEST_NAME, abridged, clause, count, grouped, printable};

/// Each list stops after `most` entries.
pub fn render(findings: &Findings, most: usize) -> String {
    let mut paragraphs = vec![summary(findings)];
    paragraphs.extend(broken_rows(findings, most));
    paragraphs.extend(missing(findings, most));
    paragraphs.extend(redundant(findings, most));
    printable(&(paragraphs.join("\n\n") + "\n"))
}

fn summary(findings: &Findings) -> String {
    let analysis = &findings.analysis;
    let mut lines = vec![format!("{}: {}", count(findings.rows.len(), "row"), findings.verdict())];
    for profile in [&analysis.asked].into_iter().chain(&analysis.next) {
        lines.push(format!("  strength {}: {}", profile.strength, findings.share(profile)));
    }
    lines.extend(findings.skipped_strength().map(|next| {
        format!("  strength {next}: too large to measure quickly; ask with `--strength {next}`")
    }));
    lines.join("\n")
}

fn broken_rows(findings: &Findings, most: usize) -> Option<String> {
    let rows = findings.broken_rows().count();
    let heading = clause(rows, "row", "breaks a rule, and covers", "break a rule, and cover");
    let violations = &findings.analysis.asked.coverage.violations;
    let entry = |violation: &Violation| {
        let rule = match violation.constraint.map(|index| findings.rule(index)) {
            Some(Rule { place, text, .. }) => format!("{place}: {text}"),
            None => "no row may hold two invalid values".to_owned(),
        };
        let values = describe(findings, &findings.culprits(violation));
        format!("line {}: {values}\n    {rule}", findings.line(violation.row))
    };
    list(&format!("{heading} nothing"), violations.iter().map(entry), violations.len() as u64, most)
}

fn missing(findings: &Findings, most: usize) -> Option<String> {
    let (asked, total) = (&findings.analysis.asked, findings.missing_count());
    let heading = clause(total, &findings.noun(asked), "is missing", "are missing");
    let entries = asked.coverage.missing.iter().map(|cells| describe(findings, cells));
    let strength =
        if asked.strength == 2 { String::new() } else { format!(" -t {}", asked.strength) };
    let help =
        format!("`pairwise generate MODEL{strength} --include ROWS` adds the rows they need");
    list(&heading, entries, total, most).map(|list| format!("{list}\nhelp: {help}"))
}

fn describe(findings: &Findings, cells: &[Choice]) -> String {
    let cell = |&cell: &Choice| abridged(&findings.model().describe(&[cell]), LONGEST_NAME);
    Vec::from_iter(cells.iter().map(cell)).join(", ")
}

fn redundant(findings: &Findings, most: usize) -> Option<String> {
    let rows = &findings.analysis.redundant;
    let (one, several) = ("adds nothing", "add nothing, and can all be removed together");
    let heading = clause(rows.len(), "row", one, several);
    let entries = rows.iter().map(|&row| format!("line {}", findings.line(row)));
    list(&heading, entries, rows.len() as u64, most)
}

fn list(
    heading: &str,
    entries: impl Iterator<Item = String>,
    total: u64,
    most: usize,
) -> Option<String> {
    let mut lines: Vec<String> = entries.take(most).collect();
    match total - lines.len() as u64 {
        0 => {}
        rest if lines.len() < 10_000 => lines.push(format!("and {} more (`--all`)", grouped(rest))),
        rest => lines.push(format!("and {} more", grouped(rest))),
    }
    (total > 0).then(|| format!("{heading}:\n  {}", lines.join("\n  ")))
}
