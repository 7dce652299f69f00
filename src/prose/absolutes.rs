//! Claims that allow no exception, such as "fully isolated", and what would back them.

use crate::parse::sentences::Sentence;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::scanner::Repo;

static ABSOLUTE: Words = Words::new(&[
    "fully isolated",
    "completely isolated",
    "totally isolated",
    "always safe",
    "completely safe",
    "100% safe",
    "100% covered",
    "100% tested",
    "fully tested",
    "fully covered",
    "fully idempotent",
    "never fails",
    "never lose*",
    "never corrupt*",
    "never breaks",
    "completely secure",
    "fully secure",
    "no side effects at all",
    "guaranteed to work",
    "tests always pass",
    "always passes",
    "never touch real",
    "never touches real",
    "完全隔离",
    "绝对安全",
    "永远安全",
    "始终安全",
    "绝不会",
    "永远不会出错",
    "完全覆盖",
    "完全幂等",
    "百分之百",
    "万无一失",
    "可以放心",
    "不会影响真实",
    "随时可以安全",
]);
/// Before the claim, these make it a demand, a condition or a denial.
static AIMS: Words = Words::new(&[
    "must",
    "should",
    "ensure",
    "make sure",
    "keep",
    "write",
    "aim",
    "not",
    "n't",
    "if",
    "until",
    "when",
    "避免",
    "必须",
    "应",
    "确保",
    "要",
    "不是",
    "并非",
]);
/// What a test file's name would say if it backed each kind of claim.
const BACKING: [(&str, &str); 5] = [
    ("isolat", "isolat"),
    ("隔离", "isolat"),
    ("idempot", "idempot"),
    ("幂等", "idempot"),
    ("cover", "codecov"),
];

/// The words in which a sentence makes such a claim.
pub fn claimed_by(sentence: &Sentence) -> Option<&str> {
    let found = ABSOLUTE.find(&sentence.prose)?;
    (!AIMS.is_in(&sentence.prose[..found.start])).then(|| &sentence.text[found])
}

/// Whether a path that is `cited` beside the claim is a test or a guard, or some file is named after the claim.
pub fn is_backed<'a>(repo: &Repo, claim: &str, mut cited: impl Iterator<Item = &'a str>) -> bool {
    let mut names = BACKING.iter().filter(|(word, _)| claim.contains(word));
    cited.any(|path| contains_any(path, &["test", "settings", "hook"]))
        || names.any(|(_, name)| repo.all_paths().any(|path| path.contains(name)))
}
