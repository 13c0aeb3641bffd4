//! The architecture, held by reading the source.

mod imports;

use imports::Crate;

/// Each module, from the bottom up, with what it may use beside the `LEAVES` listed before it.
const ARROWS: &[(&str, &[&str])] = &[
    ("clock", &[]),
    ("limit", &[]),
    ("lock", &[]),
    ("door_kind", &[]),
    ("name", &[]),
    ("metrics", &[]),
    ("secret", &[]),
    ("game", &[]),
    ("model", &["game"]),
    ("config", &["game"]),
    ("solver", &["game"]),
    ("review", &["solver", "game"]),
    ("term", &[]),
    ("ui", &["term", "review", "game"]),
    ("store", &["game"]),
    ("hub", &["store", "review", "solver", "game"]),
    ("session", &["hub", "ui", "term", "solver", "game"]),
    ("door", &["session", "hub", "ui", "term"]),
    (
        "net",
        &["door", "session", "hub", "ui", "term", "store", "game"],
    ),
    ("cli", &["net", "ui", "store", "solver", "game"]),
];
const LEAVES: &[&str] = &[
    "clock",
    "limit",
    "lock",
    "door_kind",
    "name",
    "metrics",
    "secret",
    "model",
    "config",
];
const WITHOUT_IO: &[&str] = &[
    "game",
    "solver",
    "review",
    "term",
    "door",
    "ui",
    "session",
    "hub/hall",
    "hub/leaderboard",
];

const SCAFFOLDING: &[&str] = &["internals", "rig", "testing"];

#[test]
fn imports_follow_the_arrows() {
    let source = Crate::read();
    for file in source.files.keys() {
        let Some(module) = file
            .first()
            .filter(|it| !SCAFFOLDING.contains(&it.as_str()))
        else {
            continue;
        };
        let index = ARROWS.iter().position(|arrow| arrow.0 == module);
        let index = index.unwrap_or_else(|| panic!("{module} has no row in ARROWS"));
        let lower = ARROWS[..index].iter().map(|arrow| arrow.0);
        let mut allowed: Vec<&str> = lower.filter(|it| LEAVES.contains(it)).collect();
        allowed.extend(ARROWS[index].1);
        allowed.push(module);
        for used in source.imports_of(file) {
            assert!(
                allowed.contains(&used[0].as_str()),
                "{file:?} uses {used:?}"
            );
        }
    }
}

#[test]

fn no_files_import_each_other_in_a_circle() {
    let circles = Crate::read().circles();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_parent_that_passes_a_name_on() {
    let circles = |b: &str| {
        let parent = ("top", "mod a; mod b; pub use a::A; pub use b::B;");
        Crate::of(&[parent, ("top::a", "use super::B;"), ("top::b", b)]).circles()
    };
    assert_eq!(circles("pub struct B;"), [""; 0]);
    assert_eq!(
        circles("pub struct B(crate::top::A);")[0],
        "top::a -> top::b"
    );
}

#[test]

fn a_types_methods_are_in_the_file_that_defines_it() {
    let mut strays = Vec::new();
    for (file, source) in Crate::read().files {
        let foreign = source.extends.difference(&source.types);
        strays.extend(foreign.map(|name| format!("{name} in {}", file.join("::"))));
    }
    assert!(strays.is_empty(), "{}", strays.join("\n"));
}

#[test]
fn the_core_has_no_io_and_reads_no_clock() {
    let forbidden = [
        "async ",
        "tokio::",
        "std::fs",
        "Now::read",
        "Instant::now",
        "SystemTime",
        ".elapsed()",
    ];
    let source = Crate::read();
    for module in WITHOUT_IO {
        let prefix: Vec<String> = module.split('/').map(String::from).collect();
        assert!(source.files.contains_key(&prefix), "there is no {module}");
        for (file, source) in source.files.iter().filter(|it| it.0.starts_with(&prefix)) {
            for word in forbidden {
                assert!(!source.text.contains(word), "{file:?} has {word}");
            }
        }
    }
}
