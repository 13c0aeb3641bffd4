use super::text_file::decode;
use super::*;

const SAMPLE: &str = include_str!("../../config/tilehall.toml");

#[test]
fn the_sample_file_shows_the_defaults() {
    assert_eq!(Config::parse(SAMPLE), Ok(Config::default()));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "motd = \"grüß dich\"\n[limits]\nconnections = 7\n";
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saved = [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in saved {
        let config = Config::parse(&decode(&bytes).unwrap()).unwrap();
        assert_eq!(
            (config.motd.as_str(), config.limits.connections),
            ("grüß dich", 7)
        );
    }
    assert_eq!(decode(b"motd = \"gr\xfc\xdf\""), None);
}

#[test]
fn a_wrong_setting_is_named() {
    let table = [
        ("colour = 1", "colour"),
        ("listen = \"nowhere\"", "listen"),
        ("listen = 70000", "listen"),
        ("listen = \"\"", "listen"),
        ("metrics = true", "metrics"),
        ("chat = \"some\"", "chat"),
        ("data = \"\"", "data"),
        ("denied_words = [\"\"]", "denied_words"),
        (
            "trusted_proxies = [\n\"10.0.0.0/8\",\n\"10.0.0.0/33\"]",
            "trusted_proxies",
        ),
        ("[limits]\nconnections = -1", "limits.connections"),
        ("[limits]\nidle = 1", "idle"),
        ("[race]\ngoal = 500", "race.goal"),
        ("[race]\nseconds = 0", "race.seconds"),
        ("motd = \"\"\nmotd = unquoted", "line 2"),
    ];
    for (text, named) in table {
        let error = Config::parse(text).unwrap_err();
        assert!(
            error.contains(named) && !error.contains('\n'),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_long_wrong_line_is_quoted_only_in_part() {
    let long = "ü".repeat(450_000);
    let table = [
        (format!("motd = {long}"), "line 1"),
        (format!("\n\"{long}\" = 1"), "unknown field"),
        (format!("chat = \"{long}\""), "expected one of"),
        (format!("trusted_proxies = [\"{long}\"]"), "not an address"),
        (format!("motd = \"{long}\""), "holds 200 characters"),
    ];
    for (text, named) in table {
        let error = Config::parse(&text).unwrap_err();
        assert!(error.chars().count() < 600, "{named}");
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn mapped_addresses_are_unwrapped_and_a_slash_64_is_one_address() {
    let of = |address: &str| Network::of(address.parse().unwrap());
    assert_eq!(of("::ffff:192.0.2.7").to_string(), "192.0.2.7/32");
    assert_eq!(of("2001:db8::1"), of("2001:db8::ffff:2"));
    assert_ne!(of("2001:db8::1"), of("2001:db8:0:1::1"));
    assert_eq!(
        "::ffff:192.0.2.7/120"
            .parse::<Network>()
            .unwrap()
            .to_string(),
        "192.0.2.0/24"
    );
}
