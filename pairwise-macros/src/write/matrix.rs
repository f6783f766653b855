//! The code by which a test evaluates a function's values and rules, and makes its `Matrix`.

use pairwise_core::internal::exchange::Wire;
use pairwise_core::internal::renumber;
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::arguments::visible_name;
use super::call::Caller;
use super::items::lints;
use super::outline::outline;
use super::source::{RowSource, cells, list_name};
use crate::ast::attribute::FormId;
use crate::ast::function::has_attribute;
use crate::bind::{Evaluated, Role, RuleKind, operand_name};
use crate::environment::Requests;
use crate::error::Errors;
use crate::rows::Template;
use crate::syntax::{self, Phrase, free_names, trees};

/// Values that differ in type need a copy of the code for each combination, up to this many.
const MOST_COPIES: usize = 1_000;

pub struct Writer<'a> {
    pub caller: &'a Caller<'a>,
    pub template: &'a Template,
}

impl Writer<'_> {
    pub fn iterated(&self) -> impl Iterator<Item = usize> + Clone {
        let parameters = &self.caller.spec.parameters;
        (0..parameters.len()).filter(|&index| parameters[index].iterator.is_some())
    }

    /// Those of them whose values depend on no other parameter.
    pub fn independent(&self) -> impl Iterator<Item = usize> + Clone {
        self.iterated().filter(|&index| self.caller.spec.dependency(index).is_none())
    }

    /// A function that evaluates the values, and gives the matrix to a task.
    pub fn with_matrix(
        &self,
        name: &Ident,
        requests: Option<&Requests>,
        errors: &mut Errors,
    ) -> TokenStream {
        let (support, lints) = (self.caller.support, lints(self.caller.spec));
        let ((prelude, new), task) =
            (self.matrix(requests, errors), Ident::new("__task", Span::mixed_site()));
        quote! {
            #lints
            fn #name(
                #task: &dyn ::core::ops::Fn(#support::run_time::Matrix<'_>) -> #support::TestResult,
            ) -> #support::TestResult {
                #prelude
                #task(#new)
            }
        }
    }

    /// The statements that evaluate the values, and then the expression of the `Matrix`.
    pub fn matrix(
        &self,
        requests: Option<&Requests>,
        errors: &mut Errors,
    ) -> (TokenStream, TokenStream) {
        let Caller { spec, support, arguments, .. } = self.caller;
        let (mut prelude, mut lists, mut dependents) = (TokenStream::new(), Vec::new(), Vec::new());
        for parameter in self.independent() {
            let (name, list) = (list_name(parameter), arguments.list(parameter));
            prelude.extend(quote!(let #name = #list;));
            lists.push(quote!((#parameter, &#name.labels)));
        }
        let [evaluate, rule] =
            ["__evaluate", "__rule"].map(|name| Ident::new(name, Span::mixed_site()));
        let (cells, mut arms) = (cells(), TokenStream::new());
        for (index, evaluated) in spec.evaluated.iter().enumerate() {
            let mut sources = evaluated.parameters.clone();
            sources.retain(|&source| evaluated.kind != RuleKind::Dependency(source));
            let code = self.dispatch(&sources, &|source| self.rule(source, evaluated), errors);
            prelude.extend(self.operands(index, evaluated));
            if let RuleKind::Dependency(parameter) = evaluated.kind {
                let name = list_name(parameter);
                let list = quote!(::std::boxed::Box::new(|#cells: &[usize]| #code));
                prelude.extend(quote! {
                    let #name = #support::run_time::Dependent::new(#parameter, &[#(#sources),*], #list);
                });
                arms.extend(quote!(#index => #name.holds(#cells),));
                dependents.push(name);
            } else {
                arms.extend(quote!(#index => #code,));
            }
        }
        prelude.extend(quote! {
            let #evaluate = |#rule: usize, #cells: &[usize]| -> #support::run_time::Answer {
                match #rule { #arms _ => #support::no_such_row() }
            };
        });
        let (outline, included) = (outline(self.caller, self.template, requests), self.included());
        let inputs =
            quote!(#outline, &[#(#lists),*], &[#(&#dependents),*], &[#included], &#evaluate);
        (prelude, quote!(#support::run_time::Matrix::new(#inputs)?))
    }

    /// A `let` for each part of a rule that the macro has read.
    fn operands(&self, rule: usize, evaluated: &Evaluated) -> TokenStream {
        let (support, mut code) = (self.caller.support, TokenStream::new());
        for (index, mut operand) in evaluated.operands.iter().cloned().enumerate() {
            let values =
                self.template.forms.iter().map(|forms| forms.iter().map(|id| id.value).collect());
            renumber(&mut operand, &Vec::from_iter(values));
            let (name, encoded) = (operand_name(rule, index), operand.encode());
            code.extend(quote!(let #name = #support::run_time::Operand::new(#encoded);));
        }
        code
    }

    /// A block that gives each argument of a rule its value, and evaluates the rule. That of a
    /// dependency gives the labels of its values.
    fn rule(
        &self,
        source: RowSource,
        Evaluated { rule, inputs, kind, .. }: &Evaluated,
    ) -> TokenStream {
        let Caller { spec, arguments, .. } = self.caller;
        let needed = inputs.iter().filter(|&&input| input < arguments.all.len());
        let bindings = needed.map(|&index| {
            self.caller.binding(source, index, &visible_name(arguments.all[index], index))
        });
        let imports = matches!(kind, RuleKind::Guard(_))
            .then(|| syntax::generated(spec.body.imports.clone()));
        // An alias lets `T::default()` stand as it is, where `T` is `Vec<u8>`.
        let generics = spec.function.generics().zip(&spec.generics).zip(arguments.all.len()..);
        let generics = generics.filter(|(_, input)| inputs.contains(input)).filter_map(
            |(((name, generic), column), _)| {
                let choice = arguments.generic_argument(source, generic, (*column)?)?;
                let name = syntax::generated(name.to_token_stream());
                Some(match generic {
                    syn::GenericParam::Const(syn::ConstParam { ty, .. }) => {
                        quote!(const #name: #ty = #choice;)
                    }
                    _ => quote!(type #name = #choice;),
                })
            },
        );
        let code = arguments.seeing(inputs, rule.code.clone());
        let answer = Ident::new("__answer", Span::mixed_site());
        // The names that a guard's pattern binds are for the body.
        let binds = matches!(kind, RuleKind::Guard(_)) && trees::mentions(code.clone(), "matches");
        let levels = binds.then(|| quote!(#[allow(unused_variables, unused_mut)]));
        let (ty, code) = match *kind {
            RuleKind::Dependency(parameter) => {
                let list = arguments.list(parameter);
                (None, quote!(#list.labels))
            }
            _ => (Some(quote!(: bool)), code),
        };
        let answer = quote_spanned! {Span::call_site().located_at(rule.site.0)=>
            #levels let #answer #ty = #code;
            ::core::result::Result::Ok(#answer)
        };
        quote!({ #imports #(#generics)* #(#bindings)* #answer })
    }

    /// The cells that `include` gives the parameters that are written with `in`.
    fn included(&self) -> TokenStream {
        let spec = self.caller.spec;
        let from_file = spec.model_file.as_ref().map_or(0, |file| file.model.required.len());
        let mut cells = TokenStream::new();
        for (include, row) in spec.rules.includes.iter().zip(from_file..) {
            for parameter in self.iterated() {
                let mut values = Vec::new();
                for key in &spec.parameters[parameter].keys {
                    let cell =
                        include.iterated.iter().find(|(included, _)| included.name == key.name);
                    values.extend(cell.map(|(_, value)| &**value));
                }
                let label = self.label(parameter, &values).into_iter();
                cells.extend(quote!(#((#row, #parameter, #label),)*));
            }
        }
        cells
    }

    /// The label of the value that `include` gives a parameter, from what it gives the keys. Linked
    /// columns may each get their part, or the whole tuple.
    fn label(&self, parameter: usize, values: &[&[TokenTree]]) -> Option<TokenStream> {
        let Caller { support, arguments, .. } = self.caller;
        let spelling = |value: &[TokenTree]| Phrase::value(value).spelling();
        let &value = values.first()?;
        let is_whole = |part: &&[TokenTree]| {
            spelling(part) == spelling(value) && spelling(part).starts_with('(')
        };
        if values.len() > 1 && !values.iter().all(is_whole) {
            let parts =
                values.iter().map(|&part| match (is_spelt_as_label(part), spelling(part)) {
                    (true, text) => quote!(::core::format_args!("{}", #text)),
                    (false, _) => quote!(#(#part)*),
                });
            return Some(quote!(#support::run_time::label(&(#(#parts),*))));
        }
        Some(match arguments.owned_type(parameter) {
            _ if is_spelt_as_label(value) => {
                let text = spelling(value);
                quote!(::std::borrow::ToOwned::to_owned(#text))
            }
            Some(ty) if !is_string(value) => {
                quote!(#support::run_time::label(&::core::convert::identity::<#ty>(#(#value)*)))
            }
            _ => quote!(#support::run_time::label(&(#(#value)*))),
        })
    }

    /// Code for whichever values some parameters have in the row at hand.
    pub fn dispatch(
        &self,
        parameters: &[usize],
        code: &dyn Fn(RowSource) -> TokenStream,
        errors: &mut Errors,
    ) -> TokenStream {
        let (spec, forms) = (self.caller.spec, &self.template.forms);
        let typed: Vec<usize> = parameters
            .iter()
            .copied()
            .filter(|&parameter| forms[parameter].len() > 1 && self.varies_in_type(parameter))
            .collect();
        if typed
            .iter()
            .fold(1usize, |product, &parameter| product.saturating_mul(forms[parameter].len()))
            > MOST_COPIES
        {
            let message = format!(
                "the lists whose values may differ in type have more than {MOST_COPIES} \
                 combinations, which is the limit beside `in` and `where`"
            );
            errors.add(spec.parameters[typed[0]].site, message);
            return TokenStream::new();
        }
        self.branch(&typed, &mut vec![None; forms.len()], code)
    }

    fn branch(
        &self,
        typed: &[usize],
        fixed: &mut [Option<FormId>],
        code: &dyn Fn(RowSource) -> TokenStream,
    ) -> TokenStream {
        let (support, forms) = (self.caller.support, &self.template.forms);
        let [parameter, rest @ ..] = typed else {
            return code(RowSource::Running { forms, fixed });
        };
        let mut arms = TokenStream::new();
        for (value, &cell) in forms[*parameter].iter().enumerate() {
            fixed[*parameter] = Some(cell);
            let code = self.branch(rest, fixed, code);
            arms.extend(quote!(#value => #code,));
        }
        let (cells, parameter) = (cells(), Literal::usize_unsuffixed(*parameter));
        quote!(match #cells[#parameter] { #arms _ => #support::no_such_row() })
    }

    /// Whether a parameter's values need not all have one type.
    fn varies_in_type(&self, parameter: usize) -> bool {
        let Caller { spec, arguments, .. } = self.caller;
        let mut roles = arguments.all.iter().zip(&spec.arguments);
        spec.is_for_generic(parameter)
            || roles.any(|(argument, role)| {
                matches!(role, Role::Value(column) if column.parameter == parameter)
                    && (!arguments.is_nameable(&argument.ty.to_token_stream())
                        || ["by_ref", "future"].iter().any(|name| has_attribute(argument, name)))
            })
    }
}

/// Whether a value in `include` is written as `Debug` prints it, such as `Some(Zstd)`, and so needs
/// no import. Paths, constants, strings and calls are evaluated.
fn is_spelt_as_label(tokens: &[TokenTree]) -> bool {
    if matches!(tokens, [digits] if digits.to_string().parse::<u128>().is_ok()) {
        return true;
    }
    let starts_word = matches!(tokens.first(), Some(TokenTree::Ident(_)));
    let is_constant = |name: &String| name.len() > 1 && !name.contains(char::is_lowercase);
    let is_call = tokens.len() > 1 && tokens[0].to_string().starts_with(char::is_lowercase);
    let stream = trees::stream(tokens);
    starts_word
        && !is_call
        && !stream.to_string().contains("::")
        && !free_names::variables(stream).iter().any(is_constant)
}

/// Whether a value in `include` is a string, which names a value of any type by its label.
fn is_string(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [literal] if literal.to_string().starts_with('"'))
}
