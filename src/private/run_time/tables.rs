//! Evaluates each Rust rule on every combination of the parameters that it names.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pairwise_core::internal::exchange::Wire;
use pairwise_core::{Combination, Condition, Feasibility, Model, TruthTable, internal};

use super::{Role, Rule, catching};
use crate::__private::Failed;

/// The most combinations that one rule is evaluated on.
const MOST_COMBINATIONS: usize = 1_000_000;
/// A panic takes far longer than an answer, so a rule may have only this many.
const MOST_PANICS: usize = 1_000;

/// A rule's truth, unless one of its values cannot be parsed.
pub type Answer = Result<bool, Failed>;

/// Evaluates the rule at an index, given a value's index for each parameter.
pub type Evaluator<'e> = &'e dyn Fn(usize, &[usize]) -> Answer;

/// A part of a rule that names only listed parameters, and that the macro has read.
pub struct Operand(Condition);

impl Operand {
    #[must_use]
    pub fn new(encoded: &str) -> Self {
        Self(Condition::decode(encoded).expect("the macro is of this version"))
    }

    #[must_use]
    pub fn holds(&self, row: &[usize]) -> bool {
        self.0.evaluate(row).unwrap_or_else(|_| panic!("it overflows or divides by zero"))
    }
}

/// Each rule as a condition on the model's rows.
///
/// As with `&&`, a rule may rely on others: it need not have an answer where they forbid the row.
pub(super) fn tabulate(
    model: &Model,
    rules: &[Rule],
    evaluate: Evaluator,
) -> Result<Vec<Condition>, String> {
    rules.iter().try_for_each(|rule| check_size(model, rule))?;
    let mut model = model.clone();
    let (mut tables, mut panics) = (Vec::new(), Vec::new());
    for (index, rule) in rules.iter().enumerate() {
        let (table, panicked) = table(&model, rule, &|row| evaluate(index, row))?;
        if rule.role == Role::Constraint {
            model.constraints.push(table.clone());
        }
        tables.push(table);
        // The test itself meets a guard's panic.
        panics.extend(
            panicked.filter(|_| !matches!(rule.role, Role::Guard(_))).map(|rows| (index, rows)),
        );
    }
    for (index, panicked) in panics {
        let feasibility =
            Feasibility::given(&model, &[panicked]).map_err(|error| error.to_string())?;
        if let Some(row) = feasibility.and_then(|mut rows| rows.complete(&[]).ok()?) {
            let reason = answer(&|row| evaluate(index, row), &row).err().unwrap_or_default();
            return Err(no_answer(&model, &rules[index], &row, &reason));
        }
    }
    Ok(tables)
}

pub(super) fn check_size(model: &Model, rule: &Rule) -> Result<(), String> {
    if internal::product(rule.parameters, &model.sizes()) <= MOST_COMBINATIONS {
        return Ok(());
    }
    let parameters = rule.parameters.iter().map(|&index| &model.parameters[index]);
    let sizes: Vec<String> =
        parameters.map(|named| format!("{} of `{}`", named.values.len(), named.name)).collect();
    Err(format!(
        "`{}` is evaluated on every combination of its parameters' values ({}), and the limit is \
         {MOST_COMBINATIONS}; split it into rules that each name fewer parameters",
        rule.text,
        sizes.join(", ")
    ))
}

type Answerer<'a> = &'a dyn Fn(&[usize]) -> Answer;

/// The rows where a rule holds, and those where it panics if there are any.
fn table(
    model: &Model,
    rule: &Rule,
    evaluate: Answerer,
) -> Result<(Condition, Option<Condition>), String> {
    let is_within =
        |other: &&Condition| other.parameters().iter().all(|index| rule.parameters.contains(index));
    let earlier: Vec<&Condition> = model.constraints.iter().filter(is_within).collect();
    let (mut panicked, mut panics, mut failure) = (Vec::new(), 0, None);
    let table = TruthTable::tabulate(rule.parameters, &model.sizes(), &mut |row| {
        let is_asked =
            failure.is_none() && earlier.iter().all(|other| other.evaluate(row) != Ok(false));
        let answer = is_asked.then(|| answer(evaluate, row));
        panicked.push(matches!(answer, Some(Err(_))));
        match answer {
            Some(Ok(truth)) => return truth,
            Some(Err(reason)) if panics == MOST_PANICS => {
                failure = Some(no_answer(model, rule, row, &reason));
            }
            Some(Err(_)) => panics += 1,
            None => {}
        }
        // Where there is no answer, a constraint leaves it to the others to forbid the row.
        rule.role == Role::Constraint
    });
    let panicked = (panics > 0).then(|| TruthTable { allowed: panicked, ..table.clone() }.into());
    failure.map_or(Ok((table.into(), panicked)), Err)
}

pub(super) fn answer(evaluate: Answerer, row: &[usize]) -> Result<bool, String> {
    match catch_unwind(AssertUnwindSafe(|| evaluate(row))) {
        Ok(result) => result.map_err(|Failed| "a value cannot be parsed".to_owned()),
        Err(panic) => Err(catching::message(&*panic).to_owned()),
    }
}

fn no_answer(model: &Model, rule: &Rule, row: &[usize], reason: &str) -> String {
    let cells: Combination = rule.parameters.iter().map(|&index| (index, row[index])).collect();
    format!("`{}` panics when {}: {reason}", rule.text, model.describe(&cells))
}
