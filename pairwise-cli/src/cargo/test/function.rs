//! A `#[pairwise]` function, as its test `_describe` gives it, and how to run one of its rows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::Message;
use pairwise_core::internal::description::{self, Binary, Description};
use pairwise_core::internal::encoding;

use crate::cargo::relative;
use crate::spellings::Spellings;

/// A value's index, and which of its names it goes by, for each parameter.
pub type Cells = Vec<(usize, usize)>;

pub struct Function {
    /// The path of its module of tests, from the crate's name on.
    pub module: String,
    /// The same as the names of its tests have it, without the crate's.
    pub path: String,
    /// What a report calls it. Where another binary has the same path, that includes its root file.
    pub title: String,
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
        let output = String::from_utf8_lossy(output);
        let functions = description::read(&output)
            .and_then(|descriptions| descriptions.into_iter().map(Self::new).collect());
        let version = env!("CARGO_PKG_VERSION");
        let mut functions: Vec<Self> = functions.ok_or(format!(
            "the tests use another version of `pairwise` than this command's, {version}"
        ))?;
        let (roots, paths) =
            (roots(&output), Vec::from_iter(functions.iter().map(|own| own.path.clone())));
        for function in &mut functions {
            if paths.iter().filter(|&path| *path == function.path).count() > 1
                && let Some(name) = Path::new(&function.binary.executable).file_name()
                && let Some(root) = roots.get(&*name.to_string_lossy())
            {
                function.title = format!("{} ({})", function.path, relative(root).display());
            }
        }
        Ok(functions)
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
        Some(Self { module, title: path.clone(), path, key, spellings, values, tests, binary })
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

/// The root source file of each binary that cargo's messages list, by the binary's file name.
fn roots(output: &str) -> BTreeMap<String, PathBuf> {
    let root = |message| {
        let Message::CompilerArtifact(artifact) = message else { return None };
        Some((artifact.executable?.file_name()?.to_owned(), artifact.target.src_path.into()))
    };
    Message::parse_stream(output.as_bytes()).flatten().filter_map(root).collect()
}
