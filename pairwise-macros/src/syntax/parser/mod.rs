//! A precedence-climbing parser for expressions and patterns. syn's has no `=>`, cannot read a
//! string with positions, and nests a chain of operators as deep as it is long.

mod path;

use std::mem;

use pairwise_core::{Comparison, Operator, limits};
use syn::Result;

use super::{Binary, Expr, Integer, Literal, Node, Path, Source, TokenKind};
use crate::syntax::trees;

/// The methods that give another view of the same value, and leave no node.
pub const VIEWS: [&str; 4] = ["as_deref", "as_ref", "as_slice", "as_str"];

pub fn parse(source: &Source) -> Result<Expr> {
    let mut parser = Parser {
        source,
        position: 0,
        depth: 0,
        operands: 0,
        allows_struct: true,
        is_in_pattern: false,
    };
    let expr = parser.binary(Precedence::Implies)?;
    if parser.kind().is_some() {
        return Err(parser.expected("an operator"));
    }
    Ok(expr)
}

/// Rust's order, from the loosest, after `=>` and the `|` between patterns.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Implies,
    Alternative,
    Range,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
}

#[derive(Clone, Copy)]
enum Infix {
    Chain(Binary),
    Compare(Comparison),
    Range(Comparison),
}

/// An operator, its precedence, and the precedence of its right operand.
fn infix(text: &str, is_in_pattern: bool) -> Option<(Infix, Precedence, Precedence)> {
    use Precedence as P;
    let compare = |comparison| (Infix::Compare(comparison), P::Compare, P::BitOr);
    let sum = |operator| (Infix::Chain(Binary::Arithmetic(operator)), P::Sum, P::Product);
    let product = |operator| (Infix::Chain(Binary::Arithmetic(operator)), P::Product, P::Prefix);
    Some(match text {
        "=>" => (Infix::Chain(Binary::Implies), P::Implies, P::Alternative),
        "|" if is_in_pattern => (Infix::Chain(Binary::Alternative), P::Alternative, P::Range),
        ".." => (Infix::Range(Comparison::Less), P::Range, P::Or),
        "..=" => (Infix::Range(Comparison::LessOrEqual), P::Range, P::Or),
        "||" => (Infix::Chain(Binary::Or), P::Or, P::And),
        "&&" => (Infix::Chain(Binary::And), P::And, P::Compare),
        "==" => compare(Comparison::Equal),
        "!=" => compare(Comparison::NotEqual),
        "<" => compare(Comparison::Less),
        "<=" => compare(Comparison::LessOrEqual),
        ">" => compare(Comparison::Greater),
        ">=" => compare(Comparison::GreaterOrEqual),
        "|" => (Infix::Chain(Binary::BitOr), P::BitOr, P::BitXor),
        "^" => (Infix::Chain(Binary::BitXor), P::BitXor, P::BitAnd),
        "&" => (Infix::Chain(Binary::BitAnd), P::BitAnd, P::Shift),
        "<<" => (Infix::Chain(Binary::ShiftLeft), P::Shift, P::Sum),
        ">>" => (Infix::Chain(Binary::ShiftRight), P::Shift, P::Sum),
        "+" => sum(Operator::Add),
        "-" => sum(Operator::Subtract),
        "*" => product(Operator::Multiply),
        "/" => product(Operator::Divide),
        "%" => product(Operator::Remainder),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct Parser<'s> {
    source: &'s Source,
    position: usize,
    /// Levels of nesting, as a user would count them.
    depth: usize,
    /// Right operands in progress. Each level of nesting may hold one for each precedence.
    operands: usize,
    /// False in the condition of an `if`, where a brace begins the block.
    allows_struct: bool,
    is_in_pattern: bool,
}

impl<'s> Parser<'s> {
    fn binary(&mut self, lowest: Precedence) -> Result<Expr> {
        let start = self.position;
        let mut left = if matches!(self.text(), ".." | "..=") { None } else { Some(self.cast()?) };
        let mut previous = None;
        while let Some((operator, precedence, right)) = infix(self.text(), self.is_in_pattern) {
            if left.is_some() && precedence < lowest {
                break;
            }
            let is_repeated = previous.is_some_and(|previous| previous <= precedence);
            self.position += 1;
            let node = match (operator, left.map(Box::new)) {
                (Infix::Compare(_), Some(left)) if is_repeated => return Err(self.chained(&left)),
                _ if is_repeated && previous != Some(precedence) => return Err(self.unexpected()),
                (Infix::Range(end), from) if !is_repeated => self.range(from, end, right)?,
                (Infix::Compare(comparison), Some(left)) => {
                    Node::Compare(left, comparison, Box::new(self.operand(right)?))
                }
                (Infix::Chain(operator), Some(left)) => match left.node {
                    Node::Chain(first, mut rest) if is_repeated => {
                        rest.push((operator, self.operand(right)?));
                        Node::Chain(first, rest)
                    }
                    _ => Node::Chain(left, vec![(operator, self.operand(right)?)]),
                },
                _ => return Err(self.unexpected()),
            };
            left = Some(self.finish(start, node));
            previous = Some(precedence);
        }
        left.ok_or_else(|| self.expected("a value"))
    }

    fn operand(&mut self, precedence: Precedence) -> Result<Expr> {
        self.operands += 1;
        if self.operands > 3 * limits::NESTING {
            return Err(self.fault(&trees::too_deep()));
        }
        let operand = self.binary(precedence);
        self.operands -= 1;
        operand
    }

    fn range(
        &mut self,
        from: Option<Box<Expr>>,
        end: Comparison,
        right: Precedence,
    ) -> Result<Node> {
        let is_open = matches!(self.kind(), None | Some(TokenKind::Close))
            || matches!(self.text(), "," | "|" | "if");
        let to = if is_open { None } else { Some(self.nested(|parser| parser.binary(right))?) };
        Ok(Node::Range(from, end, to.map(Box::new)))
    }

    fn cast(&mut self) -> Result<Expr> {
        let (start, depth) = (self.position, self.depth);
        let mut expr = self.prefix()?;
        while self.eat("as") {
            self.descend()?;
            let ty = Integer::named(self.text()).ok_or_else(|| self.expected("an integer type"))?;
            self.position += 1;
            expr = self.finish(start, Node::Cast(Box::new(expr), ty));
        }
        self.depth = depth;
        Ok(expr)
    }

    fn prefix(&mut self) -> Result<Expr> {
        let (start, operator) = (self.position, self.text());
        if !matches!(operator, "!" | "-" | "&" | "&&" | "*" | "mut" | "ref") {
            return self.methods();
        }
        self.position += 1;
        let is_whole = matches!(self.kind(), None | Some(TokenKind::Close))
            || matches!(self.text(), "," | "&&" | "||" | "=>" | "==" | "!=" | "{");
        if operator == "!" && is_whole && self.position > 1 {
            // The never type.
            return Ok(self.finish(start, Node::Opaque(operator.to_owned())));
        }
        // The lifetime of a type such as `&'static str`.
        self.position +=
            usize::from(self.kind() == Some(TokenKind::Word) && self.text().starts_with('\''));
        let operand = self.nested(Self::prefix)?;
        let node = match operator {
            "!" => Node::Not(Box::new(operand)),
            "-" => Node::Negate(Box::new(operand)),
            _ => operand.node,
        };
        Ok(self.finish(start, node))
    }

    fn methods(&mut self) -> Result<Expr> {
        let (start, depth) = (self.position, self.depth);
        let mut expr = self.primary()?;
        while self.eat(".") {
            self.descend()?;
            let name = self.text().to_owned();
            self.position += 1;
            let arguments = if self.text() == "(" { Some(self.items()?) } else { None };
            let node = match arguments {
                None if self.kind_at(self.position - 1).is_none() => {
                    return Err(self.expected("a method"));
                }
                None => Node::Field(Box::new(expr), name),
                Some(none) if none.is_empty() && VIEWS.contains(&&*name) => expr.node,
                Some(arguments) => Node::Method(Box::new(expr), name, arguments),
            };
            expr = self.finish(start, node);
        }
        self.depth = depth;
        Ok(expr)
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.position;
        let node = match (self.kind(), self.text()) {
            (Some(TokenKind::Literal), _) | (_, "true" | "false") => self.literal()?,
            (_, "if") => self.nested(Self::conditional)?,
            (_, "match" | "let") => {
                let message = "write a pattern as `matches!(parameter, pattern)`";
                return Err(self.source.error(&(start..start + 1), message));
            }
            (Some(TokenKind::Word), _) | (_, "::") => self.named()?,
            (_, "[") if self.is_repeat_array() => self.opaque(start),
            (_, "[") => Node::List(self.items()?),
            (Some(TokenKind::Open), _) => {
                let mut items = self.items()?;
                let has_comma = self.source.tokens[self.position - 2].text == ",";
                match items.pop() {
                    Some(only) if items.is_empty() && !has_comma => return Ok(only),
                    last => Node::Call(Path::default(), items.into_iter().chain(last).collect()),
                }
            }
            _ => return Err(self.expected("a parameter or a value")),
        };
        Ok(self.finish(start, node))
    }

    fn literal(&mut self) -> Result<Node> {
        let text = self.text();
        self.position += 1;
        match text.parse().ok().map(Literal::Bool).or_else(|| Literal::parse(text)) {
            Some(literal) => Ok(Node::Literal(literal)),
            None if text.starts_with(['\'', '"']) => Err(self.fault("this literal is malformed")),
            None => Ok(Node::Opaque(text.to_owned())),
        }
    }

    fn conditional(&mut self) -> Result<Node> {
        self.position += 1;
        let allowed = mem::replace(&mut self.allows_struct, false);
        let condition = self.binary(Precedence::Implies)?;
        self.allows_struct = allowed;
        let then = self.block()?;
        let otherwise = match self.eat("else") {
            true if self.text() == "if" => Some(self.primary()?),
            true => Some(self.block()?),
            false => None,
        };
        Ok(Node::If(Box::new(condition), Box::new(then), otherwise.map(Box::new)))
    }

    fn block(&mut self) -> Result<Expr> {
        if self.text() != "{" {
            return Err(self.expected("`{`"));
        }
        self.delimited(|parser| parser.binary(Precedence::Implies))
    }

    /// The comma-separated contents of the group that opens here.
    fn items(&mut self) -> Result<Vec<Expr>> {
        self.descend()?;
        let items = self.delimited(|parser| {
            let mut items = Vec::new();
            while parser.kind() != Some(TokenKind::Close) {
                items.push(parser.binary(Precedence::Implies)?);
                if !parser.eat(",") {
                    break;
                }
            }
            Ok(items)
        });
        self.depth -= 1;
        items
    }

    fn delimited<T>(&mut self, contents: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.position += 1;
        let allowed = mem::replace(&mut self.allows_struct, true);
        let contents = contents(self)?;
        self.allows_struct = allowed;
        if self.kind() != Some(TokenKind::Close) {
            return Err(self.expected("an operator"));
        }
        self.position += 1;
        Ok(contents)
    }

    /// Takes everything from `start` to the end of the group that opens here as it is spelt.
    fn opaque(&mut self, start: usize) -> Node {
        self.position = self.group_end();
        Node::Opaque(self.source.spelling(&(start..self.position)))
    }

    fn is_repeat_array(&self) -> bool {
        self.source.tokens[self.position..self.group_end()].iter().any(|token| token.text == ";")
    }

    fn group_end(&self) -> usize {
        let mut depth = 0;
        let closes = self.source.tokens[self.position..].iter().position(|token| {
            depth += i64::from(token.kind == TokenKind::Open);
            depth -= i64::from(token.kind == TokenKind::Close);
            depth == 0
        });
        closes.map_or(self.source.tokens.len(), |offset| self.position + offset + 1)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(self.fault(&trees::too_deep())) } else { Ok(()) }
    }

    fn finish(&self, start: usize, node: Node) -> Expr {
        Expr { node, at: start..self.position }
    }

    fn kind_at(&self, position: usize) -> Option<TokenKind> {
        self.source.tokens.get(position).map(|token| token.kind)
    }

    fn kind(&self) -> Option<TokenKind> {
        self.kind_at(self.position)
    }

    fn text(&self) -> &'s str {
        self.source.tokens.get(self.position).map_or("", |token| &token.text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text() == text;
        self.position += usize::from(is_next);
        is_next
    }

    /// An error on the token that was just read.
    fn fault(&self, message: &str) -> syn::Error {
        self.source.error(&(self.position.saturating_sub(1)..self.position), message)
    }

    /// The error for a comparison after the comparison `left`.
    fn chained(&self, left: &Expr) -> syn::Error {
        self.fault(match left.children().last().and_then(|middle| middle.operator()) {
            Some(Binary::BitOr) => "`|` binds more tightly than a comparison; write `||`",
            Some(Binary::BitAnd) => "`&` binds more tightly than a comparison; write `&&`",
            Some(Binary::BitXor) => "`^` binds more tightly than a comparison; add parentheses",
            _ => "comparisons cannot be chained; join them with `&&`",
        })
    }

    fn unexpected(&self) -> syn::Error {
        self.fault("this operator needs parentheses around its left side")
    }

    fn expected(&self, what: &str) -> syn::Error {
        let message = match self.text() {
            _ if self.source.tokens.is_empty() => "expected a condition".to_owned(),
            "" => format!("expected {what} after this"),
            found => format!("expected {what}, found `{found}`"),
        };
        self.source.error(&(self.position..self.position + 1), message)
    }
}
