//! A `#[pairwise]` function, as its tests describe it, and how to run one of its rows.

use std::collections::BTreeMap;
use std::process::Command;

use pairwise_core::Row;
use pairwise_core::internal::exchange::{
    Binary, Description, Entry, FormId, Message, ORDER, Order, ROWS, RowEnding, ValueId, Wire,
};

use crate::cargo::relative;
use crate::cargo::targets::Targets;
use crate::spellings::Spellings;

/// A value, under one of its names, for each parameter.
pub type Forms = Vec<FormId>;

pub struct Function {
    /// The path of its module of tests, from the crate's name on.
    module: String,
    /// The same as the names of its tests have it, without the crate's.
    pub path: String,
    /// What a report calls it. Where another binary has the same path, that includes its root file.
    pub title: String,
    pub description: Description,
    pub spellings: Spellings,
    /// The whole name of each row's test. There are none if the rows share one.
    pub tests: BTreeMap<Forms, String>,
    /// What became of the rows that shared one test.
    pub shared: SharedRows,
    binary: Binary,
}

/// What the test `rows` reported, over any number of runs.
#[derive(Clone, Default)]
pub struct SharedRows {
    /// Each row that it chose or began, and how that ended each time that it did end.
    pub endings: BTreeMap<Forms, Vec<RowEnding>>,
}

impl SharedRows {
    pub fn are_unfinished(&self) -> bool {
        self.endings.values().any(Vec::is_empty)
    }

    pub fn have_failure(&self) -> bool {
        self.endings.values().flatten().any(|ending| *ending != RowEnding::Passed)
    }
}

impl Function {
    /// The functions that described themselves in a journal, in order of their paths.
    pub fn all_in(entries: &[Entry]) -> Vec<Self> {
        let mut by_function: BTreeMap<_, Vec<&Entry>> = BTreeMap::new();
        for entry in entries {
            by_function.entry((&entry.module, &entry.binary.executable)).or_default().push(entry);
        }
        by_function.values().filter_map(|entries| Self::new(entries)).collect()
    }

    fn new(entries: &[&Entry]) -> Option<Self> {
        let described = entries.iter().filter_map(|entry| match &entry.message {
            Some(Message::Described { description }) => Some((entry, description)),
            _ => None,
        });
        // The test `rows` knows nothing of a plan's tests.
        let (Entry { module, binary, .. }, description) =
            described.max_by_key(|(_, description)| description.tests.len())?;
        let path = module.split_once("::")?.1.to_owned();
        let tests = description.tests.iter();
        let mut function = Self {
            tests: tests.map(|test| (test.row.clone(), format!("{path}::{}", test.name))).collect(),
            spellings: Spellings::of(&description.model),
            shared: SharedRows::default(),
            description: description.clone(),
            module: module.clone(),
            binary: binary.clone(),
            title: path.clone(),
            path,
        };
        function.shared = function.shared_rows(entries.iter().copied());
        Some(function)
    }

    /// Adds its binary's root file to the title of each function that has another's path.
    pub fn tell_apart(functions: &mut [Self], targets: &Targets) {
        let paths = Vec::from_iter(functions.iter().map(|function| function.path.clone()));
        for function in functions {
            if paths.iter().filter(|&path| *path == function.path).count() > 1
                && let Some(root) = targets.root(function.binary.executable.as_ref())
            {
                function.title = format!("{} ({})", function.path, relative(root).display());
            }
        }
    }

    /// What some entries say of this function's rows.
    pub fn shared_rows<'e>(&self, entries: impl IntoIterator<Item = &'e Entry>) -> SharedRows {
        let mut shared = SharedRows::default();
        for entry in entries.into_iter().filter(|entry| entry.module == self.module) {
            let (rows, ending) = match &entry.message {
                Some(Message::Chose { rows }) => (&rows[..], None),
                Some(Message::Started { row }) => (std::slice::from_ref(row), None),
                Some(Message::Ended { row, ending }) => (std::slice::from_ref(row), Some(ending)),
                Some(Message::Described { .. }) | None => continue,
            };
            for row in rows.iter().filter_map(|ids| ValueId::find_row(&self.description.model, ids))
            {
                let forms = row.into_iter().map(FormId::listed).collect();
                shared.endings.entry(forms).or_default().extend(ending.cloned());
            }
        }
        shared
    }

    /// A row of the model that the search uses, which has a column for each parameter's aliases.
    pub fn join(&self, forms: &[FormId]) -> Row {
        self.spellings.join(&Vec::from_iter(forms.iter().map(|id| (id.value, id.form))))
    }

    /// The reverse of [`join`](Self::join).
    pub fn split(&self, row: &[usize]) -> Forms {
        self.spellings.split(row).into_iter().map(|(value, form)| FormId { value, form }).collect()
    }

    /// Some parameters of a row, as `include(..)` takes them.
    pub fn written(&self, forms: &[FormId], parameters: &[usize]) -> String {
        let held = self.description.values.iter().filter(|value| {
            parameters.contains(&value.parameter) && forms[value.parameter] == value.id
        });
        Vec::from_iter(held.map(|value| format!("{} = {}", value.key, value.text))).join(", ")
    }

    /// Runs one test in a process of its own, where and as cargo ran the binary.
    pub fn command(&self, test: &str) -> Command {
        let Binary { executable, folder, variables } = &self.binary;
        let mut command = Command::new(executable);
        command.args(["--exact", test]).current_dir(folder);
        command.envs(variables.iter().map(|[name, value]| (name, value)));
        // An extra row has no snapshot, and must not leave one among the sources.
        command.env("INSTA_UPDATE", "no");
        command
    }

    /// The same for a row that has no test, by way of the test `rows`.
    pub fn command_for_row(&self, forms: &[FormId]) -> Command {
        let row = Vec::from_iter(forms.iter().map(|id| id.value));
        let rows = vec![ValueId::of_row(&self.description.model, &row)];
        let mut command = self.command(&self.test_named(ROWS));
        command.env(ORDER, Order::Rows { module: self.module.clone(), rows }.encode());
        command
    }

    pub fn test_named(&self, name: &str) -> String {
        format!("{}::{name}", self.path)
    }
}
