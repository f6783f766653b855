//! Turns each way of writing a choice into a [`Step::Branch`].

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprIf, ExprMatch, Pat, UnOp};

use super::reader::{Reader, Target};
use super::scan;
use super::scope::Kind;
use super::statement::{self, bare, without_unwrapping};
use super::summary::{Arm, Predicate, Step};
use crate::ast::function::has_attribute;
use crate::syntax::trees;

/// The methods that call their closure once for each item of their receiver.
const FOR_EACH: [&str; 4] = ["and_then", "for_each", "map", "try_for_each"];

impl Reader<'_> {
    pub fn conditional(&mut self, mut branch: &ExprIf) -> Vec<Step> {
        let (mut steps, mut arms, mut reads) = (Vec::new(), Vec::new(), TokenStream::new());
        let deciding = self.scope.deciding.len();
        let last = loop {
            let (condition, then) = (&*branch.cond, &branch.then_branch.stmts);
            // Invalid rows earn no credit as it is, so only the path of the others matters.
            match self.in_valid_rows(condition) {
                Some(true) => break self.block(then),
                Some(false) => {}
                None => {
                    let variables = self.scope.variables.len();
                    steps.append(&mut self.hidden_jumps(&condition.to_token_stream()));
                    let predicate = self.condition(condition);
                    arms.push(self.arm(predicate, &mut |reader| reader.block(then)));
                    self.scope.variables.truncate(variables);
                    condition.to_tokens(&mut reads);
                }
            }
            match branch.else_branch.as_ref().map(|(_, rest)| &**rest) {
                Some(Expr::If(next)) => branch = next,
                rest => break rest.map_or_default(|rest| self.expression(rest)),
            }
        };
        self.scope.deciding.truncate(deciding);
        arms.push(Arm { predicate: None, steps: last });
        self.add_branch(arms, &reads, &mut steps);
        steps
    }

    pub fn matching(&mut self, branch: &ExprMatch) -> Vec<Step> {
        let subject = branch.expr.to_token_stream();
        let (mut steps, mut arms) = (self.hidden_jumps(&subject), Vec::new());
        let (inputs, deciding) = (self.scope.inputs(&subject), self.scope.deciding.len());
        for arm in &branch.arms {
            let variables = self.scope.variables.len();
            let mut predicate = self.pattern(&arm.pat, &branch.expr, false);
            if scan::leading_cfg(arm.to_token_stream()).is_some() {
                predicate.code.clear();
            }
            let pattern = if let Pat::Guard(guarded) = &arm.pat { &*guarded.pat } else { &arm.pat };
            self.scope.bind(pattern, &inputs, &Kind::Local);
            arms.push(self.arm(predicate, &mut |reader| reader.expression(&arm.body)));
            self.scope.variables.truncate(variables);
        }
        self.scope.deciding.truncate(deciding);
        arms.last_mut().map(|last| last.predicate.take());
        self.add_branch(arms, &subject, &mut steps);
        steps
    }

    /// The `else` of `let pattern = subject else { .. }`.
    pub fn refutation(&mut self, pattern: &Pat, subject: &Expr, otherwise: &Expr) -> Step {
        let predicate = self.pattern(pattern, subject, true);
        self.optional(predicate, &mut |reader| reader.expression(otherwise))
    }

    /// The first turn of a loop. If that does no work, no later one is known to.
    pub fn repetition(&mut self, expr: &Expr) -> Vec<Step> {
        let (variables, mut steps) = (self.scope.variables.len(), Vec::new());
        let (label, body, predicate) = match expr {
            Expr::ForLoop(each) => {
                let iterator = each.expr.to_token_stream();
                steps = self.hidden_jumps(&iterator);
                let (predicate, inputs) =
                    (self.first_turn(&each.expr), self.scope.inputs(&iterator));
                self.scope.bind(&each.pat, &inputs, &Kind::Local);
                (&each.label, &each.body, predicate)
            }
            Expr::While(each) => {
                let predicate = Predicate { is_loop: true, ..self.condition(&each.cond) };
                (&each.label, &each.body, Some(predicate))
            }
            Expr::Loop(each) => (&each.label, &each.body, None),
            _ => return steps,
        };
        let label = label.as_ref().map(|label| label.name.to_string());
        let mut run = |reader: &mut Self| {
            vec![reader.within(Target::Loop(label.clone()), &mut |reader| {
                let turn = Target::Turn(label.clone());
                vec![reader.within(turn, &mut |reader| reader.block(&body.stmts))]
            })]
        };
        match predicate {
            Some(predicate) => steps.push(self.optional(predicate, &mut run)),
            None => steps.append(&mut run(self)),
        }
        self.scope.variables.truncate(variables);
        steps
    }

    /// A statement such as `is_on.then(|| ..)`, which is an `if`, or `items.for_each(|item| ..)`.
    pub fn optional_call(&mut self, expr: &Expr) -> Option<Vec<Step>> {
        let Expr::MethodCall(call) = without_unwrapping(expr) else { return None };
        let closure = call.args.first().filter(|first| matches!(first, Expr::Closure(_)))?;
        let predicate = match &*call.method.to_string() {
            "then" => self.condition(&call.receiver),
            name if FOR_EACH.contains(&name) => self.first_turn(&call.receiver)?,
            _ => return None,
        };
        let receiver = call.receiver.to_token_stream();
        let (mut steps, given) = (self.hidden_jumps(&receiver), self.scope.inputs(&receiver));
        steps.push(self.optional(predicate, &mut |reader| vec![reader.closure(closure, &given)]));
        Some(steps)
    }

    /// `assert!(is_exempt || passes(..))`, where the call uses more inputs than what may spare it.
    pub fn short_circuit(&mut self, expr: &Expr) -> Option<Vec<Step>> {
        let Expr::Macro(call) = expr else { return None };
        let first = |input: ParseStream| {
            let condition: Expr = input.parse()?;
            input.parse::<TokenStream>().map(|_| condition)
        };
        let condition =
            call.mac.path.is_ident("assert").then(|| call.mac.parse_body_with(first))?.ok()?;
        let Expr::Binary(syn::ExprBinary { left, op: BinOp::Or(_), right, .. }) = bare(&condition)
        else {
            return None;
        };
        let [exempting, working] =
            [left, right].map(|side| self.scope.inputs(&side.to_token_stream()));
        if exempting.len() >= working.len() || !scan::calls(&trees::flat(right.to_token_stream())) {
            return None;
        }
        let (deciding, predicate) = (self.scope.deciding.len(), self.condition(left));
        let exempt = self.arm(predicate, &mut |_| Vec::new());
        self.scope.deciding.truncate(deciding);
        let steps = vec![Step::Run { inputs: working, is_chore: false }];
        Some(vec![Step::Branch(vec![exempt, Arm { predicate: None, steps }])])
    }

    fn optional(
        &mut self,
        predicate: Predicate,
        read: &mut dyn FnMut(&mut Self) -> Vec<Step>,
    ) -> Step {
        let deciding = self.scope.deciding.len();
        let arm = self.arm(predicate, read);
        self.scope.deciding.truncate(deciding);
        Step::Branch(vec![arm, Arm { predicate: None, steps: Vec::new() }])
    }

    /// The predicate also decides the later arms, so the caller takes it out of the scope.
    fn arm(&mut self, predicate: Predicate, read: &mut dyn FnMut(&mut Self) -> Vec<Step>) -> Arm {
        self.scope.deciding.append(&mut predicate.inputs());
        self.body.predicates.push(predicate);
        Arm { predicate: Some(self.body.predicates.len() - 1), steps: read(self) }
    }

    /// A branch that only fails or goes on, as `if run(a, b).is_err() { panic!() }` does, is an
    /// assertion of what it `reads`.
    fn add_branch(&mut self, arms: Vec<Arm>, reads: &TokenStream, steps: &mut Vec<Step>) {
        let fails = |arm: &Arm| arm.steps.iter().any(|step| matches!(step, Step::Fail));
        if arms.iter().any(fails) && arms.iter().all(|arm| fails(arm) || arm.steps.is_empty()) {
            let is_chore = !scan::calls(&trees::flat(reads.clone()));
            steps.push(Step::Run { inputs: self.scope.operands(reads), is_chore });
        }
        self.scope.change(reads, false);
        steps.push(Step::Branch(arms));
    }

    /// Also declares the names that the condition binds.
    fn condition(&mut self, condition: &Expr) -> Predicate {
        let mut bindings = Vec::new();
        find_bindings(condition, &mut bindings);
        let code = condition.to_token_stream();
        let predicate = match bare(condition) {
            Expr::Let(binding) => self.pattern(&binding.pat, &binding.expr, false),
            _ if bindings.is_empty() => self.scope.predicate(start(&code), code.clone(), &code),
            _ => self.scope.predicate(start(&code), TokenStream::new(), &code),
        };
        for binding in bindings {
            let inputs = self.scope.inputs(&binding.expr.to_token_stream());
            self.scope.bind(&binding.pat, &inputs, &Kind::Local);
        }
        predicate
    }

    fn pattern(&self, pattern: &Pat, subject: &Expr, is_negated: bool) -> Predicate {
        let mut reads = subject.to_token_stream();
        if let Pat::Guard(guarded) = pattern {
            let guard = &guarded.guard;
            reads.extend(quote!(, #guard));
        }
        // A pattern reads its constants, and binds its other names.
        let constants = trees::replace_roots(pattern.to_token_stream(), &mut |root| {
            (!trees::name(root).starts_with(char::is_uppercase)).then(TokenStream::new)
        });
        let sign = is_negated.then(|| quote!(!));
        let code = quote!(#sign matches!(#subject, #pattern));
        self.scope.predicate(pattern.span(), code, &quote!(#reads, #constants))
    }

    /// That a loop over this has a first turn, unless it surely has.
    fn first_turn(&self, iterator: &Expr) -> Option<Predicate> {
        let (code, reads) = (statement::has_items(iterator)?, iterator.to_token_stream());
        Some(Predicate { is_loop: true, ..self.scope.predicate(start(&reads), code, &reads) })
    }

    /// What `row.is_invalid()`, or its negation, is in a valid row.
    fn in_valid_rows(&self, condition: &Expr) -> Option<bool> {
        let call = match bare(condition) {
            Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr, .. }) => {
                return self.in_valid_rows(expr).map(|truth| !truth);
            }
            Expr::MethodCall(call) if call.method == "is_invalid" => call,
            _ => return None,
        };
        let receiver = self.scope.position(&call.receiver.to_token_stream().to_string())?;
        let variable = &self.scope.variables[receiver];
        let argument = self.function.arguments().nth(*variable.inputs.first()?)?;
        (matches!(variable.kind, Kind::Input) && has_attribute(argument, "row")).then_some(false)
    }
}

/// The `let`s in a chain of `&&`.
fn find_bindings<'e>(condition: &'e Expr, found: &mut Vec<&'e syn::ExprLet>) {
    match bare(condition) {
        Expr::Let(binding) => found.push(binding),
        Expr::Binary(syn::ExprBinary { left, op: BinOp::And(_), right, .. }) => {
            find_bindings(left, found);
            find_bindings(right, found);
        }
        _ => {}
    }
}

fn start(code: &TokenStream) -> Span {
    code.clone().into_iter().next().as_ref().map_or_else(Span::call_site, TokenTree::span)
}
