//! Variables and services that the commands need, and that the docs never mention.

use crate::checkers::prelude::*;
use crate::clues::ClueKind;
use crate::commands::ci::TestRun;

use crate::parse::words::{Words, has_word};

/// Services that CI may start for the tests, and what the docs may call them.
static SERVICES: [(&str, Words); 5] = [
    ("postgres", Words::new(&["postgres*", "psql", "pg"])),
    ("mysql", Words::new(&["mysql", "mariadb"])),
    ("redis", Words::new(&["redis", "valkey"])),
    ("mongo", Words::new(&["mongo*"])),
    ("rabbitmq", Words::new(&["rabbitmq", "amqp"])),
];
static STARTS_SERVICES: Words = Words::new(&[
    "docker compose",
    "docker-compose",
    "devcontainer*",
    "dev container*",
    "testcontainers",
]);

pub const RULES: &[Rule] = &[Rule {
    id: "entry/undocumented-prerequisite",
    severity: Warning,
    evidence: Inferred,
    weight: 10,
    title: Label::new(
        "What the commands need is written down",
        "命令依赖的前提都写明了",
    ),
    why: Label::new(
        "An agent takes a missing variable or service for a bug, and \"fixes\" the code.",
        "缺了变量或服务，智能体会当成缺陷，转而去“修”代码。",
    ),
    bad: &[("app.py", "import os\n\nURL = os.environ[\"TAX_URL\"]\n")],
    good: &[(".env.example", "TAX_URL=\n")],
    check: |facts| {
        Outcome::of(
            unset_variables(facts)
                .into_iter()
                .chain(unmentioned_in_ci(facts))
                .chain(unmentioned_in_compose(facts)),
        )
    },
}];

fn docs_say(facts: &Facts, says: impl Fn(&str) -> bool) -> bool {
    facts.docs().any(|doc| says(&doc.source))
}

fn unset_variables(facts: &Facts) -> Vec<Problem> {
    let is_explained = |name: &str, user: &str| {
        docs_say(facts, |text| has_word(text, name))
            || facts.is_explained_nearby(name, user)
            || facts
                .commands()
                .iter()
                .any(|command| command.resolution.sets.iter().any(|set| set == name))
    };
    let required = facts
        .sweep()
        .clues
        .iter()
        .filter_map(|clue| match &clue.kind {
            ClueKind::RequiredVariable(name) if !is_explained(name, &clue.place.path) => {
                Some((name, &clue.place))
            }
            _ => None,
        });
    let problem = |(name, place): (&String, &Place)| {
        let message = msg!(
            "`{name}` has no default, and neither the docs nor an example env file name it",
            "`{name}` 没有默认值，文档和示例环境文件也都没提到它"
        );
        Problem::new(
            message,
            msg!(
                "Add to .env.example, with a word on where the value comes from:\n{name}=",
                "在 .env.example 中加上它，并说明取值来源：\n{name}="
            ),
        )
        .at(place)
        .key(name)
    };
    required.map(problem).collect()
}

/// What CI sets up for the tests, a fresh checkout needs too.
fn unmentioned_in_ci(facts: &Facts) -> Vec<Problem> {
    let TestRun::Counts(tests) = facts.test_run() else {
        return Vec::new();
    };
    let images = facts.services_in_ci(tests);
    let file = facts.context().main_path();
    let problem = |line: Option<usize>, name: &str| {
        let fix = msg!(
            "Say in {file} that the tests need it, and give the command.",
            "在 {file} 中说明测试依赖它，并给出命令。"
        );
        Problem::new(
            msg!(
                "CI's tests need `{name}`, and the docs never mention it",
                "CI 里的测试依赖 `{name}`，文档却从未提到"
            ),
            fix,
        )
        .at(&Place {
            path: tests.path.clone(),
            line,
        })
        .key(name)
    };
    let services = SERVICES.iter().filter_map(|(name, names)| {
        let image = images.iter().find(|image| image.name.starts_with(name))?;
        (!docs_say(facts, |text| {
            names.is_in(text) || STARTS_SERVICES.is_in(text)
        }))
        .then(|| problem(image.place.line, name))
    });
    let seeds = facts.ci().steps.iter().find(|step| {
        step.place.path == tests.path
            && step.place < *tests
            && step.script.lines().count() == 1
            && has_word(&step.script, "seed")
    });
    services
        .chain(
            seeds
                .filter(|_| !docs_say(facts, |text| text.contains("seed")))
                .map(|step| problem(step.place.line, step.script.trim())),
        )
        .collect()
}

fn unmentioned_in_compose(facts: &Facts) -> Vec<Problem> {
    if docs_say(facts, |text| {
        text.contains("ocker") || STARTS_SERVICES.is_in(text)
    }) {
        return Vec::new();
    }
    let (images, docs) = (facts.services_in_compose(), facts.context().main_path());
    let is_started = || {
        facts
            .commands()
            .iter()
            .flat_map(|command| &command.resolution.steps)
            .any(|step| step.program().starts_with("docker"))
    };
    let problem = |(name, names): &(&str, Words)| {
        let image = images.iter().find(|image| image.name.starts_with(name))?;
        let message = msg!(
            "the project runs `{name}`, and the docs never mention it",
            "项目要用到 `{name}`，文档却从未提到"
        );
        let fix = msg!(
            "Say in {docs} what needs it, and how to start it:\ndocker compose up -d",
            "在 {docs} 中说明哪些命令依赖它，以及如何启动：\ndocker compose up -d"
        );
        (!docs_say(facts, |text| names.is_in(text)) && !is_started())
            .then(|| Problem::new(message, fix).at(&image.place).key(name))
    };
    SERVICES.iter().filter_map(problem).collect()
}
