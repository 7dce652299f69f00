//! Roo Code, which also keeps a folder of rules for each of its modes.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "roo",
    name: "Roo Code",
    instructions: Instructions {
        main_names: &[".roorules"],
        places: &[(".roo/{rules,rules-*}/**/*.{md,txt}", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
