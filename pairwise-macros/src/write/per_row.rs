//! One `#[test]` for each row. Each only calls a *runner*, beside the user's function, with the
//! number of its row.

use pairwise_core::Outcome;
use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{TokenStreamExt, format_ident, quote};
use syn::LitStr;

use super::call::Caller;
use super::items::{Items, lints, one_level_down};
use super::passed::Passed;
use super::source::RowSource;
use crate::rows::Test;
use crate::syntax::trees;

/// Rows share a runner because each function costs compile time. An unoptimised function keeps the
/// temporaries of all its arms on the stack at once, so only rows that have none may share.
const ROWS_PER_RUNNER: usize = 64;

/// A runner's argument, which is the number of the row among its own.
pub fn row_number() -> Ident {
    Ident::new("__row", Span::mixed_site())
}

/// `outcomes` says what each outcome rule does to a row. `prelude` gives the statements that come
/// first in the runner of the tests at some indices.
pub(super) fn add(
    caller: &Caller,
    outcomes: &[(Outcome, Option<LitStr>)],
    tests: &[Test],
    prelude: &dyn Fn(std::ops::Range<usize>) -> TokenStream,
    items: &mut Items,
) {
    let attributes: Vec<_> =
        caller.spec.test_attributes.iter().map(|list| one_level_down(list.tokens())).collect();
    let writer = Writer { caller, outcomes, attributes, lints: lints(caller.spec) };
    let size = if caller.may_share_runners() { ROWS_PER_RUNNER } else { 1 };
    for (index, tests) in tests.chunks(size).enumerate() {
        let runner = format_ident!("{}_{index}", caller.support);
        writer.add_runner(
            &runner,
            tests,
            &prelude(index * size..index * size + tests.len()),
            items,
        );
    }
}

struct Writer<'a> {
    caller: &'a Caller<'a>,
    outcomes: &'a [(Outcome, Option<LitStr>)],
    /// The attributes of the tests, for each of rstest's cases.
    attributes: Vec<TokenStream>,
    lints: TokenStream,
}

impl Writer<'_> {
    fn add_runner(&self, runner: &Ident, tests: &[Test], prelude: &TokenStream, items: &mut Items) {
        let Self { caller, lints, .. } = self;
        let (support, naming) = (caller.support, &caller.arguments.naming);
        let asyncness = caller.spec.function.signature.asyncness.map(|_| quote!(async));
        let failure = (!self.should_panic(&tests[0]))
            .then(|| quote!(::core::result::Result::Err(#support::Failed)));
        let passed = Passed::of(caller, &tests[0], &quote!(#failure));
        let Passed { generics, where_clause, for_runner, .. } = &passed;
        let output = caller.is_fallible().then(|| quote!(-> #support::TestResult));
        let row = row_number();
        // One string is quicker to compile than one for each row.
        let (mut texts, mut arms, arrow) =
            (String::new(), TokenStream::new(), trees::flat(quote!(=>)));
        let mut shape = None;
        for (index, test) in tests.iter().enumerate() {
            let name = naming.name(test);
            if index > 0 {
                texts.push('\n');
            }
            naming.announce(test, &name, &mut texts);
            let index = Literal::usize_unsuffixed(index);
            arms.append(index.clone());
            trees::append(&mut arms, &arrow);
            caller.write_call(RowSource::Test { test, is_in_runner: true }, &mut arms);
            arms.append(caller.comma.clone());
            let kind = (self.case(test), &test.outcomes);
            shape.take_if(|(previous, _)| *previous != kind);
            let (_, shape) = shape.get_or_insert_with(|| (kind, self.shape(runner, test, &passed)));
            shape.write(&name, index, &mut items.in_module);
        }
        items.beside_function.extend(quote! {
            #lints
            #asyncness fn #runner #generics(#row: usize, #for_runner) #output #where_clause {
                #support::announce(#texts, #row);
                #prelude
                match #row { #arms _ => #support::no_such_row() }
            }
        });
    }

    /// Which of rstest's cases a test is, or 0 if there are none.
    fn case(&self, test: &Test) -> usize {
        self.caller.spec.cases.map_or(0, |parameter| test.cells[parameter].value)
    }

    fn should_panic(&self, test: &Test) -> bool {
        self.caller.spec.test_attributes[self.case(test)].has("should_panic")
            || test.outcomes.iter().any(|&rule| self.outcomes[rule].0 == Outcome::Panics)
    }

    fn shape(&self, runner: &Ident, test: &Test, passed: &Passed) -> Shape {
        let (Caller { spec, support, .. }, attributes) =
            (self.caller, &self.attributes[self.case(test)]);
        let Passed { generics, where_clause, for_test, names, .. } = passed;
        let [panics, ignored] = [Outcome::Panics, Outcome::Ignored].map(|outcome| {
            let rule = test.outcomes.iter().find(|&&rule| self.outcomes[rule].0 == outcome)?;
            Some(match (outcome, &self.outcomes[*rule].1) {
                (Outcome::Ignored, None) => quote!(#[ignore = "`ignore(when = ..)` holds"]),
                (Outcome::Ignored, Some(text)) => quote!(#[ignore = #text]),
                // Every message contains the empty one, and clippy asks for a message.
                (_, None) => quote!(#[should_panic(expected = "")]),
                (_, Some(text)) => quote!(#[should_panic(expected = #text)]),
            })
        });
        let asyncness = spec.function.signature.asyncness.map(|_| quote!(async));
        let wait = asyncness.as_ref().map(|_| quote!(.await));
        // A test that should panic must return `()`. If it returns at all, it has failed.
        let (output, discard) = match self.caller.is_fallible() {
            true if self.should_panic(test) => (None, Some(quote!(_ =))),
            true => (Some(quote!(-> super::#support::TestResult)), None),
            false => (None, None),
        };
        Shape {
            before_name: trees::flat(quote!(#attributes #panics #ignored #asyncness fn)),
            after_name: trees::flat(quote!(#generics(#for_test) #output #where_clause)),
            callee: trees::flat(quote!(#discard super::#runner)),
            after_index: trees::flat(quote!(#names)),
            after_call: trees::flat(quote!(#wait)),
        }
    }
}

/// The tokens of a test, but for its name and its row's number. Most tests have the same, and
/// copying them takes a fraction of the time of `quote!`.
struct Shape {
    before_name: Vec<TokenTree>,
    after_name: Vec<TokenTree>,
    callee: Vec<TokenTree>,
    after_index: Vec<TokenTree>,
    after_call: Vec<TokenTree>,
}

impl Shape {
    fn write(&self, name: &str, index: Literal, code: &mut TokenStream) {
        let (mut arguments, mut body) = (TokenStream::new(), TokenStream::new());
        arguments.append(index);
        trees::append(&mut arguments, &self.after_index);
        trees::append(&mut body, &self.callee);
        body.append(Group::new(Delimiter::Parenthesis, arguments));
        trees::append(&mut body, &self.after_call);
        trees::append(code, &self.before_name);
        code.append(Ident::new(name, Span::call_site()));
        trees::append(code, &self.after_name);
        code.append(Group::new(Delimiter::Brace, body));
    }
}
