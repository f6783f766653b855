//! Where generated code finds the values of its row.

use proc_macro2::{Ident, Span};

use crate::ast::attribute::FormId;
pub use crate::bind::{cells, list_name};
use crate::rows::Test;

#[derive(Clone, Copy)]
pub enum RowSource<'s> {
    /// The row is known, and has a test of its own. Code in a runner can use its [lists](list_name).
    Test { test: &'s Test, is_in_runner: bool },
    /// The row is chosen at run time, and [`cells`] holds its indices into `forms`. Where values
    /// differ in type each needs code of its own, and `fixed` says which this code is for.
    Running { forms: &'s [Vec<FormId>], fixed: &'s [Option<FormId>] },
}

impl RowSource<'_> {
    /// A parameter's value and form, if they are known.
    pub fn cell(self, parameter: usize) -> Option<FormId> {
        match self {
            Self::Test { test, .. } => Some(test.cells[parameter]),
            Self::Running { forms, .. } if forms[parameter].len() == 1 => Some(forms[parameter][0]),
            Self::Running { fixed, .. } => fixed[parameter],
        }
    }
}

/// The variable that holds the `Chosen` of a row that is chosen at run time.
pub fn chosen() -> Ident {
    Ident::new("__chosen", Span::mixed_site())
}
