//! The table of rules, which has a rule in each column and a parameter in each row.
//!
//! A cell lists some of its parameter's values. A column says: if every shaded cell holds, then every
//! plain cell does. A first word `if` or `then` counts in place of shading, which some programs drop.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use pairwise_core::format::ReadOptions;
use pairwise_core::internal::UnknownName;
use pairwise_core::internal::format::Lookup;
use pairwise_core::{Condition, Model, Parameter};

use super::blocks::{Block, NOTE_HEADINGS, starts_with_any};
use super::{UNSAVED, unsaved};
use crate::message::Failure;
use crate::source::Position;

/// More errors than this are not read by anyone.
const MOST_FAULTS: usize = 20;

pub(super) struct Rule {
    /// Where its heading is.
    pub position: Position,
    entries: Vec<Entry>,
}

/// A cell of a rule.
struct Entry {
    name: (Position, String),
    values: (Position, String),
    is_premise: bool,
}

/// Why a cell cannot be read.
type Fault = (Position, String);

impl Rule {
    pub fn all_in(block: &Block) -> Result<Vec<Self>, Failure> {
        let (sheet, (header, names)) = (block.sheet, block.corner.home);
        if block.rows.is_empty() {
            let message = "this reads as the header of a table of rules, and has no rows; put a \
                           parameter of this name in double quotes";
            return Err(sheet.fault(block.corner.home, message).into());
        }
        let (rows, body) = (block.rows.iter().chain([&header]), &block.body);
        let mut columns: BTreeSet<u32> = rows
            .flat_map(|&row| sheet.row(row, body.start))
            .map(|cell| cell.home.1)
            .filter(|column| body.contains(column))
            .collect();
        let notes = sheet
            .row(header, body.start)
            .filter(|cell| starts_with_any(&cell.text, &NOTE_HEADINGS));
        notes.for_each(|heading| _ = columns.remove(&heading.home.1));

        let mut entries: HashMap<u32, Vec<Entry>> = HashMap::new();
        for &row in &block.rows {
            // A cell that is merged across several rules is in each of them.
            let cells = sheet.cells.range((row, body.start)..(row + 1, 0));
            for (&(_, column), cell) in
                cells.filter(|(at, cell)| columns.contains(&at.1) && cell.home.1 >= body.start)
            {
                let Some(name) = sheet.cells.get(&(row, names)) else {
                    return Err(sheet.fault(cell.home, "this row names no parameter").into());
                };
                if let Some(formula) = [name, cell].iter().find(|cell| cell.text == UNSAVED) {
                    return Err(unsaved(&sheet.position(formula.home), &sheet.file).into());
                }
                let [name, mut values] = [name, cell]
                    .map(|cell| (sheet.position(cell.home), cell.text.trim().to_owned()));
                let is_premise = take_role(&mut values.1).unwrap_or(cell.shade.is_some());
                entries.entry(column).or_default().push(Entry { name, values, is_premise });
            }
        }
        let rule = |column: u32| {
            let entries = entries.remove(&column)?;
            let message = match entries.iter().filter(|entry| entry.is_premise).count() {
                0 => {
                    "this rule has no \"if\"; shade the cells that say when it applies, or start them with `if`"
                }
                all if all == entries.len() => {
                    "this rule has no \"then\"; take the shading off the cells that say what must hold"
                }
                _ => return Some(Ok(Self { position: sheet.position((header, column)), entries })),
            };
            Some(Err(sheet.fault((header, column), message).into()))
        };
        columns.iter().copied().filter_map(rule).collect()
    }

    /// What the rules say about a model, and the first few cells that do not fit it.
    pub fn conditions<'r>(
        rules: impl Iterator<Item = &'r Self>,
        model: &Model,
    ) -> (Vec<Condition>, Vec<Fault>) {
        let names = Lookup::of_parameters(model, &ReadOptions::default());
        let mut lists: HashMap<usize, ListReader> = HashMap::new();
        let mut read = |entry: &Entry| -> Result<Condition, Fault> {
            let (position, name) = &entry.name;
            let Some((parameter, _)) =
                names.one(name).or_else(|| names.one(name.trim_matches('"')))
            else {
                let known = model.parameters.iter().map(|parameter| &*parameter.name);
                return Err((position.clone(), UnknownName::parameter(name, known).to_string()));
            };
            let list = lists
                .entry(parameter)
                .or_insert_with(|| ListReader::new(&model.parameters[parameter]));
            let accepted =
                list.read(&entry.values.1).map_err(|text| (entry.values.0.clone(), text))?;
            Ok(Condition::matching(parameter, accepted))
        };
        let (mut conditions, mut faults) = (Vec::new(), Vec::new());
        for rule in rules {
            let (mut premise, mut consequence) = (Vec::new(), Vec::new());
            for entry in &rule.entries {
                match read(entry) {
                    Ok(condition) if entry.is_premise => premise.push(condition),
                    Ok(condition) => consequence.push(condition),
                    Err(_) if faults.len() == MOST_FAULTS => return (conditions, faults),
                    Err(fault) => faults.extend((!faults.contains(&fault)).then_some(fault)),
                }
            }
            conditions.push(conjunction(premise).implies(conjunction(consequence)));
        }
        (conditions, faults)
    }
}

/// Takes a first word `if` or `then` off a cell, and says whether it was `if`.
fn take_role(cell: &mut String) -> Option<bool> {
    let (word, rest) = cell.split_once(' ')?;
    let is_premise = [true, false].into_iter().find(|&is| word.eq_ignore_ascii_case(role(is)))?;
    *cell = rest.trim_start().to_owned();
    Some(is_premise)
}

pub(super) fn role(is_premise: bool) -> &'static str {
    if is_premise { "if" } else { "then" }
}

pub(super) fn conjunction(mut parts: Vec<Condition>) -> Condition {
    if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) }
}

/// One line, such as `if Browser: Safari, then OS: macOS`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |is_premise: bool| {
            let entries = self.entries.iter().filter(|entry| entry.is_premise == is_premise);
            let cells: Vec<_> =
                entries.map(|entry| format!("{} is {}", entry.name.1, entry.values.1)).collect();
            cells.join(" and ").replace(char::is_control, " ")
        };
        write!(f, "if {}, then {}", side(true), side(false))
    }
}

/// Reads and writes the cells in one parameter's row.
pub(super) struct ListReader<'m> {
    parameter: &'m Parameter,
    values: Lookup,
}

impl<'m> ListReader<'m> {
    pub fn new(parameter: &'m Parameter) -> Self {
        Self { parameter, values: Lookup::of_values(parameter, &ReadOptions::default()) }
    }

    /// For each value, whether the cell accepts it. `not`, or PictMaster's `#`, turns a list round.
    pub fn read(&self, cell: &str) -> Result<Vec<bool>, String> {
        let negated = ["not ", "Not ", "NOT ", "#"].iter().find_map(|word| cell.strip_prefix(word));
        match negated.filter(|_| !self.values.is_exact(cell)) {
            Some(list) => Ok(self.read_list(list.trim())?.into_iter().map(|is| !is).collect()),
            None => self.read_list(cell),
        }
    }

    fn read_list(&self, list: &str) -> Result<Vec<bool>, String> {
        let separators: &[char] = if list.contains('\n') { &['\n'] } else { &[',', '，', '、'] };
        let names = list.split(separators).map(str::trim).filter(|name| !name.is_empty());
        let listed: Result<Vec<usize>, &str> =
            names.map(|name| Ok(self.values.one(name).ok_or(name)?.0)).collect();
        // A value may have a comma of its own.
        let listed = match (listed, self.values.one(list)) {
            (Ok(listed), _) if !self.values.is_exact(list) && !listed.is_empty() => listed,
            (_, Some((whole, _))) => vec![whole],
            (listed, None) => {
                let known = self.parameter.values.iter().map(|value| &*value.name);
                let name = listed.err().unwrap_or(list);
                return Err(UnknownName::value(&self.parameter.name, name, known).to_string());
            }
        };
        let mut accepted = vec![false; self.parameter.values.len()];
        listed.into_iter().for_each(|value| accepted[value] = true);
        Ok(accepted)
    }

    /// The shortest cell that reads as accepting just these values, if any does.
    pub fn write(&self, accepted: &[bool]) -> Option<String> {
        let list = |prefix: &str, wanted: bool, separator: &str| {
            let values =
                self.parameter.values.iter().zip(accepted).filter(|&(_, &is)| is == wanted);
            let names: Vec<&str> = values.map(|(value, _)| &*value.name).collect();
            (names.len(), format!("{prefix}{}", names.join(separator)))
        };
        let lists = [", ", "\n"]
            .map(|separator| [list("", true, separator), list("not ", false, separator)]);
        let reads_back =
            |cell: &str| !cell.is_empty() && self.read(cell).is_ok_and(|read| read == accepted);
        let lists = lists.into_iter().flatten().filter(|(_, cell)| reads_back(cell.trim()));
        lists.min_by_key(|&(count, _)| count).map(|(_, cell)| cell)
    }
}
