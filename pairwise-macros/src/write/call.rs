//! The call of the user's function for one row.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream};
use quote::{ToTokens, TokenStreamExt, format_ident, quote};

use super::arguments::{Arguments, mutability, passed_name, visible_name};
use super::check::Checker;
use super::source::{RowSource, chosen};
use crate::ast::attribute::Parameter;
use crate::ast::function::has_attribute;
use crate::bind::{Role, Spec};

pub struct Caller<'a> {
    pub spec: &'a Spec,
    /// What the generated code calls the facade's private module.
    pub support: &'a Ident,
    pub arguments: Arguments<'a>,
    pub checker: Option<&'a Checker<'a>>,
    /// The arguments that each test has, and hands on to its runner.
    pub passed: Vec<usize>,
    /// Whether the value of some argument uses another.
    has_uses: bool,
    pub comma: Punct,
}

impl<'a> Caller<'a> {
    pub fn new(spec: &'a Spec, support: &'a Ident, checker: Option<&'a Checker<'a>>) -> Self {
        let for_rstest = spec.arguments_for_rstest();
        let is_passed =
            |&index: &usize| index < for_rstest || spec.arguments[index] == Role::Passed;
        let passed: Vec<_> = (0..spec.arguments.len()).filter(is_passed).collect();
        let has_uses = spec.uses.iter().any(|uses| !uses.is_empty());
        let (arguments, comma) = (Arguments::new(spec, support), Punct::new(',', Spacing::Alone));
        Self { spec, support, arguments, checker, passed, has_uses, comma }
    }

    /// Whether a row can fail without a panic.
    pub fn is_fallible(&self) -> bool {
        !self.spec.function.returns_unit() || self.arguments.can_fail()
    }

    pub fn may_share_runners(&self) -> bool {
        self.passed.is_empty()
            && self.spec.fields.is_empty()
            && self.spec.parameters.iter().all(Parameter::is_plain)
    }

    pub fn call(&self, source: RowSource) -> TokenStream {
        let mut code = TokenStream::new();
        self.write_call(source, &mut code);
        code
    }

    /// The usual call is appended a token at a time, as it is written for every test.
    pub fn write_call(&self, source: RowSource, code: &mut TokenStream) {
        let Self { spec, support, .. } = self;
        let signature = &spec.function.signature;
        // A temporary in an arm of a `match` outlives the arm only under a `let`.
        let is_sequential = matches!(source, RowSource::Running { .. }) || self.has_uses;
        let (mut bindings, mut arguments) = (TokenStream::new(), TokenStream::new());
        if let Some(checker) = self.checker {
            arguments = match (source, chosen()) {
                (RowSource::Test { test, .. }, _) => checker.argument(&test.cells),
                (RowSource::Running { .. }, chosen) => quote!(&#chosen.beliefs()),
            };
            arguments.append(self.comma.clone());
        }
        for (index, argument) in self.arguments.all.iter().enumerate() {
            if !argument.attrs.is_empty()
                && has_attribute(argument, "by_ref")
                && !self.passed.contains(&index)
            {
                arguments.append(Punct::new('&', Spacing::Alone));
            }
            if is_sequential {
                let is_used = spec.uses.iter().any(|uses| uses.contains(&index));
                let name = if is_used {
                    visible_name(argument, index)
                } else {
                    format_ident!("__value_{index}")
                };
                bindings.extend(self.binding(source, index, &name));
                arguments.append(name);
            } else {
                self.write(source, index, &mut arguments);
            }
            arguments.append(self.comma.clone());
        }
        let (is_wrapped, mut inner) = (is_sequential || self.is_fallible(), TokenStream::new());
        let call = if is_wrapped { &mut inner } else { &mut *code };
        call.append(self.checker.map_or(&signature.ident, |checker| &checker.name).clone());
        self.turbofish(source).to_tokens(call);
        call.append(Group::new(Delimiter::Parenthesis, arguments));
        signature.asyncness.map(|_| quote!(.await)).to_tokens(call);
        if is_wrapped {
            let call = if self.is_fallible() { quote!(#support::verdict(#inner)) } else { inner };
            code.extend(if is_sequential { quote!({ #bindings #call }) } else { call });
        }
    }

    /// A `let` that puts an argument's value where later code can see it.
    pub fn binding(&self, source: RowSource, index: usize, name: &Ident) -> TokenStream {
        let (argument, mut value) = (self.arguments.all[index], TokenStream::new());
        self.write(source, index, &mut value);
        // Later code may call a method on it, before the call has settled its type.
        let ty = self.arguments.substitute(source, argument.ty.to_token_stream());
        let is_plain = !has_attribute(argument, "future") && !has_attribute(argument, "by_ref");
        let ty = (is_plain && self.arguments.is_nameable(&ty)).then(|| quote!(: #ty));
        let mutability = mutability(argument);
        quote!(let #mutability #name #ty = #value;)
    }

    fn write(&self, source: RowSource, index: usize, code: &mut TokenStream) {
        if self.passed.contains(&index) && matches!(source, RowSource::Test { .. }) {
            return code.append(passed_name(index));
        }
        let (argument, unwrap) = (self.arguments.all[index], |result| quote!(#result?));
        let is_awaited = self.spec.function.awaits(argument);
        if let Some(borrow) = self.arguments.borrow(index) {
            code.extend(borrow);
        }
        if is_awaited || has_attribute(argument, "by_ref") {
            let (mut value, wait) = (TokenStream::new(), is_awaited.then(|| quote!(.await)));
            self.arguments.write(source, index, &unwrap, &mut value);
            code.extend(quote!((#value) #wait));
        } else {
            self.arguments.write(source, index, &unwrap, code);
        }
    }

    fn turbofish(&self, source: RowSource) -> Option<TokenStream> {
        let generics = self.spec.function.generics().zip(&self.spec.generics);
        let arguments = generics.map(|((_, generic), column)| {
            let listed =
                column.and_then(|column| self.arguments.generic_argument(source, generic, column));
            listed.unwrap_or_else(|| quote!(_))
        });
        self.spec.generics.iter().any(Option::is_some).then(|| quote!(::<#(#arguments),*>))
    }
}
