//! rstest's `#[case(..)]` attributes, and the older form in which `#[rstest(..)]` lists everything.

use pairwise_core::Outcome;
use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::{Attribute, FnArg, LitStr, Meta, PatType, Signature};

use super::arguments::{argument_name, has_attribute};
use super::attributes::{is_for_body, is_named};
use crate::syntax::{self, trees};

/// The rows of one linked parameter.
#[derive(Default)]
pub struct Cases {
    /// The indices of the arguments that each case sets, in the order of its values.
    pub arguments: Vec<usize>,
    pub list: Vec<Case>,
}

/// `#[case::name(values)]`, and the attributes written before it.
pub struct Case {
    pub name: Option<Ident>,
    pub values: Group,
    /// What `#[should_panic]` or `#[ignore]` does to its rows, with the message or the reason.
    pub outcome: Option<(Outcome, Option<LitStr>)>,
    /// The other attributes, which go on its tests.
    pub attributes: Vec<Attribute>,
}

impl Cases {
    /// Takes the cases, and the attributes that are theirs, out of a function's attributes.
    pub fn take(attributes: &mut Vec<Attribute>, signature: &mut Signature) -> Self {
        let mut arguments: Vec<&mut PatType> = Vec::new();
        for input in &mut signature.inputs {
            if let FnArg::Typed(argument) = input {
                arguments.push(argument);
            }
        }
        let (mut cases, mut pending) = (Self::default(), Vec::new());
        for mut attribute in std::mem::take(attributes) {
            let is_rstest = is_named(&attribute, "rstest");
            if is_rstest && let Meta::List(list) = &mut attribute.meta {
                let tokens = trees::flat(std::mem::take(&mut list.tokens));
                let (entries, modifiers) = tokens.split_at(start_of_modifiers(&tokens));
                let mut entries = syntax::split_entries(entries);
                entries.retain(|entry| !cases.take_entry(entry, &mut arguments));
                list.tokens = quote!(#(#(#entries)*),* #(#modifiers)*);
            }
            let path = &attribute.path().segments;
            match &attribute.meta {
                Meta::List(list) if path[0].ident == "case" => {
                    let mut values = Group::new(Delimiter::Parenthesis, list.tokens.clone());
                    values.set_span(list.delimiter.span().join());
                    let name = path.iter().nth(1).map(|segment| segment.ident.clone());
                    cases.list.push(Case::new(name, values, std::mem::take(&mut pending)));
                }
                _ if is_rstest => {
                    attributes.append(&mut pending);
                    attributes.push(attribute);
                }
                _ if is_for_body(&attribute)
                    || ["awt", "test_attr"].iter().any(|n| is_named(&attribute, n)) =>
                {
                    attributes.push(attribute);
                }
                _ => pending.push(attribute),
            }
        }
        attributes.append(&mut pending);
        cases
            .arguments
            .extend((0..arguments.len()).filter(|&index| has_attribute(arguments[index], "case")));
        cases
    }

    /// Reads `argument`, `argument => [values]`, `fixture(arguments)` or `case(values)`.
    fn take_entry(&mut self, entry: &[TokenTree], arguments: &mut [&mut PatType]) -> bool {
        let is_attribute = |pair: &&[TokenTree; 2]| trees::is_punct(&pair[0], '#');
        let (attributes, entry) =
            entry.split_at(2 * entry.as_chunks::<2>().0.iter().take_while(is_attribute).count());
        let [TokenTree::Ident(first), rest @ ..] = entry else { return false };
        if let ([name @ .., TokenTree::Group(values)], true) = (rest, first == "case") {
            let name =
                if let [_, _, TokenTree::Ident(name)] = name { Some(name.clone()) } else { None };
            let attributes =
                Attribute::parse_outer.parse2(trees::stream(attributes)).unwrap_or_default();
            self.list.push(Case::new(name, values.clone(), attributes));
            return true;
        }
        let Some(index) = arguments.iter().position(|argument| *first == argument_name(argument))
        else {
            return false;
        };
        let attribute = match rest {
            [] => {
                self.arguments.push(index);
                return true;
            }
            [TokenTree::Group(list)] => quote!(#[with #list]),
            [equals, _, TokenTree::Group(list)] if trees::is_punct(equals, '=') => {
                let values = list.stream();
                quote::quote_spanned!(list.span()=> #[values(#values)])
            }
            _ => return false,
        };
        arguments[index].attrs.extend(Attribute::parse_outer.parse2(attribute).unwrap_or_default());
        true
    }
}

/// Where `::trace` or `::notrace(..)` follows the entries.
fn start_of_modifiers(tokens: &[TokenTree]) -> usize {
    let is_start = |at: &usize| match &tokens[*at..] {
        [colon, _, word, ..] => {
            trees::is_punct(colon, ':')
                && (trees::is_word(word, "trace") || trees::is_word(word, "notrace"))
                && !tokens[..*at].last().is_some_and(|last| trees::is_word(last, "case"))
        }
        _ => false,
    };
    (0..tokens.len()).find(is_start).unwrap_or(tokens.len())
}

impl Case {
    fn new(name: Option<Ident>, values: Group, mut attributes: Vec<Attribute>) -> Self {
        let mut take = |name, outcome| {
            let attribute =
                attributes.remove(attributes.iter().position(|a| a.path().is_ident(name))?);
            Some((outcome, trees::last_string(quote!(#attribute))))
        };
        let outcome =
            take("ignore", Outcome::Ignored).or_else(|| take("should_panic", Outcome::Panics));
        Self { name, values, outcome, attributes }
    }
}
