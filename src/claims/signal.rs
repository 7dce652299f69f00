//! What can be observed about a name that does not resolve.

use crate::model::Label;

/// In the order in which the decision table weighs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// No clone could show whether it exists.
    Unknowable,
    /// The page itself says that it is gone.
    Denial,
    /// It was here, and the page was written for that.
    Proof,
    /// It has a reason to be absent.
    Excuse,
    /// The page asserts that it exists.
    Anchor,
    /// It looks like one of this repository's names.
    Shape,
    /// A word that governs it says that it may not exist.
    Doubt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// As JSON gives it.
    pub id: &'static str,
    pub kind: Kind,
    pub meaning: Label,
}

macro_rules! signals {
    ($($name:ident: $kind:ident, $id:literal, $en:literal, $zh:literal;)*) => {
        $(pub const $name: Signal = Signal { id: $id, kind: Kind::$kind, meaning: Label::new($en, $zh) };)*

        #[cfg(test)]
        const ALL: &[Signal] = &[$($name),*];
    };
}

signals! {
    IGNORED: Unknowable, "ignored", "git ignores it", "git 忽略了它";
    MADE_BY_TOOLS: Unknowable, "made-by-tools", "it is in a folder that tools make", "它在工具生成的目录里";
    OUT_OF_SIGHT: Unknowable, "out-of-sight", "this checkout cannot show it", "这份检出里看不到它";
    PUT_TOGETHER: Unknowable, "put-together", "the source holds its prefix and its rest, and may join them", "源码里有它的前缀和其余部分，可能是拼起来的";

    RESOLVED_AT_BASE: Proof, "resolved-at-base", "it resolved before this change", "这次改动之前它还存在";
    REMOVED_SINCE_WRITTEN: Proof, "removed-since-written", "it was removed after this line was written", "这一行写下之后，它被移除了";
    WRONG_CASE: Proof, "wrong-case", "only the letter case differs", "只有大小写不同";

    NAMED_BY_CODE: Excuse, "named-by-code", "code or a manifest names it, so it may be made or installed", "代码或清单提到了它，它可能是生成或安装的";
    PLACEHOLDER: Excuse, "placeholder", "it is a stand-in for a name", "它是占位用的名字";
    IN_COMMENTS: Excuse, "in-comments", "only comments name it, as they might a library's", "只有注释提到它，它可能属于某个库";
    KIND_OF_FILE: Excuse, "kind-of-file", "it stands for a kind of file", "它指的是一类文件";
    PERSONAL: Excuse, "personal", "each person makes their own", "这是各人自己创建的文件";
    SIBLING: Excuse, "sibling", "it is named like a sister repository", "它的名字像是同级的另一个仓库";
    ROUTE: Excuse, "route", "it may be a route, or a path on some machine", "它可能是路由，或某台机器上的路径";
    OTHER_LAYOUT: Excuse, "other-layout", "most of its diagram or list was never in this repository", "它所在的图或列表大部分从不属于这个仓库";
    NOT_MADE_YET: Excuse, "not-made-yet", "it is an example or a plan, and a long history agrees that it was never here", "它是例子或计划，很长的历史里也确实没有它";
    INVENTED: Excuse, "invented", "several paths name one thing that was never here, as an example does", "多个路径都指向一个从未存在的东西，像是示例";
    SIDE_BY_SIDE: Excuse, "side-by-side", "its parts are folders that stand side by side", "它的各段是并列的几个目录";
    OWN_NAME: Excuse, "own-name", "it resolves without this repository's name in front", "去掉开头的仓库名，它就存在";
    SAID_ELSEWHERE: Excuse, "said-elsewhere", "it is said to be in another project", "文中说它在别的项目里";
    OTHER_OWNER: Excuse, "other-owner", "what qualifies it is not defined here", "它的限定名不是这里定义的";

    LINK: Anchor, "link", "it is a link or an import", "它是链接或导入";
    AMONG_RESOLVING: Anchor, "among-resolving", "the other entries of its list, table or tree resolve", "同一列表、表格或目录树里的其他条目都存在";
    POINTED_AT: Anchor, "pointed-at", "the words before it send the reader there", "前面的话让读者去那里";

    ROOTED: Shape, "rooted", "its folder is here, and so are files of its kind", "它的上级目录存在，同类文件也存在";
    BESIDE_RESOLVING: Shape, "beside-resolving", "a name beside it resolves", "它旁边的名字存在";
    WAS_HERE: Shape, "was-here", "it was here, but the line came with or after its removal", "它曾经存在，但这一行是在移除时或之后写的";
    SIMILAR_NAME: Shape, "similar-name", "a file has this name in another letter case", "有一个只差大小写的同名文件";
    CALL: Shape, "call", "it is written as a call", "它写成了调用的形式";
    OWN_OWNER: Shape, "own-owner", "what qualifies it is defined here", "它的限定名是这里定义的";
    OWN_FAMILY: Shape, "own-family", "it ends in the word that several source files end in", "它的结尾与多个源文件名的结尾相同";
    NEAR_NAME: Shape, "near-name", "without its first or last word, it is a name defined here", "去掉开头或结尾的一个词，就是这里定义的名字";

    EXAMPLE: Doubt, "example", "it is given as an example", "它是作为例子给出的";
    TO_BE_MADE: Doubt, "to-be-made", "it is said to be made, planned or optional", "文中说它是待创建、计划中或可选的";
    SAID_GONE: Denial, "said-gone", "it is said to be gone", "文中说它已经没有了";
    UNWANTED: Doubt, "unwanted", "it is said to be unwanted, or out of date", "文中说不要它，或它已过时";
    IN_A_RECORD: Doubt, "in-a-record", "it stands in a task, a dated note or a log", "它写在待办事项、带日期的记录或日志里";
    STILL_IN_CODE: Doubt, "still-in-code", "git tracked it once, and code or a manifest still names it", "git 曾经跟踪过它，代码或清单里仍然提到它";
    NEVER_HERE: Doubt, "never-here", "a long history does not show it, and it may well be absent or a library's", "很长的历史里都没有它，它可能本来就不存在，或属于某个库";
    SAME_CAUSE: Doubt, "same-cause", "other dead names of this page share its cause, and the first stands for all", "本页还有别的失效名字出于同一原因，由第一个代表全部";
    UNREAD_WORDS: Doubt, "unread-words", "the words round it are in a language that is not read", "它周围的文字是无法判断的语言";
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_signal() {
        let manual = include_str!("../../docs/references.md");
        for signal in super::ALL {
            assert!(
                manual.contains(&format!("`{}`", signal.id)),
                "{}",
                signal.id
            );
        }
    }
}
