//! Aider reads only the files that its settings name.

use crate::agents::context::descriptor::Instructions;

use crate::agents::tool::Tool;

pub static TOOL: Tool = Tool {
    id: "aider",
    name: "Aider",
    instructions: Instructions {
        named_in_settings: |repo| {
            let settings = repo.data(".aider.conf.yml").unwrap_or_default();
            settings["read"].texts().map(str::to_owned).collect()
        },
        ..Instructions::NONE
    },
    ..Tool::BLANK
};
