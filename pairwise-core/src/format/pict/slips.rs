//! Slips of typing that PICT's syntax reads, without complaint, as something else.

use crate::format::number::Number;
use crate::format::reader::Reader;
use crate::format::text::{Piece, quote};
use crate::{Diagnostic, Kind};

/// The commas of Chinese, Japanese and Arabic keyboards.
pub(in crate::format) const OTHER_COMMAS: [char; 5] = ['，', '、', '﹐', '､', '،'];

/// Objects to a line that goes on with the values of the one above, and to a colon inside a value
/// that would end a name. `line` is a parameter's, and `above` is the one before it.
pub(super) fn check_line(
    reader: &mut Reader,
    above: Option<Piece>,
    line: Piece,
) -> Result<(), Diagnostic> {
    let separator = reader.options.value_separator;
    let name = line.text.split([':', separator]).next().unwrap_or_default().trim();
    // As in `10:30` and `http://`, and unlike `OS: Linux`.
    let has_tight_colon = |line: Piece| {
        line.text.split_once(':').is_some_and(|(_, rest)| !rest.starts_with(char::is_whitespace))
    };
    let is_spaced = |line: Piece| line.text.contains(&format!("{separator} "));
    let is_wrapped = above.filter(|above| above.text.contains(':')).is_some_and(|above| {
        let goes_on = above.text.ends_with(separator)
            || indent(reader.source, line) > indent(reader.source, above);
        if line.text.contains(':') {
            let has_colon_in_value = above.text.matches(':').count() > 1;
            return (goes_on || has_colon_in_value && is_spaced(line))
                && has_tight_colon(line)
                && !has_tight_colon(above);
        }
        // `Name,a,b` stands apart from a list such as `x, y` by having no spaces.
        let stands_apart = is_spaced(above) && !is_spaced(line) && Number::parse(name).is_none();
        line.text.contains(separator) && (goes_on || !stands_apart)
    });
    let head = line.text.split(':').next().unwrap_or_default();
    let message = if is_wrapped {
        format!(
            "this line would be a parameter named {}; put all of a parameter's values on one \
             line, or follow its name with `: `",
            quote(name)
        )
    } else if has_tight_colon(line) && head.contains(separator) && !line.text.starts_with('"') {
        format!(
            "the first `:` ends a name, so this parameter would be named {}; follow its name \
             with `: `",
            quote(head)
        )
    } else {
        return Ok(());
    };
    reader.object(line.error(Kind::Model, message))
}

fn indent(source: Piece, line: Piece) -> usize {
    let before = source.before(line.start - source.start).text;
    before.chars().rev().take_while(|&c| c.is_whitespace() && !matches!(c, '\n' | '\r')).count()
}

/// Objects to a value that is likely two, with another mark than the comma between them.
pub(super) fn check_value(
    reader: &mut Reader,
    value: Piece,
    is_only_value: bool,
) -> Result<(), Diagnostic> {
    if reader.options.value_separator != ',' {
        return Ok(());
    }
    let Some(mark) = stray_separator(value, is_only_value) else { return Ok(()) };
    let message = format!(
        "values are separated by `,`, so this {} is part of one; write `,`, or make `@quoted` the \
         first line and put the value in double quotes",
        quote(mark.text)
    );
    reader.object(mark.error(Kind::Model, message))
}

/// The first mark in a value that was likely meant to end it.
pub(in crate::format) fn stray_separator(value: Piece, is_only_value: bool) -> Option<Piece> {
    let mut brackets = 0;
    for (offset, character) in value.text.char_indices() {
        let is_separator = match character {
            '(' | '（' | '[' | '「' => {
                brackets += 1;
                false
            }
            ')' | '）' | ']' | '」' => {
                brackets -= 1;
                false
            }
            ';' | '；' | '\t' => is_only_value && offset + character.len_utf8() < value.text.len(),
            _ => !character.is_ascii() && OTHER_COMMAS.contains(&character),
        };
        // A value that is only the mark is a test of that mark.
        if is_separator && brackets <= 0 && value.text.len() > character.len_utf8() {
            return Some(value.after(offset).before(character.len_utf8()));
        }
    }
    None
}

/// Objects to `1,000` in a list whose other commas have a space after them.
pub(super) fn check_thousands(reader: &mut Reader, values: Piece) -> Result<(), Diagnostic> {
    if reader.options.value_separator != ',' || !values.text.contains(", ") {
        return Ok(());
    }
    let bytes = values.text.as_bytes();
    for (comma, _) in values.text.match_indices(",0") {
        let digits = bytes[comma + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 3 && bytes[..comma].last().is_some_and(u8::is_ascii_digit) {
            let message =
                "this comma ends a value; write the number without it, or put a space after it";
            return reader.object(values.after(comma).before(1).error(Kind::Model, message));
        }
    }
    Ok(())
}
