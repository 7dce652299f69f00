use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use repo_audit::suite::{Code, Pace, TestFile, languages, tests_in};

use crate::harness::Repo;

/// The texts of tests/cases/languages.toml, by the file and the frame that they go in.
fn samples() -> BTreeMap<(String, String), Vec<String>> {
    let topic: toml::Table = include_str!("../cases/languages.toml").parse().unwrap();
    let string = |value: &toml::Value| value.as_str().unwrap().to_owned();
    let mut samples = BTreeMap::<_, Vec<_>>::new();
    for each in topic["case"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|case| case.get("each"))
    {
        let frame = each.get("frame").map_or("{}".to_owned(), string);
        let texts = each["texts"].as_array().unwrap().iter();
        let texts = texts.map(|entry| string(entry.get("text").unwrap_or(entry)));
        samples
            .entry((string(&each["file"]), frame))
            .or_default()
            .extend(texts);
    }
    assert!(!samples.is_empty());
    samples
}

#[test]
fn the_quick_reading_finds_what_the_full_one_does() {
    let late = [
        "found = search('a'); assert len(found) > 0",
        "self.assertTrue(fee(3) == 60)",
        "t.Fail()",
        "assert!(fee(3) == 60);",
    ];
    for ((file, frame), texts) in samples() {
        let language = languages::of(&file).unwrap();
        let bodies: Vec<&str> = texts.iter().map(String::as_str).collect();
        for (first, second) in bodies.iter().flat_map(|first| {
            bodies
                .iter()
                .chain(&late)
                .map(move |second| (first, second))
        }) {
            let source = frame.replacen("{}", &format!("{first}\n    {second}"), 1);
            assert_eq!(
                format!(
                    "{:?}",
                    TestFile::read(&Code::new(&source, language, 0), true, Pace::Quick)
                ),
                format!(
                    "{:?}",
                    TestFile::read(&Code::new(&source, language, 0), true, Pace::Full)
                ),
                "{source}"
            );
        }
    }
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

/// Pieces of every language, which random text would almost never spell.
const FRAGMENTS: &[&str] = &[
    "def ",
    "func ",
    "fun ",
    "fn ",
    "test ",
    "test(",
    "it(",
    "TEST(",
    "[Fact]",
    "@Test",
    "void ",
    "class ",
    "do ",
    "end ",
    "in ",
    "a",
    "testA",
    "Assert.",
    "assert ",
    "expect(",
    ".Should()",
    ".to ",
    "XCTAssert(",
    "try ",
    "#expect(",
    "\"a\"",
    "\"",
    "'",
    "`",
    "\"\"\"",
    "$\"",
    "@\"",
    "R\"(",
    "r'",
    "~r/",
    "?",
    "\\\\",
    "\\",
    "#",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    ":",
    ";",
    ",",
    "=",
    "=>",
    "==",
    ".",
    "é",
    "\n",
    "\n  ",
];

proptest! {
    #![proptest_config(crate::properties::config(400))]

    #[test]
    fn any_mix_of_fragments_reads_alike_at_either_pace(
        pieces in prop::collection::vec((select(FRAGMENTS), select(&["", "", "", "()", "{}"][..])), 0..30)
    ) {
        // Brackets wrap all that came before, so that most texts pair up and are really read.
        let wrap = |text: String, (piece, brackets): &(&str, &str)| match brackets.split_at_checked(1) {
            Some((open, close)) => format!("{piece}{open}{text}{close}"),
            None => text + piece,
        };
        let text = pieces.iter().fold(String::new(), wrap);
        for language in languages::ALL {
            let code = Code::new(&text, language, 0);
            let [quick, full] = [Pace::Quick, Pace::Full].map(|pace| TestFile::read(&code, true, pace));
            prop_assert_eq!(format!("{quick:?}"), format!("{full:?}"));
            let listed = tests_in(&format!("tests/a.{}", language.extensions[0]), &text);
            prop_assert!(listed.iter().all(|test| test.line <= text.matches('\n').count() + 1));
        }
    }
}

#[test]
fn a_listing_has_every_check_of_every_test() {
    let text = "def test_a():\n    assert fee(3) == 60\n    assert fees() is not None\n@pytest.mark.skip\ndef test_b():\n    pass\n";
    let [first, second] = &tests_in("test_fee.py", text)[..] else {
        panic!("two tests");
    };
    let checks: Vec<_> = first
        .checks
        .iter()
        .map(|check| (check.line, check.words.join(" ")))
        .collect();
    assert_eq!(
        checks,
        [
            (2, "assert fee ( 3 ) == 60".into()),
            (3, "assert fees ( ) is not None".into())
        ]
    );
    assert!(!first.is_skipped && second.is_skipped);
}
