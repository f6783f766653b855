//! Finds the conditions under which each piece of a package's source is compiled.
//!
//! It reads tokens and not syntax, since gates often sit inside macros. A gate counts together with
//! those around it, through modules in other files too. Misreading one can cost a set or save one,
//! and never makes a set invalid.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::graph::Graph;
use super::predicate::Predicate;

/// Groups and modules that are nested deeper are not read.
const DEEPEST: usize = 128;
/// The words that begin an item or a statement in which a comma may come before the end.
const ITEMS: [&str; 9] =
    ["const", "enum", "fn", "impl", "let", "static", "struct", "trait", "type"];

#[derive(Default)]
pub struct Gates {
    /// Each predicate as it is written.
    pub written: BTreeSet<Predicate>,
    /// Each together with those around it.
    pub nested: BTreeSet<Predicate>,
}

pub fn gates(package: &Package, graph: &Graph, is_built: &dyn Fn(&Target) -> bool) -> Gates {
    let folder = package.manifest_path.as_std_path().with_file_name("");
    let mut scan = Scan {
        graph,
        folder: &folder,
        files: BTreeMap::new(),
        macros: BTreeMap::new(),
        gates: Gates::default(),
        visited: BTreeSet::new(),
    };
    // A macro may be used in a file that is reached before the one that defines it.
    sources(&folder).for_each(|path| _ = scan.load(&path));
    let (built, others): (Vec<_>, Vec<_>) = package.targets.iter().partition(|it| is_built(it));
    built.into_iter().for_each(|target| scan.target(target));
    let Gates { mut written, nested } = std::mem::take(&mut scan.gates);
    others.into_iter().for_each(|target| scan.target(target));
    scan.gates = Gates::default();
    // No target was seen to reach these, but a macro may declare them as modules.
    let visited = BTreeSet::from_iter(scan.visited.iter().map(|(path, _)| path));
    let rest = Vec::from_iter(scan.files.keys().filter(|path| !visited.contains(path)).cloned());
    rest.iter().for_each(|path| scan.file(path, &path.with_extension(""), Predicate::TRUE, 0));
    written.extend(scan.gates.written);
    Gates { written, nested }
}

/// The Rust files under a folder, but for those of other packages and of builds.
fn sources(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_of_package = |entry: &walkdir::DirEntry| {
        let is_foreign =
            ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|name| entry.path().join(name).exists());
        entry.depth() == 0 || !(is_foreign || entry.file_name().to_string_lossy().starts_with('.'))
    };
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_of_package);
    let paths = entries.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "rs"))
}

struct Scan<'g> {
    graph: &'g Graph,
    /// The package's.
    folder: &'g Path,
    /// By their canonical paths.
    files: BTreeMap<PathBuf, TokenStream>,
    /// The macros that put one gate on what they are given, such as tokio's `cfg_rt!`.
    macros: BTreeMap<String, Predicate>,
    gates: Gates,
    visited: BTreeSet<(PathBuf, Predicate)>,
}

/// Where some tokens are.
struct Place<'a> {
    file: &'a Path,
    /// The folder in which `mod name;` looks.
    modules: &'a Path,
    /// The folder that a `#[path]` starts from.
    paths: &'a Path,
    gate: Predicate,
    depth: usize,
}

/// What the attributes say of the item, statement, field or arm in hand.
struct Item {
    gate: Predicate,
    last_cfg: Option<Predicate>,
    /// Each `path`, and when it applies.
    paths: Vec<(Predicate, String)>,
}

impl Item {
    fn new(gate: Predicate) -> Self {
        Self { gate, last_cfg: None, paths: Vec::new() }
    }
}

impl Scan<'_> {
    /// Returns the canonical path. A file that is not Rust is left for the compiler to report.
    fn load(&mut self, path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        if !self.files.contains_key(&path) {
            let text = std::fs::read_to_string(&path).unwrap_or_default();
            let tokens: TokenStream = text.parse().unwrap_or_default();
            self.find_macros(tokens.clone(), 0);
            self.files.insert(path.clone(), tokens);
        }
        Some(path)
    }

    fn find_macros(&mut self, tokens: TokenStream, depth: usize) {
        let trees = Vec::from_iter(tokens);
        for (at, tree) in trees.iter().enumerate().take_while(|_| depth < DEEPEST) {
            let TokenTree::Group(body) = tree else { continue };
            if let [.., TokenTree::Ident(word), _, TokenTree::Ident(name)] = &trees[..at]
                && word == "macro_rules"
            {
                let mut gates = BTreeSet::new();
                self.gates_on_fragments(body.stream(), &mut gates, depth);
                if gates.len() == 1 {
                    self.macros.extend(gates.pop_first().map(|gate| (name.to_string(), gate)));
                }
            } else {
                self.find_macros(body.stream(), depth + 1);
            }
        }
    }

    /// Collects each `P` in `#[cfg(P)] $fragment`.
    fn gates_on_fragments(
        &self,
        tokens: TokenStream,
        gates: &mut BTreeSet<Predicate>,
        depth: usize,
    ) {
        let mut gate = Predicate::TRUE;
        for tree in tokens.into_iter().take_while(|_| depth < DEEPEST) {
            match tree {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                    gate = gate
                        .and(&self.cfg(&Vec::from_iter(group.stream())).unwrap_or(Predicate::TRUE));
                }
                _ if is_mark(&tree, '#') => {}
                _ => {
                    let gate = std::mem::replace(&mut gate, Predicate::TRUE);
                    if let TokenTree::Group(group) = tree {
                        self.gates_on_fragments(group.stream(), gates, depth + 1);
                    } else if is_mark(&tree, '$') && gate != Predicate::TRUE {
                        gates.insert(gate);
                    }
                }
            }
        }
    }

    fn target(&mut self, target: &Target) {
        let required = target.required_features.iter().filter_map(|name| self.graph.index(name));
        let gate = self.enter(&Predicate::TRUE, Predicate::all(required.map(Predicate::Feature)));
        self.root(target.src_path.as_std_path(), gate, 0);
    }

    /// A file whose modules lie beside it: a crate's root, a `mod.rs`, or one that is named by path.
    fn root(&mut self, file: &Path, gate: Predicate, depth: usize) {
        self.file(file, &file.with_file_name(""), gate, depth);
    }

    fn file(&mut self, file: &Path, modules: &Path, gate: Predicate, depth: usize) {
        if let Some(key) = self.load(file)
            && self.visited.insert((key.clone(), gate.clone()))
        {
            let paths = &file.with_file_name("");
            self.walk(self.files[&key].clone(), Place { file, modules, paths, gate, depth });
        }
    }

    fn walk(&mut self, tokens: TokenStream, mut place: Place<'_>) {
        let trees = Vec::from_iter(tokens);
        let (mut item, mut is_item) = (Item::new(place.gate.clone()), false);
        // In `cfg_if!`, when no earlier branch is taken.
        let mut otherwise = Predicate::TRUE;
        for (at, tree) in trees.iter().enumerate().take_while(|_| place.depth < DEEPEST) {
            let before = &trees[..at];
            let is_last = match tree {
                TokenTree::Group(group) if is_attribute(before, group) => {
                    let words = Vec::from_iter(group.stream());
                    self.attribute(&words, Predicate::TRUE, &mut item, place.depth);
                    if is_mark(&before[at - 1], '!') {
                        place.gate = item.gate.clone();
                    }
                    false
                }
                _ if let Some(name) = module_name(before) => {
                    self.module(&name, tree, &item, &place);
                    true
                }
                TokenTree::Group(group) => {
                    self.group(group, before, Place { gate: item.gate.clone(), ..place });
                    group.delimiter() == Delimiter::Brace
                }
                TokenTree::Ident(word) => {
                    is_item |= ITEMS.iter().any(|item| word == item);
                    false
                }
                _ => is_mark(tree, ';') || is_mark(tree, ',') && !is_item,
            };
            if is_last {
                let is_chained =
                    matches!(trees.get(at + 1), Some(TokenTree::Ident(word)) if word == "else");
                otherwise = match item.last_cfg {
                    Some(last_cfg) if is_chained => otherwise.and(&last_cfg.not()),
                    _ => Predicate::TRUE,
                };
                (item, is_item) = (Item::new(self.within(&place.gate, &otherwise)), false);
            }
        }
    }

    /// `when` is the condition of the `cfg_attr`s around it.
    fn attribute(&mut self, words: &[TokenTree], when: Predicate, item: &mut Item, depth: usize) {
        match words {
            [TokenTree::Ident(word), _, path] if word == "path" => {
                item.paths.push((when, text_of(path)))
            }
            [TokenTree::Ident(word), TokenTree::Group(group)]
                if word == "cfg_attr" && depth < DEEPEST =>
            {
                let arguments = Vec::from_iter(group.stream());
                let when = when.and(&self.predicate(&arguments));
                self.enter(&item.gate, when.clone());
                for words in arguments.split(|tree| is_mark(tree, ',')).skip(1) {
                    self.attribute(words, when.clone(), item, depth + 1);
                }
            }
            _ => {
                let Some(predicate) = self.cfg(words) else { return };
                let predicate = Predicate::any([when.not(), predicate]);
                item.gate = self.enter(&item.gate, predicate.clone());
                item.last_cfg = Some(predicate);
            }
        }
    }

    /// `body` is the token after the name. Of several paths, rustc takes the first that applies.
    fn module(&mut self, name: &str, body: &TokenTree, item: &Item, place: &Place<'_>) {
        let (mut otherwise, depth) = (Predicate::TRUE, place.depth + 1);
        let named = item.paths.iter().map(|(when, path)| (when.clone(), Some(path)));
        for (when, path) in named.chain([(Predicate::TRUE, None)]) {
            let gate = self.within(&item.gate, &otherwise.and(&when));
            otherwise = otherwise.and(&when.not());
            let home = &path.map_or(place.modules.join(name), |path| place.paths.join(path));
            match body {
                _ if gate == Predicate::FALSE => {}
                TokenTree::Group(body) => {
                    let place = Place { modules: home, paths: home, gate, depth, ..*place };
                    self.walk(body.stream(), place);
                }
                _ if path.is_some() => self.root(home, gate, depth),
                _ => {
                    self.file(&home.with_extension("rs"), home, gate.clone(), depth);
                    self.root(&home.join("mod.rs"), gate, depth);
                }
            }
        }
    }

    fn group(&mut self, group: &Group, before: &[TokenTree], mut place: Place<'_>) {
        place.depth += 1;
        if let [.., TokenTree::Ident(name), bang] = before
            && is_mark(bang, '!')
        {
            let (name, arguments) = (name.to_string(), Vec::from_iter(group.stream()));
            match name.as_str() {
                "cfg" => _ = self.enter(&place.gate, self.predicate(&arguments)),
                "cfg_select" => return self.arms(&arguments, &place),
                "include" => {
                    let file = place.file.with_file_name("").join(self.text(&arguments, 0));
                    return self.root(&file, place.gate, place.depth);
                }
                _ if let Some(inner) = self.macros.get(&name) => {
                    place.gate = self.enter(&place.gate, inner.clone());
                }
                _ => {}
            }
        }
        self.walk(group.stream(), place);
    }

    /// The arms of a `cfg_select!`, of which the first that applies is compiled.
    fn arms(&mut self, mut rest: &[TokenTree], place: &Place<'_>) {
        let mut otherwise = Predicate::TRUE;
        let is_arrow =
            |[first, second]: &[TokenTree; 2]| is_mark(first, '=') && is_mark(second, '>');
        while let Some(arrow) = rest.array_windows().position(is_arrow) {
            // A comma can be within an expression too, as in `f::<A, B>()`.
            let head = rest[..arrow].rsplit(|tree| is_mark(tree, ',')).next().unwrap_or_default();
            let when = match head {
                [TokenTree::Ident(word)] if word == "_" => Predicate::TRUE,
                _ => self.predicate(head),
            };
            rest = &rest[arrow + 2..];
            let length = match rest.first() {
                Some(TokenTree::Group(body)) if body.delimiter() == Delimiter::Brace => 1,
                _ => rest.iter().position(|tree| is_mark(tree, ',')).unwrap_or(rest.len()),
            };
            let gate = self.within(&place.gate, &otherwise.and(&when));
            self.walk(rest[..length].iter().cloned().collect(), Place { gate, ..*place });
            (rest, otherwise) = (&rest[length..], otherwise.and(&when.not()));
        }
    }

    /// The path in an `include!`, which may be made with `concat!` and `env!`.
    fn text(&self, trees: &[TokenTree], depth: usize) -> String {
        let piece = |tree: &TokenTree| match tree {
            TokenTree::Literal(_) if text_of(tree) == "CARGO_MANIFEST_DIR" => {
                self.folder.display().to_string()
            }
            TokenTree::Literal(_) => text_of(tree),
            TokenTree::Group(group) if depth < DEEPEST => {
                self.text(&Vec::from_iter(group.stream()), depth + 1)
            }
            _ => String::new(),
        };
        trees.iter().map(piece).collect()
    }

    /// As [`enter`](Self::enter), for a gate that is mostly none.
    fn within(&mut self, outer: &Predicate, inner: &Predicate) -> Predicate {
        if *inner == Predicate::TRUE { outer.clone() } else { self.enter(outer, inner.clone()) }
    }

    /// Notes a gate inside another, and returns the two together.
    fn enter(&mut self, outer: &Predicate, inner: Predicate) -> Predicate {
        let both = outer.and(&inner);
        self.gates.written.insert(inner);
        self.gates.nested.insert(both.clone());
        both
    }

    /// The `P` of `[cfg(P)]`, or of `[P]`, which is how some crates' macros take it.
    fn cfg(&self, attribute: &[TokenTree]) -> Option<Predicate> {
        match attribute {
            [TokenTree::Ident(word), TokenTree::Group(group)] if word == "cfg" => {
                Some(self.predicate(&Vec::from_iter(group.stream())))
            }
            _ => Some(self.predicate(attribute)).filter(|predicate| *predicate != Predicate::Other),
        }
    }

    /// The predicate that these tokens begin with.
    fn predicate(&self, trees: &[TokenTree]) -> Predicate {
        self.nested_predicate(trees, 0)
    }

    fn nested_predicate(&self, trees: &[TokenTree], depth: usize) -> Predicate {
        match trees {
            [TokenTree::Ident(word), TokenTree::Group(group), ..] if depth < DEEPEST => {
                let trees = Vec::from_iter(group.stream());
                let parts = trees.split(|tree| is_mark(tree, ',')).filter(|part| !part.is_empty());
                let parts = parts.map(|part| self.nested_predicate(part, depth + 1));
                match word.to_string().as_str() {
                    "all" => Predicate::all(parts),
                    "any" => Predicate::any(parts),
                    "not" => Predicate::all(parts).not(),
                    _ => Predicate::Other,
                }
            }
            [TokenTree::Ident(word), _, name, ..] if word == "feature" => {
                let feature = self.graph.index(&text_of(name));
                feature.map_or(Predicate::Other, Predicate::Feature)
            }
            _ => Predicate::Other,
        }
    }
}

fn is_mark(tree: &TokenTree, mark: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Whether the group is the brackets of `#[..]` or `#![..]`.
fn is_attribute(before: &[TokenTree], group: &Group) -> bool {
    let mut marks = before.iter().rev().skip_while(|tree| is_mark(tree, '!'));
    group.delimiter() == Delimiter::Bracket && marks.next().is_some_and(|tree| is_mark(tree, '#'))
}

/// The `name` of tokens that end in `mod name`.
fn module_name(trees: &[TokenTree]) -> Option<String> {
    match trees {
        [.., TokenTree::Ident(word), TokenTree::Ident(name)] if word == "mod" => {
            Some(name.to_string().trim_start_matches("r#").to_owned())
        }
        _ => None,
    }
}

fn text_of(literal: &TokenTree) -> String {
    let text = literal.to_string();
    // A raw string has more around its quotes.
    text.split('"').nth(1).unwrap_or(&text).to_owned()
}
