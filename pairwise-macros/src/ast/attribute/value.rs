//! One value in a list: its markers, its label and its code.

pub use pairwise_core::internal::exchange::FormId;
use proc_macro2::{Delimiter, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

use super::key::{Key, tuple};
use super::settings;
use crate::error::{Errors, Site, suggest};
use crate::syntax::{self, Expr, Grammar, Integer, Literal, Node, Phrase, trees};

const MARKERS: [&str; 5] = ["alias", "base", "cfg", "invalid", "weight"];

pub struct Value {
    /// The value, and then its aliases.
    pub forms: Vec<Form>,
    pub label: Option<Key>,
    /// The predicates of its `#[cfg]` markers.
    pub cfgs: Vec<TokenStream>,
    /// Whether they all hold in this build.
    pub is_enabled: bool,
    pub weight: Option<u32>,
    pub is_invalid: bool,
    /// Whether it is what a variant's field has in the rows without that variant.
    pub is_absent: bool,
    /// Where `#[base]` is.
    pub base: Option<Site>,
}

/// One way to write a value.
pub struct Form {
    /// One for each key of the parameter.
    pub cells: Vec<Cell>,
    pub site: Site,
    /// The text of a value from a model file.
    pub text: Option<String>,
}

/// What one argument or generic parameter gets.
pub struct Cell {
    /// Trees, since appending a stream to another costs a call into the compiler for each row.
    pub code: Vec<TokenTree>,
    pub phrase: Phrase,
    pub spelling: String,
}

/// `#[name]` or `#[name(arguments)]`
pub struct Marker {
    pub name: String,
    pub arguments: Option<Vec<TokenTree>>,
    pub site: Site,
}

impl Marker {
    /// Splits off the markers that the tokens begin with, and drops doc comments.
    pub fn take(mut tokens: &[TokenTree]) -> (Vec<Self>, &[TokenTree]) {
        let mut markers = Vec::new();
        while let [pound, TokenTree::Group(group), rest @ ..] = tokens
            && trees::is_punct(pound, '#')
        {
            let contents = trees::unwrapped(&trees::inside(group));
            let name = contents.first().map(TokenTree::to_string).unwrap_or_default();
            let arguments = match contents.get(1..).unwrap_or_default() {
                [] => None,
                rest => Some(
                    trees::delimited(rest, Delimiter::Parenthesis)
                        .map(trees::inside)
                        .unwrap_or_default(),
                ),
            };
            if name != "doc" {
                markers.push(Self { name, arguments, site: Site(pound.span(), group.span()) });
            }
            tokens = rest;
        }
        (markers, tokens)
    }
}

impl Value {
    pub fn new(form: Form) -> Self {
        let (forms, cfgs) = (vec![form], Vec::new());
        Self {
            forms,
            label: None,
            cfgs,
            is_enabled: true,
            weight: None,
            is_invalid: false,
            is_absent: false,
            base: None,
        }
    }

    /// Splits off the `_` that a list ends with, if it does.
    pub(super) fn without_wildcard(list: &[TokenTree]) -> (&[TokenTree], Option<Span>) {
        let is_comma = |token| trees::is_punct(token, ',');
        let end = list.len() - usize::from(list.last().is_some_and(is_comma));
        match &list[..end] {
            [values @ .., comma, TokenTree::Ident(last)] if last == "_" && is_comma(comma) => {
                (values, Some(last.span()))
            }
            _ => (list, None),
        }
    }

    /// Reads the first value of a list, and returns the tokens after its comma.
    pub(super) fn read<'t>(
        list: &'t [TokenTree],
        grammars: &[Grammar],
        errors: &mut Errors,
    ) -> (Option<Self>, &'t [TokenTree]) {
        let (markers, mut tokens) = Marker::take(list);
        let mut label = None;
        if let Some((key, value)) = syntax::assignment(tokens)
            && let [TokenTree::Ident(key)] = &*trees::unwrapped(std::slice::from_ref(key))
        {
            (label, tokens) = (Some(Key::from(key)), value);
        }
        let comma = || tokens.iter().position(|token| trees::is_punct(token, ','));
        let grammar = outermost(grammars);
        let length = match tokens.first() {
            Some(first) if !trees::is_punct(first, ',') => syntax::value_length(tokens, grammar),
            _ => Err(syn::Error::new(list[0].span(), "expected a value")),
        };
        let end = length.as_ref().ok().copied().or_else(comma).unwrap_or(tokens.len());
        let form = errors.keep(length.and_then(|_| Form::read(&tokens[..end], grammars)));
        let mut value = form.map(|form| Self { label, ..Self::new(form) });
        if let Some(value) = &mut value {
            markers.iter().for_each(|marker| _ = errors.keep(value.mark(marker, grammars)));
        }
        (value, tokens.get(end + 1..).unwrap_or_default())
    }

    fn mark(&mut self, marker: &Marker, grammars: &[Grammar]) -> syn::Result<()> {
        let (name, site) = (marker.name.as_str(), marker.site);
        let is_repeated = match (name, marker.arguments.as_deref()) {
            ("invalid", None) => std::mem::replace(&mut self.is_invalid, true),
            ("base", None) => self.base.replace(site).is_some(),
            ("weight", Some(number)) => {
                let weight = settings::number(number)
                    .filter(|&weight| weight > 0)
                    .and_then(|weight| weight.try_into().ok());
                let message = "a weight is a whole number above 0, such as `#[weight(3)]`";
                self.weight.replace(weight.ok_or_else(|| site.error(message))?).is_some()
            }
            ("cfg", Some(predicate @ [_, ..])) => {
                self.cfgs.push(trees::stream(predicate));
                false
            }
            ("alias", Some(tokens @ [_, ..])) => {
                let grammar = outermost(grammars);
                if syntax::value_length(tokens, grammar)? < tokens.len() {
                    return Err(site.error("write each alias in an `#[alias(..)]` of its own"));
                }
                self.forms.push(Form::read(tokens, grammars)?);
                false
            }
            ("invalid" | "base", _) => return Err(site.error(format!("write this as `#[{name}]`"))),
            ("alias" | "cfg" | "weight", _) => {
                return Err(site.error(format!("write this as `#[{name}(..)]`")));
            }
            ("exhaustive", _) => {
                return Err(site.error("`#[exhaustive]` goes before the parameter's name"));
            }
            _ => {
                let near = suggest(name, MARKERS.into_iter());
                return Err(site.error(format!("there is no marker `{name}`{near}")));
            }
        };
        if is_repeated {
            Err(site.error(format!("`#[{name}]` is repeated; keep one")))
        } else {
            Ok(())
        }
    }

    /// Whether it has a label or any marker.
    pub fn has_markers(&self) -> bool {
        self.label.is_some()
            || self.forms.len() > 1
            || self.is_invalid
            || self.weight.is_some()
            || self.base.is_some()
            || !self.cfgs.is_empty()
    }

    pub fn site(&self) -> Site {
        self.forms[0].site
    }
}

impl Form {
    pub fn single(tokens: &[TokenTree]) -> Self {
        let cell = Cell::new(tokens, Grammar::Expression);
        Self { cells: vec![cell], site: Site::of(tokens), text: None }
    }

    pub fn integer(number: i128, ty: Option<Integer>, span: Span) -> Self {
        Self::literal(Literal::Integer(number, ty), span)
    }

    /// A value that the macro has as data. A float must be finite.
    pub fn literal(literal: Literal, span: Span) -> Self {
        use proc_macro2::Literal as Token;
        let (is_negative, token): (bool, TokenTree) = match &literal {
            Literal::Bool(truth) => (false, Ident::new(&truth.to_string(), span).into()),
            Literal::Char(character) => (false, Token::character(*character).into()),
            Literal::Float(number) => {
                (number.is_sign_negative(), Token::f64_unsuffixed(number.abs()).into())
            }
            Literal::Integer(number, ty) => {
                let suffix = ty.map(|ty| ty.to_string()).unwrap_or_default();
                let digits = syn::LitInt::new(&format!("{}{suffix}", number.unsigned_abs()), span);
                (*number < 0, digits.token().into())
            }
            Literal::Text(text) => (false, Token::string(text).into()),
        };
        let sign = is_negative.then(|| Punct::new('-', Spacing::Alone).into());
        let mut code: Vec<TokenTree> = sign.into_iter().chain([token]).collect();
        // The user wrote no such token, so lints that read its source must leave it alone.
        code.iter_mut().for_each(|token| token.set_span(span.resolved_at(Span::call_site())));
        let number = if let Literal::Integer(number, _) = literal { Some(number) } else { None };
        let mut phrase = Phrase::known(&code, literal);
        phrase.source.site = span.into();
        let spelling = number.map_or_else(|| phrase.spelling(), |number| number.to_string());
        Self { site: phrase.source.site, cells: vec![Cell { code, phrase, spelling }], text: None }
    }

    fn read(tokens: &[TokenTree], grammars: &[Grammar]) -> syn::Result<Self> {
        let site = Site::of(tokens);
        if let [grammar] = grammars {
            return Ok(Self { cells: vec![Cell::new(tokens, *grammar)], site, text: None });
        }
        let misfit = || site.error(format!("expected a tuple of {} values", grammars.len()));
        let tokens = trees::unwrapped(tokens);
        let items =
            trees::inside(trees::delimited(&tokens, Delimiter::Parenthesis).ok_or_else(misfit)?);
        let (mut cells, mut rest) = (Vec::new(), &*items);
        for &grammar in grammars {
            if rest.is_empty() {
                return Err(misfit());
            }
            let end = syntax::value_length(rest, grammar)?;
            cells.push(Cell::new(&rest[..end], grammar));
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        if rest.is_empty() { Ok(Self { cells, site, text: None }) } else { Err(misfit()) }
    }

    pub fn spelling(&self) -> String {
        let spelling = || tuple(self.cells.iter().map(|cell| cell.spelling.clone()).collect());
        self.text.clone().unwrap_or_else(spelling)
    }

    /// Text that is the same for two forms that are surely the same value, such as `16` and `0x10`.
    pub(super) fn identity(&self) -> String {
        let identity = |cell: &Cell| match &cell.phrase.expr.node {
            _ if cell.spelling.starts_with(['&', '*']) => cell.spelling.clone(),
            Node::Literal(Literal::Integer(number, None)) => number.to_string(),
            Node::Literal(Literal::Float(number)) if !cell.spelling.contains('f') => {
                format!("{number:?}")
            }
            Node::Literal(Literal::Text(text)) => format!("{text:?}"),
            _ => cell.spelling.clone(),
        };
        tuple(self.cells.iter().map(identity).collect())
    }

    /// Whether it is only literals and paths, which run no code and make no temporaries.
    pub fn is_plain(&self) -> bool {
        fn is_plain(expr: &Expr) -> bool {
            match &expr.node {
                Node::Literal(_) | Node::Path(_) => true,
                Node::Negate(inner) => is_plain(inner),
                _ => false,
            }
        }
        self.cells.iter().all(|cell| is_plain(&cell.phrase.expr))
    }
}

impl Cell {
    /// Whether it is a string literal.
    pub fn is_string(&self) -> bool {
        matches!(self.phrase.expr.node, Node::Literal(Literal::Text(_)))
    }

    fn new(tokens: &[TokenTree], grammar: Grammar) -> Self {
        let mut phrase = Phrase::value(tokens);
        let spelling = phrase.spelling();
        if grammar == Grammar::Type && spelling.contains(['&', '*']) {
            // `&1` equals `1`, but `&u8` is not `u8`.
            phrase.expr.node = Node::Opaque(spelling.clone());
        }
        let code = match grammar {
            Grammar::Expression => syntax::expression(tokens),
            Grammar::Type => tokens.to_vec(),
        };
        Self { code, spelling, phrase }
    }
}

/// The grammar of a whole value. That of linked columns is a tuple.
fn outermost(grammars: &[Grammar]) -> Grammar {
    if let [only] = grammars { *only } else { Grammar::Expression }
}
