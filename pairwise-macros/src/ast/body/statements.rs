//! Goes through a body's statements in order, and notes what each `return` may depend on.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Block, Expr, Item, Local, Stmt};

use super::{Body, Exit, scan};
use crate::ast::function::{Function, is_named};
use crate::syntax::{free_names, trees};

/// Summarizes the body of a function. One that does not parse is left for rustc to report.
pub fn summarize(function: &Function, block: &[TokenTree]) -> Body {
    let block = trees::unwrapped(block);
    let tokens = trees::delimited(&block, Delimiter::Brace).map(trees::inside).unwrap_or_default();
    let body = Body { has_unknown_macros: scan::calls_unknown_macro(&tokens), ..Body::default() };
    if scan::first_return(&tokens).is_none() {
        return body;
    }
    let statements = |input: syn::parse::ParseStream| {
        input.call(syn::Attribute::parse_inner)?;
        Block::parse_within(input)
    };
    let mut reader =
        Reader { function, body, locals: Vec::new(), earlier: Vec::new(), is_at_top: true };
    match statements.parse2(trees::stream(&tokens)) {
        Ok(statements) => reader.block(&statements),
        // rustc may know syntax that syn does not.
        Err(_) => reader.other(trees::stream(&tokens)),
    }
    reader.body
}

struct Reader<'a> {
    function: &'a Function,
    body: Body,
    /// The names that the body has defined so far.
    locals: Vec<String>,
    /// The variables in each statement so far, apart from guards that bind none.
    earlier: Vec<Vec<String>>,
    /// Whether only guards have used the inputs so far.
    is_at_top: bool,
}

impl Reader<'_> {
    fn block(&mut self, statements: &[Stmt]) {
        // An item is in scope before its place too.
        for statement in statements {
            match statement {
                Stmt::Item(Item::Use(import)) => import.to_tokens(&mut self.body.imports),
                Stmt::Item(item) => self.locals.extend(item_name(item)),
                _ => {}
            }
        }
        for statement in statements {
            match statement {
                // What comes before always runs, and nothing after it ever does.
                Stmt::Expr(Expr::Return(exit), _) => {
                    return self.other(exit.expr.to_token_stream());
                }
                Stmt::Expr(expr, _) => self.branches(expr),
                Stmt::Local(local) => self.binding(local),
                Stmt::Item(Item::Macro(_)) | Stmt::Macro(_) => self.macros(statement, statements),
                Stmt::Item(_) => {}
            }
        }
    }

    /// A macro that the body defines returns wherever it is called.
    fn macros(&mut self, statement: &Stmt, all: &[Stmt]) {
        let tokens = trees::flat(statement.to_token_stream());
        match (statement, scan::first_return(&tokens)) {
            (Stmt::Item(_), Some(keyword)) => {
                self.exit(keyword, free_names::variables(quote!(#(#all)*)));
            }
            _ => self.other(trees::stream(&tokens)),
        }
    }

    /// Takes the guards off the front of `if a { return; } else if b { return; } else { .. }`.
    fn branches(&mut self, mut expr: &Expr) {
        while let Expr::If(branch) = ungrouped(expr)
            && let Some(keyword) = final_return(&branch.then_branch)
        {
            let condition = match &*branch.cond {
                Expr::Let(syn::ExprLet { pat, expr, .. }) => quote!(matches!(#expr, #pat)),
                condition => condition.to_token_stream(),
            };
            // Under `#[cfg]`, it may not be there.
            self.guard(keyword, condition, branch.attrs.is_empty());
            let Some((_, rest)) = &branch.else_branch else { return };
            expr = rest;
        }
        self.other(expr.to_token_stream());
    }

    fn binding(&mut self, local: &Local) {
        let Local { attrs, pat, init, .. } = local;
        if let Some(syn::LocalInit { expr, diverge: Some((_, otherwise)), .. }) = init
            && let Expr::Block(otherwise) = &**otherwise
            && let Some(keyword) = final_return(&otherwise.block)
        {
            self.guard(keyword, quote!(!matches!(#expr, #pat)), attrs.is_empty());
            self.earlier.push(free_names::variables(quote!(#pat #expr)));
        } else {
            self.other(local.to_token_stream());
        }
        let names = free_names::variables(pat.to_token_stream());
        self.locals.extend(names.into_iter().filter(|name| is_binding(name)));
    }

    /// A `return` that is taken just when `condition` holds. `None` is one that fails the test.
    fn guard(&mut self, keyword: Option<Span>, condition: TokenStream, is_certain: bool) {
        let tokens = trees::flat(condition.clone());
        if scan::first_return(&tokens).is_some() {
            self.other(condition.clone());
        }
        let Some(keyword) = keyword.filter(|_| !self.is_about_invalid_rows(&tokens)) else {
            return;
        };
        let names = free_names::variables(condition);
        if self.is_at_top && !names.iter().any(|name| self.locals.contains(name)) {
            let (guard, inputs) =
                (if is_certain { tokens } else { Vec::new() }, self.inputs(&names));
            self.body.exits.push(Exit { keyword, guard, possible: inputs.clone(), likely: inputs });
        } else {
            self.exit(keyword, names);
        }
    }

    /// Whether the condition is `row.is_invalid()`. Such rows earn no credit as it is.
    fn is_about_invalid_rows(&self, condition: &[TokenTree]) -> bool {
        let [TokenTree::Ident(name), _, method, TokenTree::Group(_)] = condition else {
            return false;
        };
        let inputs = self.inputs(&[trees::name(name)]);
        let argument = inputs.first().and_then(|&index| self.function.arguments().nth(index));
        trees::is_word(method, "is_invalid")
            && !self.locals.contains(&trees::name(name))
            && argument.is_some_and(|argument| argument.attrs.iter().any(|a| is_named(a, "row")))
    }

    fn other(&mut self, statement: TokenStream) {
        let names = free_names::variables(statement.clone());
        if let Some(keyword) = scan::first_return(&trees::flat(statement)) {
            self.exit(keyword, names.clone());
        }
        let uses_locals = names.iter().any(|name| self.locals.contains(name));
        self.is_at_top &=
            self.inputs(&names).is_empty() && (!uses_locals || self.used().is_empty());
        self.earlier.push(names);
    }

    fn exit(&mut self, keyword: Span, mut names: Vec<String>) {
        let mut possible = self.used();
        possible.extend(self.inputs(&names));
        for statement in self.earlier.iter().rev() {
            let may_change = |name: &String| self.locals.contains(name) || self.is_mutable(name);
            if statement.iter().any(|name| may_change(name) && names.contains(name)) {
                names.extend_from_slice(statement);
            }
        }
        self.body.exits.push(Exit {
            keyword,
            guard: Vec::new(),
            possible,
            likely: self.inputs(&names),
        });
    }

    fn is_mutable(&self, name: &String) -> bool {
        let mut arguments = self.function.arguments().map(ToTokens::to_token_stream);
        arguments.any(|own| {
            trees::mentions(own.clone(), "mut") && free_names::variables(own).contains(name)
        })
    }

    /// The inputs that the statements so far have used.
    fn used(&self) -> Vec<usize> {
        self.inputs(&self.earlier.concat())
    }

    fn inputs(&self, names: &[String]) -> Vec<usize> {
        let inputs = self.function.inputs().into_iter().enumerate();
        inputs
            .filter(|(_, own)| own.iter().any(|name| names.contains(name)))
            .map(|(index, _)| index)
            .collect()
    }
}

fn is_binding(name: &str) -> bool {
    !name.starts_with(char::is_uppercase) && !matches!(name, "_" | "true" | "false")
}

/// The keyword of the `return` that ends a block. It is `Some(None)` where the test then fails.
fn final_return(block: &Block) -> Option<Option<Span>> {
    let Stmt::Expr(last, _) = block.stmts.last()? else { return None };
    let Expr::Return(exit) = ungrouped(last) else { return None };
    let tokens = trees::flat(block.to_token_stream());
    let value = trees::flat(exit.expr.to_token_stream());
    match scan::first_return(&tokens) {
        None => Some(None),
        Some(_) if scan::is_error(&value) => None,
        Some(_) => Some(Some(exit.return_token.span)),
    }
}

/// An expression out of the invisible group of a `macro_rules!` fragment.
fn ungrouped(expr: &Expr) -> &Expr {
    if let Expr::Group(group) = expr { ungrouped(&group.expr) } else { expr }
}

fn item_name(item: &Item) -> Option<String> {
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
