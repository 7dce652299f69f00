use crate::harness::Repo;

#[test]
fn a_subfolder_is_offered_its_own_command_and_sees_its_parents() {
    let repo = Repo::new(&[
        ("README.md", "Lint with `ruff check .`.\n"),
        ("unit2/Makefile", "test:\n\tpytest\n"),
        ("unit2/app.py", ""),
    ]);
    let out = repo.run("unit2 --area entry --all").out;
    assert!(
        out.contains("`make test`, run in `unit2/`") && !out.contains("entry/no-lint"),
        "{out}"
    );
}

#[test]
fn a_linters_own_settings_file_suggests_its_command() {
    let repo = Repo::new(&[
        ("README.md", "# Fees\n"),
        ("ruff.toml", "line-length = 100\n"),
        ("fees.py", "FEE = 20\n"),
    ]);
    let out = repo.run("--area entry --all").out;
    assert!(out.contains("ruff check ."), "{out}");
}
