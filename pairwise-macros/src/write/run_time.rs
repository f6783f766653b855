//! The items of a function whose values or rules only its tests can evaluate.
//!
//! With no plan, one test chooses the rows and runs them all. With a plan each row has a test, as
//! in any other function, and one more checks the plan.

use pairwise_core::Outcome;
use proc_macro2::{Ident, Span};
use quote::{format_ident, quote};
use syn::LitStr;
use syn::spanned::Spanned;

use super::arguments::{cells, chosen, list_name};
use super::call::Caller;
use super::items::{Items, lints, one_level_down};
use super::matrix::Writer;
use super::per_row;
use super::tasks::{describe, refusal, task};
use crate::ast::function::argument_name;
use crate::bind::Role;
use crate::environment::{Requests, STRENGTH};
use crate::error::{Errors, Site};
use crate::rows::{Described, PlanFile, Template, Test};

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

impl Writer<'_> {
    /// What keeps the rows from sharing one test.
    fn obstacle_to_one_test(&self) -> Option<(Site, String)> {
        let Caller { spec, arguments, passed, .. } = self.caller;
        let supplied =
            passed.iter().find(|&&index| spec.arguments[index] == Role::Passed).or(passed.last());
        let argument = supplied.map(|&index| arguments.all[index]);
        let attribute = spec.function.cases.list.iter().find_map(|case| case.attributes.first());
        let argument = argument
            .map(|argument| (argument.pat.span().into(), format!("`{}`", argument_name(argument))));
        argument.or(attribute.map(|attribute| {
            (attribute.path().span().into(), "an attribute on one case".to_owned())
        }))
    }

    /// The test `rows`, which runs them all.
    fn add_one_test(&self, requests: &Requests, items: &mut Items, errors: &mut Errors) {
        let Caller { spec, support, .. } = self.caller;
        let (name, lints) = (format_ident!("{support}_rows"), lints(spec));
        let (matrix, run) =
            (Ident::new("__matrix", Span::mixed_site()), Ident::new("__run", Span::mixed_site()));
        let (chosen, cells) = (chosen(), cells());
        let (prelude, new) = self.matrix(Some(requests), errors);
        let all: Vec<usize> = (0..spec.visible().len()).collect();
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
        let attributes = spec.test_attributes[0]
            .list
            .iter()
            .filter(|attribute| !attribute.path().is_ident("should_panic"));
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
        let mut rows: Vec<Test> = plan.tests.iter().map(|(test, _)| test.clone()).collect();
        if requests.extra_rows.is_some() {
            items.in_module.extend(describe(self.caller, &Described::default(), &rows));
        }
        if rows.is_empty() {
            // Without some row the function would be dead code, and lints might stop the update.
            let cells: Vec<_> = self.template.forms.iter().map(|forms| forms[0]).collect();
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
                .any(|argument| spec.columns(argument).iter().any(|c| c.parameter == parameter))
        };
        let lists = self.iterated().filter(is_used).map(|parameter| {
            let (name, list) = (list_name(parameter), arguments.list(parameter));
            quote!(let #name = || #list;)
        });
        let (lists, row) = (lists.collect::<proc_macro2::TokenStream>(), per_row::row_number());
        let prelude = |range: std::ops::Range<usize>| {
            let labels =
                range.map(|index| plan.tests.get(index).map_or(&[][..], |(_, labels)| labels));
            let labels = labels.map(|labels| quote!(&[#(#labels),*]));
            quote!(#name(&|matrix| matrix.check_row(&[#(#labels),*], #row))?; #lists)
        };
        per_row::add(self.caller, &outcomes, &rows, &prelude, items);
    }
}
