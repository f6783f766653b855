//! What the values after `in` are called.

use std::collections::HashSet;
use std::fmt::Debug;

use pairwise_core::Parameter;
use pairwise_core::internal::format::plan;
use pairwise_core::internal::names;

/// A `Debug` form of more bytes than this is cut, to about [`KEPT`].
const LONGEST: usize = 60;
const KEPT: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Label {
    /// What rows, tables and plans call the value.
    pub(super) name: String,
    /// Its [whole form](label), which also finds it.
    pub(super) whole: String,
    /// Whether an earlier value has its name, so that a number was added.
    pub(super) is_repeat: bool,
    is_string: bool,
}

/// A value's `Debug` form on one line, and a plain string as it is.
pub fn label(value: &dyn Debug) -> String {
    whole(&format!("{value:?}"))
}

fn whole(debug: &str) -> String {
    match debug.strip_circumfix('"', '"') {
        Some(inside) if names::is_plain_text(inside) => inside.to_owned(),
        _ if debug.trim().is_empty() => "_".to_owned(),
        _ => debug.trim().replace(char::is_control, " "),
    }
}

/// It depends on no other value, so that a plan's labels outlast changes to the list.
fn short(whole: &str) -> String {
    if matches!(whole, "[]" | "{}" | "\"\"") {
        return "empty".to_owned();
    }
    if whole.len() <= LONGEST {
        return whole.to_owned();
    }
    let start = names::start(whole, KEPT);
    let start = start.rfind(' ').filter(|&end| end > KEPT / 2).map_or(start, |end| &start[..=end]);
    format!("{start}.. #{:08x}", names::hash(&unescaped(whole)) >> 32)
}

/// A whole form without `\u{..}`, since versions of Rust differ in what they escape.
fn unescaped(form: &str) -> String {
    let (mut plain, mut rest) = (String::new(), form);
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let code = after.strip_prefix("u{").and_then(|digits| digits.split_once('}'));
        let character = |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        if let Some((digits, after)) = code
            && let Some(character) = character(digits)
        {
            plain.push(character);
            rest = after;
        } else {
            // The second of two backslashes starts no escape.
            let escaped;
            (escaped, rest) = after.split_at(after.starts_with('\\').into());
            plain = plain + "\\" + escaped;
        }
    }
    plain.push_str(rest);
    plain
        .strip_circumfix('"', '"')
        .filter(|it| names::is_plain_text(it))
        .unwrap_or(&plain)
        .to_owned()
}

impl Label {
    pub(super) fn new(given: Option<String>, value: &dyn Debug) -> Self {
        let debug = format!("{value:?}");
        let (is_string, whole) = (debug.starts_with('"'), whole(&debug));
        let name = given.map_or_else(|| short(&whole), |given| self::whole(&given));
        Self { name, whole, is_repeat: false, is_string }
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.name == text || self.whole == text
    }

    /// What names it in `include(..)`. A label that is no plain number or variant goes in quotes.
    pub(super) fn as_included(&self) -> String {
        let Self { name, whole, is_string, .. } = self;
        let is_variant = name.starts_with(char::is_uppercase)
            && name.split(['(', ')']).all(|word| {
                word.chars().all(char::is_alphanumeric)
                    && (word.len() < 2 || word.contains(char::is_lowercase))
            });
        let is_code = is_variant || name.parse::<u128>().is_ok() || name.parse::<bool>().is_ok();
        let is_quoted = name.starts_with('"') && name.ends_with('"');
        if name == whole && (is_code && !is_string || is_quoted) {
            name.clone()
        } else {
            format!("{name:?}")
        }
    }
}

/// Gives each value a name of its own. Two that print alike may differ, so the later gets a number.
pub(super) fn tell_apart(labels: &mut [Label]) {
    let has_empty = labels.iter().any(|label| label.whole == "empty" && label.name == "empty");
    let mut taken = HashSet::new();
    for (index, label) in labels.iter_mut().enumerate() {
        if has_empty && label.name == "empty" {
            label.name = label.whole.clone();
        }
        while !taken.insert(label.name.clone()) {
            (label.name, label.is_repeat) = (format!("{} #{}", label.name, index + 1), true);
        }
    }
}

/// The value that a plan's cell stands for. An older plan has the whole form, perhaps as an older
/// Rust printed it.
pub(super) fn in_plan(labels: &[Label], cell: &str) -> Option<usize> {
    let loosely = |text: fn(&Label) -> String, cell: &str| {
        plan::value(&Parameter::new("", labels.iter().map(text)), cell).map(|(value, _)| value)
    };
    (labels.iter().position(|label| label.name == cell))
        .or_else(|| loosely(|label| unescaped(&label.whole), &unescaped(cell)))
        .or_else(|| loosely(|label| label.name.clone(), cell))
}

/// The value that `include(..)` names.
pub(super) fn included(labels: &[Label], text: &str) -> Option<usize> {
    // Tokens do not keep their spacing.
    let is_alike =
        |form: &str| form.replace(' ', "") == text.replace(' ', "") || format!("{form:?}") == text;
    (labels.iter().position(|label| label.name == text))
        .or_else(|| labels.iter().position(|label| label.whole == text))
        .or_else(|| labels.iter().position(|label| is_alike(&label.name) || is_alike(&label.whole)))
}
