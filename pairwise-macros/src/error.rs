//! Where an error points, and the list that lets all of them be shown together.

use std::fmt::Display;
use std::ops::Range;

use pairwise_core::internal::names::start;
use pairwise_core::internal::width;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::Error;

/// The first and last token of a piece of source. Stable Rust cannot join them into one span.
#[derive(Clone, Copy)]
pub struct Site(pub Span, pub Span);

impl Site {
    pub fn of(tokens: &[TokenTree]) -> Self {
        match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => Self(first.span(), last.span()),
            _ => Span::call_site().into(),
        }
    }

    pub fn error(self, message: impl Display) -> Error {
        let ends = [self.0, self.1].map(|span| TokenTree::from(Ident::new("_", span)));
        Error::new_spanned(TokenStream::from_iter(ends), message)
    }
}

impl From<Span> for Site {
    fn from(span: Span) -> Self {
        Self(span, span)
    }
}

/// A failure whose cause is already in [`Errors`].
pub struct Reported;

#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    /// Nobody reads more than this, and each costs a search for a near name.
    pub const MOST: usize = 100;

    pub fn push(&mut self, error: Error) -> Reported {
        if !self.is_full() {
            self.0.push(error);
        }
        Reported
    }

    pub fn add(&mut self, site: impl Into<Site>, message: impl Display) -> Reported {
        self.push(site.into().error(message))
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn first_message(&self) -> Option<String> {
        self.0.first().map(Error::to_string)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    pub fn check(&self) -> Result<(), Reported> {
        if self.0.is_empty() { Ok(()) } else { Err(Reported) }
    }

    pub fn into_compile_errors(self) -> TokenStream {
        TokenStream::from_iter(
            self.0.into_iter().map(Error::into_compile_error).collect::<Vec<_>>(),
        )
    }
}

/// The line of `text` where `bytes` start, above a line of carets. A span cannot point inside a
/// string literal or another file, so the message has to.
pub fn caret_lines(text: &str, bytes: Range<usize>) -> String {
    const CONTEXT: usize = 60;
    let (before, rest) = text.split_at(start(text, bytes.start).len());
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let rest = rest.lines().next().unwrap_or_default();
    let (marked, after) = rest.split_at(start(rest, bytes.len().min(2 * CONTEXT)).len());

    let cut = start(before, before.len().saturating_sub(CONTEXT)).len();
    let before = format!("{}{}", if cut > 0 { "..." } else { "" }, &before[cut..]);
    let line = format!("{before}{marked}{}", abridged(after, CONTEXT)).replace('\t', " ");
    let carets = "^".repeat(width(marked).max(1));
    format!("\n  {}\n  {}{carets}", line.trim_end(), " ".repeat(width(&before)))
}

/// At most `bytes` of `text`, with `...` in place of the rest.
pub fn abridged(text: &str, bytes: usize) -> String {
    let kept = start(text, bytes);
    format!("{kept}{}", if kept.len() < text.len() { "..." } else { "" })
}

/// A suggestion for the unknown name `wrong`, or else the first few of the `known` names.
pub fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> String {
    suggest_among(wrong, &known.collect::<Vec<_>>())
}

fn suggest_among(wrong: &str, known: &[&str]) -> String {
    const SHOWN: usize = 8;
    let near = pairwise_core::internal::did_you_mean(wrong, known.iter().copied());
    if !near.is_empty() {
        return near;
    }
    let quote = |name: &&str| format!("`{}`", abridged(name, 40));
    let mut names: Vec<_> = known[..known.len().min(SHOWN + 1)].iter().map(quote).collect();
    match names.pop() {
        None => String::new(),
        Some(only) if names.is_empty() => format!("; expected {only}"),
        Some(_) if names.len() == SHOWN => format!("; expected {}, ...", names.join(", ")),
        Some(last) => format!("; expected {} or {last}", names.join(", ")),
    }
}
