//! What a command is for.

use super::text::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Job {
    Install,
    Run,
    Test,
    Lint,
    Format,
    #[value(skip)]
    Build,
    /// A build that runs the tests on its way, such as `mvn package`.
    #[value(skip)]
    TestingBuild,
}

impl Job {
    /// The jobs that docs should give a command for.
    pub const DOCUMENTED: [Job; 5] = [Job::Install, Job::Run, Job::Test, Job::Lint, Job::Format];

    /// As the settings and JSON write it.
    pub fn id(self) -> &'static str {
        self.name().en
    }

    pub fn name(self) -> Label {
        match self {
            Job::Install => Label::new("install", "安装"),
            Job::Run => Label::new("run", "启动"),
            Job::Test => Label::new("test", "测试"),
            Job::Lint => Label::new("lint", "静态检查"),
            Job::Format => Label::new("format", "格式化"),
            Job::Build | Job::TestingBuild => Label::new("build", "构建"),
        }
    }
}
