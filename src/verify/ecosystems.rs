//! What each language's tools need of the user's set-up in order to work in a new home.

use std::path::PathBuf;

/// Their order is that of the program folders on PATH, and of the fetches.
const ECOSYSTEMS: &[Ecosystem] = &[
    PYTHON, NODE, RUST, GO, JVM, RUBY, DOTNET, ELIXIR, NATIVE, COMMON,
];

type List = &'static [&'static str];

pub struct Ecosystem {
    /// Globs on the upper-case names of the variables that commands get.
    pub variables: List,
    /// Among those, the ones that would send writes outside the copy, or bring in a file that was not cleaned.
    pub redirecting_variables: List,
    /// Files of registry and toolchain settings.
    pub settings: &'static [HomePath],
    /// Keys in those files that name a place to write to.
    pub redirecting_settings: List,
    /// Packages that the user already has.
    pub downloads: &'static [HomePath],
    /// Where it installs programs, below the home folder.
    pub program_folders: List,
    pub managers: &'static [Manager],
    pub fetch: Option<Fetch>,
    /// Where one of these is the build tool, its test command is no guess.
    pub standard_runners: List,
}

/// A file or folder below the home folder.
pub struct HomePath {
    pub usual: &'static str,
    /// A variable that moves it, and what to add to that variable's value.
    moved_by: Option<(&'static str, &'static str)>,
}

/// A version manager.
pub struct Manager {
    /// It names the manager's folder.
    pub variable: &'static str,
    /// That folder by default, below the home folder.
    pub usual: &'static str,
}

/// For a tool that downloads as it builds, since only the install step has the network.
pub struct Fetch {
    pub manifest: &'static str,
    pub command: &'static str,
}

impl HomePath {
    const fn fixed(usual: &'static str) -> HomePath {
        HomePath {
            usual,
            moved_by: None,
        }
    }

    const fn movable(usual: &'static str, variable: &'static str, tail: &'static str) -> HomePath {
        HomePath {
            usual,
            moved_by: Some((variable, tail)),
        }
    }

    /// Where the user has moved it, if they have.
    pub fn moved(&self) -> Option<PathBuf> {
        let (variable, tail) = self.moved_by?;
        Some(PathBuf::from(std::env::var(variable).ok()? + tail))
    }
}

/// One field's entries, from every ecosystem.
pub fn all<T: 'static>(
    field: fn(&'static Ecosystem) -> &'static [T],
) -> impl Iterator<Item = &'static T> {
    ECOSYSTEMS.iter().flat_map(field)
}

pub fn is_standard_runner(program: &str) -> bool {
    all(|it| it.standard_runners).any(|&runner| runner == program)
}

const EMPTY: Ecosystem = Ecosystem {
    variables: &[],
    redirecting_variables: &[],
    settings: &[],
    redirecting_settings: &[],
    downloads: &[],
    program_folders: &[],
    managers: &[],
    fetch: None,
    standard_runners: &[],
};

const PYTHON: Ecosystem = Ecosystem {
    variables: &[
        "PIP_*",
        "UV_*",
        "POETRY_REPOSITORIES_*",
        "PYENV_VERSION",
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
    ],
    redirecting_variables: &[
        "PIP_PREFIX",
        "PIP_TARGET",
        "PIP_CLIENT_CERT",
        "UV_*_DIR",
        "UV_PROJECT*",
        "UV_ENV_FILE",
    ],
    settings: &[
        HomePath::fixed(".pip/pip.conf"),
        HomePath::movable(".config/pip/pip.conf", "PIP_CONFIG_FILE", ""),
        HomePath::movable(".config/uv/uv.toml", "UV_CONFIG_FILE", ""),
        HomePath::fixed(".config/pypoetry/config.toml"),
        HomePath::fixed(".condarc"),
    ],
    downloads: &[HomePath::movable(".local/lib", "PYTHONUSERBASE", "/lib")],
    program_folders: &[".local/bin"],
    managers: &[Manager {
        variable: "PYENV_ROOT",
        usual: ".pyenv",
    }],
    ..EMPTY
};

const NODE: Ecosystem = Ecosystem {
    variables: &["NPM_CONFIG_*", "YARN_*", "COREPACK_*"],
    redirecting_variables: &["NPM_CONFIG_*PREFIX", "COREPACK_HOME", "YARN_*_FOLDER"],
    settings: &[
        HomePath::movable(".npmrc", "NPM_CONFIG_USERCONFIG", ""),
        HomePath::fixed(".yarnrc"),
        HomePath::fixed(".yarnrc.yml"),
        HomePath::fixed(".bunfig.toml"),
        HomePath::fixed(".config/pnpm/rc"),
    ],
    redirecting_settings: &["store-dir"],
    managers: &[
        Manager {
            variable: "NVM_DIR",
            usual: ".nvm",
        },
        Manager {
            variable: "VOLTA_HOME",
            usual: ".volta",
        },
        Manager {
            variable: "FNM_DIR",
            usual: ".local/share/fnm",
        },
    ],
    standard_runners: &["deno"],
    ..EMPTY
};

const RUST: Ecosystem = Ecosystem {
    variables: &[
        "CARGO_REGISTRIES_*",
        "CARGO_HTTP_*",
        "CARGO_BUILD_JOBS",
        "RUSTUP_*",
    ],
    settings: &[
        HomePath::movable(".cargo/config.toml", "CARGO_HOME", "/config.toml"),
        HomePath::fixed(".cargo/config"),
    ],
    redirecting_settings: &["target-dir"],
    downloads: &[
        HomePath::movable(".cargo/registry", "CARGO_HOME", "/registry"),
        HomePath::movable(".cargo/git", "CARGO_HOME", "/git"),
    ],
    program_folders: &[".cargo/bin"],
    managers: &[Manager {
        variable: "RUSTUP_HOME",
        usual: ".rustup",
    }],
    fetch: Some(Fetch {
        manifest: "Cargo.toml",
        command: "cargo fetch",
    }),
    standard_runners: &["cargo"],
    ..EMPTY
};

const GO: Ecosystem = Ecosystem {
    variables: &[
        "GOPROXY",
        "GOSUMDB",
        "GONOSUMDB",
        "GONOPROXY",
        "GOPRIVATE",
        "GOFLAGS",
        "GOROOT",
        "GOTOOLCHAIN",
        "CGO_*",
    ],
    settings: &[HomePath::fixed(".config/go/env")],
    redirecting_settings: &["GOPATH", "GOCACHE", "GOMODCACHE", "GOBIN"],
    downloads: &[HomePath::movable("go/pkg/mod", "GOMODCACHE", "")],
    program_folders: &["go/bin"],
    fetch: Some(Fetch {
        manifest: "go.mod",
        command: "go mod download",
    }),
    standard_runners: &["go"],
    ..EMPTY
};

const JVM: Ecosystem = Ecosystem {
    variables: &["JAVA_HOME", "MAVEN_HOME", "ANDROID_HOME"],
    settings: &[HomePath::fixed(".m2/settings.xml")],
    downloads: &[HomePath::fixed(".m2/repository")],
    managers: &[Manager {
        variable: "SDKMAN_DIR",
        usual: ".sdkman",
    }],
    standard_runners: &["mvn", "mvnw", "gradle", "gradlew"],
    ..EMPTY
};

const RUBY: Ecosystem = Ecosystem {
    variables: &["RBENV_VERSION", "BUNDLE_MIRROR__*"],
    settings: &[HomePath::fixed(".gemrc")],
    managers: &[Manager {
        variable: "RBENV_ROOT",
        usual: ".rbenv",
    }],
    ..EMPTY
};

const DOTNET: Ecosystem = Ecosystem {
    variables: &["DOTNET_ROOT"],
    ..EMPTY
};

const ELIXIR: Ecosystem = Ecosystem {
    standard_runners: &["mix"],
    ..EMPTY
};

const NATIVE: Ecosystem = Ecosystem {
    variables: &[
        "CC",
        "CXX",
        "PKG_CONFIG_PATH",
        "LD_LIBRARY_PATH",
        "SDKROOT",
        "DEVELOPER_DIR",
    ],
    standard_runners: &["swift"],
    ..EMPTY
};

/// What belongs to no one language.
const COMMON: Ecosystem = Ecosystem {
    variables: &[
        "LANG",
        "LANGUAGE",
        "LC_*",
        "TZ",
        "USER",
        "LOGNAME",
        "SHELL",
        "*_PROXY",
        "SSL_CERT_*",
        "*_CA_BUNDLE",
        "*_CA_CERTS",
        "*_SSL_CERT_FILE",
        "GIT_SSL_CAINFO",
    ],
    redirecting_variables: &["*CACHE*", "*CONFIG_FILE", "*USERCONFIG", "*GLOBALCONFIG"],
    settings: &[HomePath::fixed(".tool-versions")],
    redirecting_settings: &["cache", "cache-dir", "prefix"],
    managers: &[
        Manager {
            variable: "ASDF_DATA_DIR",
            usual: ".asdf",
        },
        Manager {
            variable: "MISE_DATA_DIR",
            usual: ".local/share/mise",
        },
    ],
    ..EMPTY
};
