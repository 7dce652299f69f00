//! What running the commands in a clean copy showed.

use crate::checkers::prelude::*;

const VERIFY: (&str, &str) = ("$ repo-audit", "verify --only commands --job test");
const CHECK: (&str, &str) = ("test.sh", "test -f Makefile\n");
const SOUND: (&str, &str) = ("Makefile", "test:\n\tsh test.sh\n");

pub const RULES: &[Rule] = &[
    Rule {
        id: "entry/command-fails",
        severity: Error,
        evidence: Measured,
        weight: 60,
        title: Label::new(
            "The commands work in a clean copy",
            "命令在干净的副本里能跑通",
        ),
        why: Label::new(
            "An agent's checkout has none of the ignored files that make it work on your machine.",
            "让命令在你机器上跑通的那些被忽略的文件，智能体的副本里都没有。",
        ),
        bad: &[
            ("Makefile", "test:\n\tcat dist/rates.txt\n\tsh test.sh\n"),
            CHECK,
            VERIFY,
        ],
        good: &[SOUND],
        check: |facts| measured(facts, Seen::CommandFails),
    },
    Rule {
        id: "entry/not-repeatable",
        severity: Error,
        evidence: Measured,
        weight: 30,
        title: Label::new("The commands pass a second time", "命令第二次执行也能通过"),
        why: Label::new(
            "An agent takes a failure on the second run for the effect of its own edit.",
            "第二次执行失败，智能体会以为是自己改坏了。",
        ),
        bad: &[
            ("Makefile", "test:\n\tmkdir out\n\tsh test.sh\n"),
            CHECK,
            VERIFY,
        ],
        good: &[("Makefile", "test:\n\tmkdir -p out\n\tsh test.sh\n")],
        check: |facts| measured(facts, Seen::NotRepeatable),
    },
    Rule {
        id: "entry/dirties-tree",
        severity: Warning,
        evidence: Measured,
        weight: 10,
        title: Label::new("The commands leave the tree clean", "命令不弄脏工作区"),
        why: Label::new(
            "What a command leaves behind ends up in the agent's commit.",
            "命令留下的东西会被智能体一并提交。",
        ),
        bad: &[
            ("Makefile", "test:\n\tsh test.sh > test.log\n"),
            CHECK,
            VERIFY,
        ],
        good: &[(".gitignore", "test.log\n")],
        check: |facts| measured(facts, Seen::DirtiesTree),
    },
];
