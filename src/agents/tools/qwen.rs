//! Qwen Code reads QWEN.md beside AGENTS.md.

use crate::agents::context::descriptor::Instructions;

use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "qwen",
    name: "Qwen Code",
    instructions: Instructions {
        main_names: &["QWEN.md"],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
