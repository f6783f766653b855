//! What the spelling of one statement tells of its part in a test.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Item, RangeLimits};

use super::scope::Scope;
use crate::syntax::trees;

/// The first words of the names of functions that set up or clean up.
const CHORES: [&str; 12] = [
    "clean",
    "cleanup",
    "configure",
    "drop",
    "init",
    "prepare",
    "set",
    "setup",
    "shutdown",
    "sleep",
    "tear",
    "teardown",
];
const LOGS: [&str; 11] = [
    "dbg", "debug", "eprint", "eprintln", "error", "info", "log", "print", "println", "trace",
    "warn",
];
const FAILURES: [&str; 5] = ["bail", "panic", "todo", "unimplemented", "unreachable"];
/// The methods whose result has an item just when their receiver has.
const ADAPTERS: [&str; 13] = [
    "bytes",
    "char_indices",
    "chars",
    "chunks",
    "cloned",
    "copied",
    "enumerate",
    "into_iter",
    "iter",
    "iter_mut",
    "map",
    "rev",
    "step_by",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// Anything else, which is taken to be the test's work.
    Work,
    /// An assertion: work that changes nothing.
    Check,
    /// A call such as `set_up(..)` or `drop(..)`.
    Chore,
    /// An assignment, or a builder's method on a `mut` variable.
    Change,
    Log,
    Failure,
}

pub fn effect(statement: &Expr, scope: &Scope) -> Effect {
    let is_chore = |name: &str| CHORES.contains(&name.split('_').next().unwrap_or_default());
    match without_unwrapping(statement) {
        Expr::Macro(call) => match &*last_name(&call.mac.path) {
            name if LOGS.contains(&name) => Effect::Log,
            name if FAILURES.contains(&name) => Effect::Failure,
            name if name.contains("assert") => Effect::Check,
            _ => Effect::Work,
        },
        Expr::Assign(_) => Effect::Change,
        Expr::Binary(binary) if is_compound_assignment(&binary.op) => Effect::Change,
        Expr::Call(call) if let Expr::Path(callee) = &*call.func => match &*last_name(&callee.path)
        {
            "abort" | "panic_any" | "resume_unwind" => Effect::Failure,
            name if is_chore(name) => Effect::Chore,
            _ => Effect::Work,
        },
        Expr::MethodCall(_) if is_on_mutable(statement, scope) => Effect::Change,
        Expr::MethodCall(call) if is_chore(&call.method.to_string()) => Effect::Chore,
        _ => Effect::Work,
    }
}

fn is_compound_assignment(operator: &syn::BinOp) -> bool {
    let text = operator.to_token_stream().to_string();
    text.ends_with('=') && !matches!(&*text, "==" | "!=" | "<=" | ">=")
}

/// Whether this calls methods on a `mut` variable, and none that can fail the test.
fn is_on_mutable(expr: &Expr, scope: &Scope) -> bool {
    match expr {
        Expr::MethodCall(call) => !is_unwrapping(call) && is_on_mutable(&call.receiver, scope),
        Expr::Field(field) => is_on_mutable(&field.base, scope),
        Expr::Path(path) => {
            scope.position(&last_name(&path.path)).is_some_and(|at| scope.variables[at].is_mutable)
        }
        _ => false,
    }
}

fn is_unwrapping(call: &syn::ExprMethodCall) -> bool {
    call.method == "unwrap" || call.method == "expect"
}

/// An expression without the `?`, `.await` and `.unwrap()` after it.
pub fn without_unwrapping(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Try(outer) => without_unwrapping(&outer.expr),
        Expr::Await(outer) => without_unwrapping(&outer.base),
        Expr::MethodCall(call) if is_unwrapping(call) => without_unwrapping(&call.receiver),
        expr => expr,
    }
}

/// An expression without its parentheses, or the invisible group of a `macro_rules!` fragment.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(parenthesized) => bare(&parenthesized.expr),
        _ => expr,
    }
}

/// The callees, receivers and arguments of a chain of calls.
pub fn operands<'e>(expr: &'e Expr, found: &mut Vec<&'e Expr>) {
    let (first, arguments) = match without_unwrapping(expr) {
        Expr::Call(call) => (&call.func, &call.args),
        Expr::MethodCall(call) => (&call.receiver, &call.args),
        Expr::Reference(reference) => return operands(&reference.expr, found),
        operand => return found.push(operand),
    };
    operands(first, found);
    for argument in arguments {
        operands(argument, found);
    }
}

/// Rust for whether a loop over this has a first turn. It is empty where the macro knows of none, and
/// `None` where the loop surely has one.
pub fn has_items(iterator: &Expr) -> Option<TokenStream> {
    Some(match bare(iterator) {
        Expr::Array(_) => return None,
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            let tokens = trees::flat(call.mac.tokens.clone());
            return tokens.iter().any(|token| trees::is_punct(token, ';')).then(TokenStream::new);
        }
        Expr::Reference(reference) => return has_items(&reference.expr),
        Expr::MethodCall(call) if ADAPTERS.iter().any(|name| call.method == name) => {
            return has_items(&call.receiver);
        }
        Expr::Range(range) => match (range.start.as_ref()?, range.limits, range.end.as_ref()?) {
            (start, RangeLimits::HalfOpen(_), end) => quote!((#start) < (#end)),
            (start, RangeLimits::Closed(_), end) => quote!((#start) <= (#end)),
        },
        list @ (Expr::Path(_) | Expr::Field(_)) => quote!(!#list.is_empty()),
        _ => TokenStream::new(),
    })
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| trees::name(&segment.ident)).unwrap_or_default()
}

pub fn item_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Mod(item) => &item.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(trees::name(name))
}
