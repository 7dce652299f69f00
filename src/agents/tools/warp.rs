//! Warp.

use crate::agents::context::descriptor::Instructions;

use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "warp",
    name: "Warp",
    instructions: Instructions {
        main_names: &["WARP.md"],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
