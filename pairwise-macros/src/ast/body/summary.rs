//! The summary of a body, and the tokens that carry it from the first pass to the second.

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::syntax::trees;

#[derive(Default)]
pub struct Body {
    /// Its `use` items, which the predicates may need.
    pub imports: TokenStream,
    /// Whether it calls a macro that might hold a `return`.
    pub has_unknown_macros: bool,
    pub fields: Vec<InputField>,
    pub predicates: Vec<Predicate>,
    /// Empty if the body has no branch.
    pub steps: Vec<Step>,
}

/// A field of an argument that the body reads by itself.
#[derive(PartialEq)]
pub struct InputField {
    pub input: usize,
    /// Such as `.size.0`.
    pub path: String,
}

pub enum Step {
    /// A statement that runs code on these inputs. A *chore* only sets up, logs or cleans up.
    Run { inputs: Vec<usize>, is_chore: bool },
    /// Takes the first arm whose predicate holds.
    Branch(Vec<Arm>),
    /// What a jump can leave: a loop, one turn of it, a labelled block or a closure.
    Block(Vec<Step>),
    /// Jumps to the end of the block at this depth, where the function is at 0.
    Leave { keyword: Span, depth: usize },
    /// Fails the test.
    Fail,
}

pub struct Arm {
    /// An index into [`Body::predicates`]. The last arm has none.
    pub predicate: Option<usize>,
    pub steps: Vec<Step>,
}

/// The condition of an `if`, the pattern of a `match` arm, or that a loop has a first turn.
pub struct Predicate {
    pub span: Span,
    /// Rust for it that names only arguments, as they were passed. Empty if there is none.
    pub code: Vec<TokenTree>,
    pub is_loop: bool,
    /// The inputs that it names.
    pub named: Vec<usize>,
    /// For each other thing that it reads, such as a local variable, the inputs that went into that.
    pub derived: Vec<Vec<usize>>,
}

impl Predicate {
    pub fn inputs(&self) -> Vec<usize> {
        [self.named.clone(), self.derived.concat()].concat()
    }
}

impl ToTokens for Body {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { imports, has_unknown_macros, fields, predicates, steps } = self;
        let fields = fields.iter().map(|InputField { input, path }| {
            let input = Literal::usize_unsuffixed(*input);
            quote!((#input #path))
        });
        tokens.extend(quote!({ #imports } #has_unknown_macros { #(#fields)* } { #(#predicates)* } { #(#steps)* }));
    }
}

impl ToTokens for Predicate {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { span, code, is_loop, named, derived } = self;
        let (keyword, named) = (quote_spanned!(*span=> if), numbers(named));
        let derived = derived.iter().map(|inputs| numbers(inputs));
        tokens.extend(quote!((#keyword { #(#code)* } #is_loop #named { #(#derived)* })));
    }
}

impl ToTokens for Step {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Run { inputs, is_chore } => {
                let inputs = numbers(inputs);
                quote!((run #inputs #is_chore))
            }
            Self::Branch(arms) => quote!((branch { #(#arms)* })),
            Self::Block(steps) => quote!((block { #(#steps)* })),
            Self::Leave { keyword, depth } => {
                let depth = numbers(&[*depth]);
                quote_spanned!(*keyword=> (leave #depth))
            }
            Self::Fail => quote!((fail)),
        });
    }
}

impl ToTokens for Arm {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (predicate, steps) = (numbers(self.predicate.as_slice()), &self.steps);
        tokens.extend(quote!((#predicate { #(#steps)* })));
    }
}

fn numbers(numbers: &[usize]) -> Group {
    let literals = numbers.iter().map(|&number| TokenTree::from(Literal::usize_unsuffixed(number)));
    Group::new(Delimiter::Bracket, literals.collect())
}

impl Body {
    /// Reads back what [`to_tokens`](ToTokens::to_tokens) wrote.
    pub fn from_tokens(tokens: &[TokenTree]) -> Option<Self> {
        let [imports, has_unknown_macros, fields, predicates, steps] = tokens else { return None };
        Some(Self {
            imports: trees::stream(&inside(imports)?),
            has_unknown_macros: trees::is_word(has_unknown_macros, "true"),
            fields: list(fields, field)?,
            predicates: list(predicates, predicate)?,
            steps: list(steps, step)?,
        })
    }
}

fn field(token: &TokenTree) -> Option<InputField> {
    let [input, path] = &*inside(token)? else { return None };
    Some(InputField { input: number(input)?, path: path.to_string().trim_matches('"').to_owned() })
}

fn predicate(token: &TokenTree) -> Option<Predicate> {
    let [keyword, code, is_loop, named, derived] = &*inside(token)? else { return None };
    Some(Predicate {
        span: keyword.span(),
        code: inside(code)?,
        is_loop: trees::is_word(is_loop, "true"),
        named: list(named, number)?,
        derived: list(derived, |inputs| list(inputs, number))?,
    })
}

fn step(token: &TokenTree) -> Option<Step> {
    let tokens = inside(token)?;
    let (kind, fields) = tokens.split_first()?;
    Some(match (&*kind.to_string(), fields) {
        ("run", [inputs, is_chore]) => {
            Step::Run { inputs: list(inputs, number)?, is_chore: trees::is_word(is_chore, "true") }
        }
        ("branch", [arms]) => Step::Branch(list(arms, arm)?),
        ("block", [steps]) => Step::Block(list(steps, step)?),
        ("leave", [depth]) => {
            Step::Leave { keyword: kind.span(), depth: list(depth, number)?.pop()? }
        }
        ("fail", []) => Step::Fail,
        _ => return None,
    })
}

fn arm(token: &TokenTree) -> Option<Arm> {
    let [predicate, steps] = &*inside(token)? else { return None };
    Some(Arm { predicate: list(predicate, number)?.pop(), steps: list(steps, step)? })
}

fn number(token: &TokenTree) -> Option<usize> {
    token.to_string().parse().ok()
}

fn list<T>(token: &TokenTree, item: fn(&TokenTree) -> Option<T>) -> Option<Vec<T>> {
    inside(token)?.iter().map(item).collect()
}

fn inside(token: &TokenTree) -> Option<Vec<TokenTree>> {
    if let TokenTree::Group(group) = token { Some(trees::inside(group)) } else { None }
}
