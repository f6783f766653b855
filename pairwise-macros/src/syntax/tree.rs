//! The tree of an expression or a pattern, and what can be known from the tree alone.

use std::ops::Range;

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
    /// Segments, each with its generic arguments.
    Path(Vec<String>),
    /// A call or a tuple variant. A tuple has no path.
    Call(Vec<String>, Vec<Expr>),
    /// A path and the spelling of its fields.
    Struct(Vec<String>, String),
    List(Vec<Expr>),
    /// The spelling of something that the macro does not look into.
    Opaque(String),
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
    /// A start, how the end compares with what is inside, and an end.
    Range(Option<Box<Expr>>, Comparison, Option<Box<Expr>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Implies,
    /// `|`, between patterns.
    Alternative,
    Or,
    And,
    ShiftLeft,
    ShiftRight,
    Arithmetic(Operator),
}

impl Expr {
    /// The identifier that this is.
    pub fn word(&self) -> Option<&str> {
        match &self.node {
            Node::Path(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    /// The last segment of the variant, constant or function that this names.
    pub fn head(&self) -> Option<&str> {
        match &self.node {
            Node::Path(path) | Node::Call(path, _) | Node::Struct(path, _) => Some(path.last()?),
            _ => None,
        }
    }

    pub fn tuple(&self) -> Option<&[Self]> {
        match &self.node {
            Node::Call(path, items) if path.is_empty() => Some(items),
            _ => None,
        }
    }

    /// Whether this is `..`.
    pub fn is_rest(&self) -> bool {
        matches!(self.node, Node::Range(None, _, None))
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.node {
            Node::Literal(_) | Node::Path(_) | Node::Struct(..) | Node::Opaque(_) => Vec::new(),
            Node::Call(_, items) | Node::List(items) => items.iter().collect(),
            Node::Method(receiver, _, items) => [&**receiver].into_iter().chain(items).collect(),
            Node::Not(inner) | Node::Negate(inner) | Node::Cast(inner, _) => vec![inner],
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

    /// Its value, where it is a literal or is made only of literals.
    pub fn literal(&self) -> Option<Literal> {
        match &self.node {
            Node::Literal(literal) => Some(literal.clone()),
            Node::Path(path) => {
                let [.., ty, name] = &**path else { return None };
                let ty = Integer::named(ty)?;
                Some(Literal::Integer(ty.constant(name)?, Some(ty)))
            }
            Node::Negate(inner) => match inner.literal()? {
                Literal::Integer(number, ty) => Some(Literal::Integer(number.checked_neg()?, ty)),
                Literal::Float(number) => Some(Literal::Float(-number)),
                _ => None,
            },
            Node::Cast(inner, ty) => Some(Literal::Integer(ty.wrap(inner.integer()?)?, Some(*ty))),
            Node::Chain(first, rest) => {
                let Literal::Integer(first, ty) = first.literal()? else { return None };
                let step = |left, (operator, right): &(Binary, Self)| {
                    operator.fold(left, right.integer()?)
                };
                Some(Literal::Integer(rest.iter().try_fold(first, step)?, ty))
            }
            _ => self.owned_string()?.literal().filter(|text| matches!(text, Literal::Text(_))),
        }
    }

    pub fn integer(&self) -> Option<i128> {
        if let Literal::Integer(number, _) = self.literal()? { Some(number) } else { None }
    }

    /// The `x` of `x.to_string()`, `String::from(x)` and the like.
    fn owned_string(&self) -> Option<&Self> {
        match &self.node {
            Node::Method(text, name, _) if matches!(&**name, "to_string" | "to_owned" | "into") => {
                Some(text)
            }
            Node::Call(path, items) if *path == ["String", "from"] => items.first(),
            _ => None,
        }
    }

    /// Whether two values are the same: literals by value, the rest by shape, where a path agrees
    /// with any tail of itself.
    pub fn agrees(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (self.literal(), other.literal()) {
            return a.order(&b).is_some_and(|order| order.is_eq());
        }
        let is_alike = match (&self.node, &other.node) {
            (Node::Path(a), Node::Path(b)) | (Node::Call(a, _), Node::Call(b, _)) => {
                paths_agree(a, b)
            }
            (Node::Struct(a, x), Node::Struct(b, y)) => paths_agree(a, b) && x == y,
            (Node::Opaque(a), Node::Opaque(b)) | (Node::Method(_, a, _), Node::Method(_, b, _)) => {
                a == b
            }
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

    /// Whether both name the same variant, whatever its fields are.
    pub fn has_path_of(&self, other: &Self) -> bool {
        match (&self.node, &other.node) {
            (Node::Call(a, _), Node::Call(b, _))
            | (Node::Path(a) | Node::Call(a, _) | Node::Struct(a, _), Node::Struct(b, _)) => {
                paths_agree(a, b)
            }
            _ => false,
        }
    }
}

fn paths_agree(a: &[String], b: &[String]) -> bool {
    a.is_empty() == b.is_empty() && (a.ends_with(b) || b.ends_with(a))
}

impl Binary {
    fn fold(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Arithmetic(Operator::Add) => left.checked_add(right),
            Self::Arithmetic(Operator::Subtract) => left.checked_sub(right),
            Self::Arithmetic(Operator::Multiply) => left.checked_mul(right),
            Self::Arithmetic(Operator::Divide) => left.checked_div(right),
            Self::Arithmetic(Operator::Remainder) => left.checked_rem(right),
            Self::ShiftLeft => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
            Self::ShiftRight => left.checked_shr(right.try_into().ok()?),
            Self::Implies | Self::Alternative | Self::Or | Self::And => None,
        }
    }
}
