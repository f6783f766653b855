//! What a row is called: in its test's name, in what the test prints, and in its `Row`.

use pairwise_core::internal;
use pairwise_core::internal::exchange::ANNOUNCEMENT;

use crate::ast::attribute::names::{self, ByForm};
use crate::ast::attribute::{Form, Parameter, Value};
use crate::bind::{Role, Spec};
use crate::rows::Test;

/// Each list has an item for each visible parameter.
pub struct Naming {
    pub segments: Vec<ByForm>,
    /// What a test prints after a parameter's key.
    pub spellings: Vec<ByForm>,
    /// Empty unless an argument is a `#[row]`.
    pub labels: Vec<ByForm>,
    /// What a test prints for each form: its key and its spelling.
    lines: Vec<ByForm>,
    module: String,
}

impl Naming {
    pub fn new(spec: &Spec) -> Self {
        let parameters = spec.visible().iter();
        let with_labels = parameters.clone().filter(|_| spec.arguments.contains(&Role::Row));
        let spellings: Vec<_> = parameters.clone().map(spellings).collect();
        let lines: Vec<_> = parameters.clone().zip(&spellings).map(lines).collect();
        Self {
            segments: parameters.clone().map(names::segments).collect(),
            spellings,
            labels: with_labels.map(names::labels).collect(),
            lines,
            module: spec.module().to_string(),
        }
    }

    pub fn name(&self, test: &Test) -> String {
        internal::names::test_name(&self.segments(test), &test.marks)
    }

    pub fn id(&self, test: &Test) -> String {
        internal::names::row_id(&self.segments(test))
    }

    fn segments(&self, test: &Test) -> Vec<&str> {
        pick(&self.segments, test)
    }

    /// Appends what a test prints first. `docs/attribute.md` promises this form.
    pub fn announce(&self, test: &Test, name: &str, text: &mut String) {
        *text += &format!("{ANNOUNCEMENT}{}::{name}\n", self.module);
        pick(&self.lines, test).iter().for_each(|line| text.push_str(line));
    }
}

/// A test's own item of each list. Indexed by hand, as iterators are slow at opt-level 0.
fn pick<'l>(lists: &'l [ByForm], test: &Test) -> Vec<&'l str> {
    let (cells, mut items, mut at) = (test.cells.as_slice(), Vec::with_capacity(lists.len()), 0);
    while at < lists.len() {
        items.push(lists[at].as_slice()[cells[at].value].as_slice()[cells[at].form].as_str());
        at += 1;
    }
    items
}

fn lines((parameter, spellings): (&Parameter, &ByForm)) -> ByForm {
    let (key, mut lines) = (parameter.name(), spellings.clone());
    for line in lines.iter_mut().flatten().filter(|line| !line.is_empty()) {
        *line = format!("  {key} = {line}\n");
    }
    lines
}

fn spellings(parameter: &Parameter) -> ByForm {
    let by_form = |value: &Value| {
        let label =
            value.label.as_ref().map(|label| format!("{} = ", label.name)).unwrap_or_default();
        let spelling = |form: &Form| format!("{label}{}", form.spelling().replace('\n', "\\n"));
        if value.is_absent {
            vec![String::new()]
        } else {
            value.forms.iter().map(spelling).collect()
        }
    };
    parameter.values.iter().map(by_form).collect()
}
