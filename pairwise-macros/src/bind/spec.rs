//! Everything that the user wrote, with each argument's source known.

use std::collections::HashMap;

use pairwise_core::{Condition, Model, Outcome, OutcomeRule};
use proc_macro2::{Ident, Span, TokenStream};
use syn::{GenericParam, LitStr, Type};

use super::shorthands::Shorthands;
use crate::ast::attribute::{Key, Origin, Parameter, Rules, RustRule, Settings};
use crate::ast::body::Body;
use crate::ast::function::{Function, TestAttributes, bare, referent, type_name};
use crate::environment::files::ModelFile;

pub struct Spec {
    pub function: Function,
    pub body: Body,
    pub skips: Vec<Skip>,
    /// How many `return`s the body has, whether or not they skip anything.
    pub returns: usize,
    /// One for each of rstest's cases, or else just one.
    pub test_attributes: Vec<TestAttributes>,
    /// The parameter that those cases make.
    pub cases: Option<usize>,
    /// Those of the model file, then the attribute's, then those that come from arguments, and
    /// last the hidden ones.
    pub parameters: Vec<Parameter>,
    /// One for each of the function's arguments.
    pub arguments: Vec<Role>,
    /// Each column that is a field of an argument, after the index of that argument.
    pub fields: Vec<(usize, Column)>,
    /// The arguments that are written as `Type::*`. Their parameters are among the `fields`.
    pub derived: Vec<Derived>,
    /// For each argument, the earlier ones that it is built from.
    pub uses: Vec<Vec<usize>>,
    /// One for each type and const parameter. Those without a list are inferred.
    pub generics: Vec<Option<Column>>,
    pub rules: Rules,
    /// The conditions that the test evaluates.
    pub evaluated: Vec<Evaluated>,
    pub settings: Settings,
    pub model_file: Option<ModelFile>,
    /// The path of the `pairwise` crate.
    pub facade: TokenStream,
}

/// One key of one parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Column {
    pub parameter: usize,
    pub key: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value(Column),
    /// It is built from several [fields](Spec::fields), by its derive or else on its `Default`.
    Fields,
    /// `#[row]`
    Row,
    /// Another test attribute supplies it.
    Passed,
}

/// An argument that is written as `Type::*`.
pub struct Derived {
    pub key: Key,
    pub path: TokenStream,
    pub root: Node,
    pub argument: Option<usize>,
}

/// One part of such an argument.
pub struct Node {
    /// Such as `config.level`. If it is a parameter, that has this name.
    pub name: String,
    pub step: Step,
    /// What a pattern calls it, and the value of the enum or `Option` above it that has it.
    pub member: String,
    pub variant: Option<usize>,
    pub source: Source,
    pub parts: Vec<Node>,
}

/// How a part is reached from the value that holds it.
#[derive(Clone, Copy)]
pub enum Step {
    /// By the method that the derive wrote for it.
    Field,
    /// By its position in a tuple.
    Item,
    Some,
}

pub enum Source {
    /// It is no parameter, and has only its parts.
    Parts,
    /// For each value, the index by which the derive knows it, and then those of the values inside
    /// it, as in `Some(true)`.
    Indices(Vec<Vec<usize>>),
    /// The attribute has other values for it.
    Replaced,
}

impl Node {
    /// The outermost part with this name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.parts.iter().find_map(|part| part.find(name))
        }
    }
}

/// A way in which a row can pass without reaching the test's work.
pub struct Skip {
    pub span: Span,
    /// The rows that take it, in terms of the body's [predicates](super::skips).
    pub condition: Condition,
    pub is_return: bool,
    /// Whether it is a `return` that comes after some of the work.
    pub is_late: bool,
}

/// A condition that the test evaluates on every combination of the parameters behind it.
pub struct Evaluated {
    pub rule: RustRule,
    pub kind: RuleKind,
    /// The [inputs](crate::ast::body) that it needs.
    pub inputs: Vec<usize>,
    /// The parameters that it depends on, in order.
    pub parameters: Vec<usize>,
    /// Unless it is a constraint, its *answer column*: a hidden parameter that is `false` or `true`
    /// as the condition is. Rules refer to that, and a plan records it.
    pub answer: Option<usize>,
    pub shorthands: Shorthands,
    /// The conditions of its shorthands' operands, once they are lowered.
    pub operands: Vec<Condition>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RuleKind {
    Constraint,
    /// That this parameter has one of the values that its iterator gives in the row.
    Dependency(usize),
    /// The condition of one of the attribute's outcome rules.
    Outcome(usize),
    /// One of the body's predicates.
    Guard(usize),
}

impl Spec {
    /// Disables the values whose `#[cfg]` is false, given the truth of the first few distinct
    /// predicates. Returns the next one, if its truth is still needed.
    pub fn apply_cfgs(&mut self, answers: &[bool]) -> Option<TokenStream> {
        let mut known = HashMap::new();
        for parameter in &mut self.parameters {
            for value in &mut parameter.values {
                for predicate in &value.cfgs {
                    let next = known.len();
                    let index = *known.entry(predicate.to_string()).or_insert(next);
                    let Some(&holds) = answers.get(index) else { return Some(predicate.clone()) };
                    value.is_enabled &= holds;
                }
            }
        }
        None
    }

    /// The declared type of a column's argument or const parameter.
    pub fn type_of(&self, column: Column) -> Option<&Type> {
        if let Some(part) = &self.parameters[column.parameter].part {
            return part.ty.as_ref();
        }
        if let Some(index) = self.arguments.iter().position(|role| *role == Role::Value(column)) {
            return Some(&self.function.arguments().nth(index)?.ty);
        }
        let index = self.generics.iter().position(|source| *source == Some(column))?;
        match self.function.generics().nth(index)? {
            (_, GenericParam::Const(constant)) => Some(&constant.ty),
            _ => None,
        }
    }

    /// For each parameter, the condition that it has a value of this build.
    pub fn enabled_values(&self) -> Vec<Condition> {
        let enabled = |(index, listed): (usize, &Parameter)| {
            Condition::matching(index, listed.values.iter().map(|value| value.is_enabled))
        };
        self.parameters.iter().enumerate().map(enabled).collect()
    }

    /// The column with this key.
    pub fn column(&self, name: &str) -> Option<Column> {
        self.parameters.iter().enumerate().find_map(|(parameter, listed)| {
            Some(Column { parameter, key: listed.keys.iter().position(|key| key.name == name)? })
        })
    }

    pub fn all_columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for (parameter, listed) in self.parameters.iter().enumerate() {
            columns.extend((0..listed.keys.len()).map(|key| Column { parameter, key }));
        }
        columns
    }

    /// Whether a column of this type has strings that go through `FromStr`, as text from a model
    /// file does, and a string in rstest's `#[values]` or `#[case]`.
    pub fn parses(&self, column: Column, ty: &Type) -> bool {
        let parameter = &self.parameters[column.parameter];
        let target = match parameter.origin {
            Origin::Attribute => return false,
            Origin::Argument | Origin::Derived => bare(ty),
            Origin::File => referent(ty),
        };

        type_name(target).is_some_and(|name| name != "str")
            && !self.function.is_generic(target)
            && parameter.written_forms().iter().any(|form| form.cells[column.key].is_string())
    }

    /// Whether a parameter gives a type or const parameter its values.
    pub fn is_for_generic(&self, parameter: usize) -> bool {
        self.generics
            .iter()
            .any(|source| matches!(source, Some(column) if column.parameter == parameter))
    }

    /// The parameters that name a test.
    pub fn visible(&self) -> &[Parameter] {
        &self.parameters
            [..self.parameters.iter().take_while(|parameter| !parameter.is_hidden).count()]
    }

    /// The columns that an argument gets its value from.
    pub fn columns(&self, argument: usize) -> Vec<Column> {
        match self.arguments[argument] {
            Role::Value(column) => vec![column],
            _ => self
                .fields
                .iter()
                .filter(|field| field.0 == argument)
                .map(|field| field.1)
                .collect(),
        }
    }

    /// What each of the model's outcome rules does, with its expected message or its reason.
    pub fn outcomes(&self, model: &Model) -> Vec<(Outcome, Option<LitStr>)> {
        let mut texts =
            vec![None; self.model_file.as_ref().map_or(0, |file| file.model.outcomes.len())];
        texts.extend(self.rules.outcomes.iter().map(|rule| rule.text.clone()));
        texts.extend(
            self.function.cases.list.iter().filter_map(|case| Some(case.outcome.clone()?.1)),
        );
        let text = |index: usize| texts.get(index).cloned().flatten();
        model.outcomes.iter().enumerate().map(|(index, rule)| (rule.outcome, text(index))).collect()
    }

    /// The rules that `#[should_panic]` and `#[ignore]` on cases stand for. They follow the
    /// attribute's in the model.
    pub fn case_outcomes(&self) -> impl Iterator<Item = OutcomeRule> {
        self.function.cases.list.iter().enumerate().filter_map(|(value, case)| {
            Some(OutcomeRule::new(Condition::is(self.cases?, value), case.outcome.as_ref()?.0))
        })
    }

    /// The name of the module of tests.
    pub fn module(&self) -> &Ident {
        self.settings.module.as_ref().map_or(&self.function.signature.ident, |module| &module.value)
    }
}
