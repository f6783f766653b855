//! One line of a PICT model's first section: `Name @ 3: a | alias, ~invalid, heavy (5), <Other>`.

use super::slips;
use super::spreadsheet::{check_row, not_a_parameter};
use crate::format::number::Number;
use crate::format::reader::{Declaration, Reader, strength};
use crate::format::rules::{string_length, unescape};
use crate::format::text::{Piece, quote};
use crate::{Diagnostic, Kind, Value};

pub(super) fn read(reader: &mut Reader, line: Piece, has_quotes: bool) -> Result<(), Diagnostic> {
    let separator = reader.options.value_separator;
    let syntax = Syntax { has_quotes };
    let (head, values) = match syntax.split_once(line, ':') {
        Some(parts) => parts,
        None => {
            let parts = syntax.split_once(line, separator);
            let (head, values) = parts.ok_or_else(|| not_a_parameter(line, separator))?;
            check_row(head, values, separator, has_quotes)?;
            (head, values)
        }
    };
    let mut declaration = syntax.declaration(head)?;
    if !syntax.is_quoted(values) {
        slips::check_thousands(reader, values)?;
    }
    for origin in syntax.split(values, separator) {
        if let Some(other) = origin.inside('<', '>').and_then(|name| reader.find(name.text)) {
            declaration.is_text |= reader.is_text[other];
            for value in reader.model.parameters[other].values.clone() {
                reader.add_value(&mut declaration, value, origin)?;
            }
        } else {
            if !syntax.is_quoted(origin) {
                slips::check_value(reader, origin, origin.text == values.text)?;
            }
            let value = syntax.value(reader, &mut declaration, origin)?;
            reader.add_value(&mut declaration, value, origin)?;
        }
    }
    reader.add_parameter(declaration)
}

/// How a line is split. Under `@quoted`, a separator in double quotes does not count.
#[derive(Clone, Copy)]
struct Syntax {
    has_quotes: bool,
}

impl Syntax {
    /// Splits at the first separator that is not in quotes.
    fn split_once(self, piece: Piece, separator: char) -> Option<(Piece, Piece)> {
        if !self.has_quotes {
            return piece.split_once(separator);
        }
        let mut offset = 0;
        loop {
            offset += piece.text[offset..].find([separator, '"'])?;
            if piece.text[offset..].starts_with(separator) {
                return Some(piece.around(offset, separator));
            }
            offset += string_length(&piece.text[offset..], b'"')?;
        }
    }

    fn split(self, piece: Piece<'_>, separator: char) -> impl Iterator<Item = Piece<'_>> {
        let mut rest = Some(piece);
        std::iter::from_fn(move || {
            let whole = rest.take()?;
            let Some((first, others)) = self.split_once(whole, separator) else {
                return Some(whole);
            };
            rest = Some(others);
            Some(first)
        })
    }

    fn is_quoted(self, piece: Piece) -> bool {
        self.has_quotes && piece.text.contains('"')
    }

    fn name(self, piece: Piece) -> Result<String, Diagnostic> {
        if !self.is_quoted(piece) {
            Ok(piece.text.to_owned())
        } else if piece.text.starts_with('"')
            && string_length(piece.text, b'"') == Some(piece.text.len())
        {
            Ok(unescape(piece)?.into_owned())
        } else {
            let message = format!("{} is not one whole string in double quotes", quote(piece.text));
            Err(piece.error(Kind::Model, message))
        }
    }

    fn declaration(self, head: Piece) -> Result<Declaration, Diagnostic> {
        let is_order = |text: &str| Number::parse(text).is_some() || text == "all";
        let (name, order) = match self.split_once(head, '@') {
            Some((name, order)) if is_order(order.text) => (name, Some(strength(order)?)),
            Some((name, Piece { text: "none", .. })) => (name, Some(crate::Strength::Of(0))),
            _ => (head, None),
        };
        let mut declaration = Declaration::new(self.name(name)?, name);
        declaration.parameter.strength = order;
        declaration.parameter.is_result = name.text.starts_with('$');
        Ok(declaration)
    }

    fn value(
        self,
        reader: &Reader,
        declaration: &mut Declaration,
        origin: Piece,
    ) -> Result<Value, Diagnostic> {
        let (names, weight) = without_weight(origin).unwrap_or((origin, 1));
        let marked = names.strip_prefix(reader.options.invalid_prefix).map(Piece::trim);
        let mut names = self.split(marked.unwrap_or(names), reader.options.alias_separator);
        let first = names.next().unwrap_or(origin);
        declaration.is_text |= self.is_quoted(first) && marked.is_none();
        // This many aliases are already over the limit on a model's memory, which is then reported.
        let aliases = names.take(1 << 21).map(|alias| self.name(alias));
        let aliases = aliases.collect::<Result<_, _>>()?;
        Ok(Value { aliases, weight, is_invalid: marked.is_some(), ..self.name(first)?.into() })
    }
}

/// Splits `name (5)`. Brackets that hold anything but a positive number are part of the name.
pub(in crate::format) fn without_weight(value: Piece) -> Option<(Piece, u32)> {
    let (name, weight) = value.before(value.text.strip_suffix(')')?.len()).rsplit_once('(')?;
    let weight = weight.text.parse::<f64>().ok().filter(|n| n.is_finite() && *n >= 1.0)?;
    Some((name, weight as u32))
}
