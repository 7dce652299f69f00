//! Continue.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "continue",
    name: "Continue",
    instructions: Instructions {
        places: &[(".continue/rules/**/*.md", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
