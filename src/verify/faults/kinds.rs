//! The kinds of fault, and the calls and operators that they change.

use crate::model::Label;

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FaultKind {
    DropFilter,
    LoseCaseFolding,
    ShiftBoundary,
    NeverTrue,
    AlwaysTrue,
    Flip,
    ReturnEarly,
}

impl FaultKind {
    /// What the fault does, and the test that would catch it.
    pub fn words(self) -> (Label, Label) {
        let (en, zh, test_en, test_zh) = match self {
            FaultKind::DropFilter => (
                "this filter is dropped, so that everything is returned",
                "去掉这个过滤条件、返回全部结果",
                "with an item that must be left out, and compare the whole result",
                "放入一条应被排除的数据，并比较完整结果",
            ),
            FaultKind::LoseCaseFolding => (
                "letter case is no longer folded here",
                "这里不再统一大小写",
                "whose input differs from the data only in letter case",
                "让输入与数据只有大小写不同",
            ),
            FaultKind::ShiftBoundary => (
                "this boundary is off by one",
                "这个边界偏移一位",
                "for the value exactly on the boundary",
                "检查恰好落在边界上的值",
            ),
            FaultKind::NeverTrue => (
                "this condition never holds",
                "这个条件永不成立",
                "in which the condition holds, and check what follows from it",
                "让条件成立，并检查由此产生的结果",
            ),
            FaultKind::AlwaysTrue => (
                "this condition always holds",
                "这个条件总是成立",
                "in which the condition does not hold, and check what follows from it",
                "让条件不成立，并检查由此产生的结果",
            ),
            FaultKind::Flip => (
                "this operator is flipped",
                "这个运算符被反转",
                "for each side of this expression, with the exact result",
                "分别覆盖这个表达式的两种情况，并检查确切结果",
            ),
            FaultKind::ReturnEarly => (
                "this function returns at once, doing nothing",
                "这个函数什么都不做就返回",
                "that calls it and checks its result or effect",
                "调用它，并检查返回值或效果",
            ),
        };
        (Label::new(en, zh), Label::new(test_en, test_zh))
    }
}

/// Methods whose whole call can go, leaving a value of the same kind.
pub const DROPPED_CALLS: [(FaultKind, &[&str]); 2] = [
    (
        FaultKind::DropFilter,
        &[
            "filter",
            "filter_by",
            "where",
            "Where",
            "andWhere",
            "exclude",
        ],
    ),
    (
        FaultKind::LoseCaseFolding,
        &[
            "lower",
            "upper",
            "casefold",
            "toLowerCase",
            "toUpperCase",
            "toLocaleLowerCase",
            "toLocaleUpperCase",
        ],
    ),
];
/// Methods and functions, and the one to call in their place.
pub const CASE_SENSITIVE_CALLS: [(&[&str], &str); 6] = [
    (
        &[
            "to_lowercase",
            "to_uppercase",
            "to_ascii_lowercase",
            "to_ascii_uppercase",
        ],
        "to_owned",
    ),
    (&["eq_ignore_ascii_case"], "eq"),
    (&["equalsIgnoreCase"], "equals"),
    (&["ToLower", "ToUpper"], "Clone"),
    (&["ilike"], "like"),
    (&["icontains"], "contains"),
];
pub const SWAPPED_OPERATORS: [(FaultKind, &str, &str); 6] = [
    (FaultKind::ShiftBoundary, "<", "<="),
    (FaultKind::ShiftBoundary, ">", ">="),
    (FaultKind::Flip, "==", "!="),
    (FaultKind::Flip, "===", "!=="),
    (FaultKind::Flip, "&&", "||"),
    (FaultKind::Flip, "and", "or"),
];
/// A condition on the platform or on logging, or one that only hands an error on or saves time, makes a dull fault.
pub const DULL_CONDITIONS: &[&str] = &[
    "TYPE_CHECKING",
    "version_info",
    "sys.platform",
    "process.platform",
    "runtime.GOOS",
    "cfg!",
    "err != nil",
    "this == ",
    "isDebugEnabled",
    "__name__",
];
pub const DULL_FUNCTIONS: &[&str] = &["main", "__repr__"];
/// Nothing that starts with these changes what a program computes.
pub const DULL_STATEMENTS: &[&str] = &[
    "assert",
    "debug_assert",
    "debug_assert_eq",
    "log",
    "logger",
    "logging",
    "console",
];
/// `np.where(...)` and `_.filter(...)` are functions of a module, which is no result.
pub const MODULES: &[&str] = &[
    "np", "numpy", "torch", "tf", "jnp", "_", "R", "lodash", "fnmatch",
];
/// A body of one statement that starts with these does no work.
pub const STUBS: &[&str] = &[
    "pass",
    ".",
    "raise",
    "throw",
    "panic",
    "todo",
    "unimplemented",
    "super",
    "this",
    "global",
    "nonlocal",
];
