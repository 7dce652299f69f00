//! Who and what looks at a change before it merges.

use super::examples::TEMPLATE;
use crate::checkers::prelude::*;

pub const RULES: &[Rule] = &[
    Rule {
        id: "delivery/no-review",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("A person reviews each change", "每个改动都有人评审"),
        why: Label::new(
            "Somebody must answer for what an agent wrote. Branch protection is not in the tree, so only owners and written rules are seen.",
            "智能体写的东西总得有人负责。分支保护不在仓库里，这里只能看到负责人文件和成文规则。",
        ),
        bad: &[(".github/CODEOWNERS", "# nobody yet\n")],
        good: &[(".github/CODEOWNERS", "* @shop/maintainers\n")],
        check: |facts| {
            Outcome::when(
                facts.trial.is_none() && facts.delivery().reviewer.is_none(),
                || {
                    let message = msg!(
                        "nothing names or requires a human reviewer (branch protection is not in the tree, so it was not seen)",
                        "没有指定或要求人工评审（分支保护不在仓库里，无法查看）"
                    );
                    Problem::new(
                        message,
                        msg!(
                            "Create .github/CODEOWNERS, and require its review in the branch rules:\n* @<team>",
                            "创建 .github/CODEOWNERS，并在分支规则里要求其评审：\n* @<团队>"
                        ),
                    )
                },
            )
        },
    },
    Rule {
        id: "delivery/unenforced",
        severity: Note,
        evidence: Read,
        weight: 15,
        title: Label::new("CI checks the description", "CI 会检查改动说明"),
        why: Label::new(
            "A template can be deleted or left blank, unless a check fails when it is.",
            "没有检查把关，模板可以被删掉，也可以留空。",
        ),
        bad: &[(TEMPLATE, "## What changed, and why\n")],
        good: &[(
            ".github/workflows/pr.yml",
            "on: pull_request\njobs:\n  pr:\n    steps:\n      - run: pip install wheels/repo_audit.whl\n      - run: printf '%s' \"$BODY\" | repo-audit pr -\n        env:\n          BODY: ${{ github.event.pull_request.body }}\n",
        )],
        check: |facts| {
            Outcome::when(
                facts.trial.is_none() && facts.delivery().enforcement.is_none(),
                || {
                    let step = "- run: printf '%s' \"$BODY\" | repo-audit pr -\n  env:\n    BODY: ${{ github.event.pull_request.body }}";
                    Problem::new(
                        msg!("no CI step checks descriptions", "没有 CI 步骤检查改动说明"),
                        msg!(
                            "Add this step to a pull request workflow, after one that installs repo-audit:\n{step}",
                            "在合并请求的工作流中先安装 repo-audit，再加上这一步：\n{step}"
                        ),
                    )
                },
            )
        },
    },
];
