//! The architecture, held by reading the imports.

use std::path::{Path, PathBuf};

/// Each module, from the bottom up, with what it may use beside the `LEAVES` listed before it.
const ARROWS: &[(&str, &[&str])] = &[
    ("clock", &[]),
    ("limit", &[]),
    ("name", &[]),
    ("metrics", &[]),
    ("secret", &[]),
    ("game", &[]),
    ("model", &["game"]),
    ("config", &[]),
    ("solver", &["game"]),
    ("term", &[]),
    ("wire", &["term"]),
    ("ui", &["term", "game"]),
    ("store", &["game"]),
    ("hub", &["store", "solver", "game"]),
    ("session", &["hub", "ui", "wire", "term", "solver", "game"]),
    ("net", &["session", "hub", "ui", "wire", "store", "game"]),
    ("cli", &["net", "store", "solver", "game"]),
];
const LEAVES: &[&str] = &[
    "clock", "limit", "name", "metrics", "secret", "model", "config",
];
const WITHOUT_IO: &[&str] = &[
    "game",
    "solver",
    "term",
    "wire",
    "ui",
    "session",
    "hub/hall",
    "hub/leaderboard",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect(),
        Err(_) => Some(path.with_extension("rs"))
            .into_iter()
            .filter(|file| file.is_file())
            .collect(),
    }
}

/// A module's files, without their tests.
fn sources(module: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_test = |file: &PathBuf| {
        file.strip_prefix(&root)
            .unwrap()
            .to_string_lossy()
            .contains("tests")
    };
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        (
            file,
            text.split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .to_owned(),
        )
    };
    let sources: Vec<_> = files(&root.join(module))
        .into_iter()
        .filter(|file| !is_test(file))
        .map(read)
        .collect();
    assert!(!sources.is_empty(), "{module}");
    sources
}

#[test]
fn imports_follow_the_arrows() {
    for (index, (module, allowed)) in ARROWS.iter().enumerate() {
        let is_lower_leaf = |name: &str| {
            LEAVES.contains(&name) && ARROWS[..index].iter().any(|lower| lower.0 == name)
        };
        for (file, text) in sources(module) {
            for path in text.split("crate::").skip(1) {
                let group = path
                    .strip_prefix('{')
                    .and_then(|group| group.split('}').next());
                for item in group
                    .unwrap_or(path.lines().next().unwrap().split(',').next().unwrap())
                    .split(',')
                {
                    let used = item
                        .trim()
                        .split(|it: char| !it.is_alphanumeric())
                        .next()
                        .unwrap();
                    assert!(
                        used == *module || allowed.contains(&used) || is_lower_leaf(used),
                        "{} uses {used}",
                        file.display()
                    );
                }
            }
        }
    }
}

#[test]
fn every_module_has_its_arrows() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("src")
        .read_dir()
        .unwrap()
    {
        let name = entry
            .unwrap()
            .path()
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .into_owned();
        let is_scaffolding = ["main", "lib", "internals", "rig", "testing"].contains(&&*name);
        assert!(
            is_scaffolding || ARROWS.iter().any(|arrow| arrow.0 == name),
            "{name}"
        );
    }
}

#[test]
fn the_core_has_no_io_and_reads_no_clock() {
    for (file, text) in WITHOUT_IO.iter().flat_map(|module| sources(module)) {
        for word in [
            "async ",
            "tokio::",
            "std::fs",
            "Now::read",
            "Instant::now",
            "SystemTime",
            ".elapsed()",
        ] {
            assert!(!text.contains(word), "{} has {word}", file.display());
        }
    }
}
