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
    /// Each together with those around it, outside tests, examples and benchmarks.
    pub nested: BTreeSet<Predicate>,
}

pub fn gates(package: &Package, graph: &Graph) -> Gates {
    let mut scan = Scan {
        graph,
        files: BTreeMap::new(),
        macros: BTreeMap::new(),
        gates: Gates::default(),
        visited: BTreeSet::new(),
    };
    let folder = package.manifest_path.as_std_path().with_file_name("");
    let roots = package.targets.iter().map(|target| target.src_path.clone().into());
    for path in sources(&folder).chain(roots) {
        scan.load(path);
    }
    let is_development =
        |target: &Target| target.is_test() || target.is_example() || target.is_bench();
    let (development, product): (Vec<_>, Vec<_>) =
        package.targets.iter().partition(|target| is_development(target));
    product.into_iter().for_each(|target| scan.target(target));
    let nested = std::mem::take(&mut scan.gates.nested);
    development.into_iter().for_each(|target| scan.target(target));
    // These are reached by `include!`, or by a macro that declares modules.
    let visited = BTreeSet::from_iter(scan.visited.iter().map(|(path, _)| path));
    let rest = Vec::from_iter(scan.files.keys().filter(|path| !visited.contains(path)).cloned());
    rest.iter().for_each(|path| scan.file(path, Predicate::TRUE, 0));
    Gates { nested, ..scan.gates }
}

/// The Rust files under a folder, but for those of other packages and of builds.
fn sources(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        let is_foreign =
            ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|name| entry.path().join(name).exists());
        entry.depth() == 0 || !(is_foreign || entry.file_name().to_string_lossy().starts_with('.'))
    };
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own);
    let paths = entries.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "rs"))
}

struct Scan<'g> {
    graph: &'g Graph,
    files: BTreeMap<PathBuf, TokenStream>,
    /// The macros that put one gate on what they are given, such as tokio's `cfg_rt!`.
    macros: BTreeMap<String, Predicate>,
    gates: Gates,
    visited: BTreeSet<(PathBuf, Predicate)>,
}

/// Where some tokens are.
struct Place<'a> {
    /// The folders in which the file of a module that is declared here may be.
    folders: &'a [PathBuf],
    gate: Predicate,
    depth: usize,
}

impl Scan<'_> {
    /// A file that is not Rust is left for the compiler to report.
    fn load(&mut self, path: PathBuf) {
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let tokens: TokenStream = text.parse().unwrap_or_default();
        self.find_macros(tokens.clone(), 0);
        self.files.insert(path, tokens);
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
                    gate = gate.and(&self.cfg(&group).unwrap_or(Predicate::TRUE));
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
        self.file(target.src_path.as_std_path(), gate, 0);
    }

    fn file(&mut self, path: &Path, gate: Predicate, depth: usize) {
        if let Some(tokens) = self.files.get(path).cloned()
            && self.visited.insert((path.to_owned(), gate.clone()))
        {
            let folders = &[path.with_extension(""), path.with_file_name("")];
            self.walk(tokens, Place { folders, gate, depth });
        }
    }

    fn walk(&mut self, tokens: TokenStream, mut place: Place<'_>) {
        let trees = Vec::from_iter(tokens);
        // Each of these is about the item, statement, field or arm in hand.
        let (mut gate, mut last_cfg, mut path, mut is_item) =
            (place.gate.clone(), None, None, false);
        for (at, tree) in trees.iter().enumerate().take_while(|_| place.depth < DEEPEST) {
            let before = &trees[..at];
            let is_last = match tree {
                TokenTree::Group(group) if is_attribute(before, group) => {
                    if let Some(predicate) = self.cfg(group) {
                        gate = self.enter(&gate, predicate.clone());
                        last_cfg = Some(predicate);
                        if is_mark(&before[at - 1], '!') {
                            place.gate = gate.clone();
                        }
                    } else if let Some(arguments) = call(group, "cfg_attr") {
                        self.enter(&gate, self.predicate(&arguments));
                    }
                    path = path_attribute(group).or(path);
                    false
                }
                TokenTree::Group(group) => {
                    self.group(group, before, Place { gate: gate.clone(), ..place });
                    group.delimiter() == Delimiter::Brace
                }
                TokenTree::Ident(word) => {
                    is_item |= ITEMS.iter().any(|item| word == item);
                    false
                }
                _ => is_mark(tree, ';') || is_mark(tree, ',') && !is_item,
            };
            if let (Some(name), true) = (module_name(before), is_mark(tree, ';')) {
                let names = path
                    .take()
                    .map_or([format!("{name}.rs"), format!("{name}/mod.rs")].into(), |p| vec![p]);
                let mut paths = place
                    .folders
                    .iter()
                    .flat_map(|folder| names.iter().map(|name| folder.join(name)));
                if let Some(path) = paths.find(|path| self.files.contains_key(path)) {
                    self.file(&path, gate.clone(), place.depth + 1);
                }
            }
            if is_last {
                // In `cfg_if!`, the next branch is for when this one is not.
                let is_chained =
                    matches!(trees.get(at + 1), Some(TokenTree::Ident(word)) if word == "else");
                gate = match last_cfg.take() {
                    Some(last_cfg) if is_chained => self.enter(&place.gate, last_cfg.not()),
                    _ => place.gate.clone(),
                };
                (path, is_item) = (None, false);
            }
        }
    }

    fn group(&mut self, group: &Group, before: &[TokenTree], place: Place<'_>) {
        let mut gate = place.gate;
        if let [.., TokenTree::Ident(name), bang] = before
            && is_mark(bang, '!')
        {
            if name == "cfg" {
                self.enter(&gate, self.predicate(&Vec::from_iter(group.stream())));
            } else if let Some(inner) = self.macros.get(&name.to_string()) {
                gate = self.enter(&gate, inner.clone());
            }
        }
        let inner: Option<Vec<PathBuf>> = module_name(before)
            .map(|name| place.folders.iter().map(|folder| folder.join(&name)).collect());
        let folders = inner.as_deref().unwrap_or(place.folders);
        self.walk(group.stream(), Place { folders, gate, depth: place.depth + 1 });
    }

    /// Notes a gate inside another, and returns the two together.
    fn enter(&mut self, outer: &Predicate, inner: Predicate) -> Predicate {
        let both = outer.and(&inner);
        self.gates.written.insert(inner);
        self.gates.nested.insert(both.clone());
        both
    }

    /// The `P` of `[cfg(P)]`, or of `[P]`, which is how some crates' macros take it.
    fn cfg(&self, attribute: &Group) -> Option<Predicate> {
        match call(attribute, "cfg") {
            Some(arguments) => Some(self.predicate(&arguments)),
            None => Some(self.predicate(&Vec::from_iter(attribute.stream())))
                .filter(|predicate| *predicate != Predicate::Other),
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

/// The arguments in `[name(arguments)]`.
fn call(attribute: &Group, name: &str) -> Option<Vec<TokenTree>> {
    match &Vec::from_iter(attribute.stream())[..] {
        [TokenTree::Ident(word), TokenTree::Group(group)] if word == name => {
            Some(Vec::from_iter(group.stream()))
        }
        _ => None,
    }
}

fn path_attribute(attribute: &Group) -> Option<String> {
    match &Vec::from_iter(attribute.stream())[..] {
        [TokenTree::Ident(word), _, path] if word == "path" => Some(text_of(path)),
        _ => None,
    }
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
    literal.to_string().trim_matches('"').to_owned()
}
