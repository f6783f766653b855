//! Lowers `==`, `<` and the other comparisons, by what stands on each side.

use std::cmp::Ordering;

use pairwise_core::internal::exchange::Belief;
use pairwise_core::internal::nearest_name;
use pairwise_core::{Comparison, Condition, Term, internal};

use super::lowerer::{Lowered, Lowerer, MOST_TRIED};
use crate::error::Reported;
use crate::lower::beliefs::Purpose;
use crate::lower::variable::{Named, NamedBy};
use crate::lower::variable::{Variable, is_exact_in, misfit};
use crate::syntax::{Expr, Literal, NoValue, Node, Path, VIEWS};

impl<'s> Lowerer<'_, 's> {
    /// A comparison that stands as a condition.
    pub fn comparison(
        &mut self,
        whole: &Expr,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Lowered {
        let condition = self.compare(left, comparison, right)?;
        if comparison == Comparison::NotEqual { Ok(condition) } else { self.met(condition, whole) }
    }

    /// Passes a condition on if some values meet it. A test that none can pass is a typo.
    pub fn met(&mut self, condition: Condition, test: &Expr) -> Lowered {
        if self.allows_misses || self.may_hold(&condition) {
            return Ok(condition);
        }
        let found = self.source.excerpt(&test.at);
        let message = match *condition.parameters() {
            [only] => {
                let name = self.variables.spec.parameters[only].name();
                format!("no value of `{name}` fits `{found}`")
            }
            _ => format!("no values fit `{found}`"),
        };
        Err(self.fail(test, message))
    }

    fn may_hold(&self, condition: &Condition) -> bool {
        if let Condition::In { values, .. } = condition {
            return !values.is_empty();
        }
        let (parameters, sizes) = (condition.parameters(), &self.variables.sizes);
        let mut row = vec![0; sizes.len()];
        for _ in 0..MOST_TRIED {
            if condition.evaluate(&row) != Ok(false) {
                return true;
            }
            if !internal::advance(&mut row, &parameters, sizes) {
                return false;
            }
        }
        true
    }

    pub fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Lowered {
        if comparison == Comparison::NotEqual {
            return self.compare(left, Comparison::Equal, right).map(|equal| !equal);
        }
        let is_equality = comparison == Comparison::Equal;
        if is_equality
            && let Some(equal) =
                self.equal_compound(left, right).or_else(|| self.equal_compound(right, left))
        {
            return equal;
        }
        let (variable, other) = (self.compared(left)?, self.compared(right)?);
        match (variable, other, &right.node) {
            (Some(a), Some(b), _) if is_equality => self.equal_variables(&a, &b, left, right),
            (Some(a), Some(b), _) => self.order_variables(&a, comparison, &b, left, right),
            (Some(variable), None, _) if !self.varies(right) => match is_equality {
                true => self.equal(&variable, right),
                false => self.order(&variable, left, comparison, right),
            },
            (None, Some(_), _) => self.compare(right, comparison.mirrored(), left),
            _ if !self.varies(left) && !self.varies(right) => Err(self.no_parameter(left, right)),
            _ if is_equality && (self.is_condition(left) || self.is_condition(right)) => {
                let parts = self.each([left, right], Self::condition)?;
                self.parity(right, parts).map(|differ| !differ)
            }
            (Some(variable), None, Node::If(condition, then, Some(otherwise)))
                if !matches!(variable.common_literal(), Some(Literal::Integer(..))) =>
            {
                let condition = self.condition(condition);
                let then = self.compare(left, comparison, then);
                let otherwise = self.compare(left, comparison, otherwise);
                Ok(condition?.then_else(then?, otherwise?))
            }
            _ => match (left.tuple(), right.tuple()) {
                (Some(a), Some(b)) if is_equality && a.len() == b.len() => {
                    let equal = |this: &mut Self, (a, b)| this.compare(a, Comparison::Equal, b);
                    self.each(a.iter().zip(b), equal).map(Condition::All)
                }
                _ => self.compare_numbers(left, comparison, right),
            },
        }
    }

    /// The variable on one side of a comparison.
    pub fn compared(&mut self, side: &Expr) -> Lowered<Option<std::rc::Rc<Variable<'s>>>> {
        let variable = self.variable(side)?;
        // `url.as_str()` may give other text than `url` was made from, and no check would see it.
        let is_view = self.source.tokens[side.at.clone()].iter().any(|t| VIEWS.contains(&&*t.text));
        if let Some(variable) = variable.as_ref().filter(|_| self.is_guard() && is_view) {
            let is_text = |expr: &Expr| matches!(expr.literal(), Some(Literal::Text(_)));
            if variable.present().any(|(entry, expr)| entry.literal.is_none() && is_text(expr)) {
                return Err(self.refuse(side, "the macro cannot evaluate this"));
            }
        }
        Ok(variable)
    }

    /// The entries that `wanted` names, which are none only where that is allowed and certain.
    pub fn named(&mut self, variable: &Variable, wanted: &Expr) -> Lowered<Named> {
        if self.allows_misses {
            let named =
                variable.search(wanted, &self.source.spelling(&wanted.at), !self.is_guard());
            let mut spellings =
                named.entries.iter().map(|&entry| variable.entries[entry].spelling());
            let is_sure = match (spellings.next(), wanted.evaluate(variable.primitive)) {
                (Some(one), _) => named.by != NamedBy::Shape || spellings.all(|other| other == one),
                (None, Ok(literal)) => match variable.common_literal() {
                    Some(listed) => listed.kind() == literal.kind(),
                    None => variable.primitive.is_some(),
                },
                (None, Err(_)) => {
                    wanted.is_spelt_out()
                        && variable.is_spelt_out()
                        && variable.listed.part.is_none()
                }
            };
            if is_sure {
                return Ok(named);
            }
        }
        // A constant or a call may well be equal to a value that is spelt otherwise.
        let is_rust = match &wanted.node {
            _ if wanted.literal().is_some() => false,
            Node::Path(path) => path.is_constant(),
            _ => !wanted.is_spelt_out(),
        };
        match variable.find(wanted, &self.source.spelling(&wanted.at)) {
            Ok(_) if self.is_guard() => Err(self.not_evaluated(wanted)),
            Ok(named) => Ok(named),
            Err(why) if is_rust && self.purpose != Purpose::Cell => Err(self.refuse(wanted, why)),
            Err(why) => Err(self.fail(wanted, why)),
        }
    }

    /// The condition that a variable has one of the entries.
    pub fn any_of(&self, variable: &Variable, entries: Vec<usize>) -> Condition {
        match self.joins_aliases {
            true => variable.any_form_of(&entries),
            false => Condition::In { parameter: variable.parameter, values: entries },
        }
    }

    /// A variable is equal to something that is the same in every row.
    pub fn equal(&mut self, variable: &Variable<'s>, wanted: &Expr) -> Lowered {
        let named = self.named(variable, wanted)?;
        if named.by != NamedBy::Label {
            self.check_distinct(variable, wanted)?;
        }
        if !named.entries.is_empty() {
            self.check_named(variable, wanted, &named);
            // A type without `==` can still be checked by a pattern. That is needed only if the list has
            // a constant or mixes paths, and safe only for a variant: `Flags::A` may be no pattern.
            let is_camel_case =
                |path: &Path| path.is_variant() && path.name().contains(char::is_lowercase);
            if wanted.path().is_some_and(is_camel_case) && !variable.has_one_owner() {
                self.check_unit_variant(variable, wanted, &named);
            }
        } else if self.is_guard()
            && variable.access.as_ref().is_some_and(|access| access.is_concrete)
            && !(variable.is_exact && is_exact_in(variable, wanted))
        {
            let code = self.source.code(&wanted.at, &[]);
            let never = variable.such_that(&|_| false);
            self.check_against(variable, Comparison::Equal, &code, &never);
        }
        Ok(self.any_of(variable, named.entries))
    }

    fn equal_variables(
        &mut self,
        a: &Variable,
        b: &Variable,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        let whole = left.at.start..right.at.end;
        for (variable, other, at) in [(a, b, left), (b, a, right)] {
            self.require_clear(variable, at)?;
            if self.compound(&variable.name).is_some()
                || variable.listed.part.is_some() && !other.is_spelt_out()
            {
                return Err(self.refuse(
                    at,
                    format!("the macro cannot compare `{}` as a whole", variable.name),
                ));
            }
        }
        if let (Some(x), Some(y)) = (a.common_literal(), b.common_literal())
            && x.kind() != y.kind()
        {
            return Err(self.errors.push(self.source.error(&whole, a.mismatch(x, &b.name, y))));
        }
        // Equal entries get one number: the index of the first of them in `a`.
        let mut numbers: Vec<i128> = (0..).take(a.entries.len()).collect();
        let mut others = Vec::new();
        for entry in &b.entries {
            let equal = a.equal_to(entry);
            let number = equal.first().map_or(-1, |&first| numbers[first]);
            equal.into_iter().for_each(|index| numbers[index] = number);
            others.push(number);
        }
        let is_certain = a.is_exact && b.is_exact || a.is_spelt_out() && b.is_spelt_out();
        if others.iter().all(|&number| number < 0) && !(self.allows_misses && is_certain) {
            let mut message =
                format!("`{}` and `{}` share no value, so they are never equal", a.name, b.name);
            if !(a.is_exact && b.is_exact) {
                message = self.source.with_where_advice(message);
            }
            return Err(self.errors.push(self.source.error(&whole, message)));
        }
        let equal = |x, y| Condition::compare(x, Comparison::Equal, y);
        // An alias may be equal to its value in spite of its spelling.
        let values =
            equal(a.lookup(&|entry| numbers[entry.value]), b.lookup(&|entry| others[entry.value]));
        let forms = equal(
            Term::Lookup { parameter: a.parameter, numbers },
            Term::Lookup { parameter: b.parameter, numbers: others },
        );
        self.check_pair(
            [a, b],
            Comparison::Equal,
            &Belief { is_false: (!forms.clone()).and(!values), is_true: forms.clone() },
        );
        Ok(forms)
    }

    fn order_variables(
        &mut self,
        a: &Variable,
        comparison: Comparison,
        b: &Variable,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        self.require_literals(a, left)?;
        self.require_literals(b, right)?;
        let first = a.present().find_map(|(entry, _)| entry.literal.as_ref());
        let kind = first.map_or("", Literal::kind);
        for (variable, at) in [(a, left), (b, right)] {
            self.require(variable, at, kind, &|entry| {
                entry.literal.as_ref().is_some_and(|entry| entry.kind() == kind)
            })?;
        }
        // NaN is in no order, so it comes first here, and is left out below.
        let [left_keys, others] = [a, b].map(|variable| {
            let keys = variable.entries.iter().map(|entry| entry.literal.as_ref());
            keys.map(|key| key.filter(|literal| !literal.is_nan())).collect::<Vec<_>>()
        });
        let order = |x: &Option<&Literal>, y: &Option<&Literal>| match (x, y) {
            (Some(x), Some(y)) => x.order(y).unwrap_or(Ordering::Equal),
            _ => x.is_some().cmp(&y.is_some()),
        };
        let mut condition = Condition::compare_parameters(
            (a.parameter, &left_keys),
            comparison,
            (b.parameter, &others),
            order,
        );
        for (parameter, keys) in [(a.parameter, left_keys), (b.parameter, others)] {
            if keys.contains(&None) {
                condition =
                    condition.and(Condition::matching(parameter, keys.iter().map(Option::is_some)));
            }
        }
        self.check_pair([a, b], comparison, &Belief::exactly(&condition));
        Ok(condition)
    }

    /// Orders a variable against a literal, or against one of its own values by name.
    pub fn order(
        &mut self,
        variable: &Variable,
        subject: &Expr,
        comparison: Comparison,
        bound: &Expr,
    ) -> Lowered {
        self.require_literals(variable, subject)?;
        let spelling = self.source.excerpt(&bound.at);
        let (limit, code, is_certain) = match bound.evaluate(variable.primitive) {
            Ok(limit) => {
                (limit, Some(self.source.code(&bound.at, &[])), is_exact_in(variable, bound))
            }
            Err(NoValue::Misfit(ty)) => return Err(self.fail(bound, misfit(&spelling, ty))),
            Err(_) => {
                let named = variable.search(bound, &spelling, !self.is_guard());
                let entry = named.entries.first().map(|&entry| &variable.entries[entry]);
                let known =
                    entry.and_then(|entry| Some((entry, entry.expr?, entry.literal.clone()?)));
                let (entry, listed, limit) = known.ok_or_else(|| self.not_evaluated(bound))?;
                let is_shorthand = matches!(named.by, NamedBy::Label | NamedBy::BareWord);
                let code = match is_shorthand {
                    true => entry.code(&[]),
                    false => self.as_written(entry, listed, bound).0,
                };
                let can_compare = !entry.is_parsed && variable.is_enabled(entry);
                (limit, can_compare.then_some(code), is_shorthand)
            }
        };
        let mut listed = variable.entries.iter().filter_map(|entry| entry.literal.as_ref());
        if let Some(other) = listed.find(|listed| listed.kind() != limit.kind()) {
            return Err(self.fail(bound, variable.mismatch(other, &spelling, &limit)));
        }
        let condition = variable.such_that(&|entry| {
            let order = entry.literal.as_ref().and_then(|listed| listed.order(&limit));
            order.is_some_and(|order| comparison.holds(order))
        });
        if let Some(code) = code.filter(|_| !(is_certain && variable.is_exact)) {
            self.check_against(variable, comparison, &code, &condition);
        }
        Ok(condition)
    }

    fn require_literals(&mut self, variable: &Variable, at: &Expr) -> Lowered<()> {
        self.require(variable, at, "a literal", &|entry| entry.literal.is_some())
    }

    /// Blames the side of a comparison that was most likely meant as a parameter.
    fn no_parameter(&mut self, left: &Expr, right: &Expr) -> Reported {
        let is_near = |name: &str| nearest_name(name, self.variables.names()).is_some();
        let mut words = Vec::new();
        let mut pending = vec![right, left];
        while let Some(expr) = pending.pop() {
            match expr.dotted_name() {
                Some(name) => words.push((expr, name)),
                None => pending.extend(expr.children().into_iter().rev()),
            }
        }
        match words.iter().take(10).find(|(_, word)| is_near(word)).or(words.first()) {
            Some((expr, word)) => self.fail(expr, self.variables.unknown(word)),
            None => {
                let message = "this comparison names no parameter, so it is the same in every row";
                self.errors.push(self.source.error(&(left.at.start..right.at.end), message))
            }
        }
    }
}

impl Variable<'_> {
    /// Whether every value is a variant with the same path before its name.
    fn has_one_owner(&self) -> bool {
        let mut owners = self.entries.iter().map(|entry| {
            let path = entry.expr?.path().filter(|path| path.is_variant())?;
            Some(&path[..path.len() - 1])
        });
        self.is_exact
            || owners.next().flatten().is_some_and(|first| owners.all(|owner| owner == Some(first)))
    }
}
