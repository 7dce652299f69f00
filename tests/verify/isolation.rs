use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::shop::{HAS_SANDBOX, RUN_TESTS, Shop, Verdict};

const TEST_ONLY: &str = "--only commands --job test";

fn running(script: &str) -> Shop {
    let shop = Shop::with_recipe(&format!("sh step.sh\n\t{RUN_TESTS}"));
    shop.write("step.sh", script);
    shop
}

#[test]
fn the_checkout_can_be_neither_read_nor_written() {
    if !*HAS_SANDBOX {
        return;
    }
    let shop = running("");
    let root = shop.root().display().to_string();
    shop.write(
        "step.sh",
        &format!("touch '{root}/escaped'; ! cat '{root}/shop.py'"),
    );
    shop.verify(TEST_ONLY).assert_clean();
    assert!(!shop.root().join("escaped").exists());
}

#[test]
fn the_network_is_closed_unless_the_flag_opens_it() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let shop = running(&format!(
        "python3 -c \"import socket; socket.create_connection(('127.0.0.1', {port}))\""
    ));
    let verdict = shop.verify(TEST_ONLY);
    // An old kernel's Landlock, and macOS, leave loopback open.
    if verdict.stderr.contains("sandbox: bubblewrap") {
        verdict.assert_skipped("could not be judged");
        assert!(listener.accept().is_err());
    }
    shop.verify(&format!("{TEST_ONLY} --allow-network"))
        .assert_clean();
    assert!(listener.accept().is_ok());
}

#[test]
fn registry_settings_are_passed_on_and_credentials_are_not() {
    let shop = running(
        "test -z \"$SHOP_TOKEN\" && test \"$PIP_INDEX_URL\" = https://mirror.invalid/simple",
    );
    let mut command = shop.command(TEST_ONLY);
    command
        .env("SHOP_TOKEN", "dummy")
        .env("PIP_INDEX_URL", "https://me:dummy@mirror.invalid/simple");
    Verdict::of(command.output().unwrap()).assert_clean();
}

#[test]
fn the_repository_cannot_switch_the_sandbox_off() {
    let shop = Shop::new();
    shop.write("repo-audit.toml", "no-sandbox = true\n");
    assert_eq!(
        Verdict::of(shop.bare_command(TEST_ONLY).output().unwrap()).status,
        2
    );
}

#[test]
fn no_folder_is_left_behind_not_even_a_read_only_one() {
    let shop = running("mkdir -p out/locked/inner; chmod 500 out/locked");
    shop.verify(TEST_ONLY).assert_clean();
    assert_eq!(shop.temp().read_dir().unwrap().count(), 0);
}

#[test]
fn ctrl_c_stops_the_command_and_removes_the_copy() {
    let shop = running("");
    let pipe = shop.beside("pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    shop.write(
        "step.sh",
        &format!(
            "exec > '{}'; sleep 600 & echo started; wait",
            pipe.display()
        ),
    );
    let mut command = shop.bare_command(&format!("{TEST_ONLY} --no-sandbox"));
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(std::fs::File::open(pipe).unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    let verdict = Verdict::of(child.wait_with_output().unwrap());
    assert_eq!(
        (verdict.status, verdict.stderr.lines().last()),
        (2, Some("repo-audit: interrupted"))
    );
    // The pipe ends only once `sleep` is gone.
    assert!(lines.next().is_none());
    assert_eq!(shop.temp().read_dir().unwrap().count(), 0);
}

#[test]
fn a_command_that_runs_out_of_time_is_asked_to_stop_before_it_is_killed() {
    let shop = running("trap 'echo error: gave up; exit' TERM; sleep 600 & wait");
    let mut command = shop.bare_command(&format!("{TEST_ONLY} --timeout 1 --no-sandbox"));
    Verdict::of(command.output().unwrap()).assert_only("entry/command-fails", "gave up");
}

#[test]
fn a_relative_folder_on_the_path_lends_no_program() {
    let shop = running("");
    let mark = shop.beside("started");
    shop.write(
        "bin/bwrap",
        &format!("#!/bin/sh\n: > '{}'\n", mark.display()),
    );
    shop.write("repo-audit.toml", "[commands]\ntest = 'shop-check'\n");
    shop.write("bin/shop-check", "#!/bin/sh\n");
    let mut command = shop.command(TEST_ONLY);
    command.env("PATH", format!("bin:{}", std::env::var("PATH").unwrap()));
    Verdict::of(command.output().unwrap()).assert_skipped("`shop-check` is not on this machine");
    assert!(!mark.exists());
}

#[test]
fn landlock_takes_over_from_a_broken_bubblewrap_and_says_what_it_leaves_open() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let settings = format!("[commands]\ntest = ': > /dev/tcp/127.0.0.1/{port}'\n");
    let shop = Shop::giving("", &[("repo-audit.toml", &settings)]);
    let said = shop.verify_with("bwrap", "exit 1", TEST_ONLY).stderr;
    assert!(!said.contains("sandbox: bubblewrap"), "{said}");
    if let Some(line) = said.lines().find(|line| line.contains("sandbox: Landlock")) {
        assert_eq!(listener.accept().is_ok(), line.contains("TCP"), "{line}");
        shop.verify_with("bwrap", "exit 1", &format!("{TEST_ONLY} --allow-network"))
            .assert_clean();
    }
}

#[test]
fn bubblewrap_is_used_where_it_works() {
    let works = std::process::Command::new("bwrap")
        .args("--unshare-all --ro-bind / / --proc /proc --dev /dev true".split(' '))
        .output()
        .is_ok_and(|output| output.status.success());
    let said = Shop::with_recipe("cat README.md").verify(TEST_ONLY).stderr;
    assert_eq!(said.contains("sandbox: bubblewrap"), works, "{said}");
}
