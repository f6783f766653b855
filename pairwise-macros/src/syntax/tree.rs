//! The tree of an expression or a pattern, and what can be known from its shape.

use std::ops::{Deref, Range};

use pairwise_core::{Comparison, Operator};

use super::{Integer, Literal};

pub struct Expr {
    pub node: Node,
    /// Its tokens in the source.
    pub at: Range<usize>,
}

/// Parentheses, `&` and `*` leave no node.
pub enum Node {
    Literal(Literal),
    Path(Path),
    /// A call or a tuple variant. A tuple has an empty path.
    Call(Path, Vec<Expr>),
    /// A path and its fields, sorted by name. Whatever stands for the other fields is named `..`.
    Struct(Path, Vec<(String, Expr)>),
    /// An array, or the contents of `vec![..]`.
    List(Vec<Expr>),
    /// The spelling of something that the macro does not look into.
    Opaque(String),
    Field(Box<Expr>, String),
    /// A receiver, a method's name and its arguments.
    Method(Box<Expr>, String, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Cast(Box<Expr>, Integer),
    /// Operators of one precedence. A long chain is flat, so nothing recurses along it.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// A subject, a pattern and a guard.
    Matches(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// `name @ pattern`
    Binding(String, Box<Expr>),
    /// A start, how the end compares with what is inside, and an end.
    Range(Option<Box<Expr>>, Comparison, Option<Box<Expr>>),
}

#[derive(Default)]
pub struct Path {
    /// Each with its generic arguments, as in `Vec<u8>`.
    pub segments: Vec<String>,
    /// Its tokens in the source.
    pub at: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Implies,
    /// `|`, between patterns.
    Alternative,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Arithmetic(Operator),
}

impl Deref for Path {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.segments
    }
}

impl Path {
    /// The last segment, without its generic arguments.
    pub fn name(&self) -> &str {
        self.last().map_or("", |last| without_generics(last))
    }

    /// Whether Rust's naming conventions make it a variant or a struct, like `Linux` or `Ip::V4`.
    pub fn is_variant(&self) -> bool {
        let name = self.name();
        let is_in_type = matches!(&**self, [.., owner, _] if owner.starts_with(char::is_uppercase));
        let has_one_letter = name.matches(char::is_alphabetic).count() == 1;
        name.starts_with(char::is_uppercase)
            && (name.contains(char::is_lowercase) || is_in_type && has_one_letter)
    }

    /// Whether the conventions make it a constant, as `MAX` is.
    pub fn is_constant(&self) -> bool {
        self.name().starts_with(char::is_uppercase) && !self.is_variant()
    }

    /// Whether it is one of the prelude's variants, or the empty path of a tuple.
    pub fn is_wrapper(&self) -> bool {
        self.len() <= 1 && matches!(self.name(), "" | "Some" | "None" | "Ok" | "Err")
    }

    /// Whether one is a tail of the other. Generic arguments may be left out.
    pub fn agrees(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&String, &String)| {
            a == b || a == without_generics(b) || without_generics(a) == b
        };
        self.is_empty() == other.is_empty()
            && self.iter().rev().zip(other.iter().rev()).all(is_same)
    }
}

fn without_generics(segment: &str) -> &str {
    segment.split_once('<').map_or(segment, |(name, _)| name)
}

impl Expr {
    /// The identifier that this is.
    pub fn word(&self) -> Option<&str> {
        match &self.node {
            Node::Path(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    /// The identifier that this is, with any fields after it, as in `config.level`.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.node {
            Node::Field(owner, field) => Some(format!("{}.{field}", owner.dotted_name()?)),
            _ => self.word().map(str::to_owned),
        }
    }

    /// The path of the variant, constant or function that this names.
    pub fn path(&self) -> Option<&Path> {
        match &self.node {
            Node::Path(path) | Node::Call(path, _) | Node::Struct(path, _) => Some(path),
            _ => None,
        }
    }

    pub fn tuple(&self) -> Option<&[Self]> {
        match &self.node {
            Node::Call(path, items) if path.is_empty() => Some(items),
            _ => None,
        }
    }

    /// The operator of a chain.
    pub fn operator(&self) -> Option<Binary> {
        if let Node::Chain(_, rest) = &self.node { Some(rest[0].0) } else { None }
    }

    /// Whether this is `..`.
    pub fn is_rest(&self) -> bool {
        matches!(self.node, Node::Range(None, _, None))
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.node {
            Node::Literal(_) | Node::Path(_) | Node::Opaque(_) => Vec::new(),
            Node::Call(_, items) | Node::List(items) => items.iter().collect(),
            Node::Struct(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            Node::Method(receiver, _, items) => [&**receiver].into_iter().chain(items).collect(),
            Node::Field(inner, _)
            | Node::Not(inner)
            | Node::Negate(inner)
            | Node::Cast(inner, _)
            | Node::Binding(_, inner) => vec![inner],
            Node::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Node::Compare(left, _, right) => vec![left, right],
            Node::If(a, b, c) | Node::Matches(a, b, c) => {
                [&**a, &**b].into_iter().chain(c.as_deref()).collect()
            }
            Node::Range(start, _, end) => {
                start.as_deref().into_iter().chain(end.as_deref()).collect()
            }
        }
    }

    /// Whether it is a `leaf`, or a path that `holder` accepts with only such things in its fields.
    pub fn is_made_of(&self, leaf: &dyn Fn(&Self) -> bool, holder: fn(&Path) -> bool) -> bool {
        leaf(self)
            || self.path().is_some_and(holder)
                && self.children().iter().all(|child| child.is_made_of(leaf, holder))
    }

    /// Whether evaluating it runs none of the user's code.
    pub fn is_inert(&self) -> bool {
        let leaf = |expr: &Self| match &expr.node {
            Node::Path(path) => path.is_variant() || path.is_constant(),
            Node::Method(_, name, _) if name == "into" => false,
            _ => expr.literal().is_some(),
        };
        self.is_made_of(&leaf, Path::is_wrapper)
    }

    /// Whether it calls nothing but a few of the standard library's methods, and none on a static.
    pub(super) fn is_pure(&self) -> bool {
        const METHODS: [&str; 10] = [
            "contains",
            "ends_with",
            "is_empty",
            "is_err",
            "is_multiple_of",
            "is_none",
            "is_ok",
            "is_some",
            "len",
            "starts_with",
        ];
        let is_static = |owner: &Self| owner.path().is_some_and(Path::is_constant);
        let is_pure = match &self.node {
            Node::Call(path, _) => path.is_empty() || path.is_variant(),
            Node::Field(owner, _) => !is_static(owner),
            Node::Method(owner, name, _) => METHODS.contains(&&**name) && !is_static(owner),
            Node::Opaque(_) => false,
            _ => true,
        };
        is_pure && self.children().into_iter().all(Self::is_pure)
    }

    /// Whether it is only variants and literals, so that what is spelt otherwise is another value.
    pub fn is_spelt_out(&self) -> bool {
        self.is_made_of(&|expr| expr.literal().is_some(), |path| {
            path.is_empty() || path.is_variant()
        })
    }

    /// Whether two values look the same: literals by value, and the rest by shape.
    pub fn agrees(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (self.literal(), other.literal()) {
            return a.order(&b).is_some_and(|order| order.is_eq());
        }
        let is_alike = match (&self.node, &other.node) {
            (Node::Path(a), Node::Path(b)) | (Node::Call(a, _), Node::Call(b, _)) => a.agrees(b),
            (Node::Struct(a, x), Node::Struct(b, y)) => {
                a.agrees(b) && x.iter().zip(y).all(|(x, y)| x.0 == y.0)
            }
            (Node::Opaque(a), Node::Opaque(b))
            | (Node::Field(_, a), Node::Field(_, b))
            | (Node::Method(_, a, _), Node::Method(_, b, _)) => a == b,
            (Node::Cast(_, a), Node::Cast(_, b)) => a == b,
            (Node::Chain(_, a), Node::Chain(_, b)) => a.iter().zip(b).all(|(a, b)| a.0 == b.0),
            (Node::Range(a, x, _), Node::Range(b, y, _)) => a.is_some() == b.is_some() && x == y,
            (Node::List(_), Node::List(_))
            | (Node::Not(_), Node::Not(_))
            | (Node::Negate(_), Node::Negate(_)) => true,
            _ => false,
        };
        is_alike && {
            let (a, b) = (self.children(), other.children());
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.agrees(b))
        }
    }
}
