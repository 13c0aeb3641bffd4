//! The scripts and styles, which are inside the binary.

use std::io::Write;
use std::sync::{LazyLock, OnceLock};

use base64ct::{Base64UrlUnpadded, Encoding};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::colours;

macro_rules! files {
    ($($name:literal,)*) => {
        [$(($name, include_str!(concat!("../../../web/static/", $name))),)*]
    };
}

/// Each file of `web/static`.
const FILES: &[(&str, &str)] = &files![
    "base.css",
    "board.css",
    "board.js",
    "card.js",
    "codes.js",
    "controls.js",
    "cookie.js",
    "dialogs.js",
    "dom.js",
    "icon.svg",
    "keys.js",
    "live.js",
    "loading.js",
    "moves.js",
    "pages.css",
    "pages.js",
    "play.css",
    "play.js",
    "documents.js",
    "race.js",
    "ranks.js",
    "replay.js",
    "replies.js",
    "scores.js",
    "socket.js",
    "stage.js",
    "swipes.js",
    "talk.js",
    "watch.js",
];

static COLOURS: LazyLock<String> = LazyLock::new(colours::style_sheet);

static ASSETS: LazyLock<Vec<Asset>> = LazyLock::new(|| {
    let files = FILES
        .iter()
        .copied()
        .chain([("colours.css", COLOURS.as_str())]);
    files
        .map(|(name, text)| Asset {
            name,
            text,
            gzipped: OnceLock::new(),
        })
        .collect()
});

/// One file.
pub struct Asset {
    name: &'static str,
    pub text: &'static str,
    gzipped: OnceLock<Vec<u8>>,
}

impl Asset {
    pub fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "image/svg+xml",
        }
    }

    pub fn gzipped(&self) -> &[u8] {
        self.gzipped
            .get_or_init(|| gzip(self.text.as_bytes(), Compression::best()))
    }

    /// The modules that a script imports.
    fn imports(&self) -> impl Iterator<Item = &'static str> {
        let statements = self.text.lines().filter(|line| line.starts_with("import "));
        statements.filter_map(|line| line.split_once("\"./")?.1.strip_suffix("\";"))
    }
}

pub fn asset(name: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.name == name)
}

/// A hash of all the files. It is part of their URLs, so a browser may cache
/// them forever.
pub fn assets_version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let digest = ASSETS.iter().fold(Sha256::new(), |digest, asset| {
            digest.chain_update(asset.text)
        });
        Base64UrlUnpadded::encode_string(&digest.finalize()[..6])
    });
    &VERSION
}

/// A script, and all that it imports. A page lists them, so that they are
/// fetched in parallel.
pub fn modules_of(script: &'static str) -> Vec<&'static str> {
    let mut modules = vec![script];
    let mut read = 0;
    while let Some(module) = modules.get(read).and_then(|name| asset(name)) {
        for import in module.imports() {
            if !modules.contains(&import) {
                modules.push(import);
            }
        }
        read += 1;
    }
    modules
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
    fn every_script_is_embedded_and_reached_from_a_page() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/static")).unwrap();
        let reached = ["play.js", "watch.js", "replay.js", "live.js"]
            .map(modules_of)
            .concat();
        for file in folder {
            let name = file.unwrap().file_name().into_string().unwrap();
            assert!(
                asset(&name).is_some() || name.ends_with(".d.ts"),
                "{name} has no row"
            );
            assert!(
                reached.contains(&name.as_str()) || !name.ends_with(".js"),
                "{name} is unused"
            );
        }
    }
}
