//! What a command is given of the user's own home folder, which is a made-up one here.

use crate::shop::{Shop, Verdict};

/// `check` must pass as the test command.
#[track_caller]
fn assert_holds(home: &[(&str, &str)], jobs: &str, check: &str) {
    let settings = "[commands]\ntest = 'sh -ex check.sh'\n";
    let shop = Shop::giving("", &[("repo-audit.toml", settings), ("check.sh", check)]);
    home.iter()
        .for_each(|(path, text)| shop.write(&format!("../home/{path}"), text));
    let mut command = shop.command(&format!("--only commands --job {jobs}"));
    command
        .env("HOME", shop.beside("home"))
        .env("PIP_CONFIG_FILE", shop.beside("home/moved.conf"));
    Verdict::of(command.output().unwrap()).assert_clean();
}

#[test]
fn registry_settings_come_without_their_logins_and_other_files_not_at_all() {
    assert_holds(
        &[
            (
                "moved.conf",
                "index-url = https://me:dummy@mirror.invalid\npassword = dummy\n",
            ),
            (
                ".cargo/config",
                "a = { token = 'dummy' }\nretry = 2\ntarget-dir = 'elsewhere'\n",
            ),
            ("notes.txt", "private\n"),
        ],
        "test",
        "test \"$(cat ~/.config/pip/pip.conf)\" = 'index-url = https://mirror.invalid'\n\
         test \"$(cat ~/.cargo/config)\" = 'retry = 2'\n\
         test ! -e ~/notes.txt\n\
         test -z \"$PIP_CONFIG_FILE\"\n",
    );
}

#[test]
fn downloaded_packages_are_lent_only_if_the_install_is_left_out() {
    let home = [(".m2/repository/left.jar", "")];
    assert_holds(&home, "test", "test -e ~/.m2/repository/left.jar");
    assert_holds(&home, "install,test", "test ! -e ~/.m2/repository/left.jar");
}

#[test]
fn the_projects_environment_is_on_the_path_only_if_the_docs_activate_it() {
    let files = [
        ("repo-audit.toml", "[commands]\ntest = 'shop-check'\n"),
        (".venv/bin/shop-check", "#!/bin/sh\n"),
    ];
    let verdict = |docs: &str| Shop::giving(docs, &files).verify("--only commands --job test");
    verdict("source .venv/bin/activate").assert_clean();
    verdict("").assert_skipped("`shop-check` is not on this machine");
}
