//! Antigravity, whose folder is spelt both ways.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "antigravity",
    name: "Antigravity",
    instructions: Instructions {
        places: &[(".{agent,agents}/rules/**/*.md", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
