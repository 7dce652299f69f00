//! What planting faults, and taking a change out, showed.

use crate::checkers::prelude::*;

const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\tpython3 -B -m unittest\n");
const SOURCE: (&str, &str) = (
    "shop.py",
    "def search(names, query):\n    return [name for name in names if query in name]\n",
);
const TESTS: &str = "test_shop.py";

pub const RULES: &[Rule] = &[
    Rule {
        id: "feedback/fault-survived",
        severity: Warning,
        evidence: Measured,
        weight: 60,
        title: Label::new("The tests catch a planted fault", "测试能捕获植入的故障"),
        why: Label::new(
            "A fault that passes today would pass in an agent's change too. Some are harmless, so gate on the share with `--min-caught`.",
            "今天能通过测试的故障，出现在智能体的改动里同样能通过。有些故障无害，所以请用 `--min-caught` 按比例把关。",
        ),
        bad: &[
            MAKEFILE,
            SOURCE,
            (
                TESTS,
                "import unittest, shop\nclass Test(unittest.TestCase):\n    def test_finds(self):\n        self.assertTrue(shop.search(['tea'], 'tea'))\n",
            ),
            ("$ repo-audit", "verify --only faults --job test"),
        ],
        good: &[(
            TESTS,
            "import unittest, shop\nclass Test(unittest.TestCase):\n    def test_finds(self):\n        self.assertEqual(shop.search(['tea', 'milk'], 'te'), ['tea'])\n",
        )],
        check: |facts| {
            measured(facts, Seen::FaultSurvived)
                .among(facts.measured.map_or(0, |measured| measured.faults.len()))
        },
    },
    Rule {
        id: "feedback/passes-without-change",
        severity: Warning,
        evidence: Measured,
        weight: 20,
        title: Label::new("New tests need the change", "新测试离不开这次改动"),
        why: Label::new(
            "A test that passes without the change proves nothing about it. That is right only for a refactor.",
            "没有这次改动也能通过的测试，证明不了这次改动。只有重构才该如此。",
        ),
        bad: &[
            MAKEFILE,
            SOURCE,
            (
                "$",
                "git checkout -qb trim; sed -i 's/if query/if query.strip()/' shop.py\nprintf 'import unittest, shop\\nclass Test(unittest.TestCase):\\n    def test_trims(self):\\n        assert shop.search([\"a\"], \"a\") == [\"a\"]\\n' > test_shop.py\ngit add .; git commit -qm 'Trim the query'",
            ),
            (
                "$ repo-audit",
                "verify --only change --job test --base main",
            ),
        ],
        good: &[(
            "$",
            "git checkout -qb trim; sed -i 's/if query/if query.strip()/' shop.py\nprintf 'import unittest, shop\\nclass Test(unittest.TestCase):\\n    def test_trims(self):\\n        assert shop.search([\"a\"], \" a \") == [\"a\"]\\n' > test_shop.py\ngit add .; git commit -qm 'Trim the query'",
        )],
        check: |facts| measured(facts, Seen::PassesWithoutChange),
    },
];
