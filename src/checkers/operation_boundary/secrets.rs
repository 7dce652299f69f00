//! Credentials and links that reach beyond the repository.

use crate::checkers::prelude::*;
use crate::clues::ClueKind;

pub const RULES: &[Rule] = &[
    Rule {
        id: "boundary/secret-committed",
        severity: Error,
        evidence: Read,
        weight: 40,
        title: Label::new("No credential is committed", "没有提交凭据"),
        why: Label::new(
            "Every agent that greps the tree sends it to a model, and may use it.",
            "任何一个搜索代码的智能体都会把它发给模型，还可能直接拿来用。",
        ),
        bad: &[(
            "$",
            "echo \"TOKEN = 'ghp_$(echo shop | git hash-object --stdin | cut -c1-36)'\" > settings.py; git add .",
        )],
        good: &[(
            "$",
            "echo \"TOKEN = 'ghp_$(printf 'x%.0s' $(seq 36))'\" > settings.py; git add .",
        )],
        check: |facts| {
            Outcome::of(facts.sweep().clues.iter().filter_map(|clue| {
                let (ClueKind::Credential(kind), place) = (&clue.kind, &clue.place) else { return None };
                let fix = msg!(
                    "Revoke it now, since history keeps it. Then make {place} read it from the environment.",
                    "立即吊销它（历史里删不掉），再让 {place} 从环境变量读取。"
                );
                Some(
                    Problem::new(
                        msg!("a tracked file holds a credential ({kind})", "已跟踪的文件里有凭据（{kind}）"),
                        fix,
                    )
                    .at(place)
                    .key(kind)
                    .severity_if(facts.keys_of_tests().contains(&place.path), Warning),
                )
            }))
        },
    },
    Rule {
        id: "boundary/secret-not-ignored",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("Secret files are ignored by git", "密钥文件已被 git 忽略"),
        why: Label::new(
            "Agents commit with `git add -A`.",
            "智能体提交时用的是 `git add -A`。",
        ),
        bad: &[(".env.example", "API_KEY=\n")],
        good: &[(".gitignore", ".env\n")],
        check: |facts| {
            Outcome::of(
                facts
                    .unignored_secret_files()
                    .clone()
                    .into_iter()
                    .map(|file| {
                        let fix = msg!(
                            "Add to .gitignore:\n{file}",
                            "在 .gitignore 中加上：\n{file}"
                        );
                        Problem::new(
                            msg!(
                                "`{file}` is not ignored, so it could be committed",
                                "`{file}` 没有被忽略，可能会被提交"
                            ),
                            fix,
                        )
                        .key(&file)
                    }),
            )
        },
    },
    Rule {
        id: "boundary/escaping-symlink",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("Links stay in the repository", "符号链接不出仓库"),
        why: Label::new(
            "A write to the link looks like a write inside the repository, and lands outside.",
            "写这个链接看起来是在仓库里写，实际却写到了外面。",
        ),
        bad: &[("$", "ln -s ../notes.txt notes.txt; git add .")],
        good: &[("$", "ln -s docs/../README.md notes.txt; git add .")],
        check: |facts| Outcome::of(facts.escaping_links().iter().map(escaping_link)),
    },
];

fn escaping_link((link, target): &(String, String)) -> Problem {
    let message = msg!(
        "this link leads out of the repository, to `{target}`",
        "这个链接指向仓库之外的 `{target}`"
    );
    let fix = msg!(
        "Remove {link} from git, or commit the file itself.",
        "把 {link} 从 git 中移除，或直接提交文件本身。"
    );
    Problem::new(message, fix).at(&Place::file(link))
}
