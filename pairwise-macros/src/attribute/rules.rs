//! The options that are written like calls.

use pairwise_core::{Outcome, Strength};
use proc_macro2::{Ident, TokenTree};
use syn::{LitStr, Result};

use super::settings::Choice;
use crate::error::{Site, suggest};
use crate::syntax::Phrase;
use crate::trees;

/// `include(parameter = value, ..)`
pub struct Include {
    pub cells: Vec<(Ident, Phrase)>,
    pub site: Site,
}

/// `group(a, b, strength = 2)`, `submodel(a, b, strength = 2)` or `early_return(a, b)`
pub struct GroupRule {
    pub members: Vec<Ident>,
    pub strength: Option<Strength>,
    pub site: Site,
    pub is_shared: bool,
}

/// `should_panic(when = .., expected = "..")`, `ignore(when = .., reason = "..")` or `invalid(when = ..)`
pub struct OutcomeRule {
    pub key: Ident,
    pub outcome: Outcome,
    pub condition: Phrase,
    /// The expected message, or the reason.
    pub text: Option<LitStr>,
}

impl Include {
    pub fn read(entries: &[&[TokenTree]], site: Site) -> Result<Self> {
        let cell = |entry: &&[TokenTree]| match trees::assignment(entry) {
            Some((TokenTree::Ident(key), value @ [_, ..])) => {
                Ok((key.clone(), Phrase::value(value)))
            }
            _ => Err(Site::of(entry).error("expected `parameter = value`")),
        };
        Ok(Self { cells: entries.iter().map(cell).collect::<Result<_>>()?, site })
    }
}

impl GroupRule {
    pub fn read(entries: &[&[TokenTree]], site: Site, is_shared: bool) -> Result<Self> {
        let (mut members, mut strength) = (Vec::new(), None);
        for entry in entries {
            match (trees::assignment(entry), entry) {
                (_, [TokenTree::Ident(member)]) => members.push(member.clone()),
                (Some((TokenTree::Ident(key), value)), _)
                    if key == "strength" && strength.is_none() =>
                {
                    strength = Some(Strength::expect(key, value)?.value);
                }
                _ => {
                    return Err(
                        Site::of(entry).error("expected a parameter, or one `strength = N`")
                    );
                }
            }
        }
        Ok(Self { members, strength, site, is_shared })
    }
}

impl OutcomeRule {
    pub fn read(key: &Ident, entries: &[&[TokenTree]]) -> Result<Self> {
        let (outcome, keys) = match key.to_string().as_str() {
            "ignore" => (Outcome::Ignored, &["when", "reason"][..]),
            "invalid" => (Outcome::Rejected, &["when"][..]),
            _ => (Outcome::Panics, &["when", "expected"][..]),
        };
        let (mut condition, mut text) = (None, None);
        for entry in entries {
            let Some((TokenTree::Ident(name), value)) = trees::assignment(entry) else {
                return Err(Site::of(entry).error("write `when = ` before the condition"));
            };
            let is_repeated = if name == "when" {
                condition.replace(Phrase::condition(value)?).is_some()
            } else if keys.iter().any(|key| name == key) {
                text.replace(LitStr::expect(name, value)?.value).is_some()
            } else {
                let near = suggest(&name.to_string(), keys.iter().copied());
                return Err(syn::Error::new(name.span(), format!("`{key}` has no `{name}`{near}")));
            };
            if is_repeated {
                return Err(syn::Error::new(
                    name.span(),
                    format!("`{name}` is repeated; keep one"),
                ));
            }
        }
        let condition = condition.ok_or_else(|| {
            let message =
                format!("`{key}` needs `when = condition`; for every row, write `#[{key}]`");
            syn::Error::new(key.span(), message)
        })?;
        Ok(Self { key: key.clone(), outcome, condition, text })
    }
}
