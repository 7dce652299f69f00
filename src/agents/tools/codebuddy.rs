//! CodeBuddy.

use crate::agents::context::descriptor::Instructions;
use crate::agents::context::file::Purpose;
use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "codebuddy",
    name: "CodeBuddy",
    instructions: Instructions {
        main_names: &["CODEBUDDY.md"],
        places: &[(".codebuddy/rules/**/*.{md,mdc}", Purpose::Rule)],
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
