//! A `#[pairwise]` function, as its test `_describe` gives it, and how to run one of its rows.

use std::collections::BTreeMap;
use std::process::Command;

use pairwise_core::harness::description::{self, Binary, Description};
use pairwise_core::harness::encoding;

use crate::spellings::Spellings;

/// A value's index, and which of its names it goes by, for each parameter.
pub type Cells = Vec<(usize, usize)>;

pub struct Function {
    /// The path of its module of tests, from the crate's name on.
    pub module: String,
    /// The same as the names of its tests have it, without the crate's.
    pub path: String,
    /// What the macro knows it by, in a request for more rows.
    pub key: String,
    /// Its model, unless it has `in` or `where`.
    pub spellings: Option<Spellings>,
    pub values: Vec<Value>,
    /// The name of each row's test. There are none if the rows share one.
    pub tests: BTreeMap<Cells, String>,
    binary: Binary,
}

/// What a form of a value gives a key, as the attribute writes it. Linked keys share a parameter.
pub struct Value {
    pub parameter: usize,
    pub cell: (usize, usize),
    pub key: String,
    pub text: String,
}

impl Function {
    /// The functions that described themselves in some output.
    pub fn all_in(output: &[u8]) -> Result<Vec<Self>, String> {
        let functions = description::read(&String::from_utf8_lossy(output))
            .and_then(|descriptions| descriptions.into_iter().map(Self::new).collect());
        let version = env!("CARGO_PKG_VERSION");
        functions.ok_or(format!(
            "the tests use another version of `pairwise` than this command's, {version}"
        ))
    }

    fn new(description: Description) -> Option<Self> {
        let Description { module, binary, key, model, values, tests } = description;
        let path = module.split_once("::")?.1.to_owned();
        let spellings =
            if model.is_empty() { None } else { Some(Spellings::of(&encoding::decode(&model)?.0)) };
        let test = |line: &str| {
            let (name, cells) = line.split_at(line.find(' ')?);
            Some((description::read_cells(cells)?, format!("{path}::{name}")))
        };
        let value = |line: &str| {
            let mut fields = line.splitn(5, '\t');
            let mut number = || fields.next()?.parse().ok();
            let (parameter, cell) = (number()?, (number()?, number()?));
            Some(Value { parameter, cell, key: fields.next()?.into(), text: fields.next()?.into() })
        };
        let tests = tests.lines().map(test).collect::<Option<_>>()?;
        let values = values.lines().map(value).collect::<Option<_>>()?;
        Some(Self { module, path, key, spellings, values, tests, binary })
    }

    /// Some parameters of a row, as `include(..)` takes them.
    pub fn written(&self, cells: &Cells, parameters: &[usize]) -> String {
        let held = self
            .values
            .iter()
            .filter(|own| parameters.contains(&own.parameter) && cells[own.parameter] == own.cell);
        held.map(|own| format!("{} = {}", own.key, own.text)).collect::<Vec<_>>().join(", ")
    }

    /// Runs one test in a process of its own, where and as cargo ran the binary.
    pub fn command(&self, test: &str) -> Command {
        let Binary { executable, folder, variables } = &self.binary;
        let mut command = Command::new(executable);
        command.args(["--exact", test]).current_dir(folder).envs(variables.iter().cloned());
        // An extra row has no snapshot, and must not leave one among the sources.
        command.env("INSTA_UPDATE", "no");
        command
    }

    /// Its tests in the latest build.
    pub fn tests_now(&self) -> Result<BTreeMap<Cells, String>, String> {
        let output = self.command(&self.own_test("_describe")).output();
        let output = output.map_err(|error| format!("cannot run the test binary: {error}"))?;
        let now = Self::all_in(&output.stdout)?.pop().filter(|now| now.key == self.key);
        Ok(now.ok_or_else(|| format!("`{}` changed while its tests ran", self.path))?.tests)
    }

    pub fn own_test(&self, name: &str) -> String {
        format!("{}::{name}", self.path)
    }
}
