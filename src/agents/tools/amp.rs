//! Amp also reads AGENT.md, in the singular.

use crate::agents::context::descriptor::Instructions;

use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "amp",
    name: "Amp",
    instructions: Instructions {
        main_names: &["AGENT.md"],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
