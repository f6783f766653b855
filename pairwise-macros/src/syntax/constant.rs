//! Works out an expression that is made only of literals, in the type that Rust gives it.

use pairwise_core::{Fault, Operator, Term};

use super::{Binary, Expr, Integer, Literal, Node, Primitive};

/// Why the macro has no value for an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum NoValue {
    /// Only rustc can work it out.
    Unknown,
    /// A number in it is outside the range of this type.
    Misfit(Primitive),
    DivisionByZero,
}

impl Expr {
    /// Its value where nothing around it gives a type.
    pub fn literal(&self) -> Option<Literal> {
        self.evaluate(None).ok()
    }

    /// Its value where Rust expects the type `expected`, if the macro knows that.
    pub fn evaluate(&self, expected: Option<Primitive>) -> Result<Literal, NoValue> {
        let literal = match &self.node {
            Node::Literal(Literal::Integer(..)) => None,
            Node::Literal(literal) => Some(literal.clone()),
            Node::Path(path) => Literal::constant(path),
            Node::Negate(inner) => match inner.literal() {
                Some(Literal::Float(number)) => Some(Literal::Float(-number)),
                _ => None,
            },
            Node::Call(path, _) if expected == Some(Primitive::Text) && path.name() == "new" => {
                (**path == ["String", "new"]).then(|| Literal::Text(String::new()))
            }
            _ => self.owned_string(),
        };
        match (literal, expected) {
            (Some(Literal::Float(number)), Some(Primitive::F32)) => {
                let rounded = f64::from(number as f32);
                let fits = rounded.is_finite() == number.is_finite();
                fits.then_some(Literal::Float(rounded)).ok_or(NoValue::Misfit(Primitive::F32))
            }
            (Some(Literal::Integer(..)) | None, _) => {
                let ty = expected.and_then(Primitive::integer).unwrap_or(Integer::UNKNOWN);
                Ok(Literal::Integer(self.integer(Some(ty))?, self.integer_type(&|_| None)))
            }
            (Some(literal), _) => Ok(literal),
        }
    }

    /// Its value as an integer. `expected` is `None` where Rust would fall back on `i32`.
    pub fn integer(&self, expected: Option<Integer>) -> Result<i128, NoValue> {
        let ty = self.integer_type(&|_| None).or(expected);
        let fitted = |number| Binary::Arithmetic(Operator::Add).apply(number, 0, ty);
        match &self.node {
            Node::Literal(Literal::Integer(number, _)) => fitted(*number),
            Node::Path(path) => match Literal::constant(path) {
                Some(Literal::Integer(number, _)) => Ok(number),
                _ => Err(NoValue::Unknown),
            },
            Node::Negate(inner) => match inner.node {
                // `-128` is an `i8`, although `128` is not.
                Node::Literal(Literal::Integer(number, _)) => fitted(-number),
                _ => Binary::Arithmetic(Operator::Subtract).apply(0, inner.integer(ty)?, ty),
            },
            Node::Not(inner) => Integer::wrap_in(ty, !inner.integer(ty)?),
            Node::Cast(inner, _) => Integer::wrap_in(ty, inner.integer(None)?),
            Node::Chain(first, rest) => {
                let mut result = first.integer(ty)?;
                for (operator, operand) in rest {
                    let operand = operand.integer(ty.filter(|_| !operator.is_shift()))?;
                    result = operator.apply(result, operand, ty)?;
                }
                Ok(result)
            }
            _ => Err(NoValue::Unknown),
        }
    }

    /// The integer type that it has of its own. `known` gives the types of names and calls.
    pub fn integer_type(&self, known: &dyn Fn(&Self) -> Option<Integer>) -> Option<Integer> {
        let operands = match &self.node {
            Node::Literal(Literal::Integer(_, ty)) => return *ty,
            Node::Cast(_, ty) => return Some(*ty),
            Node::Chain(first, rest) if rest[0].0.is_shift() => return first.integer_type(known),
            Node::Chain(..) | Node::Negate(_) | Node::Not(_) => self.children(),
            Node::If(..) => self.children().split_off(1),
            _ => match self.path().and_then(|path| Literal::constant(path)) {
                Some(Literal::Integer(_, ty)) => return ty,
                _ => return known(self),
            },
        };
        operands.iter().filter_map(|operand| operand.integer_type(known)).reduce(Integer::unify)
    }

    /// The text of `"text".to_string()`, `String::from("text")` and the like.
    fn owned_string(&self) -> Option<Literal> {
        let inner = match &self.node {
            Node::Method(text, name, _) if matches!(&**name, "to_string" | "to_owned" | "into") => {
                text
            }
            Node::Call(path, items) if **path == ["String", "from"] => items.first()?,
            _ => return None,
        };
        inner.literal().filter(|text| matches!(text, Literal::Text(_)))
    }

    /// What `len` gives for a string, an array or a vector that is written out.
    pub fn length(&self) -> Option<usize> {
        match (&self.node, self.literal()) {
            (_, Some(Literal::Text(text))) => Some(text.len()),
            (Node::List(items), _) => Some(items.len()),
            (Node::Call(path, _), _) if **path == ["Vec", "new"] => Some(0),
            (Node::Opaque(text), _) if text.starts_with("b\"") => {
                Some(syn::parse_str::<syn::LitByteStr>(text).ok()?.value().len())
            }
            _ => None,
        }
    }
}

impl Binary {
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// The result for two integers, where `ty` is the type of the left one.
    pub fn apply(self, left: i128, right: i128, ty: Option<Integer>) -> Result<i128, NoValue> {
        match self {
            Self::Arithmetic(operator) => {
                let ty = ty.unwrap_or(Integer::UNKNOWN);
                let term = Term::Constant(left).apply(operator, Term::Constant(right), ty.range());
                term.evaluate(&[]).map_err(|fault| match fault {
                    Fault::DivisionByZero => NoValue::DivisionByZero,
                    Fault::Overflow => {
                        ty.overflow(left.min(right) >= 0 && operator != Operator::Subtract)
                    }
                })
            }
            Self::ShiftLeft | Self::ShiftRight => {
                let ty = ty.unwrap_or(Integer::I32);
                let places = u32::try_from(right).ok().filter(|&places| places < ty.bits());
                let places = places.ok_or(ty.overflow(false))?;
                match self {
                    Self::ShiftRight => Ok(left >> places),
                    _ if ty == Integer::UNKNOWN && left << places >> places == left => {
                        Ok(left << places)
                    }
                    _ => Integer::wrap_in(Some(ty), left << places),
                }
            }
            Self::BitOr => Ok(left | right),
            Self::BitXor => Ok(left ^ right),
            Self::BitAnd => Ok(left & right),
            Self::Implies | Self::Alternative | Self::Or | Self::And => Err(NoValue::Unknown),
        }
    }
}
