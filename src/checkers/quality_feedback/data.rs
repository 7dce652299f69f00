//! Tests that lean on development data, or on one database's habits.

use super::examples::TEST_FILE;
use crate::checkers::prelude::*;
use crate::clues::test_data::{LikeRisk, Shared};

const QUERY: &str = "shop/db.py";

pub const RULES: &[Rule] = &[
    Rule {
        id: "feedback/shared-test-data",
        severity: Warning,
        evidence: Inferred,
        weight: 20,
        title: Label::new("Tests have their own data", "测试使用自己的数据"),
        why: Label::new(
            "An agent runs the tests dozens of times. On the development database, that wipes your data and makes results depend on it.",
            "智能体会把测试跑上几十遍。如果连的是开发库，你的数据会被清掉，结果也会受它影响。",
        ),
        bad: &[
            (QUERY, "db = sqlite3.connect(\"data/shop.db\")\n"),
            (
                TEST_FILE,
                "def test_orders():\n    assert delete_all(sqlite3.connect(\"data/shop.db\")) == 0\n",
            ),
        ],
        good: &[(
            TEST_FILE,
            "def test_orders():\n    assert delete_all(sqlite3.connect(\":memory:\")) == 0\n",
        )],
        check: |facts| measured_or(facts, Seen::SharedTestData, || shared_data(facts)),
    },
    Rule {
        id: "feedback/database-specific",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new(
            "Results do not hang on one database",
            "结果不依赖某一种数据库",
        ),
        why: Label::new(
            "LIKE ignores letter case in SQLite and not in PostgreSQL, so the tests pass and production differs.",
            "LIKE 在 SQLite 里不区分大小写，在 PostgreSQL 里却区分：测试通过，线上结果却不同。",
        ),
        bad: &[
            (
                QUERY,
                "from sqlalchemy import select\ndef search(query): return select(Item).where(Item.name.contains(query))\n",
            ),
            (
                "tests/conftest.py",
                "engine = create_engine(\"sqlite://\")\n",
            ),
            (
                TEST_FILE,
                "def test_search():\n    assert names(search(\"tea\")) == [\"Tea\"]\n",
            ),
            ("compose.yaml", "services:\n  db:\n    image: postgres:16\n"),
        ],
        good: &[(
            QUERY,
            "from sqlalchemy import select\ndef search(query): return select(Item).where(Item.name.icontains(query, autoescape=True))\n",
        )],
        check: database_specific,
    },
];

fn database_specific(facts: &Facts) -> Outcome {
    if !facts.suite().exists() {
        return Outcome::default();
    }
    Outcome::of(facts.risky_searches().iter().map(|(place, risk)| {
        let problem = match risk {
            LikeRisk::OtherEngine => case_left_to_sqlite(
                place,
                Label::new(
                    "the project also runs on PostgreSQL",
                    "项目还会运行在 PostgreSQL 上",
                ),
            ),
            LikeRisk::AnyCaseRequired => case_left_to_sqlite(
                place,
                Label::new(
                    "a task asks for matching in any case",
                    "任务要求不区分大小写",
                ),
            ),
            LikeRisk::Wildcards => unescaped_wildcards(place),
        };
        problem.at(place)
    }))
}

fn case_left_to_sqlite(place: &Place, needs: Label) -> Problem {
    Problem::new(
        msg!(
            "this LIKE ignores case only because the tests use SQLite, and {needs}",
            "这个 LIKE 不区分大小写只是因为测试用了 SQLite，而{needs}",
            needs = needs
        ),
        msg!(
            "At {place}, say which is meant (`icontains`, `ILIKE` or `lower()`), and test with mixed case.",
            "在 {place} 明确写出意图（`icontains`、`ILIKE` 或 `lower()`），并用大小写混合的数据测试。"
        ),
    )
}

fn unescaped_wildcards(place: &Place) -> Problem {
    Problem::new(
        msg!(
            "a `%` or `_` in the input acts as a wildcard here, and no test tries one",
            "输入里的 `%` 或 `_` 在这里会变成通配符，也没有测试覆盖"
        ),
        msg!(
            "Escape the input at {place}, and test a search for `%`.",
            "在 {place} 转义输入，并测试搜索 `%` 的情况。"
        ),
    )
    .severity(Note)
}

fn shared_data(facts: &Facts) -> Outcome {
    Outcome::of(facts.shared_test_data().iter().map(|(place, shared)| {
        let (name, message) = match shared {
            Shared::Database { name, source, .. } => {
                let shown = name.trim_start_matches("db://");
                let message = msg!(
                    "tests open `{shown}`, the database that {source} uses",
                    "测试打开了 `{shown}`，而 {source} 用的正是这个库"
                );
                (name, message)
            }
            Shared::File(name) => (
                name,
                msg!(
                    "tests change `{name}`, which is the project's own data",
                    "测试会改动 `{name}`，而它是项目自己的数据"
                ),
            ),
        };
        let fix = msg!(
            "Give the tests a temporary or in-memory copy.",
            "让测试使用临时副本或内存数据库。"
        );
        let only_reads = matches!(
            shared,
            Shared::Database {
                is_changed: false,
                ..
            }
        );
        Problem::new(message, fix)
            .at(place)
            .key(name)
            .severity_if(only_reads, Note)
    }))
}
