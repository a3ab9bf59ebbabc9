//! Reads `src/`, and checks the layout that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
/// Side by side in one folder. Its folders do not count.
const MOST_FILES: usize = 20;

/// A module may import those on the lines above its own, but not its neighbours on the same line.
const LAYERS: &[&[&str]] = &[
    &["platform", "statistics", "system"],
    &["rules"],
    &["search", "proof"],
    &["gomoku", "connect4", "tictactoe", "verify"],
    &["engine"],
    &["records", "prove"],
    &["database", "report"],
    &["app"],
    &["protocol", "facade"],
    &["arena", "server", "terminal"],
    &["learn"],
    &["cli"],
    &["lib", "bin"],
];

/// The segments of a path. `src/a/b.rs` and `src/a/b/mod.rs` are both the module `["a", "b"]`.
type Name = Vec<String>;

#[derive(Default)]
struct File {
    lines: usize,
    /// Every path that the file mentions, from the crate's root.
    paths: Vec<Name>,
    /// Those outside its inline modules, which hold tests.
    paths_outside_tests: Vec<Name>,
}

/// Files of every kind, by their paths below `src/`.
fn files_of_crate() -> Vec<String> {
    let (mut folders, mut names) = (vec![PathBuf::from(ROOT)], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                names.push(path.strip_prefix(ROOT).unwrap().to_str().unwrap().replace('\\', "/"));
            }
        }
    }
    names
}

fn crowded_folders(files: &[String]) -> BTreeSet<String> {
    let mut counts = BTreeMap::new();
    for file in files {
        *counts.entry(file.rsplit_once('/').map_or("", |(folder, _)| folder)).or_insert(0) += 1;
    }
    let crowded = counts.iter().filter(|&(_, &count)| count > MOST_FILES);
    crowded.map(|(folder, count)| format!("src/{folder} has {count} files")).collect()
}

struct Source(BTreeMap<Name, File>);

impl Source {
    fn of_crate() -> Source {
        let code = files_of_crate().into_iter().filter(|name| name.ends_with(".rs"));
        let read = |name: String| (name.clone(), fs::read_to_string(Path::new(ROOT).join(name)).unwrap());
        Source::new(&Vec::from_iter(code.map(read)))
    }

    fn new(texts: &[(impl AsRef<str>, impl AsRef<str>)]) -> Source {
        let read = |path: &str, text: &str| {
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
            let module: Name = module.split('/').map(String::from).collect();
            let mut file = File { lines: text.lines().count(), ..File::default() };
            file.scan(text.parse().unwrap(), &module, false);
            (module, file)
        };
        Source(texts.iter().map(|(path, text)| read(path.as_ref(), text.as_ref())).collect())
    }

    /// The file that defines `path`. An item that a file only passes on belongs to its origin.
    fn origin(&self, path: &[String]) -> Option<&Name> {
        let (module, file) = (1..=path.len()).rev().find_map(|end| self.0.get_key_value(&path[..end]))?;
        let Some(item) = path.get(module.len()) else { return Some(module) };
        let imports = file.paths_outside_tests.iter().filter(|import| import.last() == Some(item));
        // A file may name its own item by the path at which its parent passes it on.
        let is_way_back = |import: &Name| {
            let holder = &import[..import.len() - 1];
            let parent = self.0.get(holder).filter(|_| module.starts_with(holder));
            parent.is_some_and(|parent| {
                parent.paths_outside_tests.iter().any(|it| *it == path[..=module.len()])
            })
        };
        let mut from_elsewhere =
            imports.filter(|import| self.is_in_other_file(import, module) && !is_way_back(import));
        match from_elsewhere.next() {
            Some(import) => self.origin(&[import, &path[module.len() + 1..]].concat()),
            None => Some(module),
        }
    }

    fn is_in_other_file(&self, path: &[String], module: &[String]) -> bool {
        !path.starts_with(module) || path.get(..=module.len()).is_some_and(|child| self.0.contains_key(child))
    }

    fn imports_against_the_layers(&self) -> BTreeSet<String> {
        let layer = |module: &str| {
            let found = LAYERS.iter().position(|layer| layer.contains(&module));
            found.unwrap_or_else(|| panic!("{module} is in no layer; an import must name its module"))
        };
        let mut faults = BTreeSet::new();
        for (module, file) in &self.0 {
            let own_layer = layer(&module[0]);
            for path in file.paths.iter().filter(|path| path[0] != module[0]) {
                if layer(&path[0]) >= own_layer {
                    faults.insert(format!("{} imports {}", module.join("/"), path[0]));
                }
            }
        }
        faults
    }

    fn circles(&self) -> BTreeSet<String> {
        let mut imports = BTreeSet::new();
        for (module, file) in &self.0 {
            let origins = file.paths_outside_tests.iter().filter_map(|path| self.origin(path));
            imports.extend(origins.map(|origin| (module, origin)));
        }
        let mutual = imports.iter().filter(|&&(a, b)| a < b && imports.contains(&(b, a)));
        mutual.map(|(a, b)| format!("{} and {}", a.join("/"), b.join("/"))).collect()
    }

    fn folders_over_a_quarter(&self) -> BTreeSet<String> {
        let mut lines = BTreeMap::new();
        for (module, file) in &self.0 {
            *lines.entry(&module[0]).or_insert(0) += file.lines;
        }
        let total: usize = lines.values().sum();
        let large = lines.iter().filter(|&(_, lines)| 4 * lines > total);
        large.map(|(folder, lines)| format!("{folder} has {lines} of {total} lines")).collect()
    }
}

impl File {
    /// Notes the paths in `tokens`, which stand in the module `scope`.
    fn scan(&mut self, tokens: TokenStream, scope: &[String], is_inline: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        loop {
            match rest {
                [] => return,
                [TokenTree::Ident(word), name, TokenTree::Group(body), after @ ..] if word == "mod" => {
                    self.scan(body.stream(), &[scope, &[name.to_string()]].concat(), true);
                    rest = after;
                }
                // A visibility such as `pub(in crate::a)` imports nothing.
                [TokenTree::Ident(word), TokenTree::Group(_), after @ ..] if word == "pub" => rest = after,
                [TokenTree::Ident(_), after @ ..] if after_colons(after).is_some() => {
                    let mut paths = Vec::new();
                    rest = read_path(rest, scope.to_vec(), &mut paths);
                    paths.retain(|path| !path.is_empty());
                    self.paths_outside_tests.extend(paths.iter().filter(|_| !is_inline).cloned());
                    self.paths.extend(paths);
                }
                [first, after @ ..] => {
                    if let TokenTree::Group(group) = first {
                        self.scan(group.stream(), scope, is_inline);
                    }
                    rest = after;
                }
            }
        }
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (colons, after) = tokens.split_at_checked(2)?;
    colons.iter().all(|token| is_mark(token, ':')).then_some(after)
}

/// Reads a path such as `super::a::{b, c::d}` relative to `path`, and returns the tokens after it.
/// A path into another crate looks like an item of the module itself, which does no harm.
fn read_path<'a>(tokens: &'a [TokenTree], mut path: Name, found: &mut Vec<Name>) -> &'a [TokenTree] {
    let after = match tokens {
        [TokenTree::Group(list), after @ ..] if list.delimiter() == Delimiter::Brace => {
            let list: Vec<_> = list.stream().into_iter().collect();
            for item in list.split(|token| is_mark(token, ',')).filter(|item| !item.is_empty()) {
                read_path(item, path.clone(), found);
            }
            return after;
        }
        [TokenTree::Ident(segment), after @ ..] => {
            match segment.to_string().as_str() {
                "crate" => path.clear(),
                "super" => path.truncate(path.len() - 1),
                "self" => {}
                name => path.push(name.into()),
            }
            if let Some(after) = after_colons(after) {
                return read_path(after, path, found);
            }
            after
        }
        _ => tokens,
    };
    found.push(path);
    after
}

#[track_caller]
fn assert_found(found: BTreeSet<String>, expected: &[&str]) {
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn imports_point_up_the_layers_and_no_game_knows_another() {
    assert_found(Source::of_crate().imports_against_the_layers(), &[]);
}

#[test]
fn the_proof_checker_knows_only_the_rules_and_the_proof() {
    let source = Source::of_crate();
    let files = source.0.iter().filter(|(name, _)| ["verify", "proof"].contains(&name[0].as_str()));
    let imported = files.flat_map(|(_, file)| &file.paths).map(|path| path[0].as_str());
    assert_eq!(imported.collect::<BTreeSet<_>>(), BTreeSet::from(["proof", "rules", "verify"]));
}

#[test]
fn no_two_files_import_each_other() {
    assert_found(Source::of_crate().circles(), &[]);
}

#[test]
fn no_folder_holds_over_a_quarter_of_the_source() {
    assert_found(Source::of_crate().folders_over_a_quarter(), &[]);
}

#[test]
fn no_folder_has_over_twenty_files_side_by_side() {
    assert_found(crowded_folders(&files_of_crate()), &[]);
}

#[test]
fn each_check_finds_its_fault() {
    let source = Source::new(&[
        ("rules/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;"),
        ("rules/a.rs", "use super::B; pub(in crate::rules) struct A(Box<super::A>); // crate::cli"),
        ("rules/b.rs", "use crate::{rules::A, search::{self, Limits}};"),
        ("search.rs", "use crate::rules::A; fn f() { std::mem::drop(\"crate::cli\") }"),
        ("connect4.rs", "fn f() { g::<u8>(super::gomoku::SIZE) }"),
        ("gomoku.rs", "mod tests { use super::*; use super::super::engine::Engine; }"),
    ]);
    let upward = ["connect4 imports gomoku", "gomoku imports engine", "rules/b imports search"];
    assert_found(source.imports_against_the_layers(), &upward);
    assert_found(source.circles(), &["rules/a and rules/b"]);
    assert_found(source.folders_over_a_quarter(), &["rules has 3 of 6 lines"]);

    let files = |folder: &'static str, count| (0..count).map(move |number| format!("{folder}/{number}.rs"));
    let files = Vec::from_iter(files("a", 20).chain(files("a/b", 21)));
    assert_found(crowded_folders(&files), &["src/a/b has 21 files"]);
}
