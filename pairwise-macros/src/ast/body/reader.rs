//! Goes through a body's statements in order, and turns each into steps.

use std::mem;
use std::rc::Rc;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Item, Local, Pat, Stmt};

use super::scan;
use super::scope::{Kind, Scope};
use super::statement::{self, Effect, bare, without_unwrapping};
use super::summary::{Arm, Body, Step};
use crate::ast::function::Function;
use crate::syntax::trees;

/// Summarizes the body of a function. One that does not parse is left for rustc to report.
pub fn summarize(function: &Function, block: &[TokenTree]) -> Body {
    let block = trees::unwrapped(block);
    let tokens = trees::delimited(&block, Delimiter::Brace).map(trees::inside).unwrap_or_default();
    let body = Body { has_unknown_macros: scan::calls_unknown_macro(&tokens), ..Body::default() };
    if !scan::may_branch(&tokens) {
        return body;
    }
    let (scope, tokens) = (Scope::of(function), trees::stream(&tokens));
    let mut reader = Reader { function, body, scope, targets: Vec::new(), has_value: false };
    let steps = match statements(tokens.clone()) {
        Some(statements) => {
            let is_import = |statement: &&Stmt| matches!(statement, Stmt::Item(Item::Use(_)));
            let imports = statements.iter().filter(is_import);
            reader.body.imports = quote!(#(#imports)*);
            reader.statements(&statements)
        }
        // rustc may know syntax that syn does not.
        None => reader.hidden_jumps(&tokens),
    };
    Body { steps, fields: reader.scope.fields.into_inner(), ..reader.body }
}

fn statements(tokens: TokenStream) -> Option<Vec<Stmt>> {
    let parser = |input: ParseStream| {
        input.call(syn::Attribute::parse_inner)?;
        Block::parse_within(input)
    };
    parser.parse2(tokens).ok()
}

pub struct Reader<'a> {
    pub function: &'a Function,
    pub body: Body,
    pub scope: Scope,
    /// One for each [`Step::Block`] around this point, the innermost last.
    pub targets: Vec<Target>,
    /// Whether some path has ended in a value other than `()` or `Ok(())`.
    pub has_value: bool,
}

/// What a jump can leave. A loop has its label, if any.
#[derive(PartialEq)]
pub enum Target {
    Closure,
    Loop(Option<String>),
    Turn(Option<String>),
    Labelled(String),
}

impl Reader<'_> {
    pub fn block(&mut self, block: &[Stmt]) -> Vec<Step> {
        let (variables, had_imports) = (self.scope.variables.len(), self.scope.has_inner_imports);
        self.scope.has_inner_imports |=
            block.iter().any(|statement| matches!(statement, Stmt::Item(Item::Use(_))));
        let steps = self.statements(block);
        self.scope.variables.truncate(variables);
        self.scope.has_inner_imports = had_imports;
        steps
    }

    fn statements(&mut self, statements: &[Stmt]) -> Vec<Step> {
        // An item is in scope before its place too.
        for statement in statements {
            if let Stmt::Item(item) = statement
                && let Some(name) = statement::item_name(item)
            {
                self.scope.declare(name, Vec::new(), Kind::Local);
            }
        }
        let mut steps = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let mut next = match statement {
                Stmt::Expr(expr, _) => self.expression(expr),
                Stmt::Local(local) => self.binding(local, index + 1 == statements.len()),
                Stmt::Macro(call) => {
                    let (attrs, mac) = (Vec::new(), call.mac.clone());
                    self.expression(&Expr::Macro(syn::ExprMacro { attrs, mac }))
                }
                Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. })) => {
                    let returns = scan::first_return(&trees::flat(mac.tokens.clone())).is_some();
                    let kind = if returns { Kind::ReturningMacro } else { Kind::Local };
                    self.scope.declare(trees::name(name), self.scope.inputs(&mac.tokens), kind);
                    continue;
                }
                Stmt::Item(_) => continue,
            };
            if let Some(span) = scan::leading_cfg(statement.to_token_stream()) {
                next = vec![self.only_if(span, &TokenStream::new(), next)];
            }
            steps.append(&mut next);
        }
        steps
    }

    pub fn expression(&mut self, expr: &Expr) -> Vec<Step> {
        match bare(expr) {
            Expr::If(branch) => self.conditional(branch),
            Expr::Match(branch) => self.matching(branch),
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => self.repetition(bare(expr)),
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                let target = Target::Labelled(label.name.to_string());
                vec![self.within(target, &mut |reader| reader.block(&block.stmts))]
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(&block.stmts),
            Expr::Return(jump) => {
                self.jump(jump.return_token.span, jump.expr.as_deref(), self.depth_of_function())
            }
            Expr::Break(jump) => {
                let depth = self.depth_of_loop(jump.label.as_ref(), Target::Loop);
                self.jump(jump.break_token.span, jump.expr.as_deref(), depth)
            }
            Expr::Continue(jump) => {
                let depth = self.depth_of_loop(jump.label.as_ref(), Target::Turn);
                self.jump(jump.continue_token.span, None, depth)
            }
            expr => match self
                .optional_call(expr)
                .or_else(|| self.short_circuit(expr))
                .or_else(|| self.wrapped_work(expr))
            {
                Some(steps) => steps,
                None => self.plain(expr),
            },
        }
    }

    fn jump(&mut self, keyword: Span, value: Option<&Expr>, depth: usize) -> Vec<Step> {
        let mut steps = value.map_or_default(|value| self.expression(value));
        steps.push(Step::Leave { keyword, depth });
        steps
    }

    fn depth_of_function(&self) -> usize {
        self.targets.iter().rposition(|target| *target == Target::Closure).map_or(0, |at| at + 1)
    }

    /// Where a `break` or a `continue` goes. `kind` makes the target that it has in a loop.
    fn depth_of_loop(
        &self,
        label: Option<&syn::Lifetime>,
        kind: fn(Option<String>) -> Target,
    ) -> usize {
        let is_meant = |target: &Target| match label.map(ToString::to_string) {
            Some(label) => {
                *target == Target::Labelled(label.clone()) || *target == kind(Some(label))
            }
            None => mem::discriminant(target) == mem::discriminant(&kind(None)),
        };
        self.targets.iter().rposition(is_meant).map_or(0, |at| at + 1)
    }

    pub fn within(&mut self, target: Target, read: &mut dyn FnMut(&mut Self) -> Vec<Step>) -> Step {
        self.targets.push(target);
        let steps = read(self);
        self.targets.pop();
        Step::Block(steps)
    }

    /// A statement whose paths the macro does not follow.
    fn plain(&mut self, expr: &Expr) -> Vec<Step> {
        let (code, effect) = (expr.to_token_stream(), statement::effect(expr, &self.scope));
        let tokens = trees::flat(code.clone());
        if effect == Effect::Failure || scan::is_error(&tokens) {
            return vec![Step::Fail];
        }
        let (mut steps, inputs) = (self.hidden_jumps(&code), self.scope.operands(&code));
        let is_value = effect == Effect::Work && !scan::calls(&tokens);
        self.has_value |= is_value && !scan::is_unit(&tokens);
        if matches!(effect, Effect::Work | Effect::Chore) {
            self.scope.published.extend(&inputs);
        }
        if !matches!(effect, Effect::Check | Effect::Log) {
            self.scope.change(&code, true);
        }
        if !(is_value && inputs.is_empty()) {
            let is_chore = !matches!(effect, Effect::Work | Effect::Check);
            steps.push(Step::Run { inputs, is_chore });
        }
        steps
    }

    /// The jumps somewhere in code that the macro does not follow. Whatever it names may decide them.
    pub fn hidden_jumps(&mut self, code: &TokenStream) -> Vec<Step> {
        let tokens = trees::flat(code.clone());
        let variables = self.scope.named_in(code);
        let is_in_macro =
            variables.iter().any(|(named, _)| matches!(named.kind, Kind::ReturningMacro));
        let leaving = scan::first_return(&tokens).or_else(|| is_in_macro.then(|| tokens[0].span()));
        let turn = self.depth_of_loop(None, Target::Turn);
        let skipping = (turn > 0).then(|| scan::first_loop_jump(&tokens)).flatten();
        let mut steps = Vec::new();
        for (keyword, depth) in [(leaving, self.depth_of_function()), (skipping, turn)] {
            if let Some(keyword) = keyword {
                steps.push(self.only_if(keyword, code, vec![Step::Leave { keyword, depth }]));
            }
        }
        steps
    }

    /// Steps that are taken on a condition that the macro cannot see, and that reads `reads`.
    fn only_if(&mut self, span: Span, reads: &TokenStream, steps: Vec<Step>) -> Step {
        self.body.predicates.push(self.scope.predicate(span, TokenStream::new(), reads));
        let predicate = Some(self.body.predicates.len() - 1);
        Step::Branch(vec![Arm { predicate, steps }, Arm { predicate: None, steps: Vec::new() }])
    }

    /// A `let` is set-up, unless nothing follows that it could set up.
    fn binding(&mut self, Local { pat, init, .. }: &Local, is_last: bool) -> Vec<Step> {
        let Some(syn::LocalInit { expr, diverge, .. }) = init else {
            self.scope.bind(pat, &[], &Kind::Local);
            return Vec::new();
        };
        let code = expr.to_token_stream();
        let inputs = self.scope.inputs(&code);
        let (mut steps, kind) = match bare(expr) {
            Expr::Closure(_) | Expr::Async(_) => {
                (Vec::new(), Kind::Deferred(Rc::new(bare(expr).clone())))
            }
            _ if is_last && diverge.is_none() => (self.expression(expr), Kind::Local),
            _ => self.initializer(expr),
        };
        if let Some((_, otherwise)) = diverge {
            steps.push(self.refutation(pat, expr, otherwise));
        }
        // A value that is never read, such as a lock's guard, is there for its effect.
        if pat.to_token_stream().to_string().starts_with('_') {
            self.scope.published.extend(&inputs);
        }
        self.scope.change(&code, false);
        self.scope.destructure(pat, &code, &kind);
        steps
    }

    fn initializer(&mut self, expr: &Expr) -> (Vec<Step>, Kind) {
        if let Some(steps) = self.wrapped_work(expr) {
            return (steps, Kind::Verdict);
        }
        let (Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Loop(_)) =
            without_unwrapping(expr)
        else {
            return (self.hidden_jumps(&expr.to_token_stream()), Kind::Local);
        };
        match self.trial(&mut |reader| reader.expression(without_unwrapping(expr))) {
            Ok(steps) => (steps, Kind::Verdict),
            Err(mut steps) => {
                remove_runs(&mut steps);
                (steps, Kind::Local)
            }
        }
    }

    /// The steps of a call such as `block_on(async { .. })`, if its block holds the test's work.
    fn wrapped_work(&mut self, call: &Expr) -> Option<Vec<Step>> {
        if let Expr::Macro(call) = without_unwrapping(call) {
            let block = statements(scan::block_of_macro(&call.mac)?)?;
            return self.trial(&mut |reader| reader.block(&block)).ok();
        }
        let (mut operands, mut closures, mut given) = (Vec::new(), Vec::new(), Vec::new());
        statement::operands(call, &mut operands);
        for operand in operands {
            match operand {
                Expr::Closure(_) | Expr::Async(_) => closures.push(operand),
                Expr::Path(path) if self.deferred(path).is_some() => closures.push(operand),
                _ => given.append(&mut self.scope.inputs(&operand.to_token_stream())),
            }
        }
        closures.into_iter().find_map(|closure| {
            self.trial(&mut |reader| vec![reader.closure(closure, &given)]).ok()
        })
    }

    /// The position of a variable that holds a closure or an `async` block, and that code.
    fn deferred(&self, name: &syn::ExprPath) -> Option<(usize, Rc<Expr>)> {
        let position = self.scope.position(&trees::name(name.path.get_ident()?))?;
        match &self.scope.variables[position].kind {
            Kind::Deferred(code) => Some((position, Rc::clone(code))),
            _ => None,
        }
    }

    /// One run of a closure or an `async` block. `given` are the inputs that its arguments come from.
    pub fn closure(&mut self, closure: &Expr, given: &[usize]) -> Step {
        if let Expr::Path(name) = closure
            && let Some((position, code)) = self.deferred(name)
        {
            // In its own code, its name means an earlier variable.
            let kind = mem::take(&mut self.scope.variables[position].kind);
            let step = self.closure(&code, given);
            self.scope.variables[position].kind = kind;
            return step;
        }
        let variables = self.scope.variables.len();
        let step = self.within(Target::Closure, &mut |reader| match closure {
            Expr::Async(future) => reader.block(&future.block.stmts),
            Expr::Closure(closure) => {
                let bind = |pattern: &Pat| reader.scope.bind(pattern, given, &Kind::Local);
                closure.inputs.iter().for_each(bind);
                reader.expression(&closure.body)
            }
            function => reader.plain(function),
        });
        self.scope.variables.truncate(variables);
        step
    }

    /// Reads code that may hold the test's work, or may only compute a value. It is taken for the
    /// work if it gives no value, and uses an input on some paths but not on all.
    fn trial(
        &mut self,
        read: &mut dyn FnMut(&mut Self) -> Vec<Step>,
    ) -> Result<Vec<Step>, Vec<Step>> {
        let outer = mem::take(&mut self.has_value);
        let steps = read(self);
        let has_value = mem::replace(&mut self.has_value, outer);
        if !has_value && has_work(&steps) && idle_ends(&steps) != [false; 2] {
            Ok(steps)
        } else {
            Err(steps)
        }
    }
}

fn is_work(step: &Step) -> bool {
    matches!(step, Step::Run { inputs, is_chore: false } if !inputs.is_empty())
}

fn has_work(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Branch(arms) => arms.iter().any(|arm| has_work(&arm.steps)),
        Step::Block(steps) => has_work(steps),
        _ => is_work(step),
    })
}

/// Whether some path without work reaches the end of the steps, and whether one jumps out of them.
fn idle_ends(steps: &[Step]) -> [bool; 2] {
    let mut jumps = false;
    for step in steps {
        let [passes, leaves] = match step {
            Step::Branch(arms) => arms.iter().fold([false; 2], |[passes, leaves], arm| {
                let ends = idle_ends(&arm.steps);
                [passes || ends[0], leaves || ends[1]]
            }),
            Step::Block(steps) => [idle_ends(steps).contains(&true), false],
            Step::Leave { .. } => [false, true],
            Step::Fail => [false, false],
            Step::Run { .. } => [!is_work(step), false],
        };
        jumps |= leaves;
        if !passes {
            return [false, jumps];
        }
    }
    [true, jumps]
}

/// Keeps only the jumps of code that sets up.
fn remove_runs(steps: &mut Vec<Step>) {
    steps.retain_mut(|step| match step {
        Step::Run { .. } => false,
        Step::Branch(arms) => {
            arms.iter_mut().for_each(|arm| remove_runs(&mut arm.steps));
            arms.iter().any(|arm| !arm.steps.is_empty())
        }
        Step::Block(steps) => {
            remove_runs(steps);
            !steps.is_empty()
        }
        Step::Leave { .. } | Step::Fail => true,
    });
}
