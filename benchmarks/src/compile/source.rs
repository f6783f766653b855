//! Writes a model as Rust tests, in each of the ways that the compile benchmark compares.

use anyhow::{Result, bail};
use pairwise_core::{Condition, Model, Row};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    ByHand,
    Pairwise,
    Rstest,
    TestCase,
}

/// A function of the model's value indices, and one test for each row. Only [`Style::Pairwise`]
/// finds the rows itself.
pub fn tests(style: Style, name: &str, model: &Model, rows: &[Row]) -> Result<String> {
    let columns = 0..model.parameters.len();
    let marker = if style == Style::Rstest { "#[case] " } else { "" };
    let arguments = joined(columns.clone().map(|p| format!("{marker}p{p}: u32")), ", ");
    let sum = joined(columns.clone().map(|p| format!("p{p}")), " + ");
    let function = format!("fn {name}({arguments}) {{\n    assert!({sum} < 1000);\n}}\n");
    let each_row = |line: &dyn Fn(String, String) -> String| {
        let label =
            |row: &Row| joined(row.iter().enumerate().map(|(p, v)| format!("p{p}_{v}")), "__");
        joined(rows.iter().map(|row| line(label(row), joined(row, ", "))), "\n")
    };
    Ok(match style {
        Style::ByHand => {
            let tests = each_row(&|label, values| {
                format!("#[test] fn {label}() {{ super::{name}({values}) }}")
            });
            format!("{function}mod {name} {{\n{tests}\n}}\n")
        }
        Style::Pairwise => {
            let list = |p: usize| {
                format!("p{p} = [{}]", joined(0..model.parameters[p].values.len(), ", "))
            };
            let mut options: Vec<String> = columns.map(list).collect();
            for constraint in &model.constraints {
                options.push(format!("constraint = {}", expression(constraint)?));
            }
            format!("#[pairwise::pairwise({})]\n{function}", options.join(", "))
        }
        Style::Rstest => {
            format!(
                "#[rstest::rstest]\n{}\n{function}",
                each_row(&|label, values| format!("#[case::{label}({values})]"))
            )
        }
        Style::TestCase => {
            format!(
                "{}\n{function}",
                each_row(&|label, values| format!(
                    "#[test_case::test_case({values}; \"{label}\")]"
                ))
            )
        }
    })
}

fn expression(condition: &Condition) -> Result<String> {
    let chain = |parts: &[Condition], operator, empty: &str| {
        let parts = parts.iter().map(expression).collect::<Result<Vec<_>>>()?;
        Ok(if parts.is_empty() { empty.to_owned() } else { format!("({})", parts.join(operator)) })
    };
    match condition {
        Condition::In { parameter, values } => match values[..] {
            [only] => Ok(format!("(p{parameter} == {only})")),
            _ => Ok(format!("[{}].contains(&p{parameter})", joined(values, ", "))),
        },
        Condition::Not(inner) => Ok(format!("!{}", expression(inner)?)),
        Condition::All(parts) => chain(parts, " && ", "true"),
        Condition::Any(parts) => chain(parts, " || ", "false"),
        _ => {
            bail!(
                "the compile benchmark takes no model with ELSE, arithmetic or compared parameters"
            )
        }
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
