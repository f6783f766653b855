//! What a row is called: in its test's name, in what the test prints, and in its `Row`.

use pairwise_core::gather::IntoVec;
use pairwise_core::harness;

use crate::attribute::{Form, Parameter, Value};
use crate::names::{self, ByForm};
use crate::rows::Test;
use crate::spec::{Role, Spec};

/// Each list has an item for each visible parameter.
pub struct Naming {
    pub segments: Vec<ByForm>,
    /// What a test prints after a parameter's key.
    pub spellings: Vec<ByForm>,
    /// Empty unless an argument is a `#[row]`.
    pub labels: Vec<ByForm>,
    keys: Vec<String>,
    module: String,
}

impl Naming {
    pub fn new(spec: &Spec) -> Self {
        let parameters = spec.visible().iter();
        let with_labels = parameters.clone().filter(|_| spec.arguments.contains(&Role::Row));
        Self {
            segments: parameters.clone().map(names::segments).into_vec(),
            spellings: parameters.clone().map(spellings).into_vec(),
            labels: with_labels.map(names::labels).into_vec(),
            keys: parameters.map(Parameter::name).into_vec(),
            module: spec.module().to_string(),
        }
    }

    pub fn name(&self, test: &Test) -> String {
        harness::names::test_name(&self.segments(test), &test.marks)
    }

    pub fn id(&self, test: &Test) -> String {
        harness::names::row_id(&self.segments(test))
    }

    fn segments(&self, test: &Test) -> Vec<&str> {
        test.cells
            .iter()
            .zip(&self.segments)
            .map(|(&(value, form), own)| &*own[value][form])
            .into_vec()
    }

    /// What a test prints first. `docs/attribute.md` promises this form.
    pub fn announcement(&self, test: &Test, name: &str) -> String {
        let mut text = format!("pairwise row {}::{name}\n", self.module);
        for (index, key) in self.keys.iter().enumerate() {
            let (value, form) = test.cells[index];
            for piece in ["  ", key, " = ", &self.spellings[index][value][form], "\n"] {
                text.push_str(piece);
            }
        }
        text
    }
}

fn spellings(parameter: &Parameter) -> ByForm {
    let by_form = |value: &Value| {
        let label =
            value.label.as_ref().map(|label| format!("{} = ", label.name)).unwrap_or_default();
        let spelling = |form: &Form| format!("{label}{}", form.spelling().replace('\n', "\\n"));
        value.forms.iter().map(spelling).into_vec()
    };
    parameter.values.iter().map(by_form).into_vec()
}
