//! Lowers integer arithmetic, which overflows where the argument's own type would.

use pairwise_core::{Comparison, Condition, Operator, Term};

use super::condition::{Lowered, Lowerer};
use crate::syntax::{Binary, Expr, Integer, Literal, Node};

/// The most cases into which the `if`s in one comparison may split it.
const MOST_CASES: usize = 1024;

/// A [`Term`] has no `if`, so each is lifted out until it is around the whole comparison.
#[derive(Clone)]
enum Number {
    Term(Term),
    If(Box<(Condition, Number, Number)>),
}

impl Number {
    fn cases(&self) -> usize {
        match self {
            Self::Term(_) => 1,
            Self::If(parts) => parts.1.cases() + parts.2.cases(),
        }
    }

    /// Replaces each term, and then joins the results from the innermost `if` outwards.
    fn fold<T>(self, term: &mut dyn FnMut(Term) -> T, join: fn(Condition, T, T) -> T) -> T {
        match self {
            Self::Term(only) => term(only),
            Self::If(parts) => {
                let (condition, then, otherwise) = *parts;
                join(condition, then.fold(term, join), otherwise.fold(term, join))
            }
        }
    }

    /// Combines each case of this with each case of `right`.
    fn combine<T>(
        self,
        right: Self,
        pair: &dyn Fn(Term, Term) -> T,
        join: fn(Condition, T, T) -> T,
    ) -> T {
        match (self, right) {
            // The usual case copies nothing, which keeps a long sum linear.
            (Self::Term(left), Self::Term(right)) => pair(left, right),
            (left, right) => {
                left.fold(&mut |a| right.clone().fold(&mut |b| pair(a.clone(), b), join), join)
            }
        }
    }

    fn branch(condition: Condition, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new((condition, then, otherwise)))
    }

    fn apply(self, operator: Operator, right: Self, ty: Integer) -> Self {
        self.combine(right, &|a, b| Self::Term(a.apply(operator, b, ty.range())), Self::branch)
    }
}

impl Lowerer<'_, '_> {
    pub fn compare_numbers(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Lowered {
        let ty = self.type_of(left).or_else(|| self.type_of(right)).unwrap_or(Integer::WIDEST);
        let (a, b) = (self.number(left, ty), self.number(right, ty));
        let (a, b) = (a?, b?);
        self.check_cases(&a, &b, right)?;
        Ok(a.combine(b, &|a, b| Condition::compare(a, comparison, b), Condition::then_else))
    }

    /// `expected` is the type that Rust would infer for it, where it has none of its own.
    fn number(&mut self, expr: &Expr, expected: Integer) -> Lowered<Number> {
        if let Some(number) = expr.integer() {
            return Ok(Number::Term(Term::Constant(number)));
        }
        if let Some(column) = self.column(expr)? {
            let integer =
                |l: &Literal| if let Literal::Integer(n, _) = l { Some(*n) } else { None };
            let numbers =
                column.evaluated("an integer", integer).map_err(|why| self.fail(expr, why))?;
            return Ok(Number::Term(Term::Lookup { parameter: column.parameter, numbers }));
        }
        let ty = self.type_of(expr).unwrap_or(expected);
        match &expr.node {
            Node::Chain(first, rest) if matches!(rest[0].0, Binary::Arithmetic(_)) => {
                self.arithmetic(first, rest, ty)
            }
            Node::Negate(inner) => Ok(Number::Term(Term::Constant(0)).apply(
                Operator::Subtract,
                self.number(inner, ty)?,
                ty,
            )),
            Node::If(condition, then, Some(otherwise)) => {
                let condition = self.condition(condition);
                let (then, otherwise) = (self.number(then, ty), self.number(otherwise, ty));
                Ok(self.choice(condition?, then?, otherwise?))
            }
            Node::Method(receiver, name, none) if name == "len" && none.is_empty() => {
                let column = self.expect_column(receiver, "a parameter")?;
                let numbers =
                    self.texts(column, receiver)?.iter().map(|text| text.len() as i128).collect();
                Ok(Number::Term(Term::Lookup { parameter: column.parameter, numbers }))
            }
            _ if let Some((inner, to)) = conversion(expr) => self.convert(expr, inner, to),
            _ => Err(self.not_a_number(expr)),
        }
    }

    fn arithmetic(
        &mut self,
        first: &Expr,
        rest: &[(Binary, Expr)],
        ty: Integer,
    ) -> Lowered<Number> {
        let first = self.number(first, ty);
        let operands = self.each(rest, |this, (_, operand)| this.number(operand, ty))?;
        let mut result = first?;
        for ((operator, at), operand) in rest.iter().zip(operands) {
            let Binary::Arithmetic(operator) = operator else { continue };
            self.check_cases(&result, &operand, at)?;
            result = result.apply(*operator, operand, ty);
        }
        Ok(result)
    }

    /// A choice between constants by one parameter is a lookup, so a sum of many does not split.
    fn choice(&self, condition: Condition, then: Number, otherwise: Number) -> Number {
        if let (Number::Term(Term::Constant(a)), Number::Term(Term::Constant(b))) =
            (&then, &otherwise)
            && let [parameter] = *condition.parameters()
            && let Some(truths) = self.truth_table(&condition, parameter)
        {
            let numbers = truths.into_iter().map(|holds| if holds { *a } else { *b }).collect();
            return Number::Term(Term::Lookup { parameter, numbers });
        }
        Number::branch(condition, then, otherwise)
    }

    /// A condition's truth for each value of a parameter, if it depends on that alone and never faults.
    pub fn truth_table(&self, condition: &Condition, parameter: usize) -> Option<Vec<bool>> {
        if condition.parameters().iter().any(|&other| other != parameter) {
            return None;
        }
        let mut row = vec![0; parameter + 1];
        let truth = |value| {
            row[parameter] = value;
            condition.evaluate(&row).ok()
        };
        (0..self.columns.parameters[parameter].values.len()).map(truth).collect()
    }

    fn convert(&mut self, whole: &Expr, inner: &Expr, to: Integer) -> Lowered<Number> {
        if self.is_condition(inner) {
            let [one, zero] = [1, 0].map(|number| Number::Term(Term::Constant(number)));
            let condition = self.condition(inner)?;
            return Ok(self.choice(condition, one, zero));
        }
        let from = self.type_of(inner).unwrap_or(to);
        let number = self.number(inner, from)?;
        if let Number::Term(Term::Lookup { parameter, numbers }) = &number
            && let Some(numbers) = numbers.iter().map(|&number| to.wrap(number)).collect()
        {
            return Ok(Number::Term(Term::Lookup { parameter: *parameter, numbers }));
        }
        if to.holds(from) {
            return Ok(number);
        }
        Err(self.fail(
            whole,
            format!("the macro cannot narrow a result to `{to}`; cast each parameter"),
        ))
    }

    /// The type that an integer expression has of its own.
    fn type_of(&self, expr: &Expr) -> Option<Integer> {
        match &expr.node {
            _ if let Some((_, to)) = conversion(expr) => Some(to),
            _ if let Ok(Some(column)) = self.column(expr) => column.integer_type,
            Node::Method(..) => Integer::named("usize"),
            Node::If(..) => expr.children().into_iter().skip(1).find_map(|case| self.type_of(case)),
            // Rust would refuse two types. The wider is what a cast would have given.
            Node::Chain(..) | Node::Negate(_) => {
                let types = expr.children().into_iter().filter_map(|operand| self.type_of(operand));
                types.reduce(Integer::widen)
            }
            _ if let Some(Literal::Integer(_, ty)) = expr.literal() => ty,
            _ => None,
        }
    }

    fn check_cases(&mut self, left: &Number, right: &Number, at: &Expr) -> Lowered<()> {
        if left.cases().saturating_mul(right.cases()) <= MOST_CASES {
            return Ok(());
        }
        Err(self
            .fail(at, format!("the `if`s here make more than {MOST_CASES} cases; split the rule")))
    }

    fn not_a_number(&mut self, expr: &Expr) -> crate::error::Reported {
        let found = self.source.excerpt(&expr.at);
        let message = match &expr.node {
            _ if let Some(literal) = expr.literal() => {
                format!("`{found}` is {}, but an integer is needed here", literal.kind())
            }
            _ if self.is_condition(expr) => {
                format!("`{found}` is a bool, but an integer is needed here")
            }
            Node::If(..) => "an `if` that gives a number needs an `else`".to_owned(),
            Node::List(_) => "write a parameter's name without brackets".to_owned(),
            Node::Method(_, name, _) => format!("the macro cannot call `{name}`"),
            _ if self.varies(expr) => format!(
                "the macro cannot evaluate `{found}`; compare each parameter on its own, or use `+ - * / %`"
            ),
            _ => return self.not_evaluated(expr),
        };
        self.fail(expr, message)
    }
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
