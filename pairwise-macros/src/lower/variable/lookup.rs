//! Finds the values of a variable that something in a rule names.

use std::collections::HashMap;

use pairwise_core::internal::UnknownName;

use super::{Entry, Variable, is_exact_in_any_type, misfit};
use crate::ast::attribute::Origin;
use crate::error::{abridged, suggest};
use crate::syntax::{Binary, Expr, Literal, NoValue, Node, Path};

/// The entries that something names. There are several where they are equal, as in a linked column.
pub struct Named {
    pub entries: Vec<usize>,
    pub by: NamedBy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NamedBy {
    Label,
    /// A word that stands for a string.
    BareWord,
    /// A literal's value, or the whole of another spelling.
    Whole,
    /// A spelling with more or less of a path.
    Shape,
}

impl Variable<'_> {
    fn indexed(&self, key: &str) -> Option<Vec<usize>> {
        self.index.get_or_init(|| self.build_index()).get(key).cloned()
    }

    fn build_index(&self) -> HashMap<String, Vec<usize>> {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, entry) in self.entries.iter().enumerate() {
            let Some(expr) = entry.expr else { continue };
            let label = self.labels.and(self.listed.values[entry.value].label.as_ref());
            // A string that is converted has no literal, and is still found by its text.
            let text = expr.literal().filter(|literal| matches!(literal, Literal::Text(_)));
            let literal = entry.certain_literal().filter(|literal| !literal.is_nan());
            let keys = [
                label.map(|label| format!("label {}", label.name)),
                entry.certain_literal().is_none().then(|| entry.spelling()),
                literal.map(Literal::key),
                text.as_ref().map(Literal::key),
                wrapped_key(expr),
            ];
            for key in keys {
                let Some(key) = key else { continue };
                let found = index.entry(key).or_default();
                if found.last() != Some(&position) {
                    found.push(position);
                }
            }
        }
        index
    }

    /// The entries that `wanted` names. Labels and bare words are not Rust, so they are optional.
    pub fn search(&self, wanted: &Expr, spelling: &str, has_shorthands: bool) -> Named {
        let word = wanted.word().filter(|_| has_shorthands);
        let by_word = |key: &dyn Fn(&str) -> String, by| Some((self.indexed(&key(word?))?, by));
        let (entries, by) = match wanted.evaluate(self.primitive) {
            Ok(literal) => (self.indexed(&literal.key()).unwrap_or_default(), NamedBy::Whole),
            Err(_) => by_word(&|word| format!("label {word}"), NamedBy::Label)
                .or_else(|| Some((self.indexed(&wrapped_key(wanted)?)?, NamedBy::Whole)))
                .or_else(|| Some((self.indexed(spelling)?, NamedBy::Whole)))
                .or_else(|| by_word(&|word| format!("\"{word}\""), NamedBy::BareWord))
                .unwrap_or_else(|| (self.agreeing(wanted), NamedBy::Shape)),
        };
        Named { entries, by }
    }

    /// The entries that look equal to an entry of another variable.
    pub fn equal_to(&self, other: &Entry) -> Vec<usize> {
        let Some(expr) = other.expr else { return Vec::new() };
        match other.certain_literal() {
            Some(literal) => self.indexed(&literal.key()).unwrap_or_default(),
            None => {
                let key = wrapped_key(expr).unwrap_or_else(|| other.spelling());
                self.indexed(&key).unwrap_or_else(|| self.agreeing(expr))
            }
        }
    }

    fn agreeing(&self, wanted: &Expr) -> Vec<usize> {
        let agrees =
            |&entry: &usize| self.entries[entry].expr.is_some_and(|listed| listed.agrees(wanted));
        (0..self.entries.len()).filter(agrees).collect()
    }

    /// The entries that `wanted` names in an attribute, where naming none is a mistake.
    pub fn find(&self, wanted: &Expr, spelling: &str) -> Result<Named, String> {
        let named = self.search(wanted, spelling, true);
        let mut spellings = named.entries.iter().map(|&entry| self.entries[entry].spelling());
        let one = spellings.next().ok_or_else(|| self.missing(wanted, &abridged(spelling, 100)))?;
        match spellings.find(|other| named.by == NamedBy::Shape && *other != one) {
            Some(other) => {
                Err(format!("`{spelling}` could be `{one}` or `{other}`; write more of its path"))
            }
            None => Ok(named),
        }
    }

    /// Why `wanted` is not one of the values.
    fn missing(&self, wanted: &Expr, spelling: &str) -> String {
        let name = &self.name;
        let unknown = UnknownName::value(name, spelling, []);
        let literal = match wanted.evaluate(self.primitive) {
            Err(NoValue::Misfit(ty)) => return misfit(spelling, ty),
            Ok(literal) if literal.is_nan() => {
                return format!("nothing equals `{spelling}`; write `{name}.is_nan()`");
            }
            Err(_)
                if wanted.operator() == Some(Binary::BitOr) && self.common_literal().is_none() =>
            {
                return format!("{unknown}; write `matches!({name}, {spelling})`");
            }
            other => other.ok(),
        };
        if let (Some(literal), Some(listed)) = (&literal, self.common_literal())
            && listed.kind() != literal.kind()
        {
            return self.mismatch(listed, spelling, literal);
        }
        let is_labelled = self.listed.keys.len() == 1 || self.listed.origin == Origin::File;
        let is_short = literal.is_none() && !matches!(&wanted.node, Node::Path(p) if p.len() > 1);
        let values = self.present().take(self.listed.values.len());
        let known =
            values.map(|(entry, _)| match (&self.listed.values[entry.value].label, self.labels) {
                (Some(label), Some(_)) if wanted.word().is_some() => label.name.clone(),
                (None, Some(labels)) if is_short && is_labelled => labels[entry.value][0].clone(),
                _ => entry.spelling(),
            });
        // PICT quotes what Rust names, and `Browser::Safari` is too far from `"Safari"` to be near.
        let mut labels = self.labels.map_or(&[][..], Vec::as_slice).iter().map(|forms| &forms[0]);
        let near = match labels.find(|label| label.eq_ignore_ascii_case(spelling.trim_matches('"')))
        {
            Some(label) if literal.is_some() && self.common_literal().is_none() => {
                format!("; did you mean `{label}`?")
            }
            _ => suggest(spelling, known.collect::<Vec<_>>().iter().map(String::as_str)),
        };
        format!("{unknown}{near}")
    }

    pub fn mismatch(&self, listed: &Literal, other_spelling: &str, other: &Literal) -> String {
        let advice = match (listed, other) {
            (Literal::Float(_), Literal::Integer(number, _)) => format!("; write `{number}.0`"),
            (Literal::Text(_), Literal::Char(character)) if other_spelling.starts_with('\'') => {
                format!("; write `\"{character}\"`")
            }
            _ => String::new(),
        };
        let (name, listed, other) = (&self.name, listed.kind(), other.kind());
        format!("`{name}` is {listed}, but `{other_spelling}` is {other}{advice}")
    }
}

/// Text that is the same for equal values such as `Some(16)` and `Some(0x10)`, which get no check.
fn wrapped_key(expr: &Expr) -> Option<String> {
    fn key(expr: &Expr) -> String {
        let text = expr.literal().map(|literal| literal.key()).unwrap_or_else(|| {
            let fields: String = expr.children().into_iter().map(key).collect();
            format!("{}({fields})", expr.path().map_or("", Path::name))
        });
        // The length keeps a string's contents from passing for structure.
        format!("{}:{text}", text.len())
    }
    (expr.path().is_some_and(Path::is_wrapper) && is_exact_in_any_type(expr)).then(|| key(expr))
}

impl Entry<'_> {
    /// Its literal, unless that is only a guess for an alias.
    fn certain_literal(&self) -> Option<&Literal> {
        self.literal
            .as_ref()
            .filter(|_| self.is_exact || self.expr.and_then(Expr::literal).is_some())
    }
}
