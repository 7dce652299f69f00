//! Amazon Q Developer.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "amazonq",
    name: "Amazon Q",
    instructions: Instructions {
        places: &[(".amazonq/rules/**/*.md", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
