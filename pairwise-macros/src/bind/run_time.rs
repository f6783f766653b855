//! What only the test can evaluate: the values after `in`, and the conditions that are any Rust.

use proc_macro2::{Ident, TokenStream};

use super::shorthands::{self, Shorthands};
use super::spec::{Evaluated, Role, RuleKind, Spec};
use crate::ast::attribute::{Form, Key, Origin, OutcomeRule, Parameter, RustRule, Value, keys_of};
use crate::ast::function::argument_name;
use crate::error::{Errors, Site, abridged};
use crate::syntax::{Phrase, free_names, trees};

impl Spec {
    /// Whether its rows can be chosen only by its test.
    pub fn is_run_time(&self) -> bool {
        self.run_time_site().is_some()
    }

    /// The first parameter or rule that makes it so.
    pub fn run_time_site(&self) -> Option<Site> {
        let iterated = self.visible().iter().find(|parameter| parameter.iterator.is_some());
        iterated
            .map(|parameter| parameter.site)
            .or(self.evaluated.first().map(|first| first.rule.site))
    }

    /// The answer column of a condition, if the test evaluates it.
    pub fn answer(&self, kind: RuleKind) -> Option<usize> {
        self.evaluated.iter().find(|evaluated| evaluated.kind == kind)?.answer
    }

    /// The rule of a parameter whose values after `in` depend on others.
    pub fn dependency(&self, parameter: usize) -> Option<&Evaluated> {
        self.evaluated.iter().find(|evaluated| evaluated.kind == RuleKind::Dependency(parameter))
    }

    pub(super) fn find_evaluated(&mut self, errors: &mut Errors) {
        self.check_iterators(errors);
        self.add_dependencies(errors);
        for rule in std::mem::take(&mut self.rules.wheres) {
            self.evaluate(rule, RuleKind::Constraint, String::new(), errors);
        }
        for index in 0..self.rules.outcomes.len() {
            let OutcomeRule { key, rust, .. } = &self.rules.outcomes[index];
            if let Some(rule) = rust.clone() {
                let is_alike = |other: &&OutcomeRule| other.key == *key && other.rust.is_some();
                let number = self.rules.outcomes[..=index].iter().filter(is_alike).count();
                self.evaluate(rule, RuleKind::Outcome(index), format!("{key} {number}"), errors);
            }
        }
        for (index, number) in self.predicates_on_iterators().into_iter().zip(1..) {
            if let Some(rule) = self.evaluable(index) {
                self.evaluate(rule, RuleKind::Guard(index), format!("return {number}"), errors);
            }
        }
    }

    fn check_iterators(&self, errors: &mut Errors) {
        for (index, parameter) in self.parameters.iter().enumerate() {
            if parameter.iterator.is_some() && self.is_for_generic(index) {
                let name = parameter.name();
                errors.add(
                    parameter.site,
                    format!("the compiler needs the values of `{name}`; write `{name} = [..]`"),
                );
            }
        }
    }

    /// Adds a rule for each iterator that names an argument, with those of its sources before it.
    fn add_dependencies(&mut self, errors: &mut Errors) {
        let (mut seen, mut rules) = (Vec::new(), Vec::new());
        for argument in 0..self.arguments.len() {
            for column in self.columns(argument) {
                let parameter = &self.parameters[column.parameter];
                let Some(iterator) =
                    parameter.iterator.as_ref().filter(|_| !seen.contains(&column.parameter))
                else {
                    continue;
                };
                seen.push(column.parameter);
                let (code, site) = (trees::stream(iterator), Site::of(iterator));
                let named = self.arguments_named(&free_names::locals(code.clone(), false));
                let Some(&last) = named.last() else { continue };
                let (key, inputs) = (parameter.name(), self.needs(&named));
                if let Some(name) = self.outside_input(&inputs) {
                    errors.add(
                        site,
                        format!("`{name}` is not a parameter, so these values cannot depend on it"),
                    );
                } else if let Some(later) =
                    self.function.arguments().nth(last).filter(|_| last >= argument)
                {
                    let name = argument_name(later);
                    let advice = match last == argument {
                        true => "give them all here, and relate them with `constraint`".to_owned(),
                        false => {
                            format!("put `{name}` before `{key}` among the function's arguments")
                        }
                    };
                    errors.add(site, format!("these values can depend only on earlier arguments, and `{name}` is not one; {advice}"));
                } else {
                    let mut parameters = self.sources_of_code(&named, &code);
                    parameters.insert(
                        parameters.partition_point(|&it| it < column.parameter),
                        column.parameter,
                    );
                    let text =
                        format!("{key} in {}", abridged(&Phrase::value(iterator).spelling(), 200));
                    let rule = RustRule { code, text, site, has_shorthands: false };
                    let (kind, (shorthands, operands)) =
                        (RuleKind::Dependency(column.parameter), Default::default());
                    rules.push(Evaluated {
                        rule,
                        kind,
                        inputs,
                        parameters,
                        answer: None,
                        shorthands,
                        operands,
                    });
                }
            }
        }
        self.evaluated.append(&mut rules);
    }

    /// The predicates of the skips that depend on values after `in`, which the macro cannot see.
    /// Those that `early_return(..)` accounts for are left out.
    fn predicates_on_iterators(&self) -> Vec<usize> {
        let parameters = |index: usize| self.varying(&self.body.predicates[index].inputs());
        let (declared, mut predicates) = (self.declared_deciders(), Vec::new());
        for skip in &self.skips {
            let deciding = skip.condition.parameters();
            if deciding.iter().flat_map(|&index| parameters(index)).any(|p| !declared.contains(&p))
            {
                predicates.extend(deciding);
            }
        }
        let is_iterated = |parameter: usize| self.parameters[parameter].iterator.is_some();
        let is_wanted = |index: &usize| {
            predicates.contains(index) && parameters(*index).into_iter().any(is_iterated)
        };
        (0..self.body.predicates.len()).filter(is_wanted).collect()
    }

    /// A predicate as a rule, if evaluating it ahead of its row runs none of the user's code. Such
    /// code could have an effect, or answer otherwise once the body has set things up.
    fn evaluable(&self, index: usize) -> Option<RustRule> {
        let predicate = Some(&self.body.predicates[index]).filter(|it| !it.is_loop)?;
        let is_plain = |&parameter: &usize| self.parameters[parameter].is_plain();
        let is_harmless = Phrase::condition(&predicate.code, false).ok()?.is_pure()
            && self.sources(&predicate.named).iter().all(is_plain)
            && self.outside_input(&self.needs(&predicate.named)).is_none();
        RustRule::read(&predicate.code).ok().filter(|_| is_harmless)
    }

    /// The parameters that `early_return(..)` names.
    pub fn declared_deciders(&self) -> Vec<usize> {
        let mut members = Vec::new();
        for rule in &self.rules.early_returns {
            members.extend_from_slice(&rule.members);
        }
        let is_named = |key: &Key| members.iter().any(|member| key.answers_to(&member.name));
        (0..self.visible().len())
            .filter(|&parameter| self.parameters[parameter].keys.iter().any(is_named))
            .collect()
    }

    /// A field of a variant that the code names outright.
    fn conditional_in(&self, code: &TokenStream) -> Option<String> {
        let is_conditional = |place: &String| {
            let part =
                self.column(place).and_then(|it| self.parameters[it.parameter].part.as_ref());
            part.is_some_and(|part| part.parent.is_some())
        };
        free_names::places(code.clone()).into_iter().find(is_conditional)
    }

    /// The name of an input that exists only once a row runs.
    fn outside_input(&self, inputs: &[usize]) -> Option<String> {
        let is_outside =
            |&&input: &&usize| matches!(self.arguments.get(input), Some(Role::Row | Role::Passed));
        self.function.arguments().nth(*inputs.iter().find(is_outside)?).map(argument_name)
    }

    /// `name` is that of the rule's answer column. A constraint has none.
    fn evaluate(&mut self, mut rule: RustRule, kind: RuleKind, name: String, errors: &mut Errors) {
        let mut shorthands = Shorthands::default();
        if rule.has_shorthands {
            (rule.code, shorthands) = shorthands::expand(self, &rule, kind);
        }
        let mut inputs = self.arguments_named(&free_names::locals(rule.code.clone(), true));
        let names = free_names::variables(rule.code.clone());
        let generics = self.function.generics().zip(self.arguments.len()..);
        inputs.extend(
            generics
                .filter(|((name, _), _)| names.contains(&trees::name(name)))
                .map(|(_, input)| input),
        );
        if let RuleKind::Guard(predicate) = kind {
            inputs.extend(&self.body.predicates[predicate].named);
        }
        let mut parameters = self.sources_of_code(&inputs, &rule.code);
        for &(parameter, _) in &shorthands.labels {
            parameters.push(parameter);
        }
        parameters.sort_unstable();
        parameters.dedup();
        let inputs = self.needs(&inputs);
        if let Some(name) = self.outside_input(&inputs) {
            errors.add(
                rule.site,
                format!("`{name}` is not a parameter, so a rule cannot depend on it"),
            );
        } else if let Some(field) = self.conditional_in(&rule.code) {
            let message = format!(
                "the test evaluates this as Rust, in which `{field}` has no name; \
                 bind it with `matches!(.., pattern if condition)`"
            );
            errors.add(rule.site, message);
        } else if parameters.is_empty() && errors.check().is_ok() {
            let keys = keys_of(&self.parameters, |_| true);
            let mut near = names.iter().map(|name| {
                pairwise_core::internal::did_you_mean(name, keys.iter().map(|key| &*key.name))
            });
            let near = near.find(|near| !near.is_empty()).unwrap_or_default();
            errors.add(
                rule.site,
                format!("this names no parameter, so it is the same in every row{near}"),
            );
        }
        let answer = (kind != RuleKind::Constraint).then_some(self.parameters.len());
        if answer.is_some() {
            let value = |word| Value::new(Form::single(&[Ident::new(word, rule.site.0).into()]));
            let column = Parameter::new(
                Key { name, span: rule.site.0 },
                vec![value("false"), value("true")],
                Origin::Attribute,
            );
            self.parameters.push(Parameter { is_hidden: true, ..column });
        }
        self.evaluated.push(Evaluated {
            rule,
            kind,
            inputs,
            parameters,
            answer,
            shorthands,
            operands: Vec::new(),
        });
    }
}
