//! The items of a function whose values or rules only its tests can evaluate.
//!
//! With no plan, one test chooses the rows and runs them all. With a plan each row has a test, as
//! in any other function, and one more checks the plan.

use pairwise_core::Outcome;
use pairwise_core::internal::exchange::{DESCRIBE, EXPORT, IGNORED_ROWS, ROWS, SHOW, UPDATE};
use proc_macro2::{Ident, Span};
use quote::{format_ident, quote};
use syn::LitStr;
use syn::spanned::Spanned;

use super::call::Caller;
use super::items::{Items, lints, one_level_down};
use super::matrix::Writer;
use super::per_row;
use super::source::{cells, chosen, list_name};
use super::tasks::{export, refusal, task};
use crate::ast::function::argument_name;
use crate::bind::Role;
use crate::environment::{Requests, STRENGTH};
use crate::error::{Errors, Site};
use crate::rows::{PlanFile, Template, Test};

pub(super) fn add(
    caller: &Caller,
    template: &Template,
    requests: &Requests,
    items: &mut Items,
    errors: &mut Errors,
) {
    let (writer, support) = (Writer { caller, template }, caller.support);
    let obstacle = writer.obstacle_to_one_test();
    let has_one_test = obstacle.is_none();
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
    let show = requests.shows.then(|| (SHOW.test, quote!(show())));
    let export = requests.export_folder.as_ref().map(|folder| export(folder, support));
    let export = export.map(|export| (EXPORT.test, quote!(export(#export))));
    let describe = requests.extra_rows.is_some().then(|| {
        let planned = template.plan.iter().flat_map(|plan| &plan.tests).map(|(test, labels)| {
            let name = caller.arguments.naming.name(test);
            quote!((#name, &[#(#labels),*]))
        });
        (DESCRIBE.test, quote!(describe(&[#(#planned),*], #has_one_test)))
    });
    if show.is_some() || export.is_some() || describe.is_some() {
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

    /// The test `rows`, which runs them all, and an ignored test for those that are ignored.
    fn add_one_test(&self, requests: &Requests, items: &mut Items, errors: &mut Errors) {
        let Caller { spec, support, .. } = self.caller;
        let (name, lints) = (format_ident!("{support}_rows"), lints(spec));
        let (matrix, run) =
            (Ident::new("__matrix", Span::mixed_site()), Ident::new("__run", Span::mixed_site()));
        let (chosen, cells, share) = (chosen(), cells(), Ident::new("__share", Span::mixed_site()));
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
            #asyncness fn #name(#share: #support::run_time::Share) -> #support::TestResult {
                #prelude
                let mut #matrix = #new;
                let mut #run = #matrix.run(#share)?;
                while let ::core::option::Option::Some(#chosen) = #run.next_row() {
                    #run.record(&#chosen, #support::run_time::#ending);
                }
                #run.finish()
            }
        });
        // It is each row that must panic, and not the test.
        let attributes = spec.test_attributes[0].list.iter();
        let attributes = attributes.filter(|attribute| !attribute.path().is_ident("should_panic"));
        let attributes = one_level_down(quote!(#(#attributes)*));
        let mut add_test = |test: &str, share, ignore| {
            let test = Ident::new(test, Span::call_site());
            items.in_module.extend(quote! {
                #attributes #ignore
                #asyncness fn #test() -> super::#support::TestResult {
                    super::#name(super::#support::run_time::Share::#share) #wait
                }
            });
        };
        add_test(ROWS, quote!(Usual), None);
        if let Some(reason) = self.reason_to_ignore() {
            add_test(IGNORED_ROWS, quote!(Ignored), Some(quote!(#[ignore = #reason])));
        }
    }

    /// The reasons of the rules that ignore rows, if there are any such rules.
    fn reason_to_ignore(&self) -> Option<String> {
        let rules = self.caller.spec.outcomes(&self.template.model).into_iter();
        let mut reasons =
            Vec::from_iter(rules.filter(|rule| rule.0 == Outcome::Ignored).map(|(_, reason)| {
                reason.map_or("`ignore(when = ..)` holds".to_owned(), |reason| reason.value())
            }));
        reasons.dedup();
        (!reasons.is_empty()).then(|| reasons.join("; "))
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
            true => (UPDATE.test, quote!(update_plan)),
            false => ("_plan_is_current", quote!(check_plan)),
        };
        items.in_module.extend(task(
            test,
            support,
            &quote!(super::#name(&|matrix| matrix.#method())),
        ));

        let mut outcomes = spec.outcomes(&self.template.model);
        let mut rows: Vec<Test> = plan.tests.iter().map(|(test, _)| test.clone()).collect();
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
        let lists = self.independent().filter(is_used).map(|parameter| {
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
