//! Probes of the JavaScript package managers and Deno.

use crate::probe::{Dice, Probe, quoted};

/// Writes a workspace of two members, and puts the script in the root, in `api` or in both members.
fn workspace(dice: &mut Dice, probe: &mut Probe, manager: &str, body: &str) {
    let scripts = dice
        .pick(&[
            r#""NAME": BODY"#,
            r#""NAME": BODY"#,
            r#""NAME": BODY"#,
            r#""NAME": "MANAGER run inner", "inner": BODY"#,
            r#""NAME": "MANAGER run gone:now""#,
        ])
        .replace("BODY", &quoted(body))
        .replace("MANAGER", manager);
    let homes: &[&str] = dice.pick(&[
        &[""][..],
        &[""],
        &["", "api", "cli"],
        &["api"],
        &["api", "cli"],
    ]);
    let scripts_of = |home: &str| {
        if homes.contains(&home) {
            format!(r#"{{"docs": "true", {scripts}}}"#)
        } else {
            r#"{"docs": "true"}"#.to_owned()
        }
    };
    let members = dice.pick(&[r#"["packages/*"]"#, r#"["packages/api", "packages/cli"]"#]);
    probe.add(
        "package.json",
        &format!(
            r#"{{"name": "shop", "private": true, "workspaces": {members}, "scripts": {}}}"#,
            scripts_of("")
        ),
    );
    probe.add("pnpm-workspace.yaml", &format!("packages: {members}\n"));
    for member in ["api", "cli"] {
        probe.add(
            &format!("packages/{member}/package.json"),
            &format!(
                r#"{{"name": "@shop/{member}", "version": "1.0.0", "scripts": {}}}"#,
                scripts_of(member)
            ),
        );
        probe.add(&format!("packages/{member}/web/notes.txt"), "\n");
        probe.add(
            &format!("packages/{member}/scripts/strict.sh"),
            "#!/bin/sh -e\npytest\necho done\n",
        );
    }
}

pub fn npm(dice: &mut Dice, probe: &mut Probe) {
    let body = dice.body();
    workspace(dice, probe, "npm", body);
    probe.add(".npmrc", dice.pick(&["", "", "", "script-shell=bash\n"]));
    probe.ask(dice.pick(&[
        "npm run NAME",
        "npm run NAME",
        "npm run-script NAME",
        "npm run -s NAME",
        "npm run --loglevel warn NAME",
        "npm run --script-shell bash NAME",
        "npm run NAME --coverage",
        "npm NAME",
        "npm run NAME --if-present",
        "npm run NAME -w @shop/api",
        "npm -w packages/cli run NAME",
        "npm run NAME --workspace=@shop/gone",
        "npm run NAME --workspaces",
        "npm --prefix packages/api run NAME",
        "cd packages/api && npm run NAME",
        "cd web && npm run NAME",
        "npm run env",
        "npm prefix",
    ]));
}

pub fn pnpm(dice: &mut Dice, probe: &mut Probe) {
    let body = dice.body();
    workspace(dice, probe, "pnpm", body);
    probe.ask(dice.pick(&[
        "pnpm run NAME",
        "pnpm NAME",
        "pnpm run --reporter silent NAME",
        "pnpm --loglevel warn run NAME",
        "pnpm run --if-present NAME",
        "pnpm -r run NAME",
        "pnpm --parallel NAME",
        "pnpm --filter @shop/api NAME",
        "pnpm -F cli run NAME",
        "pnpm --filter ./packages/api run NAME",
        "pnpm --filter '@shop/*' run NAME",
        "pnpm -C packages/api run NAME",
        "cd packages/cli && pnpm -w run NAME",
        "cd packages/api && pnpm run NAME",
        "pnpm run --use-stderr NAME",
    ]));
}

const YARN_LINES: &[&str] = &[
    "yarn NAME",
    "yarn run NAME",
    "yarn run NAME",
    "yarn workspace @shop/api NAME",
    "yarn workspace @shop/cli run NAME",
    "yarn workspace @shop/gone NAME",
    "yarn --cwd packages/api NAME",
    "cd packages/api && yarn run NAME",
];

pub fn yarn_1(dice: &mut Dice, probe: &mut Probe) {
    let body = dice.body();
    workspace(dice, probe, "yarn", body);
    probe.add("yarn.lock", "# yarn lockfile v1\n");
    let own = dice.pick(&[
        "yarn -s NAME",
        "yarn workspaces run NAME",
        "yarn run env",
        "yarn --no-progress NAME",
    ]);
    probe.ask(if dice.one_in(4) {
        own
    } else {
        dice.pick(YARN_LINES)
    });
}

pub fn yarn_4(dice: &mut Dice, probe: &mut Probe) {
    let body = dice.simple_body();
    (probe.programs, probe.set_up) = ("berry/node_modules/.bin", "yarn install >/dev/null");
    if dice.one_in(2) {
        let is_present = probe.asked == probe.defined;
        (probe.defined, probe.asked) =
            ("test:api", if is_present { "test:api" } else { "test:ui" });
    }
    workspace(dice, probe, "yarn", body);
    probe.add(".yarnrc.yml", "nodeLinker: node-modules\n");
    probe.add("yarn.lock", "");
    let own = dice.pick(&[
        "cd packages/cli && yarn run -T NAME",
        "cd packages/cli && yarn NAME",
    ]);
    probe.ask(if dice.one_in(4) {
        own
    } else {
        dice.pick(YARN_LINES)
    });
}

pub fn bun(dice: &mut Dice, probe: &mut Probe) {
    let body = dice.body();
    workspace(dice, probe, "bun", body);
    probe.add("seed.ts", "console.log(1)\n");
    probe.ask(dice.pick(&[
        "bun run NAME",
        "bun run NAME",
        "bun NAME",
        "bun --silent run NAME",
        "bun run --bun NAME",
        "bun run --if-present NAME",
        "bun run --filter @shop/api NAME",
        "bun --filter '@shop/*' NAME",
        "bun run --filter @shop/gone NAME",
        "bun run --cwd packages/api NAME",
        "cd packages/api && bun run NAME",
        "bun run seed",
        "bun seed.ts",
        "bun run scripts/seed.ts",
    ]));
}

pub fn deno(dice: &mut Dice, probe: &mut Probe) {
    let tasks = dice
        .pick(&[
            r#""NAME": BODY"#,
            r#""NAME": BODY"#,
            r#""NAME": {"description": "Tests", "command": BODY}"#,
            r#""NAME": {"dependencies": ["inner"]}, "inner": BODY"#,
            r#""NAME": "deno task inner", "inner": BODY"#,
            r#""NAME": "deno task gone""#,
        ])
        .replace("BODY", &quoted(dice.simple_body()));
    let main = dice.pick(&["deno.json", "deno.jsonc"]);
    match dice.below(6) {
        0 => {
            probe.add(main, r#"{"tasks": {"docs": "true"}}"#);
            probe.add(
                "package.json",
                &format!(
                    r#"{{"scripts": {{"NAME": {}}}}}"#,
                    quoted(dice.simple_body())
                ),
            );
        }
        1 => {
            probe.add(
                main,
                &format!(r#"{{"workspace": ["web"], "tasks": {{{tasks}}}}}"#),
            );
            probe.add("web/deno.json", r#"{"tasks": {"docs": "true"}}"#);
        }
        _ => probe.add(main, &format!(r#"{{"tasks": {{{tasks}}}}}"#)),
    }
    probe.ask(
        &dice
            .pick(&[
                "deno task NAME",
                "deno task NAME",
                "deno task -q NAME",
                "deno task -c MAIN NAME",
                "cd web && deno task NAME",
                "deno task --no-prefix NAME",
            ])
            .replace("MAIN", main),
    );
}
