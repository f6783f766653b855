//! `--report`: one page with no script, which loads nothing. Maud escapes all that is put in it.

mod curve;
mod heat_map;
mod lists;
mod overview;
mod rows;

use std::path::{self, Path, PathBuf};

use clap::Args;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use pairwise_core::{Effort, Options, Strength, Suite};

use crate::findings::Findings;
use crate::input::ModelFile;
use crate::message::Failure;
use crate::source::is_stdio;
use crate::{output, progress};

/// Checked rows are compared with a generated suite, unless it takes more combinations than this.
const MOST_TO_GENERATE: u64 = 20_000_000;
/// Past this many combinations, that suite is only built and not shrunk.
const MOST_TO_SHRINK: u64 = 1_000_000;

#[derive(Args)]
#[group(id = "reporting")]
pub struct Arguments {
    /// Also write a page that shows the rows and what they cover
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Arguments {
    /// `others` are the files that the command reads or writes, whether or not they exist yet.
    pub fn check_writable(&self, others: &[&Path]) -> Result<(), Failure> {
        let Some(path) = &self.report else { return Ok(()) };
        if is_stdio(path) {
            return Err("`--report` needs a file, as standard output is in use".to_owned().into());
        }
        if others.iter().any(|other| path::absolute(other).ok() == path::absolute(path).ok()) {
            return Err(format!("the report would overwrite `{}`", path.display()).into());
        }
        output::check_writable(path, others)
    }

    pub fn write_generated(&self, file: &ModelFile, suite: &Suite) -> Result<(), Failure> {
        let Some(path) = &self.report else { return Ok(()) };
        let findings = Findings::new(file, &suite.rows, &[], None, Strength::Of(suite.strength))?;
        write(path, &findings, Some(suite))
    }

    pub fn write_checked(&self, findings: &Findings) -> Result<(), Failure> {
        let Some(path) = &self.report else { return Ok(()) };
        let asked = &findings.analysis.asked;
        let size = asked.coverage.feasible;
        let effort = if size > MOST_TO_SHRINK { Effort::Fast } else { Effort::Normal };
        let strength = Strength::Of(asked.strength);
        let options = Options::default().with_strength(strength).with_effort(effort);
        let generate = || progress::generate(findings.model(), &options).ok();
        write(path, findings, (size <= MOST_TO_GENERATE).then(generate).flatten().as_ref())
    }
}

/// `suite` is the rows themselves if they were generated, and otherwise one to compare them with.
fn write(path: &Path, findings: &Findings, suite: Option<&Suite>) -> Result<(), Failure> {
    let strength = Strength::Of(findings.analysis.asked.strength);
    let exclusions = progress::during("listing what the constraints rule out", |_| {
        pairwise_core::exclusions(findings.model(), findings.rows, strength)
    });
    let exclusions = exclusions.map_err(|error| findings.file.failure(&error))?;
    let body = html! {
        (overview::render(findings, suite))
        (lists::problems(findings))
        (curve::render(findings))
        (heat_map::render(findings))
        (rows::render(findings, suite))
        (lists::exclusions(findings, &exclusions))
        (lists::model(findings))
    };
    let page = page(file_name(&findings.file.source.name), &body);
    output::write_file(path, page.into_string().as_bytes())
}

fn page(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) ": test coverage" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by pairwise " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

/// A report is sent on, so it leaves out the folders of its author's machine.
fn file_name(path: &str) -> &str {
    path.rsplit(path::is_separator).next().unwrap_or(path)
}
