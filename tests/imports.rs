//! The engine's modules form layers, and each may name only those below it.

use std::fs;
use std::path::Path;

/// From the top down, as `docs/architecture.md` lists them.
const LAYERS: &[&[&str]] = &[
    &["cli", "training"],
    &["lib"],
    &["positions", "protocol", "bench"],
    &["bot", "analyser", "intuition"],
    &["engine"],
    &["search"],
    &["plan"],
    &["endgame"],
    &["opponent"],
    &["eval"],
    &["options"],
    &["description"],
    &["game"],
    &["simd"],
    &["memory", "ranking", "time"],
    &["random", "tunables"],
];

fn layer(name: &str) -> usize {
    // A type at the root is one that `lib.rs` exports.
    let module = if name.starts_with(char::is_uppercase) {
        "lib"
    } else {
        name
    };
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
    found.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

/// The first name of every path that starts at the crate's root. `depth` is the file's below it.
fn modules_named(source: &str, depth: usize) -> Vec<String> {
    let code: Vec<_> = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    // Inside a file's own tests, `super` is the file.
    let code = code.concat();
    let (product, tests) = code.split_once("mod tests {").unwrap_or((&code, ""));
    let code = product.replace(&"super::".repeat(depth), "crate::") + tests;
    let first_name = |path: &str| {
        let name = path
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next();
        name.unwrap_or_default().to_string()
    };
    let names = |path: &str| match path.strip_prefix('{') {
        Some(list) => list
            .split('}')
            .next()
            .unwrap()
            .split_terminator(',')
            .map(first_name)
            .collect(),
        None => vec![first_name(path)],
    };
    code.split("crate::")
        .skip(1)
        .flat_map(names)
        .filter(|name| !name.is_empty())
        .collect()
}

fn check(path: &Path, module: &str, depth: usize) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            check(
                &path,
                module,
                depth + usize::from(!path.ends_with("mod.rs")),
            );
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        for named in modules_named(&fs::read_to_string(path).unwrap(), depth) {
            let is_allowed = named == module || layer(&named) > layer(module);
            assert!(is_allowed, "{} names `{named}`", path.display());
        }
    }
}

#[test]
fn imports_point_down() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&module) {
            check(&path, module, 1);
        }
    }
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let source = "use crate::{bench, bot::Bot};\nuse super::super::eval;\nlet x = crate::game::X;";
    assert_eq!(modules_named(source, 2), ["bench", "bot", "eval", "game"]);
}
