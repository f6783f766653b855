//! The names that values are listed under.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::syntax::{self, trees};

/// The name of an argument, of a generic parameter, or of a field such as `config.level`.
#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub span: Span,
}

impl From<&Ident> for Key {
    fn from(ident: &Ident) -> Self {
        Self { name: trees::name(ident), span: ident.span() }
    }
}

impl Key {
    pub fn read(tokens: &[TokenTree]) -> Option<Self> {
        match &*trees::unwrapped(&syntax::with_whole_key(tokens)) {
            [TokenTree::Ident(name)] => Some(name.into()),
            [TokenTree::Ident(root), dot, fields @ ..]
                if trees::is_punct(dot, '.') && syntax::with_whole_key(tokens).len() == 1 =>
            {
                let fields: String = fields.iter().map(TokenTree::to_string).collect();
                Some(Self { name: format!("{}.{fields}", trees::name(root)), span: root.span() })
            }
            _ => None,
        }
    }

    /// Whether a name stands for it. `_os` does for `os`, as the argument may be called that.
    pub fn answers_to(&self, name: &str) -> bool {
        name == self.name || name.strip_prefix('_') == Some(&self.name)
    }

    /// The argument's name, and the path of a field in it, which may be empty.
    pub fn split(&self) -> (&str, &str) {
        self.name.split_at(self.name.find('.').unwrap_or(self.name.len()))
    }

    /// The code that takes the field out of its argument.
    pub fn field(&self) -> TokenStream {
        trees::respanned(
            self.split().1.parse().unwrap_or_default(),
            Span::call_site().located_at(self.span),
        )
    }
}

/// One item as it is, and several in parentheses.
pub(super) fn tuple(mut items: Vec<String>) -> String {
    if items.len() == 1 { items.remove(0) } else { format!("({})", items.join(", ")) }
}

pub(super) fn read_keys(key: &TokenTree) -> syn::Result<Vec<Key>> {
    let tokens = match key {
        TokenTree::Group(group) if group.delimiter() != Delimiter::Bracket => trees::inside(group),
        _ => vec![key.clone()],
    };
    let keys: Option<Vec<Key>> =
        syntax::split_entries(&tokens).into_iter().map(Key::read).collect();
    let message = "expected the name of an argument, or several such as `(input, want)`";
    keys.filter(|keys| !keys.is_empty()).ok_or_else(|| syn::Error::new(key.span(), message))
}
