//! What the command must know of a text before it reads it as a model.

use super::number::Number;
use super::text::Piece;
use super::{acts, dimacs, pict};

/// The part of a text that PICT would take for parameters, or `None` if it is ACTS or DIMACS.
pub fn declarations(text: &str) -> Option<&str> {
    let whole = Piece::whole(text);
    if dimacs::is_dimacs(whole) || acts::is_acts(text) {
        return None;
    }
    // A spreadsheet's line such as `sep=;` or `Size;<5;10;` only ends as a rule does.
    let is_row = |line: &str| line.split_once(';').is_some_and(|(first, _)| !first.contains('['));
    let lines = whole.lines().filter(|line| !line.text.starts_with(['#', '"']));
    let mut lines = lines.filter(|line| !is_row(line.text));
    let first_rule = lines.find(|&line| pict::is_submodel(line) || pict::starts_rules(line));
    Some(&text[..first_rule.map_or(text.len(), |line| line.start)])
}

/// Whether a rule compares a value of this name as a number.
pub fn is_number(name: &str) -> bool {
    Number::parse(name).is_some()
}
