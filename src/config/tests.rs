use super::*;

const SAMPLE: &str = include_str!("../../config/tilehall.toml");

#[test]
fn the_sample_file_shows_the_defaults() {
    assert_eq!(Config::parse(SAMPLE), Ok(Config::default()));
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Config, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let source = Source {
        file: Some(file.path().into()),
        ..Source::default()
    };
    source.load().map_err(|error| error.to_string())
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = "motd = \"\"\"\ngrüß\ndich\"\"\"\n[limits]\nconnections = 7\n";
    let config = load(text).unwrap();
    assert_eq!(config.limits.connections, 7);
    assert_eq!(load(format!("\u{feff}{text}")).as_ref(), Ok(&config));
    assert_eq!(load(text.replace('\n', "\r\n")), Ok(config));
}

#[test]
fn a_file_that_cannot_be_read_as_toml_is_refused_with_the_cause() {
    let utf16 = "\u{feff}motd = \"\"".encode_utf16();
    let table = [
        (utf16.flat_map(u16::to_le_bytes).collect(), "UTF-8"),
        (b"motd = \"gr\xfc\xdf\"".to_vec(), "UTF-8"),
        (SAMPLE.replace('\n', "\r").into(), "carriage return"),
        (vec![b'#'; 2 << 20], "larger than 1 MiB"),
    ];
    for (bytes, cause) in table {
        let error = load(bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert!(!error.contains(char::is_control), "{error:?}");
    }
}

#[test]
fn a_wrong_setting_is_named() {
    let table = [
        ("colour = 1", "colour"),
        ("domain = \"https://example.org\"", "no https://"),
        ("domain = \"*.example.org\"", "domain"),
        ("domain = \"192.0.2.1\"", "domain"),
        ("domain = \"../example\"", "domain"),
        ("domain = \"bücher.example\"", "xn--"),
        ("acme_directory = \"http://example.org\"", "acme_directory"),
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
        ("[limits]\ndomain = \"a.org\"", "before the first [section]"),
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
        (format!("motd = \"{long}\""), "at most 200 characters"),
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

#[test]
fn a_domain_is_the_whole_set_up_for_https() {
    let config = load("domain = \"2048.Example.org.\"").unwrap();
    assert_eq!(
        config.public_url().unwrap().to_string(),
        "https://2048.example.org"
    );
    assert_eq!(config.web_address().unwrap().to_string(), "[::]:443");
    let redirects: Vec<_> = config
        .redirect_addresses()
        .iter()
        .map(|it| it.port())
        .collect();
    assert_eq!(
        (redirects, config.encryption_warning()),
        (vec![80, 4380], None)
    );
    let error = load("domain = \"example.org\"\nweb = \"off\"").unwrap_err();
    assert!(error.contains("web is \"off\""), "{error}");
}

#[test]
fn only_a_public_door_without_encryption_is_warned_of() {
    let warns = |text| load(text).unwrap().encryption_warning().is_some();
    let settings = [
        "",
        "web = \"192.0.2.1:80\"",
        "web = \"[::1]:80\"",
        "web = \"off\"",
        "listen = \"127.0.0.1:1\"",
    ];
    assert_eq!(settings.map(warns), [true, true, false, false, false]);
}
