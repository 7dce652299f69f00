//! Cline takes `.clinerules` as one file or as a folder.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "cline",
    name: "Cline",
    instructions: Instructions {
        main_names: &[".clinerules"],
        places: &[
            (".clinerules/*.{md,txt}", Purpose::Rule),
            (".cline/rules/**/*.md", Purpose::Rule),
        ],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
