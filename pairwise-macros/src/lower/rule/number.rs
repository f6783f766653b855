//! Lowers integer arithmetic, which overflows where the argument's own type would.

use pairwise_core::{Comparison, Condition, Fault, Operator, Term, internal};

use super::lowerer::{Bound, Lowered, Lowerer};
use super::piecewise::{Number, Table};
use crate::error::Reported;
use crate::lower::variable::{Entry, Variable, misfit};
use crate::syntax::{Binary, Expr, Integer, Literal, NoValue, Node, Primitive};

/// The most cases into which one comparison may be split.
const MOST_CASES: usize = 1024;

/// An operation on two integers.
type Operation<'f> = &'f dyn Fn(i128, i128) -> Result<i128, NoValue>;

impl Lowerer<'_, '_> {
    pub fn compare_numbers(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Lowered {
        let ty =
            [left, right].into_iter().filter_map(|side| self.type_of(side)).reduce(Integer::unify);
        let (a, b) = (self.number(left, ty), self.number(right, ty));
        let (a, b) = (a?, b?);
        self.check_cases(a.cases().saturating_mul(b.cases()), right)?;
        Ok(a.combine(b, &|a, b| Condition::compare(a, comparison, b), Condition::then_else))
    }

    /// The condition that an odd number of the parts hold, which is what `^` gives.
    pub fn parity(&mut self, at: &Expr, parts: Vec<Condition>) -> Lowered {
        // Each step copies its second part, so the longest goes first, or nesting would double it.
        let mut parts: Vec<(usize, Condition)> =
            parts.into_iter().map(|part| (size(&part), part)).collect();
        self.check_cases(parts.len() * MOST_CASES / pairwise_core::limits::NESTING, at)?;
        let longest = (0..parts.len()).max_by_key(|&part| parts[part].0).unwrap_or(0);
        let first = parts.remove(longest).1;
        Ok(parts.into_iter().fold(first, |odd, (_, next)| odd.then_else(!next.clone(), next)))
    }

    /// `expected` is the type that Rust would infer for it, where it has none of its own.
    pub fn number(&mut self, expr: &Expr, expected: Option<Integer>) -> Lowered<Number> {
        match expr.integer(expected) {
            Ok(number) => return Ok(Number::constant(number)),
            Err(NoValue::Misfit(ty)) if !self.varies(expr) => {
                return Err(self.fail(expr, misfit(&self.source.excerpt(&expr.at), ty)));
            }
            Err(_) => {}
        }
        if let Some(Bound::Number(number, _)) = self.bound(expr) {
            return Ok(number.clone());
        }
        if let Some(variable) = self.variable(expr)? {
            let is_noted = self.untyped.iter().any(|noted| noted.name == variable.name);
            if variable.integer_type() == Integer::UNKNOWN && !is_noted {
                self.untyped.push(variable.clone());
            }
            return self.integers(&variable, expr).map(Number::Term);
        }
        let ty = self.type_of(expr).into_iter().chain(expected).reduce(|inferred, expected| {
            if inferred == Integer::UNKNOWN { expected } else { inferred }
        });
        match (&expr.node, conversion(expr)) {
            (_, Some((inner, to))) => self.convert(expr, inner, to),
            _ if self.is_condition(expr) => Err(self.not_a_number(expr)),
            (Node::Chain(first, rest), _) => self.chain_of_numbers(expr, first, rest, ty),
            (Node::Negate(inner), _) => {
                Ok(Number::constant(0).apply(Operator::Subtract, self.number(inner, ty)?, ty))
            }
            (Node::Not(inner), _) => {
                let inner = self.number(inner, ty)?;
                self.tabulate(expr, inner, Number::constant(0), &|n, _| Integer::wrap_in(ty, !n))
            }
            (Node::If(condition, then, Some(otherwise)), _) => {
                let condition = self.condition(condition);
                let (then, otherwise) = (self.number(then, ty), self.number(otherwise, ty));
                Ok(self.choice(condition?, then?, otherwise?))
            }
            (Node::Method(receiver, name, none), _) if name == "len" && none.is_empty() => {
                let variable = self.expect_variable(receiver, "a parameter")?;
                self.lengths(&variable, receiver).map(Number::Term)
            }
            _ => Err(self.not_a_number(expr)),
        }
    }

    fn integers(&mut self, variable: &Variable, at: &Expr) -> Lowered<Term> {
        let integer = |entry: &Entry| match entry.literal {
            Some(Literal::Integer(number, _)) => Some(number),
            _ => None,
        };
        self.require(variable, at, "an integer", &|entry| integer(entry).is_some())?;
        self.check_numbers(variable, |access| access.value.clone(), integer);
        Ok(variable.lookup(&|entry| integer(entry).unwrap_or(0)))
    }

    fn chain_of_numbers(
        &mut self,
        whole: &Expr,
        first: &Expr,
        rest: &[(Binary, Expr)],
        ty: Option<Integer>,
    ) -> Lowered<Number> {
        let first = self.number(first, ty);
        let operands = self.each(rest, |this, (operator, operand)| {
            this.number(operand, ty.filter(|_| !operator.is_shift()))
        })?;
        let mut result = first?;
        for (&(operator, ref at), operand) in rest.iter().zip(operands) {
            self.check_cases(result.cases().saturating_mul(operand.cases()), at)?;
            result = match operator {
                Binary::Arithmetic(operator) => result.apply(operator, operand, ty),
                _ => self.tabulate(whole, result, operand, &|a, b| match operator {
                    // The bits that fall off the end depend on the type.
                    Binary::ShiftLeft if ty == Some(Integer::UNKNOWN) => Err(NoValue::Unknown),
                    _ => operator.apply(a, b, ty),
                })?,
            };
        }
        Ok(result)
    }

    /// Works out for each row an operation that the engine does not have, such as a shift.
    fn tabulate(
        &mut self,
        at: &Expr,
        left: Number,
        right: Number,
        operation: Operation,
    ) -> Lowered<Number> {
        let sizes = &self.variables.sizes;
        let cases = std::cell::Cell::new(0usize);
        let table = |left: Term, right: Term| {
            let parameters =
                Condition::compare(left.clone(), Comparison::Equal, right.clone()).parameters();
            // The last parameter is looked up, and each row of the others is a case.
            let added = internal::product(&parameters[..parameters.len().saturating_sub(1)], sizes);
            cases.set(cases.get().saturating_add(added));
            let value = |row: &[usize]| match (left.evaluate(row), right.evaluate(row)) {
                (Ok(left), Ok(right)) => operation(left, right),
                (Err(Fault::DivisionByZero), _) | (Ok(_), Err(Fault::DivisionByZero)) => {
                    Err(NoValue::DivisionByZero)
                }
                _ => Err(Integer::I32.overflow(false)),
            };
            let mut table = Table { sizes, row: vec![0; sizes.len()], value: &value };
            if cases.get() <= MOST_CASES { table.number(&parameters) } else { None }
        };
        let join = |condition, then: Option<Number>, otherwise: Option<Number>| {
            Some(Number::branch(condition, then?, otherwise?))
        };
        let number = left.combine(right, &table, join);
        self.check_cases(cases.get(), at)?;
        number.ok_or_else(|| {
            let found = self.source.excerpt(&at.at);
            self.refuse(
                at,
                format!(
                    "the macro cannot evaluate `{found}` in this type; cast to `u64` or the like"
                ),
            )
        })
    }

    /// A choice between constants by one parameter is a lookup, so a sum of many does not split.
    fn choice(&self, condition: Condition, then: Number, otherwise: Number) -> Number {
        if let (Number::Term(Term::Constant(a)), Number::Term(Term::Constant(b))) =
            (&then, &otherwise)
            && let [parameter] = *condition.parameters()
        {
            let mut row = vec![0; parameter + 1];
            let number = |value| {
                row[parameter] = value;
                condition.evaluate(&row).map(|holds| if holds { *a } else { *b })
            };
            if let Ok(numbers) = (0..self.variables.sizes[parameter]).map(number).collect() {
                return Number::Term(Term::Lookup { parameter, numbers });
            }
        }
        Number::branch(condition, then, otherwise)
    }

    fn convert(&mut self, whole: &Expr, inner: &Expr, to: Integer) -> Lowered<Number> {
        if self.is_condition(inner) {
            let condition = self.condition(inner)?;
            return Ok(self.choice(condition, Number::constant(1), Number::constant(0)));
        }
        let from = self.type_of(inner);
        let number = self.number(inner, from)?;
        if from.is_some_and(|from| to.holds(from)) || to.bits() == 128 && !to.exceeds_i128() {
            return Ok(number);
        }
        self.tabulate(whole, number, Number::constant(0), &|n, _| Integer::wrap_in(Some(to), n))
    }

    /// The type that an integer expression has of its own. That of literals alone is `None`.
    pub fn type_of(&self, expr: &Expr) -> Option<Integer> {
        expr.integer_type(&|leaf| match (self.bound(leaf), self.variable(leaf), conversion(leaf)) {
            (Some(Bound::Number(_, ty)), ..) => *ty,
            (_, Ok(Some(variable)), _) => Some(variable.integer_type()),
            (.., Some((_, to))) => Some(to),
            _ => Integer::named("usize").filter(|_| matches!(leaf.node, Node::Method(..))),
        })
    }

    fn check_cases(&mut self, cases: usize, at: &Expr) -> Lowered<()> {
        if cases <= MOST_CASES {
            return Ok(());
        }
        Err(self
            .refuse(at, format!("this splits into more than {MOST_CASES} cases; split the rule")))
    }

    fn not_a_number(&mut self, expr: &Expr) -> Reported {
        let found = self.source.excerpt(&expr.at);
        let message = match (&expr.node, expr.literal()) {
            (_, Some(literal)) => {
                format!("`{found}` is {}, but an integer is needed here", literal.kind())
            }
            _ if self.is_condition(expr) => {
                format!("`{found}` is a bool, but an integer is needed here")
            }
            (Node::If(..), _) => "an `if` that gives a number needs an `else`".to_owned(),
            (Node::List(_), _) => "write a parameter's name without brackets".to_owned(),
            (Node::Method(_, name, _), _) => {
                return self.refuse(expr, format!("the macro cannot call `{name}`"));
            }
            _ if self.varies(expr) => {
                return self.refuse(expr, format!("the macro cannot evaluate `{found}`"));
            }
            _ => return self.not_evaluated(expr),
        };
        self.fail(expr, message)
    }
}

impl Variable<'_> {
    /// The declared type, or else that of a suffix on one of the values.
    fn integer_type(&self) -> Integer {
        let suffix = |entry: &Entry| match entry.literal {
            Some(Literal::Integer(_, ty)) => ty,
            _ => None,
        };
        let declared = self.primitive.and_then(Primitive::integer);
        declared.or_else(|| self.entries.iter().find_map(suffix)).unwrap_or(Integer::UNKNOWN)
    }
}

/// The number of nodes in a condition.
fn size(condition: &Condition) -> usize {
    1 + condition.parts().iter().map(size).sum::<usize>()
}

/// The parts of `x as u32` or `u32::from(x)`.
fn conversion(expr: &Expr) -> Option<(&Expr, Integer)> {
    match &expr.node {
        Node::Cast(inner, to) => Some((inner, *to)),
        Node::Call(path, arguments) => match (&**path, &**arguments) {
            ([ty, from], [inner]) if from == "from" => Some((inner, Integer::named(ty)?)),
            _ => None,
        },
        _ => None,
    }
}
