use crate::harness::{Files, Repo, expect, findings};

const TREE: Files = &[
    (
        "src/fees.py",
        "def late_fee(): ...\nLOG = 'data/run.json'\n",
    ),
    ("src/jobs/mail_job.py", ""),
    ("src/jobs/sweep_job.py", ""),
    ("src/jobs/fine_job.py", ""),
    ("docs/guide.md", ""),
    ("data/seed.sql", ""),
    ("web/chart.js", ""),
    (".gitignore", "out/\n*.log\n"),
];

#[test]
fn dead_paths_in_every_form() {
    let texts = [
        "Tax is in `src/tax.py`.",
        "Tax is in src/tax.py, beside the fees.",
        "Tax is in `src/tax.py:12`.",
        "See [the design](docs/design.md#goals).",
        "See [the guide](./guide.md).",
        "@docs/rules.md",
        "Each rate is registered in `src/tax.py`.",
        "Add new rates to `src/tax.py`.",
        "税率见src/tax.py文件。",
        "Fees are in `src/Fees.py`.",
        "Jobs match `src/*_job.py`.",
        "| Tax | `src/tax.py` |\n|---|---|\n| Rates | `src/rates.py` |",
        "- `src/tax/`: the tax rules",
        "When you touch the fees, and only then, extend the checks in `src/checks.py`.",
        "```\nsrc/\n├── fees.py\n└── tax.py\n```",
        "```mermaid\ngraph TD\n  A[\"src/\"] --> B[\"fees.py\"]\n  A --> C[\"tax.py - rates\"]\n```",
        "料金の規則は次の場所にあります。\n\n- `src/tax.py`",
    ];
    expect(true, "context/stale-path", TREE, "CLAUDE.md", &texts);
}

#[test]
fn names_that_are_not_dead_paths() {
    let texts = [
        "Start at `fees.py`, then `jobs/mail_job.py`, or `/src/fees.py`.",
        "The build writes `out/fees.js` and `src/debug.log`.",
        "The last run is in `data/run.json`.",
        "Create `src/tax.py` first.",
        "Name it after the rule, e.g. `src/tax.py`.",
        "`src/tax.py` was removed.",
        "We plan to move it to `src/tax/`.",
        "See `docs/rules.md` in that repo.",
        "Coverage comes from `coverage.py`.",
        "例如 `src/tax.py`。",
        "Put it in `src/<name>.py`, `src/[kind]/` or `path/to/file.py`.",
        "Charts: Chart.js and Node.js, on Linux/macOS.",
        "Branch as `docs/short-name`; the route is `/docs/latest`.",
        "| `├─jobs/` | background work |\n|---|---|",
        "Example: [schema](prisma/schema.prisma)",
        "See [issues](../../issues) and <https://example.com/a/b.md>, or ask @team/docs.",
        "```\nshop/\n├── src/\n│   ├── fees.py\n│   └── ...\n└── out/\n```",
        "```mermaid\ngraph TD\n  A[\"src/\"] --> B[\"mail_job.py\"]\n  A --> C[\"fees.py\"]\n```",
    ];
    expect(false, "context/stale-path", TREE, "CLAUDE.md", &texts);
}

#[test]
fn a_nested_file_resolves_in_its_own_folder() {
    expect(
        false,
        "context/stale-path",
        TREE,
        "src/jobs/AGENTS.md",
        &["See `./mail_job.py`, `../fees.py` and `../*.py`."],
    );
    expect(
        false,
        "context/stale-path",
        TREE,
        "tests/fixtures/a/AGENTS.md",
        &["See `src/tax.py`."],
    );
}

#[test]
fn history_names_the_new_place_and_overrules_doubt() {
    let repo = Repo::new(&[
        (
            "AGENTS.md",
            "Fees are in `src/fees.py`. Follow a module such as `src/tax.py`.\n",
        ),
        ("src/fees.py", "FEE = 20\n"),
        ("src/tax.py", "TAX = 1\n"),
    ]);
    repo.sh(
        "git mv src/fees.py src/charges.py; git commit -qm 'Rename the fees'; git rm -q src/tax.py",
    );
    let report = repo.json(".");
    let messages: Vec<_> = findings(&report, "context/stale-path")
        .iter()
        .map(|found| found["message"].clone())
        .collect();
    assert_eq!(
        messages,
        [
            "`src/fees.py` was moved to `src/charges.py`",
            "`src/tax.py` was deleted"
        ]
    );
}

#[test]
fn a_file_deleted_but_not_staged_is_gone() {
    let repo = Repo::ready(&[]);
    repo.sh("rm loans/fees.py");
    assert_eq!(repo.places("context/stale-path"), ["AGENTS.md:7"]);
}

#[test]
fn symbols_are_ours_only_when_the_text_or_the_layout_says_so() {
    expect(
        true,
        "context/stale-symbol",
        TREE,
        "AGENTS.md",
        &["Call `early_fee()` first.", "- Reminders (`ReminderJob`)"],
    );
    let quiet = [
        "Call `late_fee()` first.",
        "Don't use `useEffect()`.",
        "Parse with `json.loads()`.",
        "Name it like `RefundJob`.",
    ];
    expect(false, "context/stale-symbol", TREE, "AGENTS.md", &quiet);
}

#[test]
fn files_that_no_tool_reads() {
    for file in [
        "agents.md",
        ".cursor/rules/style.md",
        ".claude/skills/deploy.md",
        ".claude/agents/helper.md",
    ] {
        expect(
            true,
            "context/not-loaded",
            &[],
            file,
            &["Fees are whole pence."],
        );
    }
    expect(
        false,
        "context/not-loaded",
        &[],
        "docs/agents.md",
        &["How agents work."],
    );
    let linked = Repo::new(&[
        (
            "AGENTS.md",
            "Fees are whole pence, always and everywhere.\n",
        ),
        (".claude/CLAUDE.md", "Keep answers short in this project.\n"),
    ]);
    linked.sh("ln -s AGENTS.md CLAUDE.md");
    assert!(!linked.fires("context/not-loaded"));
}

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
fn an_instruction_is_no_absolute_claim() {
    expect(
        false,
        "context/unverified-claim",
        &[],
        "AGENTS.md",
        &[
            "Always pass the reader's id.",
            "Tests must be fully isolated.",
        ],
    );
}

#[test]
fn foreign_prose_is_skipped_by_wording_rules() {
    let report = Repo::plain(&[(
        "AGENTS.md",
        "このプロジェクトは延滞料金を計算します。テストを実行してください。\n",
    )])
    .json(".");
    assert!(findings(&report, "context/no-").is_empty());
    assert!(
        report["skipped"]
            .as_array()
            .unwrap()
            .iter()
            .any(|skipped| skipped["path"] == "AGENTS.md")
    );
}

#[test]
fn an_article_does_not_make_filler_specific() {
    expect(
        true,
        "context/filler",
        &[],
        "AGENTS.md",
        &["You are a helpful assistant.\n"],
    );
    expect(
        false,
        "context/filler",
        &[],
        "AGENTS.md",
        &["You are a helpful assistant for librarians who renew loans.\n"],
    );
}

#[test]
fn only_a_nearby_word_says_that_a_path_is_gone() {
    let others = &[("src/here.py", "")];
    expect(
        false,
        "context/stale-path",
        others,
        "AGENTS.md",
        &["See `src/fees.py`, since removed.\n"],
    );
    let far = "See `src/fees.py` to learn how the late fee is worked out and later removed.\n";
    expect(true, "context/stale-path", others, "AGENTS.md", &[far]);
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
