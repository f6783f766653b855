//! The names in scope at some point of a body, and which inputs have flowed into each.

use std::cell::RefCell;
use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Pat};

use super::scan;
use super::summary::{InputField, Predicate};
use crate::ast::function::Function;
use crate::syntax::{free_names, trees};

#[derive(Default)]
pub struct Variable {
    pub name: String,
    pub inputs: Vec<usize>,
    pub kind: Kind,
    pub is_mutable: bool,
}

#[derive(Clone, Default)]
pub enum Kind {
    /// An argument or a generic parameter, as it was passed.
    Input,
    #[default]
    Local,
    /// The result of a block that holds the test's work. Looking at it is no further work.
    Verdict,
    /// A closure or an `async` block, which runs where the variable is used.
    Deferred(Rc<Expr>),
    /// A macro with a `return` in it.
    ReturningMacro,
}

#[derive(Default)]
pub struct Scope {
    /// The innermost is last.
    pub variables: Vec<Variable>,
    /// How many inputs the function has, and the fields of them that have been named so far.
    whole_inputs: usize,
    pub fields: RefCell<Vec<InputField>>,
    /// The inputs that decide whether this point is reached.
    pub deciding: Vec<usize>,
    /// The inputs that statements have been given, and so may have left in a static or a file.
    pub published: Vec<usize>,
    /// Whether an inner block has a `use`, so that a path here may mean nothing outside it.
    pub has_inner_imports: bool,
}

impl Scope {
    pub fn of(function: &Function) -> Self {
        let whole_inputs = function.arguments().len() + function.generics().len();
        let mut scope = Self { whole_inputs, ..Self::default() };
        for (input, argument) in function.arguments().enumerate() {
            let kind =
                if matches!(*argument.pat, Pat::Ident(_)) { Kind::Input } else { Kind::Local };
            scope.bind(&argument.pat, &[input], &kind);
            if let Some(last) = scope.variables.last_mut() {
                last.is_mutable |= trees::mentions(argument.ty.to_token_stream(), "mut");
            }
        }
        for ((name, _), input) in function.generics().zip(function.arguments().len()..) {
            scope.declare(trees::name(name), vec![input], Kind::Input);
        }
        scope
    }

    pub fn declare(&mut self, name: String, inputs: Vec<usize>, kind: Kind) {
        self.variables.push(Variable { name, inputs, kind, is_mutable: false });
    }

    /// Declares the names that a pattern binds.
    pub fn bind(&mut self, pattern: &Pat, inputs: &[usize], kind: &Kind) {
        let pattern = if let Pat::Type(typed) = pattern { &*typed.pat } else { pattern };
        let is_mutable = trees::mentions(pattern.to_token_stream(), "mut");
        let is_plain = matches!((pattern, kind), (Pat::Ident(_), Kind::Input));
        for name in free_names::variables(pattern.to_token_stream()) {
            let is_keyword = matches!(&*name, "_" | "mut" | "ref" | "true" | "false");
            if !is_keyword && (is_plain || !name.starts_with(char::is_uppercase)) {
                let (inputs, kind) = (inputs.to_vec(), kind.clone());
                self.variables.push(Variable { name, inputs, kind, is_mutable });
            }
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.variables.iter().rposition(|variable| variable.name == name)
    }

    /// Declares the names that `let pattern = value` binds. Those that take an argument apart get
    /// only their own fields of it.
    pub fn destructure(&mut self, pattern: &Pat, value: &TokenStream, kind: &Kind) {
        let place = value.to_string().replace([' ', '&', '*'], "");
        match pattern {
            Pat::Struct(fields) if free_names::places(value.clone()) == [place.as_str()] => {
                let parts = fields.fields.iter().map(|syn::FieldPat { member, pat, .. }| {
                    (pat, self.inputs(&quote!(#value.#member)))
                });
                for (pattern, inputs) in Vec::from_iter(parts) {
                    self.bind(pattern, &inputs, kind);
                }
            }
            _ => self.bind(pattern, &self.inputs(value), kind),
        }
    }

    /// Each variable that some code names, and the inputs that it reads there.
    pub fn named_in(&self, code: &TokenStream) -> Vec<(&Variable, Vec<usize>)> {
        let read = |place: String| {
            let (name, path) = place.split_at(place.find('.').unwrap_or(place.len()));
            let variable = &self.variables[self.position(name)?];
            Some(match (&variable.kind, &*variable.inputs) {
                (Kind::Input, &[input]) if !path.is_empty() => {
                    (variable, vec![self.field(input, path)])
                }
                _ => (variable, variable.inputs.clone()),
            })
        };
        free_names::places(code.clone()).into_iter().filter_map(read).collect()
    }

    /// The input that is a field of another.
    fn field(&self, input: usize, path: &str) -> usize {
        let (mut fields, field) =
            (self.fields.borrow_mut(), InputField { input, path: path.to_owned() });
        let known = fields.iter().position(|other| *other == field);
        self.whole_inputs
            + known.unwrap_or_else(|| {
                fields.push(field);
                fields.len() - 1
            })
    }

    /// The inputs that flow into some code.
    pub fn inputs(&self, code: &TokenStream) -> Vec<usize> {
        inputs_of(self.named_in(code))
    }

    /// Those of them that the code could work on.
    pub fn operands(&self, code: &TokenStream) -> Vec<usize> {
        let mut named = self.named_in(code);
        named.retain(|(variable, _)| !matches!(variable.kind, Kind::Verdict));
        inputs_of(named)
    }

    /// Notes that some code may have changed the variables that it names. A statement is there for
    /// its effect, so it may also change a local that is not `mut`, such as a `Cell`.
    pub fn change(&mut self, code: &TokenStream, is_statement: bool) {
        let inputs = [self.inputs(code), self.deciding.clone()].concat();
        for name in free_names::variables(code.clone()) {
            let Some(position) = self.position(&name) else { continue };
            let variable = &mut self.variables[position];
            if variable.is_mutable || is_statement && matches!(variable.kind, Kind::Local) {
                if matches!(variable.kind, Kind::Input) {
                    variable.kind = Kind::Local;
                }
                variable.inputs = distinct([&*variable.inputs, &inputs].concat());
            }
        }
    }

    /// A predicate that reads what `reads` names. `code` is Rust for it, or empty.
    pub fn predicate(&self, span: Span, code: TokenStream, reads: &TokenStream) -> Predicate {
        let (mut named, mut derived) = (Vec::new(), Vec::new());
        for (variable, mut inputs) in self.named_in(reads) {
            match variable.kind {
                Kind::Input => named.append(&mut inputs),
                _ => derived.push(inputs),
            }
        }
        let stands_alone = derived.is_empty() && !self.has_inner_imports;
        let code = if stands_alone { trees::flat(code) } else { Vec::new() };
        if named.is_empty() && derived.concat().is_empty() && scan::may_read_state(reads) {
            derived.push(distinct(self.published.clone()));
        }
        Predicate { span, code, is_loop: false, named, derived }
    }
}

fn inputs_of(named: Vec<(&Variable, Vec<usize>)>) -> Vec<usize> {
    let mut all = Vec::new();
    for (_, mut inputs) in named {
        all.append(&mut inputs);
    }
    distinct(all)
}

fn distinct(mut inputs: Vec<usize>) -> Vec<usize> {
    inputs.sort_unstable();
    inputs.dedup();
    inputs
}
