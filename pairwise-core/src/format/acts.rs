//! The text format of NIST's ACTS.

use std::collections::HashMap;

use super::number::Number;
use super::pict::stray_separator;
use super::reader::{Declaration, Reader, group, strength};
use super::rows::{closing_quote, read_headless, read_table};
use super::rules::{Dialect, Parser};
use super::text::{Piece, differ_only_in_case, quote};
use crate::error::did_you_mean;
use crate::{Diagnostic, Kind, RequiredRow, Value, limits};

const SECTIONS: [&str; 6] = ["System", "Parameter", "Relation", "Constraint", "Test Set", "Misc"];

/// Room for the largest test set, and for all that may come before it.
const MOST_LINES: usize = 2 * limits::ROWS;

pub(super) fn is_acts(text: &str) -> bool {
    text.contains('[') && Piece::whole(text).lines().any(|line| section(line) == Some("Parameter"))
}

fn section(line: Piece) -> Option<&'static str> {
    let name = line.inside('[', ']')?.trim().text;
    SECTIONS.into_iter().find(|section| section.eq_ignore_ascii_case(name))
}

pub(super) fn read(reader: &mut Reader) -> Result<(), Diagnostic> {
    let sections = sections(reader.source)?;
    let lines = |name| sections.get(name).map_or(&[][..], Vec::as_slice);
    reader.options.case_sensitive |= needs_case(lines("Parameter"));
    for &line in lines("Parameter") {
        let outcome = read_parameter(reader, line);
        reader.recover(outcome)?;
    }
    if reader.has_errors() || reader.model.parameters.is_empty() {
        return Ok(());
    }
    for &line in lines("Relation") {
        let outcome = read_relation(reader, line);
        reader.recover(outcome)?;
    }
    Parser::new(reader, Dialect::Acts).read_lines(lines("Constraint"))?;
    read_test_set(reader, lines("Test Set"))
}

/// The lines of each section. Any before the first section are a title.
fn sections(source: Piece<'_>) -> Result<HashMap<&'static str, Vec<Piece<'_>>>, Diagnostic> {
    let mut sections: HashMap<_, Vec<_>> = HashMap::new();
    let mut current = "System";
    for (index, line) in source.lines().filter(|line| !line.text.starts_with("--")).enumerate() {
        if index == MOST_LINES {
            let message = format!("the model has over the limit of {MOST_LINES} lines");
            return Err(line.error(Kind::Limit, message));
        } else if let Some(name) = section(line) {
            current = name;
        } else if let Some(name) = line.inside('[', ']') {
            let hint = did_you_mean(name.text, SECTIONS);
            let message = format!("ACTS has no section {}{hint}", quote(name.text));
            return Err(line.error(Kind::Model, message));
        } else {
            sections.entry(current).or_default().push(line);
        }
    }
    Ok(sections)
}

/// Whether letter case alone tells two parameters apart, or two values of one, as it may in ACTS.
fn needs_case(lines: &[Piece]) -> bool {
    let mut names = Vec::new();
    for line in &lines[..lines.len().min(limits::PARAMETERS)] {
        let Some((head, list)) = line.split_once(':') else { continue };
        names.push(name_and_type(head).0.text);
        let (values, mut value_names) = (listed_values(list), Vec::new());
        for value in &values {
            value_names.push(value.name.as_str());
        }
        if differ_only_in_case(&value_names) {
            return true;
        }
    }
    differ_only_in_case(&names)
}

fn name_and_type(head: Piece) -> (Piece, Option<Piece>) {
    match head.text.rfind('(').and_then(|open| Some((open, head.after(open).inside('(', ')')?))) {
        Some((open, kind)) => (head.before(open).trim(), Some(kind.trim())),
        None => (head, None),
    }
}

/// Reads `Name (type) : a, [base], c ; invalid`.
fn read_parameter(reader: &mut Reader, line: Piece) -> Result<(), Diagnostic> {
    let (head, values) = line.split_once(':').ok_or_else(|| {
        line.error(Kind::Model, "expected a parameter, such as `OS (enum) : Linux, macOS`")
    })?;
    let (name, kind) = name_and_type(head);
    let mut declaration = Declaration::new(name.text.to_owned(), name);
    let is_numeric = kind.map(is_numeric).transpose()?;
    declaration.is_text = is_numeric == Some(false);
    let values = listed_values(values);
    if values.len() > limits::VALUES {
        return Err(declaration.too_many_values());
    }
    for &ListedValue { origin, ref name, is_base, is_invalid } in &values {
        if let Some(mark) = stray_separator(origin, false).filter(|_| !origin.text.contains('"')) {
            let message = format!(
                "values are separated by `,`, so this {} is part of one; write `,`, or put the value in double quotes",
                quote(mark.text)
            );
            reader.object(mark.error(Kind::Model, message))?;
        }
        if is_numeric == Some(true) && Number::parse(name).is_none() {
            return Err(origin.error(Kind::Model, format!("{} is not a number", quote(name))));
        }
        reader.add_value(
            &mut declaration,
            Value { is_invalid, is_base, ..name.as_str().into() },
            origin,
        )?;
    }
    reader.add_parameter(declaration)
}

struct ListedValue<'t> {
    origin: Piece<'t>,
    name: String,
    is_base: bool,
    is_invalid: bool,
}

/// Splits `a, [base], "b, c" ; invalid`. As in CSV, a quote inside quotes is doubled. It stops at one
/// value past the limit.
fn listed_values(mut rest: Piece<'_>) -> Vec<ListedValue<'_>> {
    let (mut values, mut is_invalid) = (Vec::new(), false);
    while !rest.trim().text.is_empty() && values.len() <= limits::VALUES {
        rest = rest.trim();
        let opening = usize::from(rest.text.starts_with('['));
        let is_quoted = rest.text[opening..].starts_with('"');
        let mut length = if is_quoted { closing_quote(rest.text, opening).unwrap_or(0) } else { 0 };
        while length < rest.text.len() && !matches!(rest.text.as_bytes()[length], b',' | b';') {
            length += 1;
        }
        let origin = rest.before(length).trim();
        let base = origin.inside('[', ']');
        let written = base.unwrap_or(origin).trim();
        let name = match written.inside('"', '"') {
            Some(inner) => inner.text.replace("\"\"", "\""),
            None => written.text.to_owned(),
        };
        if !origin.text.is_empty() {
            values.push(ListedValue { origin, name, is_base: base.is_some(), is_invalid });
        }
        is_invalid |= rest.text[length..].starts_with(';');
        rest = rest.after((length + 1).min(rest.text.len()));
    }
    values
}

fn is_numeric(kind: Piece) -> Result<bool, Diagnostic> {
    match kind.text.to_ascii_lowercase().as_str() {
        "int" | "integer" | "number" | "range" => Ok(true),
        "enum" | "bool" | "boolean" => Ok(false),
        _ => {
            let message =
                format!("{} is not a type; write `enum`, `int` or `boolean`", quote(kind.text));
            Err(kind.error(Kind::Model, message))
        }
    }
}

/// Reads `R1 : (A, B, C, 3)`.
fn read_relation(reader: &mut Reader, line: Piece) -> Result<(), Diagnostic> {
    let list = line.split_once(':').map_or(line, |(_, list)| list);
    let (names, order) =
        list.inside('(', ')').and_then(|list| list.rsplit_once(',')).ok_or_else(|| {
            line.error(Kind::Model, "expected a relation, such as `R1 : (A, B, C, 3)`")
        })?;
    let parameters = reader.parameters(names, ',')?;
    reader.add_group(group(parameters, Some(strength(order)?)), line.range());
    Ok(())
}

/// Reads rows to keep. As in ACTS, one that breaks a constraint is dropped.
fn read_test_set(reader: &mut Reader, lines: &[Piece]) -> Result<(), Diagnostic> {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Ok(()) };
    let text = reader.source.slice(first.start..last.end());
    let (model, options) = (&reader.model, &reader.options);
    // ACTS writes a header, and NIST's coverage tool writes none.
    let has_header = first.split(',').iter().all(|cell| reader.find(cell.text).is_some());
    let table = match read_headless(text, model, options) {
        Ok(table)
            if !has_header && table.rows.first().is_some_and(|row| row.misfits.is_empty()) =>
        {
            table
        }
        headless => read_table(text, model, options).or(headless)?,
    };
    for column in table.extra_columns {
        reader.recover(Err(column.misfit))?;
    }
    for row in table.rows {
        row.misfits.into_iter().try_for_each(|misfit| reader.recover(Err(misfit)))?;
        reader.add_required(RequiredRow { cells: row.cells, is_optional: true }, row.origin);
    }
    Ok(())
}
