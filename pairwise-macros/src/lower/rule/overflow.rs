//! Arithmetic that has no result in some rows, where that need not stop the build.

use pairwise_core::internal::exchange::Belief;
use pairwise_core::{Condition, Fault, Term, TruthTable, internal};
use quote::quote;

use super::lowerer::{Lowerer, MOST_TRIED};
use crate::lower::beliefs::Purpose;
use crate::lower::variable::access;
use crate::syntax::Integer;

const TYPES: [&str; 11] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "isize"];

impl Lowerer<'_, '_> {
    /// A guard is false where it has no result. Such a row has left at an earlier guard, as
    /// `if b == 0` comes before `if a / b > 1`, or else the body panics by itself.
    pub fn without_faults(&self, guard: Condition) -> Condition {
        let sizes = &self.variables.sizes;
        match rows_where(&guard, sizes, &|result| result.is_err()) {
            Some(faulty) => (!faulty).and(guard),
            None => guard,
        }
    }

    /// The macro calculates without bounds in a type that the signature does not show, such as an
    /// alias or a field's. For each type in which the rule would overflow, this leaves a check that
    /// the real type is another.
    pub fn check_overflow(&mut self, rule: &Condition) {
        let (mut variables, mut values) = (Vec::new(), Vec::new());
        let untyped = std::mem::take(&mut self.untyped);
        for variable in &untyped {
            let Some(access) = variable.access.as_ref().filter(|access| !access.is_type) else {
                return;
            };
            variables.push(&**variable);
            values.push(access.referent(&access.value));
        }
        if variables.is_empty() {
            return;
        }
        let purpose = std::mem::replace(&mut self.purpose, Purpose::Overflow);
        for name in TYPES {
            let mut bounded = rule.clone();
            bound(&mut bounded, Integer::named(name).expect("it is an integer type"));
            if let Some(rows) = rows_where(&bounded, &self.variables.sizes, &|result| {
                result == Err(Fault::Overflow)
            }) {
                let test = access::holds(quote!(#(__check::type_name_of_val(#values) == #name)&&*));
                self.check(&variables, test, Belief::false_in(rows));
                self.checks.last_mut().expect("it was just added").comparison = name.to_owned();
            }
        }
        self.purpose = purpose;
    }
}

/// The rows in which a condition has such a result, if there are any and it names few enough to try.
fn rows_where(
    condition: &Condition,
    sizes: &[usize],
    is_wanted: &dyn Fn(Result<bool, Fault>) -> bool,
) -> Option<Condition> {
    let parameters = condition.parameters();
    if !condition.has_arithmetic() || internal::product(&parameters, sizes) > MOST_TRIED {
        return None;
    }
    let table =
        TruthTable::tabulate(&parameters, sizes, &mut |row| is_wanted(condition.evaluate(row)));
    table.allowed.contains(&true).then(|| table.into())
}

/// Gives `ty` to the arithmetic that has no type.
fn bound(condition: &mut Condition, ty: Integer) {
    if let Condition::Compare(left, _, right) = condition {
        bound_term(left, ty);
        bound_term(right, ty);
    }
    for part in condition.parts_mut() {
        bound(part, ty);
    }
}

fn bound_term(term: &mut Term, ty: Integer) {
    let Term::Chain { first, rest, range } = term else { return };
    if *range == Integer::UNKNOWN.range() {
        *range = ty.range();
    }
    bound_term(first, ty);
    for (_, operand) in rest {
        bound_term(operand, ty);
    }
}
