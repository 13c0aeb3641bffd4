//! Which source file takes names from which, read from the code itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

/// A path from the crate's root, such as `["hub", "hall"]`.
pub type Module = Vec<String>;

/// What one file says, without its tests.
#[derive(Default)]
pub struct Source {
    pub text: String,
    /// The structs and enums that it defines.
    pub types: BTreeSet<String>,
    /// The types to which it adds methods, other than a trait's.
    pub extends: BTreeSet<String>,
    /// Each name that it passes on with `pub use`, and the path that the name stands for.
    exports: BTreeMap<String, Vec<String>>,
    /// Every other path that it names, as written.
    paths: Vec<Vec<String>>,
}

pub struct Crate {
    pub files: BTreeMap<Module, Source>,
}

impl Crate {
    /// Reads all of `src` but the tests.
    pub fn read() -> Self {
        let mut files = BTreeMap::new();
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        read_folder(&root, &[], &mut files);
        Self { files }
    }

    /// A crate of made-up files, each named as `a::b`.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let module = |name: &str| name.split("::").map(String::from).collect();
        let files = files.iter().map(|(name, text)| (module(name), parse(text)));
        Self {
            files: files.collect(),
        }
    }

    /// The other files that define something which this one names.
    pub fn imports_of(&self, module: &Module) -> BTreeSet<Module> {
        let paths = self.files[module].paths.iter();
        let files = paths.filter_map(|path| self.defining_file(module, path));
        files.filter(|file| file != module).collect()
    }

    /// Follows `path` from `module`, through any `pub use`. `None` for another crate's name.
    fn defining_file(&self, module: &Module, path: &[String]) -> Option<Module> {
        let mut at = module.clone();
        for (index, segment) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(segment)].concat();
            let exported = self.files.get(&at).and_then(|it| it.exports.get(segment));
            match segment.as_str() {
                "crate" => at.clear(),
                "super" => at.truncate(at.len().saturating_sub(1)),
                "self" => {}
                _ if self.files.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => return exported.map_or(Some(at.clone()), |to| self.defining_file(&at, to)),
            }
        }
        self.files.contains_key(&at).then_some(at)
    }

    /// For each file on a circle of imports, the shortest way round.
    pub fn circles(&self) -> Vec<String> {
        let arrows: BTreeMap<&Module, BTreeSet<Module>> = self
            .files
            .keys()
            .map(|it| (it, self.imports_of(it)))
            .collect();
        let way_round = |start: &Module| {
            let mut ways = std::collections::VecDeque::from([vec![start]]);
            let mut seen = BTreeSet::new();
            while let Some(way) = ways.pop_front() {
                for next in arrows.get(way[way.len() - 1]).into_iter().flatten() {
                    if next == start {
                        let names: Vec<String> = way.iter().map(|it| it.join("::")).collect();
                        return Some(names.join(" -> "));
                    }
                    if seen.insert(next) {
                        ways.push_back([&way[..], &[next]].concat());
                    }
                }
            }
            None
        };
        self.files.keys().filter_map(way_round).collect()
    }
}

fn read_folder(folder: &Path, parent: &[String], files: &mut BTreeMap<Module, Source>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let module = match name.as_str() {
            "tests" | "main" => continue,
            "mod" | "lib" => parent.to_vec(),
            _ => [parent, &[name]].concat(),
        };
        if path.is_dir() {
            read_folder(&path, &module, files);
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.insert(module, parse(&std::fs::read_to_string(path).unwrap()));
        }
    }
}

fn parse(text: &str) -> Source {
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut source = Source {
        text: text.into(),
        ..Source::default()
    };
    source.visit_file(&syn::parse_file(text).unwrap());
    source
}

/// Each path that a `use` brings in.
fn flatten(tree: &syn::UseTree, prefix: &[String]) -> Vec<Vec<String>> {
    let with = |name: String| [prefix, &[name]].concat();
    match tree {
        syn::UseTree::Path(path) => flatten(&path.tree, &with(path.ident.to_string())),
        syn::UseTree::Name(name) => vec![with(name.ident.to_string())],
        syn::UseTree::Rename(rename) => vec![with(rename.ident.to_string())],
        syn::UseTree::Glob(_) => vec![with("*".into())],
        syn::UseTree::Group(group) => {
            let trees = group.items.iter();
            trees.flat_map(|tree| flatten(tree, prefix)).collect()
        }
    }
}

impl Visit<'_> for Source {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for path in flatten(&item.tree, &[]) {
            match item.vis {
                syn::Visibility::Inherited => self.paths.push(path),
                _ => drop(self.exports.insert(path[path.len() - 1].clone(), path)),
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<String> = path
            .segments
            .iter()
            .map(|it| it.ident.to_string())
            .collect();
        if segments.len() > 1 {
            self.paths.push(segments);
        }
        visit::visit_path(self, path);
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        self.types.insert(item.ident.to_string());
        visit::visit_item_struct(self, item);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        self.types.insert(item.ident.to_string());
        visit::visit_item_enum(self, item);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(name)) = (&item.trait_, &*item.self_ty) {
            let name = &name.path.segments.last().unwrap().ident;
            self.extends.insert(name.to_string());
        }
        visit::visit_item_impl(self, item);
    }
}
