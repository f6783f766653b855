//! Writes the [checks](crate::lower::beliefs) of the comparisons that rest on spelling.

use pairwise_core::internal::exchange::Belief;
use pairwise_core::{Comparison, Condition};
use proc_macro2::TokenStream;
use quote::quote;

use super::lowerer::Lowerer;
use super::paths::in_scope_or;
use crate::ast::function::argument_name;
use crate::lower::beliefs::{Check, Purpose};
use crate::lower::variable::access::{self, Access};
use crate::lower::variable::{Entry, Variable, is_exact_in};
use crate::lower::variable::{Named, NamedBy};
use crate::syntax::{Expr, Literal, Node, Path, Phrase, Token, trees};

impl Check {
    /// Copies of this check that every row makes, one for each constant in a variable's list. If an
    /// `ignore` wrongly took in a constant, no row with that constant would run to find it out.
    fn for_each_constant(&self, variable: &Variable) -> Vec<Self> {
        let access = variable.access.as_ref().filter(|access| access.is_concrete);
        let Some(argument) = access.and_then(|access| access.argument.as_ref()) else {
            return Vec::new();
        };
        let (mut checks, mut row) = (Vec::new(), vec![0; variable.parameter + 1]);
        for (position, entry) in variable.entries.iter().enumerate() {
            let Phrase { source, expr } = &entry.cell.phrase;
            if expr.is_inert() && !expr.is_spelt_out() && variable.is_enabled(entry) {
                row[variable.parameter] = position;
                let (code, test) = (source.code(&expr.at, &[]), &self.test);
                checks.push(Self {
                    test: quote!({ let #argument = __check::like(&#argument, #code); #test }),
                    belief: self.belief.map(&mut |rows| Condition::constant(rows.holds(&row))),
                    cell: Some(format!("{} = {}", variable.listed.name(), entry.cell.spelling)),
                    ..self.clone()
                });
            }
        }
        checks
    }
}

impl<'s> Lowerer<'_, 's> {
    /// Adds a check of the comparison that is being lowered.
    pub fn check(&mut self, variables: &[&Variable], test: TokenStream, belief: Belief) {
        let accesses = variables.iter().filter_map(|variable| variable.access.as_ref());
        let check = Check {
            test: accesses.fold(test, |test, access| access.within(test)),
            belief,
            parameters: variables.iter().map(|variable| variable.parameter).collect(),
            cell: None,
            comparison: self.source.excerpt(&self.comparison),
            rule: self.source.whole(),
            purpose: self.purpose,
            runs_code: false,
        };
        if let (Purpose::Ignore, [variable]) = (self.purpose, variables) {
            self.checks.extend(check.for_each_constant(variable));
        }
        self.checks.push(check);
    }

    /// Checks that a test has the truth of `condition` in every row.
    pub fn check_is(&mut self, variables: &[&Variable], test: TokenStream, condition: &Condition) {
        self.check(variables, test, Belief::exactly(condition));
    }

    /// Checks that the entries which `wanted` names are equal to it, and that no others are.
    pub fn check_named(&mut self, variable: &Variable<'s>, wanted: &Expr, named: &Named) {
        let is_certain = match named.by {
            NamedBy::Label => true,
            NamedBy::BareWord => !wanted.path().is_some_and(Path::is_constant),
            _ => is_exact_in(variable, wanted),
        };
        let mut entries = named.entries.iter().map(|&entry| &variable.entries[entry]);
        let Some(entry) = entries.find(|entry| variable.is_enabled(entry)) else { return };
        let (Some(access), Some(listed)) = (&variable.access, entry.expr) else { return };
        let is_inert = listed.is_inert() && !entry.is_parsed;
        // Checking a label would repeat the call that it stands for, or compare a whole linked tuple.
        let is_only_a_name = !is_inert || variable.listed.keys.len() > 1;
        if is_certain && variable.is_exact || named.by == NamedBy::Label && is_only_a_name {
            return;
        }
        let (code, is_as_listed) = match named.by {
            NamedBy::Label => (entry.code(&[]), true),
            NamedBy::BareWord if is_certain || entry.is_parsed => (entry.code(&[]), true),
            NamedBy::BareWord => {
                let (word, text) = (self.source.code(&wanted.at, &[]), wanted.word());
                let text = in_scope_or(&word, quote!(#text));
                let value = access.referent(&access.value);
                let test = access::compare(&value, Comparison::Equal, &quote!(#text));
                return self.check_equal(variable, test, &named.entries, true);
            }
            _ => self.as_written(entry, listed, wanted),
        };
        let value = &access.value;
        let test = if access.is_type {
            if trees::mentions(code.clone(), "_") {
                return;
            }
            quote!(__check::are_one_type::<#value, #code>())
        } else if !access.is_concrete {
            return self.check_constants(variable, listed, &entry.code(&[]), &named.entries);
        } else if !self.can_repeat(entry, listed) {
            return;
        } else if entry.is_parsed {
            let value = access.referent(value);
            let (actual, parsed) = (
                quote!(&::core::option::Option::Some(#value)),
                quote!(__check::parsed(#value, #code)),
            );
            access::compare(&actual, Comparison::Equal, &quote!(&#parsed.as_ref()))
        } else {
            access::compare(value, Comparison::Equal, &access.listed(&code))
        };
        let runs_code = !is_inert && !access.is_type;
        let test = if runs_code { access.if_comparable(&test) } else { test };
        // The named value's own rows need no check if that would repeat a call, or if a label names it.
        let skips_named = named.by == NamedBy::Label || runs_code && is_as_listed;
        let first = self.checks.len();
        self.check_equal(variable, test, &named.entries, !skips_named);
        self.checks[first..].iter_mut().for_each(|check| check.runs_code = runs_code);
    }

    /// A generic argument has no `==`, so this compares the listed values themselves. `wanted` is the
    /// value of these entries. No other plain value may equal it where either of the two is a constant.
    fn check_constants(
        &mut self,
        variable: &Variable,
        wanted: &Expr,
        code: &TokenStream,
        entries: &[usize],
    ) {
        let is_constant =
            |expr: &Expr| matches!(&expr.node, Node::Path(path) if path.is_constant());
        let is_plain = |expr: &Expr| is_constant(expr) || matches!(expr.node, Node::Literal(_));
        let named = variable.any_form_of(entries);
        let mut row = vec![0; variable.parameter + 1];
        for (position, entry) in variable.entries.iter().enumerate() {
            row[variable.parameter] = position;
            let Some(other) = entry.expr.filter(|&listed| is_plain(listed) && is_plain(wanted))
            else {
                continue;
            };
            let is_doubtful = is_constant(other) || is_constant(wanted);
            if is_doubtful && variable.is_enabled(entry) && !named.holds(&row) {
                let listed = entry.code(&[]);
                let test = access::compare(&quote!(&#listed), Comparison::Equal, &quote!(&#code));
                let has_entry = Condition::is(variable.parameter, position);
                self.check(&[variable], test, Belief::false_in(has_entry));
            }
        }
    }

    /// Checks that a test is false of the values that have none of `entries`, and perhaps that it
    /// is true of those entries. Nothing is believed of their values' other forms.
    pub fn check_equal(
        &mut self,
        variable: &Variable,
        test: TokenStream,
        entries: &[usize],
        includes_named: bool,
    ) {
        let values = if includes_named { entries.to_vec() } else { Vec::new() };
        let is_true = Condition::In { parameter: variable.parameter, values };
        self.check(&[variable], test, Belief { is_false: !variable.any_form_of(entries), is_true });
    }

    /// Checks a comparison with something that the rule writes out in Rust.
    pub fn check_against(
        &mut self,
        variable: &Variable,
        comparison: Comparison,
        other: &TokenStream,
        condition: &Condition,
    ) {
        let Some(access) = variable.access.as_ref().filter(|access| !access.is_type) else {
            return;
        };
        let value = access.referent(&access.value);
        let test = match variable.common_literal() {
            Some(Literal::Text(_)) if access.is_concrete => {
                access::compare(&quote!(&(#value)[..]), comparison, &quote!(&(#other)[..]))
            }
            _ => access::compare(&value, comparison, &quote!(&(#other))),
        };
        self.check_is(&[variable], test, condition);
    }

    /// Checks that two variables compare as is believed.
    pub fn check_pair(
        &mut self,
        [left, right]: [&Variable; 2],
        comparison: Comparison,
        belief: &Belief,
    ) {
        let (Some(a), Some(b)) = (&left.access, &right.access) else { return };
        if left.is_exact && right.is_exact || a.is_type != b.is_type {
            return;
        }
        let compare = |x: &TokenStream, y: &TokenStream| match a.is_type {
            true => quote!(__check::are_one_type::<#x, #y>()),
            false => access::compare(&a.referent(x), comparison, &b.referent(y)),
        };
        self.check(&[left, right], compare(&a.value, &b.value), belief.clone());

        // No row holds a pair that the rule forbids, so no row would check that pair. So each side is
        // also compared with every value in the other's list.
        let are_variants = |side: &Variable| side.is_spelt_out() && side.common_literal().is_none();
        if left.parameter == right.parameter || are_variants(left) && are_variants(right) {
            return;
        }
        for (side, other, access) in [(left, right, b), (right, left, a)] {
            let is_known = side.present().all(|(entry, _)| entry.is_inert());
            for (position, entry) in other.entries.iter().enumerate() {
                // An exact value is covered when the sides swap, if all of this side can be repeated.
                let is_needed = !entry.is_exact || !is_known;
                if !(is_needed && entry.is_inert() && other.is_enabled(entry) && access.is_concrete)
                {
                    continue;
                }
                let listed = access.listed(&entry.code(&[]));
                let test = if side.parameter == left.parameter {
                    compare(&a.value, &listed)
                } else {
                    compare(&listed, &b.value)
                };
                let belief = belief.map(&mut |rows| {
                    let mut row = vec![0; left.parameter.max(right.parameter) + 1];
                    row[other.parameter] = position;
                    let holds = |entry| {
                        row[side.parameter] = entry;
                        rows.holds(&row)
                    };
                    Condition::matching(side.parameter, (0..side.entries.len()).map(holds))
                });
                self.check(&[side, other], test, belief);
            }
        }
    }

    /// Checks that an expression displays as `number` of each entry that is not exact.
    pub fn check_numbers(
        &mut self,
        variable: &Variable,
        expression: impl Fn(&Access) -> TokenStream,
        number: impl Fn(&Entry) -> Option<i128>,
    ) {
        let Some(access) = variable.access.as_ref().filter(|access| access.is_concrete) else {
            return;
        };
        for (position, entry) in
            variable.entries.iter().enumerate().filter(|(_, entry)| !entry.is_exact)
        {
            let Some(number) = number(entry).map(|number| number.to_string()) else { continue };
            let expression = expression(access);
            let test = quote!(__check::displays_as(#expression, #number));
            let is_true = Condition::is(variable.parameter, position);
            let belief = Belief { is_false: Condition::constant(false), is_true };
            self.check(&[variable], test, belief);
        }
    }

    /// Whether a listed value can be evaluated away from its test, where the arguments are not.
    fn can_repeat(&self, entry: &Entry, listed: &Expr) -> bool {
        let tokens = &entry.cell.phrase.source.tokens[listed.at.clone()];
        let is_argument = |name: &str| {
            let mut arguments = self.variables.spec.function.arguments();
            arguments.any(|argument| argument_name(argument) == name)
        };
        let is_local = |(index, token): (usize, &Token)| {
            let is_root = index == 0 || !matches!(&*tokens[index - 1].text, "." | "::");
            let is_variable =
                !tokens.get(index + 1).is_some_and(|next| matches!(&*next.text, "(" | "::" | ":"));
            matches!(&*token.text, "?" | "await" | "return")
                || is_root && is_variable && is_argument(&token.text)
        };
        // The address of a function says nothing reliable.
        let is_function =
            matches!(&listed.node, Node::Path(path) if path.name().starts_with(char::is_lowercase));
        !is_function && !tokens.iter().enumerate().any(is_local)
    }
}
