//! What a command is given of the user's own home folder, which is a made-up one here.

use crate::shop::{HAS_SANDBOX, Shop, Verdict};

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

#[test]
fn a_setting_that_holds_a_token_under_any_name_is_left_out() {
    let token = format!("ghp_{}", "Zq3mK8vT1xR7".repeat(3));
    let settings =
        format!("note={token}\nuser-agent={{shop}}\nregistry=https://mirror.invalid/auth\n");
    assert_holds(
        &[(".npmrc", &settings)],
        "test",
        "grep -q user-agent ~/.npmrc; grep -q registry ~/.npmrc; test $(wc -l < ~/.npmrc) = 2",
    );
}

#[test]
fn a_version_manager_is_found_only_where_it_is_installed() {
    assert_holds(
        &[(".rbenv/version", "3.3\n")],
        "test",
        "cat \"$RBENV_ROOT/version\"; test -z \"$VOLTA_HOME\"; test ! -L ~/.m2/repository",
    );
}

#[test]
fn a_program_on_the_path_reaches_its_toolchain_through_links() {
    let shop = Shop::giving(
        "",
        &[("repo-audit.toml", "[commands]\ntest = 'shop-check'\n")],
    );
    let tools = shop.beside("tools");
    let script = format!("#!/bin/sh\ncat '{}/lib/rates'\n", tools.display());
    shop.write("../tools/bin/check", &script);
    shop.write("../tools/lib/rates", "20\n");
    std::fs::create_dir(shop.beside("bin")).unwrap();
    std::os::unix::fs::symlink("../tools/bin/check", shop.beside("bin/shop-check")).unwrap();
    shop.verify_on_a_bare_machine("--only commands --job test")
        .assert_clean();
}

#[test]
fn tools_are_told_to_stay_offline_only_where_the_network_is_withheld() {
    let check = "test \"$UV_OFFLINE $PIP_NO_INDEX\" =";
    for (install, more, expected) in [
        ("true", "", "1 "),
        ("mkdir -p ~/.wheels", "", "1 1"),
        ("mkdir -p ~/.wheels", " --allow-network", " "),
    ] {
        let expected = if *HAS_SANDBOX { expected } else { " " };
        let settings = format!(
            "[commands]\ninstall = '{install}; {check} \" \"'\ntest = '{check} \"{expected}\"'\n"
        );
        let shop = Shop::giving("", &[("repo-audit.toml", &settings)]);
        let mut command = shop.command(&format!("--only commands --job install,test{more}"));
        command.env_remove("UV_OFFLINE").env_remove("PIP_NO_INDEX");
        Verdict::of(command.output().unwrap()).assert_clean();
    }
}

#[test]
fn commands_run_in_bash_where_there_is_one() {
    let settings = "[commands]\ntest = 'test -n \"$BASH_VERSION\"'\n";
    let verdict =
        Shop::giving("", &[("repo-audit.toml", settings)]).verify("--only commands --job test");
    assert_eq!(
        verdict.status == 0,
        std::path::Path::new("/bin/bash").exists()
    );
}

#[test]
fn a_folder_of_programs_lends_nothing_beside_it_unless_it_is_a_bin() {
    let shop = Shop::giving(
        "",
        &[("repo-audit.toml", "[commands]\ntest = 'shop-check'\n")],
    );
    let (work, notes) = (shop.beside("work"), ["lib/notes.txt", "drafts/notes.txt"]);
    let is_seen = notes.map(|file| format!("test -e '{}'", work.join(file).display()));
    shop.write(
        "../work/drafts/check",
        &format!("#!/bin/sh\n! {{ {}; }}\n", is_seen.join(" || ")),
    );
    for file in notes {
        shop.write(&format!("../work/{file}"), "private\n");
    }
    std::fs::create_dir(work.join("links")).unwrap();
    std::os::unix::fs::symlink(work.join("drafts/check"), work.join("links/shop-check")).unwrap();
    let path = format!(
        "{}/links:{}",
        work.display(),
        std::env::var("PATH").unwrap()
    );
    let output = shop
        .command("--only commands --job test")
        .env("PATH", path)
        .output();
    let verdict = Verdict::of(output.unwrap());
    // Landlock keeps a file from being read, not from being seen.
    if verdict.stderr.contains("sandbox: bubblewrap") {
        verdict.assert_clean();
    }
}
