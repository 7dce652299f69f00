//! Junie, from JetBrains.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "junie",
    name: "Junie",
    instructions: Instructions {
        places: &[(".junie/guidelines.md", Purpose::Main)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
