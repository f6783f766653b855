//! Each macro from start to finish, on `proc_macro2` streams so that tests can call them.
//!
//! The attribute takes two passes. The first emits the user's function and a call to the second, which sees only a summary of the
//! body. An editor therefore does not generate the rows again at each keystroke in the body.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::quote;

use crate::ast::attribute::{self, Attribute};
use crate::ast::body::{self, Body};
use crate::ast::derived::{self, Item};
use crate::ast::function::{self, Function};
use crate::ast::shared_model::{self, Needed};
use crate::bind;
use crate::environment::Environment;
use crate::error::{Errors, Reported};
use crate::syntax::trees;
use crate::{lower, rows, write};

/// Expands `#[pairwise(arguments)] item`.
pub fn first(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut header = trees::flat(item.clone());
    let mut body = header.pop();
    body.iter_mut().for_each(|body| function::add_log_helpers(&mut header, body));
    let header = trees::stream(&header);
    let function = match Function::parse(header.clone()) {
        Ok(function) => function,
        Err(error) => return [error.into_compile_error(), item].into_iter().collect(),
    };
    let block = quote!(#body);
    if let Some(error) = function.misplaced(&block).or_else(|| function.unwrapped_property(&block))
    {
        // What is left of the function would only have further errors.
        return error.into_compile_error();
    }
    let only_in_tests = (!cfg!(feature = "outside-tests")).then(|| quote!(#[cfg(test)]));
    let definition = function.definition();
    let next = match trees::check_nesting(arguments.clone()) {
        Ok(()) => {
            let mentions = write::for_editors(arguments.clone(), &function, &definition, &block);
            let facade = attribute::facade(arguments.clone());
            let body = body::summarize(&function, body.as_slice());
            let input = quote!({ #arguments } { #header } { #body });
            quote!(#mentions #only_in_tests #facade::__private::tests! { #input })
        }
        Err(error) => error.into_compile_error(),
    };
    let may_be_unused = cfg!(feature = "outside-tests").then(|| quote!(#[allow(dead_code)]));
    quote! {
        #only_in_tests #may_be_unused #definition #body
        #only_in_tests #next
    }
}

/// Expands the call that [`first`] emits, to the tests or to a call that knows one more thing.
pub fn second(input: TokenStream, environment: &Environment) -> TokenStream {
    let mut errors = Errors::default();
    let output = match Input::parse(input) {
        Some(input) => input.expand(environment, &mut errors),
        None => Err(errors.add(Span::call_site(), "write `#[pairwise(..)]` on a function")),
    };
    output.unwrap_or_else(|Reported| errors.into_compile_errors())
}

/// `{ arguments } { header } { body }`, then what earlier calls found out, each as `word { tokens }`.
struct Input {
    tokens: TokenStream,
    arguments: TokenStream,
    header: TokenStream,
    body: Body,
    /// The contents of each shared model, in the order in which they are named.
    models: Vec<TokenStream>,
    /// Whether each `cfg` predicate holds, in the order in which they appear.
    answers: Vec<bool>,
}

impl Input {
    fn parse(tokens: TokenStream) -> Option<Self> {
        let trees = trees::flat(tokens.clone());
        let contents = |index| trees::delimited(trees.get(index..=index)?, Delimiter::Brace);
        let (arguments, header) = (contents(0)?.stream(), contents(1)?.stream());
        let body = Body::from_tokens(&trees::inside(contents(2)?))?;
        let (mut models, mut answers) = (Vec::new(), Vec::new());
        for index in (3..trees.len()).step_by(2) {
            match trees[index].to_string().as_str() {
                "model" => models.push(contents(index + 1).map(Group::stream)?),
                word => answers.push(word == "enabled"),
            }
        }
        Some(Self { tokens, arguments, header, body, models, answers })
    }

    fn expand(
        self,
        environment: &Environment,
        errors: &mut Errors,
    ) -> Result<TokenStream, Reported> {
        let Self { tokens, arguments, header, body, models, answers } = self;
        let facade = attribute::facade(arguments.clone());
        let entries = match shared_model::splice(arguments, &mut models.into_iter()) {
            Ok(entries) => entries,
            Err(Needed::Model(path)) => {
                return Ok(quote!(#path! { [#facade::__private::tests] #tokens }));
            }
            Err(Needed::Type(path)) => {
                let hint = write::expect_derive(&path);
                return Ok(quote!(#hint #path! { [#facade::__private::tests] #tokens }));
            }
        };
        if entries
            .iter()
            .any(|entry| entry.derived.as_ref().is_some_and(|(_, shape)| shape.is_empty()))
        {
            // The type's derive has had an error.
            return Ok(TokenStream::new());
        }
        let function = errors.keep(Function::parse(header)).ok_or(Reported)?;
        let attribute = Attribute::read(&entries, &function, errors);
        let mut spec = bind::bind(function, body, attribute, facade, environment, errors)?;
        if let Some(predicate) = spec.apply_cfgs(&answers) {
            let facade = &spec.facade;
            return Ok(quote! {
                #[cfg(#predicate)] #facade::__private::tests! { #tokens enabled {} }
                #[cfg(not(#predicate))] #facade::__private::tests! { #tokens disabled {} }
            });
        }
        let requests = environment.requests(errors);
        let translation = lower::lower(&mut spec, errors)?;
        let rows = rows::choose(&mut spec, &translation, &requests, environment, errors)?;
        write::write(&spec, &translation, &rows, &requests, errors)
    }
}

/// Expands `#[derive(Values)]`, whose input is `{ item }`. It may need to ask rustc about a `#[cfg]`, or
/// for the shapes of its fields' types, and is then called again with `model { shape }` for each.
pub fn derive(input: TokenStream) -> TokenStream {
    let (mut groups, mut errors) = (Vec::new(), Errors::default());
    for token in input.clone() {
        groups.extend(trees::delimited(&[token], Delimiter::Brace).map(Group::stream));
    }
    let Some((written, shapes)) = groups.split_first() else { return TokenStream::new() };
    let item = match Item::read(written.clone(), &mut errors) {
        Ok(item) if !shapes.iter().any(TokenStream::is_empty) => item,
        _ => {
            return [errors.into_compile_errors(), write::failed_derive(written)]
                .into_iter()
                .collect();
        }
    };
    let (facade, written) = (&item.facade, trees::flat(written.clone()));
    let again = quote!(#facade::__private::derive_again);
    if let [Some((predicate, enabled)), Some((_, disabled))] =
        [true, false].map(|it| derived::next_cfg(&written, it))
    {
        return quote! {
            #[cfg(#predicate)] #again! { { #enabled } }
            #[cfg(not(#predicate))] #again! { { #disabled } }
        };
    }
    match item.shape.resolved(shapes) {
        Ok(shape) => write::derive(&item, &shape),
        Err(paths) => {
            let (hints, first, rest) =
                (paths.iter().map(write::expect_derive), &paths[0], &paths[1..]);
            quote!(#(#hints)* #first! { #([#rest])* [#again] #input })
        }
    }
}
