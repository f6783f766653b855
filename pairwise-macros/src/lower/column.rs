//! The names that a rule can use, and the values behind each.

use std::collections::HashMap;

use pairwise_core::Condition;
use proc_macro2::Ident;

use crate::attribute::{Cell, Origin, Parameter};
use crate::error::{Errors, Reported, abridged, suggest};
use crate::function::{referent, type_name};
use crate::names::ByForm;
use crate::spec::{self, Spec};
use crate::syntax::{Expr, Integer, Literal, Node, Source};
use crate::trees;

pub struct Columns<'s> {
    columns: Vec<Column<'s>>,
    by_name: HashMap<&'s str, usize>,
    pub parameters: &'s [Parameter],
    /// The conditions of `invalid(when = ..)`.
    pub rejections: Vec<Condition>,
}

/// What one argument or generic parameter gets, for each value of its parameter.
pub struct Column<'s> {
    pub name: &'s str,
    pub parameter: usize,
    pub cells: Vec<&'s Cell>,
    /// Each cell's value, where the macro can work it out.
    pub literals: Vec<Option<Literal>>,
    pub integer_type: Option<Integer>,
    listed: &'s Parameter,
    key: usize,
    labels: &'s ByForm,
    /// Values by label, by spelling and by [`Literal::key`], so that a long rule stays linear.
    index: HashMap<String, Vec<usize>>,
}

impl<'s> Columns<'s> {
    pub fn new(spec: &'s Spec, labels: &'s [ByForm]) -> Self {
        let types = spec.types();
        let mut columns = Vec::new();
        for (parameter, listed) in spec.parameters.iter().enumerate() {
            for key in 0..listed.keys.len() {
                let id = spec::Column { parameter, key };
                let ty = types.get(&id).and_then(|ty| Integer::named(&type_name(referent(ty))?));
                columns.push(Column::new(listed, id, &labels[parameter], ty));
            }
        }
        let by_name =
            columns.iter().enumerate().map(|(index, column)| (column.name, index)).collect();
        Self { columns, by_name, parameters: &spec.parameters, rejections: Vec::new() }
    }

    /// The column of this name. `_os` also finds `os`, as the argument may be called that.
    pub fn get(&self, name: &str) -> Option<&Column<'s>> {
        let index = self.by_name.get(name).or_else(|| self.by_name.get(name.strip_prefix('_')?))?;
        Some(&self.columns[*index])
    }

    pub fn named(&self, name: &Ident, errors: &mut Errors) -> Result<&Column<'s>, Reported> {
        let text = trees::name(name);
        self.get(&text).ok_or_else(|| errors.add(name.span(), self.unknown(&text)))?.usable()
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> + Clone {
        self.columns.iter().map(|column| column.name)
    }

    pub fn unknown(&self, name: &str) -> String {
        let near = suggest(name, self.names());
        format!("there is no parameter `{name}`{near}")
    }
}

impl<'s> Column<'s> {
    fn new(
        listed: &'s Parameter,
        id: spec::Column,
        labels: &'s ByForm,
        ty: Option<Integer>,
    ) -> Self {
        let spec::Column { parameter, key } = id;
        let cells: Vec<&Cell> =
            listed.values.iter().map(|value| &value.forms[0].cells[key]).collect();
        let literals: Vec<_> = cells.iter().map(|cell| cell.phrase.expr.literal()).collect();
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, value) in listed.values.iter().enumerate() {
            let mut names: Vec<String> =
                value.label.iter().map(|label| label.name.clone()).collect();
            for (form, label) in value.forms.iter().zip(&labels[position]) {
                let cell = &form.cells[key];
                names.push(cell.spelling.clone());
                names.extend(cell.phrase.expr.literal().map(|literal| literal.key()));
                names.extend(
                    cell.phrase.expr.head().filter(|head| head == label).map(str::to_owned),
                );
            }
            names.sort_unstable();
            names.dedup();
            names.into_iter().for_each(|name| index.entry(name).or_default().push(position));
        }
        let suffix = literals.iter().find_map(|literal| match literal {
            Some(Literal::Integer(_, ty)) => *ty,
            _ => None,
        });
        let (name, integer_type) = (&*listed.keys[key].name, ty.or(suffix));
        Self { name, parameter, cells, literals, integer_type, listed, key, labels, index }
    }

    /// Fails without a word if the column's own list had an error.
    pub fn usable(&self) -> Result<&Self, Reported> {
        if self.listed.is_broken { Err(Reported) } else { Ok(self) }
    }

    pub fn is(&self, values: Vec<usize>) -> Condition {
        Condition::In { parameter: self.parameter, values }
    }

    pub fn matching(&self, accepted: impl IntoIterator<Item = bool>) -> Condition {
        Condition::matching(self.parameter, accepted)
    }

    /// The values that `wanted` names. There are several where they are equal, as in a linked column.
    pub fn find(
        &self,
        wanted: &Expr,
        source: &Source,
        errors: &mut Errors,
    ) -> Result<Vec<usize>, Reported> {
        let spelling = source.spelling(&wanted.at);
        let (found, is_exact) = self.search(wanted, &spelling);
        let Some(&first) = found.first() else {
            return Err(errors.push(source.error(&wanted.at, self.missing(wanted, &spelling))));
        };
        let one = &self.cells[first].spelling;
        match found.iter().map(|&value| &self.cells[value].spelling).find(|other| *other != one) {
            Some(other) if !is_exact => {
                let message =
                    format!("`{spelling}` could be `{one}` or `{other}`; write more of its path");
                Err(errors.push(source.error(&wanted.at, message)))
            }
            _ => Ok(found),
        }
    }

    /// The values that agree with `wanted`, and whether they are named in full.
    pub fn search(&self, wanted: &Expr, spelling: &str) -> (Vec<usize>, bool) {
        let literal = wanted.literal().map(|literal| literal.key());
        let is_literal = literal.is_some();
        if let Some(found) = self.index.get(literal.as_deref().unwrap_or(spelling)) {
            return (found.clone(), true);
        }
        if let Some(found) = wanted.word().and_then(|word| self.index.get(&format!("\"{word}\""))) {
            return (found.clone(), true);
        }
        if is_literal {
            return (Vec::new(), true);
        }
        let agrees = |value: &crate::attribute::Value| {
            value.forms.iter().any(|form| form.cells[self.key].phrase.expr.agrees(wanted))
        };
        let values = self.listed.values.iter().enumerate();
        (values.filter(|(_, value)| agrees(value)).map(|(position, _)| position).collect(), false)
    }

    /// Why `wanted` is not one of the values.
    fn missing(&self, wanted: &Expr, spelling: &str) -> String {
        let (name, spelling) = (self.name, abridged(spelling, 100));
        let literal = wanted.literal();
        if let (Some(literal), Some(own)) = (&literal, self.common_literal())
            && own.order(literal).is_none()
        {
            return self.mismatch(own, &spelling, literal);
        }
        let is_labelled = self.listed.keys.len() == 1 || self.listed.origin == Origin::File;
        let known = self.listed.values.iter().enumerate().map(|(position, value)| {
            let is_short =
                literal.is_none() && !matches!(&wanted.node, Node::Path(p) if p.len() > 1);
            match &value.label {
                Some(label) if wanted.word().is_some() => &*label.name,
                None if is_short && is_labelled => &*self.labels[position][0],
                _ => &*self.cells[position].spelling,
            }
        });
        // PICT quotes what Rust names, and `Browser::Safari` is too far from `"Safari"` to be near.
        let unquoted = spelling.trim_matches('"');
        let near = match self.labels.iter().find(|names| names[0].eq_ignore_ascii_case(unquoted)) {
            Some(names) if literal.is_some() && self.common_literal().is_none() => {
                format!("; did you mean `{}`?", names[0])
            }
            _ => suggest(&spelling, known),
        };
        format!("`{name}` has no value `{spelling}`{near}")
    }

    pub fn mismatch(&self, own: &Literal, other_spelling: &str, other: &Literal) -> String {
        let advice = match (own, other) {
            (Literal::Float(_), Literal::Integer(number, _)) => format!("; write `{number}.0`"),
            (Literal::Text(_), Literal::Char(character)) if other_spelling.starts_with('\'') => {
                format!("; write `\"{character}\"`")
            }
            _ => String::new(),
        };
        format!(
            "`{}` is {}, but `{other_spelling}` is {}{advice}",
            self.name,
            own.kind(),
            other.kind()
        )
    }

    /// The first value, if all of them are literals of one kind.
    pub fn common_literal(&self) -> Option<&Literal> {
        let first = self.literals.first()?.as_ref()?;
        let is_alike =
            |other: &Option<Literal>| other.as_ref().is_some_and(|o| o.kind() == first.kind());
        self.literals.iter().all(is_alike).then_some(first)
    }

    /// Each value as `convert` gives it, or why one of them is not `kind`.
    pub fn evaluated<'c, T>(
        &'c self,
        kind: &str,
        convert: impl Fn(&'c Literal) -> Option<T>,
    ) -> Result<Vec<T>, String> {
        let name = self.name;
        let value = |(literal, cell): (&'c Option<Literal>, &&Cell)| match literal {
            Some(literal) => convert(literal).ok_or_else(|| {
                format!("`{name}` is {}, but {kind} is needed here", literal.kind())
            }),
            None => Err(format!(
                "this needs {kind}, and the macro cannot evaluate `{}`, a value of `{name}`; \
                 compare it with `==` or `matches!`",
                abridged(&cell.spelling, 100)
            )),
        };
        self.literals.iter().zip(&self.cells).map(value).collect()
    }
}
