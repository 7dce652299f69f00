use repo_audit::parse::source::{Language, TestFile};

use crate::harness::{Repo, expect, findings};

/// A file name, how to wrap a body as a test, and bodies with no check, with only shallow ones, and with a real one.
type Samples = (&'static str, &'static str, [&'static [&'static str]; 3]);

pub const LANGUAGES: [Samples; 8] = [
    (
        "tests/test_fee.py",
        "def test_fee():\n    BODY\n",
        [
            &[
                "fee(3)",
                "assert True",
                "paid = fee(3); assert paid == paid",
                "print('assert fee(3) == 60')  # assert",
            ],
            &[
                "assert fee(3) is not None",
                "assert len(fees()) > 0",
                "found = search('a'); assert found",
                "assert get().status_code == 200",
                "self.assertIsInstance(fee(3), int)",
            ],
            &[
                "assert fee(3) == 60",
                "assert fee(0) is None",
                "assert is_late(3)",
                "mail.assert_called_once()",
                "with pytest.raises(ValueError): fee(-1)",
                "validate_days(3)",
                "fee(3)  # should not raise",
                "late = [f for f in fees() if f > 9]; assert len(late) > 0",
            ],
        ],
    ),
    (
        "fee.test.ts",
        "it('charges', SLOW, async () => {\n  BODY\n});\n",
        [
            &["fee(`expect(${3})`, /[)]/);", "expect(true).toBe(true);"],
            &[
                "expect(fee(3)).toBeDefined();",
                "expect(typeof fee).toBe('function');",
                "expect(fees().length).toBeGreaterThan(0);",
                "await request(app).get('/').expect(200);",
            ],
            &[
                "expect(fee(3)).toBe(60);",
                "expect(isLate(3)).toBeTruthy();",
                "await expect(fee(-1)).rejects.toThrow();",
                "screen.getByText('60p');",
                "assert.equal(fee(3), 60);",
                "const hit = fees().find(f => f.id === 3);\n  expect(hit).toBeDefined();",
            ],
        ],
    ),
    (
        "fee_test.go",
        "func TestFee(t *testing.T) {\n\tBODY\n}\n",
        [
            &["t.Log(Fee(3))"],
            &[
                "require.NotNil(t, Fee(3))",
                "if Fees() == nil { t.Fatal(\"none\") }",
            ],
            &[
                "if Fee(3) != 60 { t.Errorf(\"wrong\") }",
                "require.NoError(t, Validate(3))",
                "golden.Compare(t, Fee(3))",
            ],
        ],
    ),
    (
        "src/fee.rs",
        "fn name<'a>() -> char { '{' }\n#[cfg(test)]\nmod tests {\n    #[tokio::test]\n    async fn charges() {\n        BODY\n    }\n}\n",
        [
            &["println!(r#\"assert!(\"#);"],
            &["assert!(!fees().is_empty());"],
            &[
                "assert_eq!(fee(3), 60);",
                "assert_to_string(fee(3), \"60\");",
                "parse(\"3\").unwrap();",
                "assert!(parse(\"x\").is_err());",
            ],
        ],
    ),
    (
        "src/test/java/FeeTest.java",
        "class FeeTest {\n  @Test\n  void charges() throws Exception {\n    BODY\n  }\n}\n",
        [
            &["fee(3);"],
            &[
                "assertThat(fee(3)).isNotNull();",
                "mvc.perform(get(\"/\")).andExpect(status().isOk());",
            ],
            &[
                "assertEquals(60, fee(3));",
                "verify(mail).send();",
                "assertThat(fees()).isNotNull().hasSize(2);",
            ],
        ],
    ),
    (
        "src/test/kotlin/FeeTest.kt",
        "class FeeTest {\n  @Test\n  fun `charges by the day`() {\n    BODY\n  }\n}\n",
        [
            &["fee(3)"],
            &["assertNotNull(fee(3))"],
            &["fee(3) shouldBe 60", "assertFailsWith<Late> { fee(-1) }"],
        ],
    ),
    (
        "spec/fee_spec.rb",
        "describe Fee do\n  it \"charges\" do\n    BODY\n  end\nend\n",
        [
            &["fee(3) if late?"],
            &["expect(fee(3)).not_to be_nil", "assert_response :success"],
            &[
                "expect(fee(3)).to eq 60",
                "assert_response :not_found",
                "Mail.expects(:send).once",
                "expect { fee(-1) }.to raise_error(Late)",
            ],
        ],
    ),
    (
        "tests/FeeTest.php",
        "<?php\nclass FeeTest extends TestCase {\n  public function test_fee(): void {\n    BODY\n  }\n}\n",
        [
            &["fee(3); $this->assertTrue(true);"],
            &["$this->get('/')->assertStatus(200);"],
            &[
                "$this->assertSame(60, fee(3));",
                "$this->expectException(Late::class);",
                "$this->get('/x')->assertStatus(404);",
            ],
        ],
    ),
];

#[test]
fn each_language_tells_no_check_from_shallow_from_real() {
    let mut wrong = Vec::new();
    for (file, frame, kinds) in LANGUAGES {
        let repo = Repo::plain(&[]);
        for (bodies, expected) in kinds.into_iter().zip([
            Some("feedback/no-assertion"),
            Some("feedback/weak-assertion"),
            None,
        ]) {
            for body in bodies {
                repo.write(file, frame.replace("BODY", body));
                let report = repo.json("--area feedback");
                let found = findings(&report, "feedback/")
                    .into_iter()
                    .filter_map(|found| found["rule"].as_str())
                    .find(|rule| rule.ends_with("assertion") || rule.ends_with("no-tests"));
                wrong.extend((found != expected).then(|| format!("{file}: {body}: {found:?}")));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_quick_reading_finds_what_the_full_one_does() {
    let late = [
        "found = search('a'); assert len(found) > 0",
        "self.assertTrue(fee(3) == 60)",
        "t.Fail()",
        "assert!(fee(3) == 60);",
    ];
    for (file, frame, kinds) in LANGUAGES {
        let language = Language::of(file).unwrap();
        let bodies = kinds.concat();
        for (first, second) in bodies.iter().flat_map(|first| {
            bodies
                .iter()
                .chain(&late)
                .map(move |second| (first, second))
        }) {
            let source = frame.replace("BODY", &format!("{first}\n    {second}"));
            assert_eq!(
                format!("{:?}", TestFile::read(&source, language, 0, true)),
                format!("{:?}", TestFile::read_in_full(&source, language)),
                "{source}"
            );
        }
    }
}

#[test]
fn helpers_are_followed_across_files_and_unseen_ones_excuse_a_test() {
    let others = &[(
        "tests/helpers.py",
        "def costs(days, pence):\n    same(fee(days), pence)\n\ndef same(a, b):\n    assert a == b\n\ndef build():\n    return 3\n",
    )];
    let quiet = [
        "from helpers import costs\ndef test_fee():\n    costs(3, 60)\n",
        "from company.testing import audit\ndef test_fee():\n    audit(3)\n",
        "class TestFee(LedgerCase):\n    def test_fee(self):\n        self.balances()\n",
        "@server.tool()\ndef test_tool():\n    return 3\n",
    ];
    expect(
        false,
        "feedback/no-assertion",
        others,
        "tests/test_fee.py",
        &quiet,
    );
    expect(
        true,
        "feedback/no-assertion",
        others,
        "tests/test_fee.py",
        &["from helpers import build\ndef test_fee():\n    fee(build())\n"],
    );
}

#[test]
fn a_type_is_the_result_where_a_file_tells_kinds_apart() {
    let source = "from pay import CardPayment, CashPayment\ndef test_card():\n    assert isinstance(choose('card'), CardPayment)\n";
    expect(
        false,
        "feedback/weak-assertion",
        &[],
        "test_pay.py",
        &[source],
    );
}

#[test]
fn a_test_that_writes_the_projects_own_data() {
    let others = &[("data/rates.csv", "")];
    expect(
        true,
        "feedback/shared-test-data",
        others,
        "test_a.py",
        &["def test_a():\n    open('data/rates.csv', 'w')\n"],
    );
    expect(
        false,
        "feedback/shared-test-data",
        others,
        "test_a.py",
        &["def test_a():\n    open('data/rates.csv')\n"],
    );
}

#[test]
fn tests_in_another_language_are_counted_and_skipped() {
    let report = Repo::plain(&[("lib/fee.ex", ""), ("test/fee_test.exs", "")]).json(".");
    assert!(findings(&report, "feedback/no-tests").is_empty());
    assert!(
        report["skipped"]
            .as_array()
            .unwrap()
            .iter()
            .any(|skipped| skipped["path"] == "test/fee_test.exs")
    );
}

#[test]
fn pipelines_and_hooks_that_run_the_tests() {
    let others = &[
        ("test_fee.py", "def test_fee():\n    assert fee(3) == 60\n"),
        ("Makefile", "check:\n\tpytest\n"),
    ];
    let workflow = ".github/workflows/ci.yml";
    let counts = [
        (
            workflow,
            "on: push\njobs:\n  a:\n    strategy: {matrix: {goal: [lint, check]}}\n    steps:\n      - run: make ${{ matrix.goal }}\n",
        ),
        (
            workflow,
            "on: push\njobs:\n  odd: 3\n  a:\n    steps:\n      - run: pytest | tee log\n        shell: bash\n",
        ),
        (
            workflow,
            "on: push\njobs:\n  tests:\n    uses: company/flows/.github/workflows/python.yml@v1\n",
        ),
        (
            workflow,
            "on: push\njobs:\n  a:\n    steps:\n      - uses: someone/retry@v3\n        with: {command: make check}\n",
        ),
        (
            ".gitlab-ci.yml",
            ".base:\n  script: [make check]\nunit:\n  extends: .base\n",
        ),
        (
            ".circleci/config.yml",
            "jobs:\n  a:\n    steps:\n      - run:\n          command: make check\n",
        ),
        ("azure-pipelines.yml", "steps:\n  - script: make check\n"),
        (
            "Jenkinsfile",
            "pipeline { stages { stage('a') { steps {\n  sh 'make check'\n} } } }\n",
        ),
        (".husky/pre-push", "make check\n"),
        (
            ".pre-commit-config.yaml",
            "repos:\n  - repo: local\n    hooks:\n      - {id: unit, entry: pytest}\n",
        ),
    ];
    counts
        .into_iter()
        .for_each(|(file, text)| expect(false, "feedback/not-in-ci", others, file, &[text]));
    let lost = [
        (
            workflow,
            "on: workflow_dispatch\njobs:\n  a:\n    steps:\n      - run: make check\n",
        ),
        (
            workflow,
            "on: push\njobs:\n  a:\n    steps:\n      - run: pytest | tee log\n",
        ),
        (
            workflow,
            "on: push\njobs:\n  a:\n    steps:\n      - run: ruff check .\n",
        ),
        (
            ".gitlab-ci.yml",
            "unit:\n  script: [make check]\n  allow_failure: true\n",
        ),
    ];
    lost.into_iter()
        .for_each(|(file, text)| expect(true, "feedback/not-in-ci", others, file, &[text]));
}

#[test]
fn weak_tests_cost_their_share_and_take_one_line() {
    let tests = |count: usize| {
        (0..count)
            .map(|n| {
                format!(
                    "def test_{n}():\n    {}\n",
                    if n % 10 == 0 {
                        "fee(3)"
                    } else {
                        "assert not fee(None)"
                    }
                )
            })
            .collect::<String>()
    };
    let [small, large] =
        [20, 2000].map(|count| Repo::ready(&[("tests/test_fees.py", &tests(count))]));
    assert_eq!(small.json(".")["areas"][3]["score"], 90);
    assert_eq!(large.json(".")["areas"][3]["score"], 90);
    assert!(large.run(".").out.lines().count() < 30);
}

#[test]
fn finding_an_element_by_its_text_is_the_result() {
    let test = |subject: &str| {
        format!("it('shows the fee', () => {{ expect({subject}).not.toBeNull(); }});\n")
    };
    expect(
        false,
        "feedback/weak-assertion",
        &[],
        "fee.test.ts",
        &[&test("screen.queryByText('60p')")],
    );
    expect(
        true,
        "feedback/weak-assertion",
        &[],
        "fee.test.ts",
        &[&test("screen.render()")],
    );
}

#[test]
fn like_hangs_on_sqlite_only_if_the_tests_open_a_sqlite_file() {
    let severity = |database: &str| {
        let test = format!(
            "def test_search():\n    assert search(connect(\"{database}\"), \"a\") == []\n"
        );
        let repo = Repo::plain(&[
            (
                "db.py",
                "import sqlalchemy\ndef search(query): return select(Book).where(Book.title.contains(query))\n",
            ),
            ("compose.yaml", "services:\n  db:\n    image: postgres:16\n"),
            ("tests/test_db.py", &test),
        ]);
        findings(&repo.json("."), "feedback/database-specific")[0]["severity"].clone()
    };
    assert_eq!(
        [
            severity("sqlite:///books.db"),
            severity("postgres://db/books")
        ],
        ["warning", "note"]
    );
}

#[test]
fn a_comment_beside_a_skip_is_its_reason() {
    let skip = "it.skip('charges', () => {});";
    let near = [
        format!("// Needs the new till.\n{skip}\n"),
        format!("{skip} // No till.\n"),
        format!("{skip}\n// No till.\n"),
    ];
    expect(
        false,
        "feedback/disabled-test",
        &[],
        "fee.test.ts",
        &near.each_ref().map(String::as_str),
    );
    expect(
        true,
        "feedback/disabled-test",
        &[],
        "fee.test.ts",
        &[&format!("// Fees.\n\n{skip}\n")],
    );
}
