//! The user's function, without its body.

mod arguments;
mod attributes;
mod cases;
mod test_attributes;
mod traced;

use std::slice;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, GenericParam, PatType, ReturnType, Signature, Type};

pub use arguments::{argument_name, bare, has_attribute, referent, type_name};
pub use attributes::{is_lint_level, is_named};
pub use cases::{Case, Cases};
pub use test_attributes::TestAttributes;
pub use traced::{LOG_HELPER, add_log_helpers};

use crate::error::Errors;
use crate::syntax::trees;

pub struct Function {
    pub attributes: Vec<Attribute>,
    visibility: syn::Visibility,
    pub signature: Signature,
    pub cases: Cases,
    arguments: Vec<PatType>,
    generics: Vec<(Ident, GenericParam)>,
}

impl Function {
    pub fn parse(header: TokenStream) -> syn::Result<Self> {
        let parser = |input: ParseStream| {
            let mut attributes = input.call(Attribute::parse_outer)?;
            let (visibility, mut signature) = (input.parse()?, input.parse()?);
            let cases = Cases::take(&mut attributes, &mut signature);
            let (mut arguments, mut generics) = (Vec::new(), Vec::new());
            for input in &signature.inputs {
                if let FnArg::Typed(argument) = input {
                    arguments.push(argument.clone());
                }
            }
            for generic in &signature.generics.params {
                if let GenericParam::Type(syn::TypeParam { ident, .. })
                | GenericParam::Const(syn::ConstParam { ident, .. }) = generic
                {
                    generics.push((ident.clone(), generic.clone()));
                }
            }
            Ok(Self { attributes, visibility, signature, cases, arguments, generics })
        };
        let message = "`#[pairwise]` goes on a function";
        parser.parse2(header).map_err(|_| Error::new(Span::call_site(), message))
    }

    pub fn arguments(&self) -> slice::Iter<'_, PatType> {
        self.arguments.iter()
    }

    /// The type and const parameters.
    pub fn generics(&self) -> slice::Iter<'_, (Ident, GenericParam)> {
        self.generics.iter()
    }

    /// The parts of its `where` clause.
    pub fn predicates(&self) -> Vec<&syn::WherePredicate> {
        let clause = self.signature.generics.where_clause.as_ref();
        clause.map(|clause| clause.predicates.iter().collect()).unwrap_or_default()
    }

    /// Its `#[allow(..)]` and the like.
    pub fn lint_levels(&self) -> TokenStream {
        let levels = self.attributes.iter().filter(|attribute| is_lint_level(attribute));
        quote!(#(#levels)*)
    }

    pub fn is_type_parameter(&self, name: &str) -> bool {
        self.signature.generics.type_params().any(|ty| ty.ident == name)
    }

    /// Whether a type is, or holds, `impl Trait` or one of the function's generic parameters.
    pub fn is_generic(&self, ty: &Type) -> bool {
        let tokens = ty.to_token_stream();
        let mut words = self.generics().map(|(name, _)| name.to_string()).chain(["impl".into()]);
        words.any(|word| trees::mentions(tokens.clone(), &word))
    }

    pub fn returns_unit(&self) -> bool {
        match &self.signature.output {
            ReturnType::Default => true,
            ReturnType::Type(_, ty) => matches!(bare(ty), Type::Tuple(t) if t.elems.is_empty()),
        }
    }

    /// The error for a function that an attribute above ours has already made into a test.
    pub fn misplaced(&self, body: &TokenStream) -> Option<Error> {
        if !self.signature.inputs.is_empty() || self.generics().next().is_some() {
            return None;
        }
        let inner_copy = format!("fn {}(", self.signature.ident);
        let culprit = if trees::mentions(body.clone(), "serial_test") {
            "`#[serial]` and `#[parallel]`, which remove"
        } else if body.to_string().replace(" (", "(").contains(&inner_copy) {
            "`#[rstest]`, which removes"
        } else {
            return None;
        };
        let message = format!("write `#[pairwise]` above {culprit} the function's arguments");
        Some(Error::new(Span::call_site(), message))
    }

    /// The error for a body that relies on `#[proptest]` to wrap it. That wraps each test instead.
    pub fn unwrapped_property(&self, body: &TokenStream) -> Option<Error> {
        self.attributes.iter().find(|attribute| is_named(attribute, "proptest"))?;
        let has = |name: &&str| trees::mentions(body.clone(), name);
        let message = if has(&"prop_assume") {
            "`prop_assume!` would fail the row, and not skip the case; write `#[filter(..)]` \
             on the argument"
        } else if self.returns_unit()
            && ["prop_assert", "prop_assert_eq", "prop_assert_ne"].iter().any(has)
        {
            "`prop_assert!` returns an error; write `-> Result<(), TestCaseError>` and end with \
             `Ok(())`, or use `assert!`"
        } else {
            return None;
        };
        Some(Error::new(self.signature.ident.span(), message))
    }

    /// Reports what cannot be a test.
    pub fn check(&self, errors: &mut Errors) {
        if let Some(receiver) = self.signature.receiver() {
            errors.add(receiver.span(), "a test cannot take `self`; make this a free function");
        }
        if let syn::Safety::Unsafe(keyword) = &self.signature.safety {
            errors
                .add(keyword.span(), "a test cannot be `unsafe`; use an `unsafe` block inside it");
        }
        for attribute in self.attributes.iter().filter(|a| is_named(a, "pairwise")) {
            let message = "a function takes one `#[pairwise]`; move these arguments into the first";
            errors.push(Error::new_spanned(attribute, message));
        }
        for argument in self.arguments() {
            if let Some(attribute) =
                argument.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
            {
                let message = "an argument cannot have `#[cfg]`; put it on the argument's values";
                errors.push(Error::new_spanned(attribute, message));
            }
        }
    }

    /// The header as it is compiled: without the attributes that are for us or for each test.
    pub fn definition(&self) -> TokenStream {
        let mut signature = self.signature.clone();
        for input in &mut signature.inputs {
            if let FnArg::Typed(argument) = input {
                *argument.ty = self.received_type(argument);
                argument.attrs.retain(|a| is_lint_level(a) || a.path().is_ident("expect"));
            }
        }
        let attributes = self.attributes.iter().filter(|a| attributes::is_for_body(a));
        let visibility = &self.visibility;
        // A test has as many arguments as parameters, owns its values, and may return `Ok(())`.
        quote! {
            #[allow(
                clippy::too_many_arguments,
                clippy::fn_params_excessive_bools,
                clippy::needless_pass_by_value,
                clippy::unnecessary_wraps
            )]
            #(#attributes)* #visibility #signature
        }
    }

    /// The type of what an argument is given, which rstest's `#[future]` changes.
    pub fn received_type(&self, argument: &PatType) -> Type {
        let ty = &*argument.ty;
        if has_attribute(argument, "future") && !self.awaits(argument) {
            Type::Verbatim(quote!(impl ::core::future::Future<Output = #ty>))
        } else {
            ty.clone()
        }
    }

    /// Whether an argument's value is a future that is awaited before the function is called.
    pub fn awaits(&self, argument: &PatType) -> bool {
        let awaits_all = self.attributes.iter().any(|a| is_named(a, "awt"));
        let mut futures = argument.attrs.iter().filter(|a| is_named(a, "future"));
        futures.any(|future| awaits_all || trees::mentions(future.to_token_stream(), "awt"))
    }
}
