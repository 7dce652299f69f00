//! Kiro calls its rules steering files.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "kiro",
    name: "Kiro",
    instructions: Instructions {
        places: &[(".kiro/steering/*.md", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
