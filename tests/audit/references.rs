use crate::harness::{Repo, findings};

#[test]
fn nested_files_alone_are_a_warning_and_earn_nothing() {
    let report = Repo::plain(&[(
        "web/AGENTS.md",
        "Draws the readers' pages in the browser.\n",
    )])
    .json(".");
    assert_eq!(
        (
            &findings(&report, "context/missing")[0]["severity"],
            &report["areas"][1]["score"]
        ),
        (&"warning".into(), &0.into())
    );
}

#[test]
fn the_cut_off_is_reported_where_it_falls() {
    let repo = Repo::plain(&[("AGENTS.md", &format!("{}\n", "x".repeat(1023)).repeat(40))]);
    assert_eq!(repo.places("context/too-long"), ["AGENTS.md:33"]);
}

#[test]
fn the_newest_move_wins_in_a_long_history() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Fees are in `src/fees.py`.\n"),
        ("src/fees.py", "old = 1\n"),
    ]);
    repo.sh("git mv src/fees.py src/first.py; git commit -qm Move
        for n in $(seq 150); do git commit -q --allow-empty -m Wait; done");
    let message = || repo.json(".")["findings"][0]["message"].clone();
    assert_eq!(message(), "`src/fees.py` was moved to `src/first.py`");
    repo.sh("echo 'new = 2' > src/fees.py; git add .; git commit -qm Add; git mv src/fees.py src/last.py; git commit -qm Move");
    assert_eq!(message(), "`src/fees.py` was moved to `src/last.py`");
}
