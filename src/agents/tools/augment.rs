//! Augment.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "augment",
    name: "Augment",
    instructions: Instructions {
        places: &[
            (".augment/guidelines.md", Purpose::Main),
            (".augment/rules/**/*.md", Purpose::Rule),
        ],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
