//! The items of a function whose values or rules only its tests can evaluate.
//!
//! With no plan, one test chooses the rows and runs them all. With a plan each row has a test, as
//! in any other function, and one more checks the plan.

use pairwise_core::Outcome;
use pairwise_core::gather::IntoVec;
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;

use super::arguments::{Source, cells, chosen, list_name, visible_name};
use super::call::Caller;
use super::outline::outline;
use super::tasks::{describe, refusal, task};
use super::{Items, lints, one_level_down, tests};
use crate::environment::{Requests, STRENGTH};
use crate::error::{Errors, Site};
use crate::function::{argument_name, has_attribute};
use crate::rows::{Described, PlanFile, Template, Test};
use crate::spec::{Evaluated, Purpose, Role};
use crate::syntax::{self, Phrase};
use crate::trees::{self, IntoStream};

/// Values that differ in type need a copy of the code for each combination, up to this many.
const MOST_COPIES: usize = 1_000;

pub(super) fn add(
    caller: &Caller,
    template: &Template,
    requests: &Requests,
    items: &mut Items,
    errors: &mut Errors,
) {
    let (writer, support) = (Writer { caller, template }, caller.support);
    let obstacle = writer.obstacle_to_one_test();
    match (&template.plan, obstacle) {
        (None, Some((site, obstacle))) => {
            let advice =
                "with `in` or `where` each row has one only under a plan, so add `plan = \"..\"`";
            errors.add(site, format!("{obstacle} needs a test for each row; {advice}"));
            return;
        }
        // After a row of the plan has failed, `cargo pairwise test` runs this test to find the cause.
        (Some(_), None) if requests.extra_rows.is_some() => {
            writer.add_one_test(requests, items, errors)
        }
        (Some(_), _) if template.completion.is_none() => {}
        (Some(_), Some((_, obstacle))) => {
            let message = format!(
                "`{STRENGTH}` cannot add rows to this plan, as {obstacle} needs a test for each"
            );
            items.in_module.extend(refusal(&message, support));
        }
        (_, None) => writer.add_one_test(requests, items, errors),
    }
    if let Some(plan) = &template.plan {
        writer.add_planned(plan, requests, items, errors);
    }
    let show = requests.shows.then(|| ("_show", quote!(show())));
    let export = requests.export_folder.as_ref().map(|folder| ("_export", quote!(export(#folder))));
    let describes = requests.extra_rows.is_some() && template.plan.is_none();
    let describe = describes.then(|| ("_describe", quote!(describe())));
    if show.is_some() || export.is_some() || describes {
        let name = format_ident!("{support}_matrix");
        items.beside_function.extend(writer.with_matrix(&name, Some(requests), errors));
        for (test, method) in show.into_iter().chain(export).chain(describe) {
            items.in_module.extend(task(
                test,
                support,
                &quote!(super::#name(&|matrix| matrix.#method)),
            ));
        }
    }
}

struct Writer<'a> {
    caller: &'a Caller<'a>,
    template: &'a Template,
}

impl Writer<'_> {
    /// What keeps the rows from sharing one test.
    fn obstacle_to_one_test(&self) -> Option<(Site, String)> {
        let Caller { spec, arguments, passed, .. } = self.caller;
        let supplied =
            passed.iter().find(|&&index| spec.arguments[index] == Role::Passed).or(passed.last());
        let argument = supplied.map(|&index| arguments.all[index]);
        let attribute = spec.function.cases.list.iter().find_map(|case| case.attributes.first());
        let argument =
            argument.map(|own| (own.pat.span().into(), format!("`{}`", argument_name(own))));
        argument
            .or(attribute
                .map(|own| (own.path().span().into(), "an attribute on one case".to_owned())))
    }

    /// The test `rows`, which runs them all.
    fn add_one_test(&self, requests: &Requests, items: &mut Items, errors: &mut Errors) {
        let Caller { spec, support, .. } = self.caller;
        let (name, lints) = (format_ident!("{support}_rows"), lints(spec));
        let (matrix, run) =
            (Ident::new("__matrix", Span::mixed_site()), Ident::new("__run", Span::mixed_site()));
        let (chosen, cells) = (chosen(), cells());
        let (prelude, new) = self.matrix(Some(requests), errors);
        let all: Vec<usize> = (0..spec.visible().len()).into_vec();
        let call = self.dispatch(&all, &|source| self.caller.call(source), errors);
        let body = quote!({ let #cells = &#chosen.cells; #call });
        let asyncness = spec.function.signature.asyncness.map(|_| quote!(async));
        let wait = asyncness.as_ref().map(|_| quote!(.await));
        let ending = if asyncness.is_some() {
            quote!(catch_async(async #body).await)
        } else {
            quote!(catch(|| #body))
        };
        items.beside_function.extend(quote! {
            #lints
            #asyncness fn #name() -> #support::TestResult {
                #prelude
                let mut #matrix = #new;
                let mut #run = #matrix.run()?;
                while let ::core::option::Option::Some(#chosen) = #run.next_row() {
                    #run.record(&#chosen, #support::run_time::#ending);
                }
                #run.finish()
            }
        });
        // It is each row that must panic, and not the test.
        let attributes =
            spec.runners[0].attributes.iter().filter(|own| !own.path().is_ident("should_panic"));
        let attributes = one_level_down(quote!(#(#attributes)*));
        items.in_module.extend(quote! {
            #attributes
            #asyncness fn rows() -> super::#support::TestResult { super::#name() #wait }
        });
    }

    /// A test for each row of the plan, and those that check and update it.
    fn add_planned(
        &self,
        plan: &PlanFile,
        requests: &Requests,
        items: &mut Items,
        errors: &mut Errors,
    ) {
        let Caller { spec, support, arguments, .. } = self.caller;
        let name = format_ident!("{support}_planned");
        items.beside_function.extend(self.with_matrix(&name, None, errors));
        let (test, method) = match requests.updates_plans {
            true => ("_update_plan", quote!(update_plan)),
            false => ("_plan_is_current", quote!(check_plan)),
        };
        items.in_module.extend(task(
            test,
            support,
            &quote!(super::#name(&|matrix| matrix.#method())),
        ));

        let mut outcomes = spec.outcomes(&self.template.model);
        let mut rows: Vec<Test> = plan.tests.iter().map(|(test, _)| test.clone()).into_vec();
        if requests.extra_rows.is_some() {
            items.in_module.extend(describe(self.caller, &Described::default(), &rows));
        }
        if rows.is_empty() {
            // Without some row the function would be dead code, and lints might stop the update.
            let cells = self.template.forms.iter().map(|forms| forms[0]).into_vec();
            rows.push(Test { cells, outcomes: vec![outcomes.len()], marks: String::new() });
            outcomes.push((
                Outcome::Ignored,
                Some(LitStr::new("the plan is being written", Span::call_site())),
            ));
        }
        let in_runner = |index: &usize| !self.caller.passed.contains(index);
        let is_used = |&parameter: &usize| {
            (0..spec.arguments.len())
                .filter(in_runner)
                .any(|own| spec.columns(own).iter().any(|c| c.parameter == parameter))
        };
        let lists = self.iterated().filter(is_used).map(|parameter| {
            let (name, list) = (list_name(parameter), arguments.list(parameter));
            quote!(let #name = || #list;)
        });
        let (lists, row): (TokenStream, _) = (lists.into_stream(), tests::row_number());
        let prelude = |range: std::ops::Range<usize>| {
            let labels =
                range.map(|index| plan.tests.get(index).map_or(&[][..], |(_, labels)| labels));
            let labels = labels.map(|labels| quote!(&[#(#labels),*]));
            quote!(#name(&|matrix| matrix.check_row(&[#(#labels),*], #row))?; #lists)
        };
        tests::add(self.caller, &outcomes, &rows, &prelude, items);
    }

    fn iterated(&self) -> impl Iterator<Item = usize> + Clone {
        let parameters = &self.caller.spec.parameters;
        (0..parameters.len()).filter(|&index| parameters[index].iterator.is_some())
    }

    /// A function that evaluates the values, and gives the matrix to a task.
    fn with_matrix(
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
            fn #name(#task: &dyn ::core::ops::Fn(#support::run_time::Matrix<'_>) -> #support::TestResult) -> #support::TestResult {
                #prelude
                #task(#new)
            }
        }
    }

    /// The statements that evaluate the values, and then the expression of the `Matrix`.
    fn matrix(
        &self,
        requests: Option<&Requests>,
        errors: &mut Errors,
    ) -> (TokenStream, TokenStream) {
        let Caller { spec, support, arguments, .. } = self.caller;
        let (names, lists) =
            (self.iterated().map(list_name), self.iterated().map(|own| arguments.list(own)));
        let [evaluate, rule] =
            ["__evaluate", "__rule"].map(|name| Ident::new(name, Span::mixed_site()));
        let (cells, mut arms) = (cells(), TokenStream::new());
        for (index, own) in spec.evaluated.iter().enumerate() {
            let code =
                self.dispatch(&spec.sources(&own.inputs), &|source| self.rule(source, own), errors);
            arms.extend(quote!(#index => #code,));
        }
        let lent = names.clone();
        let prelude = quote! {
            #(let #names = #lists;)*
            let #evaluate = |#rule: usize, #cells: &[usize]| -> ::core::result::Result<bool, #support::Failed> {
                match #rule { #arms _ => #support::no_such_row() }
            };
        };
        let (outline, included) = (outline(self.caller, self.template, requests), self.included());
        (
            prelude,
            quote!(#support::run_time::Matrix::new(#outline, &[#(&#lent),*], &[#included], &#evaluate)?),
        )
    }

    /// A block that gives each argument of a rule its value, and evaluates the rule.
    fn rule(
        &self,
        source: Source,
        Evaluated { rule, inputs, purpose, .. }: &Evaluated,
    ) -> TokenStream {
        let Caller { spec, arguments, .. } = self.caller;
        let own = inputs.iter().filter(|&&input| input < arguments.all.len());
        let bindings = own.map(|&index| {
            self.caller.binding(source, index, &visible_name(arguments.all[index], index))
        });
        let imports = matches!(purpose, Purpose::Guard(_))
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
        let binds =
            matches!(purpose, Purpose::Guard(_)) && trees::mentions(code.clone(), "matches");
        let levels = binds.then(|| quote!(#[allow(unused_variables, unused_mut)]));
        let answer = quote_spanned!(Span::call_site().located_at(rule.site.0)=> #levels let #answer: bool = #code; ::core::result::Result::Ok(#answer));
        quote!({ #imports #(#generics)* #(#bindings)* #answer })
    }

    /// The cells that `include` gives the parameters that are written with `in`.
    fn included(&self) -> TokenStream {
        let Caller { spec, support, arguments, .. } = self.caller;
        let from_file = spec.model_file.as_ref().map_or(0, |file| file.model.required.len());
        let mut cells = TokenStream::new();
        for (include, row) in spec.rules.includes.iter().zip(from_file..) {
            for (key, value) in &include.iterated {
                let Some(parameter) = self
                    .iterated()
                    .find(|&own| spec.parameters[own].keys.iter().any(|own| own.name == key.name))
                else {
                    continue;
                };
                let label = match arguments.owned_type(parameter) {
                    _ if is_spelt_as_label(value) => {
                        let text = Phrase::value(value).spelling();
                        quote!(::std::borrow::ToOwned::to_owned(#text))
                    }
                    Some(ty) if !is_string(value) => {
                        quote!(#support::run_time::label(&::core::convert::identity::<#ty>(#(#value)*)))
                    }
                    _ => quote!(#support::run_time::label(&(#(#value)*))),
                };
                cells.extend(quote!((#row, #parameter, #label),));
            }
        }
        cells
    }

    /// Code for whichever values some parameters have in the row at hand.
    fn dispatch(
        &self,
        parameters: &[usize],
        code: &dyn Fn(Source) -> TokenStream,
        errors: &mut Errors,
    ) -> TokenStream {
        let (spec, forms) = (self.caller.spec, &self.template.forms);
        let typed: Vec<usize> = parameters
            .iter()
            .copied()
            .filter(|&own| forms[own].len() > 1 && self.varies_in_type(own))
            .into_vec();
        if typed.iter().fold(1usize, |product, &own| product.saturating_mul(forms[own].len()))
            > MOST_COPIES
        {
            let message = format!(
                "the lists whose values may differ in type have more than {MOST_COPIES} combinations, which is the limit beside `in` and `where`"
            );
            errors.add(spec.parameters[typed[0]].site, message);
            return TokenStream::new();
        }
        self.branch(&typed, &mut vec![None; forms.len()], code)
    }

    fn branch(
        &self,
        typed: &[usize],
        fixed: &mut [Option<(usize, usize)>],
        code: &dyn Fn(Source) -> TokenStream,
    ) -> TokenStream {
        let (support, forms) = (self.caller.support, &self.template.forms);
        let [parameter, rest @ ..] = typed else { return code(Source::Running { forms, fixed }) };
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
        let mut own = arguments.all.iter().zip(&spec.arguments);
        spec.is_for_generic(parameter)
            || own.any(|(argument, role)| {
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
        && !trees::variables(stream).iter().any(is_constant)
}

/// Whether a value in `include` is a string, which names a value of any type by its label.
fn is_string(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [literal] if literal.to_string().starts_with('"'))
}
