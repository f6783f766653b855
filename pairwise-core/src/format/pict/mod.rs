//! The model language of Microsoft's PICT: parameters, then sub-models, then constraints.

mod parameter;
mod slips;
mod spreadsheet;

use super::reader::{Reader, group, strength};
use super::rules::{Dialect, Parser, STATEMENTS};
use super::text::Piece;
use crate::{Diagnostic, Kind};
pub(super) use parameter::without_weight;
pub(super) use slips::stray_separator;
pub(super) use spreadsheet::is_other_separator;

/// The line that makes letter case matter, as PICT's `/c` does.
pub(super) const CASE_SENSITIVE: &str = "@case-sensitive";
/// The line after which a name or a value may be a string in double quotes.
pub(super) const QUOTED: &str = "@quoted";

/// Room for every row of a spreadsheet, blank or not. The limit on parameters is met long before.
const MOST_DECLARATIONS: usize = 1 << 21;

pub(super) fn read(reader: &mut Reader) -> Result<(), Diagnostic> {
    let source = reader.source;
    let mut lines = source.lines().filter(|line| !line.text.starts_with('#')).peekable();
    lines.next_if(spreadsheet::is_separator_hint);
    let mut has_quotes = false;
    while let Some(line) = lines.next_if(|line| matches!(line.text, CASE_SENSITIVE | QUOTED)) {
        has_quotes |= line.text == QUOTED;
        reader.options.case_sensitive |= line.text == CASE_SENSITIVE;
    }
    let is_parameter = |&line: &Piece| {
        has_quotes && line.text.starts_with('"') || !is_submodel(line) && !starts_rules(line)
    };
    let declarations = std::iter::from_fn(|| lines.next_if(is_parameter));
    read_parameters(reader, declarations.take(MOST_DECLARATIONS).collect(), has_quotes)?;
    if let Some(line) =
        lines.peek().filter(|_| reader.model.parameters.is_empty() && !reader.has_errors())
    {
        return Err(line.error(Kind::Model, "parameters go above the sub-models and constraints"));
    }
    // A rule about a parameter that could not be read would only repeat its error.
    if reader.has_errors() {
        return Ok(());
    }
    while let Some(line) = lines.next_if(|&line| !starts_rules(line)) {
        let outcome = read_submodel(reader, line);
        reader.recover(outcome)?;
    }
    match lines.next() {
        Some(first) => Parser::new(reader, Dialect::Pict)
            .read_statements(source.after(first.start - source.start)),
        None => Ok(()),
    }
}

fn read_parameters(
    reader: &mut Reader,
    lines: Vec<Piece>,
    has_quotes: bool,
) -> Result<(), Diagnostic> {
    if reader.options.value_separator == ',' && spreadsheet::has_only_semicolons(&lines) {
        reader.options.value_separator = ';';
    }
    let lines = spreadsheet::unpadded(lines, reader.options.value_separator);
    if !has_quotes {
        spreadsheet::check_separator(&lines, reader.options.value_separator)?;
    }
    let mut above = None;
    for line in lines {
        let outcome = slips::check_line(reader, above.replace(line), line)
            .and_then(|()| parameter::read(reader, line, has_quotes));
        reader.recover(outcome)?;
    }
    Ok(())
}

pub(super) fn is_submodel(line: Piece) -> bool {
    line.text.starts_with('{') && line.text.contains('}')
}

/// Whether the rules start on this line. `Iface: eth[0]` and `IsPositive: yes, no` are parameters.
pub(super) fn starts_rules(line: Piece) -> bool {
    const RULE_MARKS: [char; 4] = ['=', '<', '>', '{'];
    let mut rest = line.text;
    while let Some(after) = ["IF", "NOT", "("].iter().find_map(|word| strip_word(rest, word)) {
        rest = after;
    }
    if rest.is_empty() || rest.starts_with('[') {
        return true;
    }
    if let Some((head, _)) = line.text.split_once(':')
        && !head.contains('"')
        && head.rfind('[') <= head.rfind(']')
    {
        return false;
    }
    let is_function = |name| strip_word(rest, name).is_some_and(|after| after.starts_with('('));
    let is_statement = |name| strip_word(line.text, name).is_some();
    // In `Name, a, b` a name has no `=` or `<`. A line that has, such as `IF OS = "x" THEN ...`, is a
    // rule whose square brackets were forgotten.
    let name = line.text.split([':', ',']).next().unwrap_or_default();
    let (has_keyword, has_end) = (rest.len() < line.text.len(), line.text.ends_with(';'));
    ["IsNegative", "IsPositive"].into_iter().any(is_function)
        || STATEMENTS.into_iter().any(is_statement)
        || (has_keyword || has_end) && name.contains(RULE_MARKS)
        || has_end && name.contains('[')
}

fn strip_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| rest.trim_start())
}

/// Reads `{ A, B, C } @ 2`.
fn read_submodel(reader: &mut Reader, line: Piece) -> Result<(), Diagnostic> {
    let malformed = |message| line.error(Kind::Model, message);
    let (names, order) =
        line.strip_prefix('{').and_then(|rest| rest.split_once('}')).ok_or_else(|| {
            malformed("expected a sub-model or a constraint; parameters go above the sub-models")
        })?;
    if names.text.is_empty() {
        return Err(malformed("the sub-model names no parameter"));
    }
    let order = match order.strip_prefix('@') {
        Some(order) => Some(strength(order.trim())?),
        None if order.text.is_empty() => None,
        None => return Err(order.error(Kind::Model, "expected `@` and a strength, or nothing")),
    };
    let separator = reader.options.value_separator;
    let parameters = reader.parameters(names, ',').or_else(|_| reader.parameters(names, separator));
    let parameters = parameters.map_err(|error| Diagnostic { kind: Kind::Model, ..error })?;
    reader.add_submodel(group(parameters, order), line.range());
    Ok(())
}
