//! Windsurf, which has been renamed Devin Desktop and reads the folders of both names.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "windsurf",
    name: "Windsurf",
    instructions: Instructions {
        main_names: &[".windsurfrules"],
        places: &[(".{windsurf,devin}/rules/**/*.md", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
