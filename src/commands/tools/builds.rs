//! Programs that install, build or start a project.

use super::tool::{BUILD, INSTALL, RUN, Tool};
use crate::model::Job;

pub const TOOLS: &[Tool] = &[
    Tool::new(
        &["mvn", "mvnw"],
        BUILD.and(Job::Install).and(Job::TestingBuild),
    )
    .given(&["package", "install", "verify"]),
    Tool::new(
        &["gradle", "gradlew"],
        BUILD.and(Job::Install).and(Job::TestingBuild),
    )
    .given(&["build"]),
    Tool::new(
        &["mvn", "mvnw", "gradle", "gradlew"],
        BUILD.and(Job::Install),
    )
    .given(&["compile", "assemble"]),
    Tool::new(&["mvn", "mvnw", "gradle", "gradlew"], RUN).given(&[
        "spring-boot:run",
        "quarkus:dev",
        "exec:java",
        "bootRun",
        "run",
    ]),
    Tool::new(
        &[
            "uv", "poetry", "pdm", "pipenv", "pixi", "rye", "bundle", "composer", "mise",
        ],
        INSTALL,
    )
    .given(&["sync", "install"]),
    Tool::new(&["go", "cargo", "mix", "dotnet"], INSTALL)
        .given(&["download", "tidy", "fetch", "deps.get", "restore"]),
    Tool::new(&["flutter", "dart", "conda", "mamba"], INSTALL).given(&["pub", "env"]),
    Tool::new(
        &[
            "cargo", "go", "dotnet", "swift", "zig", "bazel", "docker", "vite", "next",
        ],
        BUILD,
    )
    .given(&["build", "check"]),
    Tool::new(
        &[
            "uvicorn",
            "gunicorn",
            "hypercorn",
            "nodemon",
            "puma",
            "rackup",
            "foreman",
            "http-server",
            "air",
        ],
        RUN,
    ),
    Tool::new(
        &[
            "cargo",
            "go",
            "dotnet",
            "swift",
            "flask",
            "streamlit",
            "flutter",
            "deno",
            "fastapi",
        ],
        RUN,
    )
    .given(&["run", "dev"]),
    Tool::new(
        &[
            "manage.py",
            "artisan",
            "rails",
            "mix",
            "next",
            "nuxt",
            "astro",
            "vite",
            "wrangler",
            "ng",
            "hugo",
            "jekyll",
            "mkdocs",
            "expo",
            "tauri",
        ],
        RUN,
    )
    .given(&[
        "runserver",
        "serve",
        "server",
        "s",
        "phx.server",
        "dev",
        "start",
    ]),
    Tool::new(&["docker", "docker-compose", "podman"], RUN).given(&["up", "run"]),
    Tool::new(
        &["cmake", "meson", "ninja", "configure", "autoreconf"],
        BUILD.and(Job::Install),
    ),
    Tool::new(
        &["sbt", "mix", "bazelisk", "xcodebuild", "flutter", "dune"],
        BUILD,
    )
    .given(&["compile", "build"]),
    Tool::new(&["pod", "carthage", "conan", "vcpkg", "melos"], INSTALL).given(&[
        "install",
        "bootstrap",
        "bs",
    ]),
    Tool::new(&["swift"], INSTALL).given(&["resolve"]),
    Tool::new(&["dart", "zig", "bazel", "bazelisk", "sbt"], RUN).given(&["run"]),
];
