//! Flags, the environment, settings and exit codes.

use std::fs::File;
use std::process::Stdio;

use crate::harness::{Bot, Server, assert_has, connect_to, output_of, program};

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let server = Server::stopped("data = \"from-file\"");
    let store = |variables: &[(&str, &str)], arguments: &[&str]| {
        let mut command = program();
        let output = output_of(
            command
                .current_dir(&server.folder)
                .envs(variables.iter().copied())
                .args(arguments),
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let (file, data) = (
        ("TILEHALL_CONFIG", "settings.toml"),
        ("TILEHALL_DATA", "from-environment"),
    );
    assert_has(store(&[], &["check"]), "tilehall-data/");
    assert_has(store(&[file], &["check"]), "from-file/");
    assert_has(store(&[file, data], &["check"]), "from-environment/");
    assert_has(
        store(&[file, data], &["--data", "from-flag", "check"]),
        "from-flag/",
    );
    assert_has(store(&[file, data], &["check", "--no-data"]), "--no-data");
    assert_eq!(
        std::fs::read_dir(&server.folder).unwrap().count(),
        1,
        "check changes nothing"
    );
}

#[test]
fn a_tilde_is_the_home_folder() {
    let mut server = Server::stopped("data = \"~/tiles\"");
    let home = server.path("home");
    let run = |server: &Server, arguments: &str| {
        let mut command = server.command();
        let output = output_of(command.env("HOME", &home).args(arguments.split(' ')));
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    server.launch(|command| {
        command.env("HOME", &home);
    });
    assert_has(run(&server, "admin who"), "0 online");
    assert!(home.join("tiles/tilehall.db").exists() && !server.path("~").exists());
    server.stop(rustix::process::Signal::TERM);
    assert_has(run(&server, "--data ~ada/tiles check"), "data: ~NAME");

    std::fs::rename(&home, server.path("~")).unwrap();
    assert_has(run(&server, "check"), "home/tiles/tilehall.db: not made");
    assert_has(run(&server, "--data ./~/tiles check"), "tilehall.db: ok");
}

#[test]
fn a_bare_port_serves_both_families() {
    let mut server = Server::stopped("");
    let mut command = program();
    command
        .args(["serve", "--no-data"])
        .env("TILEHALL_LISTEN", "0");
    server.spawn(command);
    server.bot().ok("/top");
    if std::net::TcpListener::bind("[::1]:0").is_ok() {
        Bot::over(connect_to(("::1", server.address.port()))).ok("/top");
    }
}

#[test]
fn each_failure_is_one_message_that_names_its_cause() {
    let server = Server::start();
    std::fs::write(
        server.path("wrong.toml"),
        "\u{feff}[limits]\r\nconections = 5\r\n",
    )
    .unwrap();
    let in_use = format!("--no-data --listen {}", server.address);
    let table = [
        (&*in_use, 1, "in use"),
        (
            "--data settings.toml --listen 127.0.0.1:0",
            1,
            "settings.toml",
        ),
        ("--config wrong.toml", 2, "conections"),
        ("check --config missing.toml", 2, "missing.toml"),
        ("--listen 99999", 2, "--listen"),
        ("--port 5", 2, "--port"),
        ("simulate --game chess", 2, "chess"),
        ("--no-data admin status", 2, "no admin socket"),
    ];
    for (arguments, code, cause) in table {
        let output = output_of(
            program()
                .current_dir(&server.folder)
                .args(arguments.split(' ')),
        );
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments}: {message}");
        assert_has(message.lines().next().unwrap(), cause);
    }
}

#[test]
fn a_closed_output_is_no_failure_but_a_full_one_is() {
    let exit_code = |output: Stdio| {
        let mut command = program();
        command.args("simulate --strategy random --games 1".split(' '));
        command.stdout(output).status().unwrap().code()
    };
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(exit_code(closed.into()), Some(0));
    // Only Linux has this device.
    if let Ok(full) = File::options().write(true).open("/dev/full") {
        assert_eq!(exit_code(full.into()), Some(1));
    }
}

#[test]
fn simulate_gives_one_result_for_one_seed_on_any_number_of_cores() {
    let run = |threads: &str| {
        let arguments =
            "simulate --game threes --strategy random --games 2000 --seed 1 --json".split(' ');
        let output = output_of(program().args(arguments).env("RAYON_NUM_THREADS", threads));
        let mut report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(report["cpu_ms_per_move"].take().is_number());
        report
    };
    let report = run("1");
    assert_eq!(report, run("3"));
    assert!(
        (267.0..305.0).contains(&report["mean_score"].as_f64().unwrap()),
        "{report}"
    );
}
