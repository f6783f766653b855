//! Reads the rules and guards of one function, and collects what the macro believes of them.
//!
//! A rule is a tree, and one `Lowerer` walks it. Each file here gives it the methods for one kind of
//! node, from `condition` at the root.

mod check;
mod comparison;
mod condition;
mod derived;
mod fields;
mod lowerer;
mod method;
mod number;
mod overflow;
mod paths;
mod pattern;
mod piecewise;

use pairwise_core::Condition;
use pairwise_core::internal::renumber;
use proc_macro2::TokenTree;

use crate::ast::attribute::Key;
use crate::error::{Errors, Reported};
use crate::lower::beliefs::{AliasedRule, Beliefs, Purpose};
use crate::lower::variable::NamedBy;
use crate::lower::variable::Variables;
use crate::syntax::{Node, Phrase};
use lowerer::{Lowered, Lowerer};
use pattern::Matching;

/// A parameter, and those of its values that something names.
type NamedValues = (usize, Vec<usize>);

pub struct Reader<'s> {
    pub variables: Variables<'s>,
    beliefs: Beliefs,
}

impl<'s> Reader<'s> {
    pub fn new(variables: Variables<'s>) -> Self {
        Self { variables, beliefs: Beliefs::default() }
    }

    /// Leaves a harmless rule in place of a faulty one, so that the others can still be checked.
    pub fn rule(&mut self, phrase: &Phrase, purpose: Purpose, errors: &mut Errors) -> Condition {
        self.read(phrase, purpose, errors).unwrap_or_else(|Reported| Condition::constant(true))
    }

    /// The conditions of a rule's operands, and last that of the rows which the rule is about: those
    /// that have each variant's field that it names.
    pub fn operands(&mut self, phrases: &[Phrase], errors: &mut Errors) -> Vec<Condition> {
        let (mut operands, mut present) = (Vec::new(), Vec::new());
        for phrase in phrases {
            operands.push(self.rule(phrase, Purpose::Outcome, errors));
            let unheard = &mut Errors::default();
            let lowerer = Lowerer::new(&self.variables, &phrase.source, Purpose::Outcome, unheard);
            for field in lowerer.where_present(&phrase.expr, Condition::constant(true)).parameters()
            {
                let values = &self.variables.spec.parameters[field].values;
                present.push(Condition::matching(field, values.iter().map(|it| !it.is_absent)));
            }
        }
        operands.extend((!phrases.is_empty()).then(|| Condition::all(present)));
        operands
    }

    /// The rows where a condition in the body holds, if the rule language can read it. Unless it
    /// `shapes_rows`, a misreading does no harm and is not checked.
    pub fn guard(&mut self, tokens: &[TokenTree], shapes_rows: bool) -> Option<Condition> {
        let phrase = Phrase::condition(tokens, false).ok()?;
        let kept = (!shapes_rows).then(|| std::mem::take(&mut self.beliefs));
        let condition = self.read(&phrase, Purpose::Guard, &mut Errors::default());
        if let Some(kept) = kept {
            self.beliefs = kept;
        }
        condition.ok()
    }

    /// The cells that `key = phrase` stands for, if the phrase gives a derived type's fields.
    pub fn fields(
        &self,
        key: &Key,
        phrase: &Phrase,
        errors: &mut Errors,
    ) -> Option<Lowered<Vec<NamedValues>>> {
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, Purpose::Cell, errors);
        let has_fields = matches!(phrase.expr.node, Node::Call(..) | Node::Struct(..));
        let node = lowerer.compound(&key.name).filter(|_| has_fields)?;
        lowerer.joins_aliases = false;
        Some(lowerer.match_part(node, &phrase.expr, &mut Matching::default()).and_then(
            |condition| {
                let (mut pending, mut cells) = (vec![condition], Vec::new());
                while let Some(condition) = pending.pop() {
                    match condition {
                        Condition::All(parts) => pending.extend(parts),
                        Condition::In { parameter, values } => {
                            let forms = self.variables.spec.parameters[parameter].forms();
                            cells.push((
                                parameter,
                                values.iter().map(|&at| forms.as_slice()[at].value).collect(),
                            ));
                        }
                        _ => return Err(lowerer.fail(&phrase.expr, "give each field one value")),
                    }
                }
                Ok(cells)
            },
        ))
    }

    /// The parameter that `key = phrase` is about, and the values of it that the phrase names.
    pub fn cell(
        &mut self,
        key: &Key,
        phrase: &Phrase,
        errors: &mut Errors,
    ) -> Lowered<NamedValues> {
        let variable = self.variables.named(key, errors)?;
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, Purpose::Cell, errors);
        lowerer.comparison = phrase.expr.at.clone();
        let named = lowerer.named(variable, &phrase.expr)?;
        if named.by != NamedBy::Label && phrase.expr.literal().is_none() {
            lowerer.check_named(variable, &phrase.expr, &named);
        }
        for mut check in lowerer.checks {
            // It does no harm if other values are equal to this one.
            check.belief.is_false = Condition::constant(false);
            check.rule = format!("{} = {}", key.name, check.rule);
            self.beliefs.checks.push(check);
        }
        let mut values: Vec<usize> =
            named.entries.iter().map(|&entry| variable.entries[entry].value).collect();
        values.sort_unstable();
        values.dedup();
        Ok((variable.parameter, values))
    }

    pub fn finish(self) -> Beliefs {
        self.beliefs
    }

    fn read(&mut self, phrase: &Phrase, purpose: Purpose, errors: &mut Errors) -> Lowered {
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, purpose, errors);
        let joined = lowerer.rule(&phrase.expr)?;
        self.beliefs.checks.append(&mut lowerer.checks);
        if purpose == Purpose::Rejection {
            self.variables.rejections.push(joined.clone());
        }

        let Variables { spec, sizes, .. } = &self.variables;
        let values = |parameter: usize| spec.parameters[parameter].values.len();
        if joined.parameters().into_iter().all(|parameter| sizes[parameter] == values(parameter)) {
            return Ok(joined);
        }
        let first_forms: Vec<Vec<usize>> =
            (0..sizes.len()).map(|parameter| (0..values(parameter)).collect()).collect();
        // A parameter here has aliases, so read the rule again as Rust would, with each form apart.
        let mut by_value = joined.clone();
        renumber(&mut by_value, &first_forms);
        let unheard = &mut Errors::default();
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, purpose, unheard);
        lowerer.joins_aliases = false;
        let apart = lowerer.rule(&phrase.expr);
        self.beliefs.aliased.push(AliasedRule {
            by_value: by_value.clone(),
            by_form: apart.unwrap_or(joined),
            is_constraint: purpose == Purpose::Constraint,
            spelling: phrase.source.excerpt(&phrase.expr.at),
            site: phrase.source.site,
        });
        Ok(by_value)
    }
}
