//! What an expansion depends on besides its tokens: environment variables, and files.

pub mod files;

use std::path::PathBuf;
use std::str::FromStr;

use pairwise_core::Strength;
use pairwise_core::internal::exchange;
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::error::Errors;

pub const STRENGTH: &str = "PAIRWISE_STRENGTH";
pub const SEED: &str = "PAIRWISE_SEED";
const SHOW: &str = exchange::SHOW.variable;
const EXPORT: &str = exchange::EXPORT.variable;
pub const UPDATE: &str = exchange::UPDATE.variable;
const DESCRIBE: &str = exchange::DESCRIBE.variable;

/// Reads variables. An empty one counts as unset, as CI systems often cannot unset one.
pub struct Environment(pub fn(&str) -> Option<String>);

/// What the variables ask of this build.
#[derive(Clone)]
pub struct Requests {
    pub strength: Option<Strength>,
    pub seed: Option<u64>,
    pub shows: bool,
    pub export_folder: Option<String>,
    pub updates_plans: bool,
    /// Set by `cargo pairwise test`, to the extra rows that it wants.
    pub extra_rows: Option<String>,
}

impl Environment {
    pub fn of_process() -> Self {
        Self(|name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }

    fn get(&self, name: &str) -> Option<String> {
        (self.0)(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// Where a path in an attribute points. It is absolute even where the folder is `.` or unset, as
    /// under Buck, since `include_bytes!` would start a relative one at the source file.
    pub fn resolve(&self, path: &str) -> PathBuf {
        let path = PathBuf::from(self.get("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path);
        std::path::absolute(&path).unwrap_or(path)
    }

    /// The command that runs this package's tests.
    pub fn cargo_test(&self) -> String {
        let package = self.get("CARGO_PKG_NAME").map(|name| format!(" -p {name}"));
        format!("cargo test{}", package.unwrap_or_default())
    }

    pub fn requests(&self, errors: &mut Errors) -> Requests {
        let is_on = |text: &str| match text {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        };
        Requests {
            strength: self.read(STRENGTH, "1 to 6, or `all`", parse_strength, errors),
            seed: self.read(SEED, "a whole number", |text| text.parse().ok(), errors),
            shows: self.read(SHOW, "1 or 0", is_on, errors).unwrap_or(false),
            export_folder: self.get(EXPORT),
            updates_plans: self.read(UPDATE, "1 or 0", is_on, errors).unwrap_or(false),
            extra_rows: self.get(DESCRIBE),
        }
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
        errors: &mut Errors,
    ) -> Option<T> {
        let text = self.get(name)?;
        let value = parse(&text);
        if value.is_none() {
            errors.add(Span::call_site(), format!("`{name}` is `{text}`; set it to {expected}"));
        }
        value
    }
}

pub fn parse_strength(text: &str) -> Option<Strength> {
    let most = Strength::Of(pairwise_core::limits::STRENGTH);
    Strength::from_str(text).ok().filter(|&strength| strength <= most || strength == Strength::All)
}

/// Makes cargo rebuild when a variable changes. It does not see what a macro reads for itself.
pub fn tracking() -> TokenStream {
    let names = [STRENGTH, SEED, SHOW, EXPORT, UPDATE, DESCRIBE];
    quote!(#(::core::option_env!(#names);)*)
}
