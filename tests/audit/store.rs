//! What is read from git's files is what git itself says.

use std::fmt::Write;

use proptest::prelude::*;
use repo_audit::sys::git::{Change, Git, Id, Store, Touch, Unread};

use crate::harness::Repo;
use crate::properties::config;

/// Among them are a file and a folder of one name, and names that sort round a folder's `/`.
const PATHS: [&str; 9] = [
    "a", "a/b", "a/c/d", "a.txt", "a0", "b/x", "b/y", "页.md", "z",
];
const MODES: [&str; 4] = ["100644", "100644", "100755", "120000"];

#[derive(Clone, Debug)]
struct Step {
    parents: Vec<prop::sample::Index>,
    /// Clocks disagree, and many commits share a second.
    skew: usize,
    /// A path with its new mode and content, or with none if it is deleted.
    edits: Vec<(&'static str, Option<(&'static str, u8)>)>,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let version = (prop::sample::select(&MODES[..]), 0..4_u8);
    let edit = (prop::sample::select(&PATHS[..]), prop::option::of(version));
    let parents = prop::collection::vec(any::<prop::sample::Index>(), 0..3);
    let step = (parents, 0..6_usize, prop::collection::vec(edit, 0..4));
    let step = step.prop_map(|(parents, skew, edits)| Step {
        parents,
        skew,
        edits,
    });
    prop::collection::vec(step, 1..90)
}

fn imported(steps: &[Step], hash: &str) -> Repo {
    let mut stream = String::new();
    for (number, step) in (1_usize..).zip(steps) {
        let (time, message) = (
            1_000 + number / 2 + step.skew,
            ["Fix\n", "Fix\nit \n\nWhy.\n"][number % 2],
        );
        let name = "n".repeat(1 + 60 * step.skew);
        write!(
            stream,
            "commit refs/heads/main\nmark :{number}\ncommitter {name} <a@b.invalid> {time} +0000\n"
        )
        .unwrap();
        write!(stream, "data {}\n{message}", message.len()).unwrap();
        // The last parent is always the commit before, so that every commit can be reached.
        let others = step
            .parents
            .iter()
            .skip(1)
            .chain(step.parents.first().filter(|_| number % 7 == 0));
        let mut parents = Vec::from_iter(
            others
                .filter(|_| number > 2)
                .map(|index| 1 + index.index(number - 2)),
        );
        parents.dedup();
        parents.extend((number > 1).then(|| number - 1));
        for (rank, parent) in parents.iter().enumerate() {
            writeln!(
                stream,
                "{} :{parent}",
                if rank == 0 { "from" } else { "merge" }
            )
            .unwrap();
        }
        for (path, version) in &step.edits {
            match version {
                Some((mode, kind)) => {
                    let text = format!("{}{kind}\n", "a shared line\n".repeat(20));
                    write!(
                        stream,
                        "M {mode} inline {path}\ndata {}\n{text}",
                        text.len()
                    )
                    .unwrap();
                }
                None => writeln!(stream, "D {path}").unwrap(),
            }
        }
    }
    let repo = Repo::plain(&[("stream", &stream)]);
    repo.sh(&format!(
        "git init -qb main --object-format={hash}; git fast-import --quiet < stream; rm stream"
    ));
    repo
}

fn opened(repo: &Repo) -> (Git, Store, Id) {
    let git = Git::discover(&repo.root).unwrap();
    let store = git.store().unwrap();
    let head = store.head.unwrap();
    (git, store, head)
}

/// A commit, a path and the content that it was given.
fn logged(repo: &Repo, options: &[&str]) -> Vec<(String, String, String)> {
    let command = [
        "-c",
        "core.quotePath=false",
        "log",
        "--raw",
        "--root",
        "--no-abbrev",
        "--no-renames",
        "--format=%H",
    ];
    let (mut commit, mut all) = (String::new(), Vec::new());
    for line in repo.git(&[&command, options].concat()).lines() {
        match line.split_once('\t') {
            Some((details, path)) => {
                let new = details
                    .split(' ')
                    .nth(3)
                    .filter(|_| !details.ends_with('D'));
                all.push((
                    commit.clone(),
                    path.to_owned(),
                    new.unwrap_or("").to_owned(),
                ));
            }
            None if !line.is_empty() => commit = line.to_owned(),
            None => {}
        }
    }
    all
}

fn as_logged(touches: impl IntoIterator<Item = Touch>) -> Vec<(String, String, String)> {
    let each = touches.into_iter();
    each.map(|touch| {
        (
            touch.commit.to_string(),
            touch.path,
            touch.new.map_or(String::new(), |id| id.to_string()),
        )
    })
    .collect()
}

const PACKINGS: [&str; 4] = [
    "for pack in $(find .git/objects -name '*.pack'); do mv $pack ../pack; rm ${pack%pack}*; git unpack-objects -q < ../pack; done",
    "git repack -adfq",
    "git -c repack.useDeltaBaseOffset=false repack -adfq",
    "git gc -q; mv .git ../origin; git clone -qns ../origin .",
];

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 60, ..config(16) })]

    #[test]
    fn history_reads_as_in_git_log(
        steps in steps(),
        paths in prop::sample::subsequence(&["a", "a/c", "a0", "b", "b/y", "页.md"], 1..3),
        hash in prop::sample::select(&["sha1", "sha256"][..]),
        packing in prop::sample::select(&PACKINGS[..]),
    ) {
        let repo = imported(&steps, hash);
        repo.sh(packing);
        let (_, store, head) = opened(&repo);
        let trail = store.trail(head, &Vec::from_iter(paths.iter().map(|&path| path.to_owned()))).unwrap();
        let trail: Vec<Touch> = trail.map(Result::unwrap).collect();
        for blob in trail.iter().filter_map(|touch| touch.new).take(4) {
            let content = repo.git(&["cat-file", "blob", &blob.to_string()]);
            prop_assert_eq!(&**store.read(blob, content.len()).unwrap(), content.as_bytes());
            prop_assert_eq!(store.read(blob, content.len() - 1), Err(Unread::TooLarge));
        }
        prop_assert_eq!(as_logged(trail), logged(&repo, &[&["--"], &paths[..]].concat()));
        prop_assert_eq!(as_logged(store.deletions(head).unwrap()), logged(&repo, &["--diff-filter=D"]));
        let said = store.log(head, 20).unwrap().into_iter().map(|commit| {
            let body = if commit.has_body { "Why.\n" } else { "" };
            format!("{}|{}|{body}\n", commit.author, commit.subject)
        });
        prop_assert_eq!(said.collect::<String>(), repo.git(&["log", "-20", "--no-merges", "--format=%an <%ae>|%s|%b"]));
    }
}

#[test]
fn renames_are_those_that_git_finds() {
    let text = "one line of many\n".repeat(30);
    let repo = Repo::new(&[("a.py", &text), ("b.py", "b\n"), ("c.py", "c\n")]);
    for (script, expected) in [
        ("git mv b.py d.py; git rm -q c.py", "D c.py, R b.py d.py"),
        ("git mv d.py e.py; echo f > f.py", "R d.py e.py, A f.py"),
        ("git mv a.py g.py; echo more >> g.py", "R a.py g.py"),
        ("cp e.py h.py; git mv e.py i.py", "R e.py h.py, A i.py"),
    ] {
        repo.sh(&format!("{script}; git add -A; git commit -qm Move"));
        let (git, store, head) = opened(&repo);
        let shown = |change: Change| {
            let from = change.renamed_from.map_or(String::new(), |from| from + " ");
            format!("{} {from}{}", change.status, change.path)
        };
        let changes = store.renames_in(&git, head).unwrap().into_iter();
        assert_eq!(Vec::from_iter(changes.map(shown)).join(", "), expected);
    }
}

/// A repository whose AGENTS.md names a file that a later commit moved.
fn with_a_moved_file() -> Repo {
    let repo = Repo::ready(&[("loans/tax.py", "RATE = 1\n"), ("web/app.py", "PORT = 1\n")]);
    repo.sh("echo '\nTax is in `loans/tax.py`.' >> AGENTS.md; git commit -qam 'Say where tax is'");
    repo.sh("git mv loans/tax.py loans/duty.py; git commit -qm 'Call it duty'");
    repo
}

#[test]
fn every_way_of_keeping_a_checkout_gives_one_report() {
    for script in [
        "git gc -q",
        "git checkout -q --detach",
        "git update-index --index-version 4",
        "git update-index --split-index; touch AGENTS.md; git add -A",
        "git sparse-checkout set --sparse-index loans",
        "git repack -q; git multi-pack-index write; git commit-graph write --reachable",
        "git init -q --separate-git-dir ../elsewhere",
        "cd ..; mv shop first; git -C first worktree add -q ../shop",
        "git replace --graft HEAD",
    ] {
        let repo = with_a_moved_file();
        let plain = repo.json(".");
        assert!(plain.to_string().contains("was moved to `loans/duty.py`"));
        repo.sh(script);
        assert_eq!(repo.json("."), plain, "{script}");
        assert_eq!(repo.run("--staged --fail-on warning").status, 0, "{script}");
    }
}

#[test]
fn refs_in_a_table_give_the_same_report() {
    let repo = with_a_moved_file();
    let plain = repo.json(".");
    // A git older than 2.46 cannot, and then leaves the refs in files.
    repo.sh(
        "rm -r .git/logs; git refs migrate --ref-format=reftable || test -f .git/refs/heads/main",
    );
    assert_eq!(repo.json("."), plain);
}

#[test]
fn git_is_asked_where_things_are_when_a_variable_may_move_them() {
    let repo = with_a_moved_file();
    let plain = repo.run(". --format json").out;
    repo.sh("mv .git/objects ../objects; mv .git/index ../index");
    let mut moved = repo.command(". --format json");
    moved.env("GIT_OBJECT_DIRECTORY", repo.root.with_file_name("objects"));
    moved.env("GIT_INDEX_FILE", repo.root.with_file_name("index"));
    assert_eq!(
        String::from_utf8(moved.output().unwrap().stdout).unwrap(),
        plain
    );
}

#[test]
fn damage_to_the_store_is_named_and_the_rest_is_audited() {
    for script in [
        "head -c 30 /dev/zero > .git/index",
        "head -c 200 .git/index > ../cut; mv ../cut .git/index",
        ": > .git/index",
        "git gc -q; rm .git/objects/pack/*.idx",
        "git gc -q; for pack in .git/objects/pack/*.pack; do head -c 100 $pack > ../cut; mv -f ../cut $pack; done",
    ] {
        let repo = with_a_moved_file();
        repo.sh(script);
        let report = repo.json(".");
        assert_eq!(report["skipped"][0]["path"], ".git", "{script}");
        assert!(report["score"].as_u64().unwrap() > 50, "{script}");
    }
}

#[test]
fn untracked_files_count_unless_any_rule_of_git_ignores_them() {
    let many = "for n in $(seq 60); do echo > loans/$n.log; done";
    let page = "echo 'See `loans/gone.py`.' > AGENTS.md";
    for (script, counts) in [
        (format!("cd loans; {page}"), true),
        (format!("mkdir -p new/deep; cd new/deep; {page}"), true),
        (format!("{many}; cd loans; {page}"), true),
        (format!("rm web; mkdir web; cd web; {page}"), true),
        (
            format!("echo loans/AGENTS.md >> .git/info/exclude; cd loans; {page}"),
            false,
        ),
        (
            format!(
                "echo new > ../own; git config core.excludesFile $PWD/../own; mkdir new; cd new; {page}"
            ),
            false,
        ),
    ] {
        let repo = Repo::ready(&[("web", "a file\n")]);
        repo.sh(&script);
        assert_eq!(repo.fires("context/stale-path"), counts, "{script}");
    }
}

#[test]
fn a_line_of_a_guide_is_dated_by_the_commit_that_brought_it() {
    let repo = Repo::ready(&[
        ("loans/tax.py", "RATE = 1\n"),
        ("loans/vat.py", "RATE = 2\n"),
    ]);
    let add = |line: &str| {
        repo.sh(&format!(
            "echo '\n{line}' >> README.md; git add -A; git commit -qm 'Say more'"
        ))
    };
    add("Tax is in `tax.py`.");
    repo.sh("git rm -q loans/tax.py; git commit -qm 'Drop tax'");
    add("The rest is in `vat.py`.");
    add("Fees are whole pence.");
    repo.sh("git rm -q loans/vat.py; git commit -qm 'Drop the rest'");
    assert_eq!(repo.places("context/stale-path").len(), 2);
}

#[test]
fn a_deletion_is_found_on_either_side_of_a_large_folder() {
    let repo = Repo::plain(&[]);
    repo.sh("git init -q; mkdir big; cd big; touch a m0 z $(seq -f m%g 1 400); git add -A; git commit -qm Add");
    repo.sh("git rm -q big/a big/m0 big/z; git commit -qm Drop");
    let (_, store, head) = opened(&repo);
    for path in ["big/a", "big/m0", "big/z"] {
        let trail = store.trail(head, &[path.to_owned()]).unwrap();
        assert_eq!(
            as_logged(trail.map(Result::unwrap)),
            logged(&repo, &["--", path])
        );
    }
}

#[test]
fn a_chain_that_outgrows_the_cache_is_read_whole() {
    let repo = Repo::plain(&[]);
    repo.sh("git init -q; seq 100000 > n; for n in $(seq 24); do sed ${n}000,${n}400s/$/x/ n > m; mv m n; git add -A; git commit -qm Add; done; git repack -adfq");
    let (_, store, head) = opened(&repo);
    let trail = store.trail(head, &["n".to_owned()]).unwrap();
    for blob in Vec::from_iter(trail.map(|touch| touch.unwrap().new.unwrap()))
        .into_iter()
        .rev()
    {
        let content = repo.git(&["cat-file", "blob", &blob.to_string()]);
        assert!(**store.read(blob, usize::MAX).unwrap() == *content.as_bytes());
    }
}

#[test]
fn a_missing_object_is_a_failure_only_in_a_partial_clone() {
    let repo = with_a_moved_file();
    let blob = |revision: &str| {
        repo.git(&["rev-parse", revision])
            .trim()
            .parse::<Id>()
            .unwrap()
    };
    let (old, absent) = (blob("HEAD~2:AGENTS.md"), "1".repeat(40).parse().unwrap());
    assert_eq!(opened(&repo).1.content(absent, usize::MAX), Ok(None));
    repo.sh("git config uploadpack.allowFilter true; cd ..; mv shop origin; git clone -q --filter=blob:none \"file://$PWD/origin\" shop");
    assert!(opened(&repo).1.content(old, usize::MAX).is_err());
}

#[test]
fn the_history_of_a_shallow_clone_ends_at_its_edge() {
    let repo = with_a_moved_file();
    repo.sh("cd ..; mv shop origin; git clone -q --depth 2 \"file://$PWD/origin\" shop");
    let (_, store, head) = opened(&repo);
    let log = store.log(head, 9).unwrap();
    assert_eq!(
        Vec::from_iter(log.iter().map(|commit| commit.has_parent)),
        [true, false]
    );
}

#[test]
fn a_trail_takes_a_folder_with_its_slash_and_no_file_for_a_folder() {
    let repo = Repo::new(&[("docs", "See the wiki.\n")]);
    repo.sh("git rm -q docs; mkdir docs; echo Fees > docs/fees.md; git add -A; git commit -qm 'Bring the docs home'");
    let (_, store, head) = opened(&repo);
    let touched = |path: &str| {
        let trail = store.trail(head, &[path.to_owned()]).unwrap();
        Vec::from_iter(trail.map(|touch| touch.unwrap().path))
    };
    assert_eq!(touched("docs/fees.md"), ["docs/fees.md"]);
    assert!(touched("docs/").contains(&"docs/fees.md".to_owned()));
}

#[test]
fn an_index_that_was_added_to_is_not_taken_for_the_commit() {
    let repo = Repo::new(&[("fees.py", "FEE = 20\n")]);
    repo.sh("echo 'RATE = 1' > tax.py; git add -A");
    let (_, store, head) = opened(&repo);
    let files = store.files_with(head, &store.index().unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(files.iter().map(|file| &file.path)),
        ["fees.py"]
    );
}

#[test]
fn only_a_filter_that_rewrites_a_file_counts() {
    let attributes = "a.yml filter=vault\nb.bin filter=lfs\nc.yml -filter\n";
    let repo = Repo::new(&[(".gitattributes", attributes)]);
    let filtered = opened(&repo)
        .0
        .filtered(&["a.yml", "b.bin", "c.yml", "d.yml"]);
    assert_eq!(filtered.unwrap(), ["a.yml"]);
}

#[test]
fn a_hooks_index_is_not_taken_for_that_of_another_repository() {
    let (here, other) = (Repo::new(&[("fees.py", "")]), Repo::ready(&[]));
    let mut command = here.command("--staged");
    command
        .arg(&other.root)
        .env("GIT_INDEX_FILE", here.root.join(".git/index"));
    assert_eq!(
        String::from_utf8(command.output().unwrap().stdout).unwrap(),
        "repo-audit: Score 100. Nothing new in this change.\n"
    );
}

#[test]
fn a_copy_gains_a_commit_only_for_work_that_is_not_committed() {
    for (work, commits) in [("true", "1\n"), ("echo 'FEE = 25' > fees.py", "2\n")] {
        let repo = Repo::new(&[("fees.py", "FEE = 20\n"), ("tax.py", "")]);
        repo.sh(&format!("rm .git/index; {work}"));
        opened(&repo).0.commit_fresh_copy(&["fees.py"]).unwrap();
        assert_eq!(repo.git(&["rev-list", "--count", "HEAD"]), commits);
        assert_eq!(repo.git(&["ls-files"]), "fees.py\ntax.py\n");
    }
}
