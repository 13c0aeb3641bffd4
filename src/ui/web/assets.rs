//! The scripts, styles and icons, which are inside the binary.

use std::io::Write;
use std::sync::{LazyLock, OnceLock};

use base64ct::{Base64UrlUnpadded, Encoding};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::colours;

macro_rules! files {
    ($include:ident: $($name:literal,)*) => {
        &[$(($name, $include!(concat!("../../../web/static/", $name))),)*]
    };
}

/// The scripts that a page can name. Each is served joined with the modules that it imports.
const SCRIPTS: [&str; 6] = [
    "contest.js",
    "live.js",
    "play.js",
    "replay.js",
    "watch.js",
    "worker.js",
];

const MODULES: &[(&str, &str)] = files![include_str:
    "actions.js",
    "back.js",
    "board.js",
    "card.js",
    "codes.js",
    "confetti.js",
    "contest.js",
    "controls.js",
    "cookie.js",
    "documents.js",
    "dom.js",
    "identity.js",
    "keys.js",
    "live.js",
    "loading.js",
    "messages.js",
    "moves.js",
    "panel.js",
    "play.js",
    "questions.js",
    "race.js",
    "replay.js",
    "replies.js",
    "requests.js",
    "rule.js",
    "scores.js",
    "sheet.js",
    "socket.js",
    "stage.js",
    "storage.js",
    "swipes.js",
    "talk.js",
    "watch.js",
    "worker.js",
];

/// These are joined into `style.css`, in this order.
const STYLES: &[(&str, &str)] = files![include_str:
    "base.css", "board.css", "documents.css", "pages.css", "stage.css", "card.css", "game.css",
];

const OTHER_FILES: &[(&str, &[u8])] = files![include_bytes:
    "icon.svg", "icon-192.png", "icon-512.png", "manifest.json",
];

static ASSETS: LazyLock<Vec<Asset>> = LazyLock::new(|| {
    let styles: String = STYLES.iter().map(|&(_, text)| text).collect();
    let mut assets = vec![Asset::new("style.css", styles + &colours::style_sheet())];
    assets.extend(SCRIPTS.map(|name| Asset::new(name, joined(name))));
    assets.extend(
        OTHER_FILES
            .iter()
            .map(|&(name, bytes)| Asset::new(name, bytes)),
    );
    assets
});

/// One file, as it is served.
pub struct Asset {
    name: &'static str,
    pub bytes: Vec<u8>,
    gzipped: OnceLock<Vec<u8>>,
}

impl Asset {
    fn new(name: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name,
            bytes: bytes.into(),
            gzipped: OnceLock::new(),
        }
    }

    pub fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("json") => "application/manifest+json",
            Some("png") => "image/png",
            _ => "image/svg+xml",
        }
    }

    pub fn gzipped(&self) -> &[u8] {
        self.gzipped
            .get_or_init(|| gzip(&self.bytes, Compression::best()))
    }
}

pub fn asset(name: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.name == name)
}

/// A hash of the release and all its files. It is part of their URLs, so a browser may cache them
/// forever.
pub fn assets_version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let release = Sha256::new().chain_update(env!("CARGO_PKG_VERSION"));
        let digest = ASSETS
            .iter()
            .fold(release, |digest, asset| digest.chain_update(&asset.bytes));
        Base64UrlUnpadded::encode_string(&digest.finalize()[..6])
    });
    &VERSION
}

/// A script and all that it imports, as one module, so that a page needs one request for it.
///
/// That works if each import is on one line, and no two of the modules have a top-level name in
/// common. A browser refuses the script otherwise, so any test of its page fails.
fn joined(script: &'static str) -> String {
    let mut modules = Vec::new();
    add_with_imports(script, &mut modules);
    let lines = modules
        .iter()
        .flat_map(|(_, text)| text.split_inclusive('\n'));
    lines.filter(|line| imported_by(line).is_none()).collect()
}

/// Adds a module after those that it imports.
fn add_with_imports(name: &str, modules: &mut Vec<(&'static str, &'static str)>) {
    let module = MODULES.iter().find(|module| module.0 == name);
    if let Some(&module) = module.filter(|module| !modules.contains(module)) {
        for import in module.1.lines().filter_map(imported_by) {
            add_with_imports(import, modules);
        }
        modules.push(module);
    }
}

fn imported_by(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("import ")?.split_once("\"./")?;
    rest.trim_end().strip_suffix("\";")
}

pub fn gzip(bytes: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    // Writing to a vector cannot fail.
    let _ = encoder.write_all(bytes);
    encoder.finish().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_embedded_and_reached_from_a_page() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/static")).unwrap();
        let mut reached = STYLES.to_vec();
        for script in SCRIPTS {
            add_with_imports(script, &mut reached);
        }
        for file in folder {
            let name = file.unwrap().file_name().into_string().unwrap();
            let is_served = asset(&name).is_some() || reached.iter().any(|it| it.0 == name);
            assert!(is_served || name.ends_with(".d.ts"), "{name} is unused");
        }
    }
}
