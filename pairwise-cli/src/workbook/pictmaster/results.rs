//! PictMaster's table of expected results, which becomes the parameter `$Result`.
//!
//! A row has a result, and then for each parameter the values that lead to it. A result that starts
//! with `&` is appended to the others that apply, and a last row with no values is the default.

use std::ops::Range;
use std::rc::Rc;

use pairwise_core::format::ReadOptions;
use pairwise_core::internal::format::Lookup;
use pairwise_core::{Condition, Feasibility, Model, Parameter, Place};

use super::{Form, Setting, Table};
use crate::message::Message;
use crate::source::{Source, Translation};
use crate::workbook::rules::{ListReader, conjunction};

const NAME: &str = "$Result";
/// The result where no row applies. It is what an open result is written as.
const UNKNOWN: &str = "?";
/// Each `&` row may double the results, and each result takes a row of the suite.
const MOST_RESULTS: usize = 1_000;

pub struct ResultTable {
    /// The heading above each column of values.
    headings: Vec<String>,
    rows: Vec<ResultRow>,
}

/// Its ranges are in a comment that describes it in the model's text, for messages to point at.
struct ResultRow {
    result: String,
    origin: Range<usize>,
    /// Each list of values, with the index of its column.
    lists: Vec<(usize, Range<usize>)>,
}

/// A result, and when it applies.
struct Case<'t> {
    result: String,
    conditions: Vec<Condition>,
    row: &'t ResultRow,
}

impl ResultTable {
    pub(super) fn read(form: &Form, text: &mut Translation) -> Result<Option<Self>, Message> {
        let Some((header, columns)) = form.headings(Table::Results) else { return Ok(None) };
        let is_filled = |&row: &u32| {
            row > header
                && columns
                    .iter()
                    .chain([&form.corner.1])
                    .any(|&column| form.text((row, column)).is_some())
        };
        let filled =
            form.rows_in_use(Setting::Results, form.rows(Table::Results).filter(is_filled));
        let mut rows = Vec::new();
        for &row in form.until_gap(&filled) {
            let address = (row, form.corner.1);
            let result = form
                .name(row)
                .ok_or_else(|| form.sheet.fault(address, "this row has no result"))?;
            text.text.push_str("# ");
            let start =
                text.push(form.sheet.position(address), &format!("the result is {result}")).start;
            let mut lists = Vec::new();
            for (index, &column) in columns.iter().enumerate() {
                let Some(list) = form.text((row, column)) else { continue };
                text.text.push_str(if lists.is_empty() { " with " } else { " and " });
                lists.push((index, text.push(form.sheet.position((row, column)), &list)));
            }
            rows.push(ResultRow { result, origin: start..text.text.len(), lists });
            text.text.push('\n');
        }
        let headings =
            columns.iter().map(|&column| form.text((header, column)).unwrap_or_default()).collect();
        Ok((!rows.is_empty()).then_some(Self { headings, rows }))
    }

    /// Adds the parameter, and rules that give it one value in each valid row and forbid none.
    pub fn add_to(&self, model: &mut Model, source: &Rc<Source>) -> Result<(), Message> {
        let first = &self.rows[0];
        if model.parameters.iter().any(|parameter| parameter.name.eq_ignore_ascii_case(NAME)) {
            return Err(first.fault(
                source,
                &format!("the results are `{NAME}`, which is a parameter already"),
            ));
        }
        // A model with no valid row is reported when it is used.
        if Feasibility::new(model).is_err() {
            return Ok(());
        }
        let cases = self.cases(model, source)?;
        let (index, mut results) = (model.parameters.len(), Vec::<String>::new());
        for Case { result, conditions, row } in cases {
            let value = results.iter().position(|known| *known == result).unwrap_or_else(|| {
                model.origins.insert(Place::Value(index, results.len()), row.origin.clone());
                results.push(result);
                results.len() - 1
            });
            model.origins.insert(Place::Constraint(model.constraints.len()), row.origin.clone());
            model.add_constraint(conjunction(conditions).implies(Condition::is(index, value)));
        }
        let mut parameter = Parameter::new(NAME, results);
        parameter.is_result = true;
        model.parameters.push(parameter);
        model.origins.insert(Place::Parameter(index), first.origin.clone());
        Ok(())
    }

    /// Cases of which just one applies to each valid row.
    fn cases(&self, model: &Model, source: &Rc<Source>) -> Result<Vec<Case<'_>>, Message> {
        let is_possible = |conditions: &[Condition]| match Feasibility::given(model, conditions) {
            Ok(feasibility) => Ok(feasibility.is_some()),
            Err(error) => Err(Message::from(&error.diagnostics()[0])),
        };
        let last = &self.rows[self.rows.len() - 1];
        let default = last.lists.is_empty().then_some(last.result.trim_prefix('&'));
        let (mut cases, mut suffixes) = (Vec::<Case>::new(), Vec::new());
        for row in &self.rows[..self.rows.len() - usize::from(default.is_some())] {
            let condition = self.condition(row, model, source)?;
            if !is_possible(std::slice::from_ref(&condition))? {
                return Err(row.fault(source, "the constraints allow no row that has this result"));
            }
            if let Some(suffix) = row.result.strip_prefix('&') {
                suffixes.push((suffix, condition));
                continue;
            }
            for other in cases.iter().filter(|other| other.result != row.result) {
                if is_possible(&[other.conditions[0].clone(), condition.clone()])? {
                    let message = "a row can have both these results; narrow one, or start the later with `&`";
                    return Err(row
                        .fault(source, message)
                        .at([source.mark(other.row.origin.clone())]));
                }
            }
            cases.push(Case { result: row.result.clone(), conditions: vec![condition], row });
        }
        let otherwise = Vec::from_iter(cases.iter().map(|case| !case.conditions[0].clone()));
        if is_possible(&otherwise)? {
            cases.push(Case { result: String::new(), conditions: otherwise, row: last });
        }
        for (suffix, condition) in suffixes {
            for Case { result, conditions, row } in std::mem::take(&mut cases) {
                for (added, split) in [(suffix, condition.clone()), ("", !condition.clone())] {
                    let conditions = [&conditions[..], &[split]].concat();
                    if is_possible(&conditions)? {
                        cases.push(Case { result: format!("{result}{added}"), conditions, row });
                    }
                }
            }
            if cases.len() > MOST_RESULTS {
                return Err(last.fault(
                    source,
                    &format!("the table is over the limit of {MOST_RESULTS} results"),
                ));
            }
        }
        for case in cases.iter_mut().filter(|case| case.result.is_empty()) {
            default.unwrap_or(UNKNOWN).clone_into(&mut case.result);
        }
        Ok(cases)
    }

    /// A column is its heading's parameter. One with the form's blank heading goes by its place.
    fn condition(
        &self,
        row: &ResultRow,
        model: &Model,
        source: &Rc<Source>,
    ) -> Result<Condition, Message> {
        if row.lists.is_empty() {
            return Err(row
                .fault(source, "this result lists no values, as only the last, the default, may"));
        }
        let names = Lookup::of_parameters(model, &ReadOptions::default());
        let condition = |(column, list): &(usize, Range<usize>)| {
            let fault = |text: String| Message::new(text).at([source.mark(list.clone())]);
            let index = names.one(&self.headings[*column]).map_or(*column, |(index, _)| index);
            let parameter = model
                .parameters
                .get(index)
                .ok_or_else(|| fault("this column has no parameter".to_owned()))?;
            let accepted =
                ListReader::new(parameter).read(&source.text[list.clone()]).map_err(fault)?;
            Ok(Condition::matching(index, accepted))
        };
        row.lists.iter().map(condition).collect::<Result<_, _>>().map(conjunction)
    }
}

impl ResultRow {
    fn fault(&self, source: &Rc<Source>, text: &str) -> Message {
        Message::new(text).at([source.mark(self.origin.clone())])
    }
}
