//! The kernel's own access rules, for systems that forbid the namespaces that bubblewrap needs.

use std::io;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use super::policy::{Policy, system_paths};
use crate::model::{Label, Text};
use crate::sys::process::{Command, Outcome, catch_interrupts};

/// Before this, any file could be truncated.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V10;
/// What stays open on a kernel that is older than each version.
const PROTECTIONS: [(ABI, Label); 4] = [
    (ABI::V4, Label::new("TCP", "TCP")),
    (ABI::V6, Label::new("signals", "信号")),
    (ABI::V9, Label::new("Unix sockets", "Unix 套接字")),
    (ABI::V10, Label::new("UDP", "UDP")),
];
const DEVICES: [&str; 6] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/shm",
];

pub fn run(
    command: &Command,
    policy: &Policy,
    on_line: &mut (dyn FnMut(&str) + Send),
) -> io::Result<Outcome> {
    catch_interrupts();
    // The rules bind one thread and its children for good, so the command starts from a thread of its own.
    let confined = || match restrict(policy).map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
        _ => command.run_watching(on_line),
    };
    std::thread::scope(|scope| scope.spawn(confined).join())
        .map_err(|_| io::Error::other("the sandbox failed"))?
}

fn restrict(policy: &Policy) -> Result<RulesetStatus, RulesetError> {
    let mut rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?;
    if !policy.network {
        rules = rules.handle_access(AccessNet::from_all(NEWEST))?;
    }
    let readable = system_paths()
        .chain(["/proc".into()])
        .chain(policy.readable.iter().cloned());
    let writable = DEVICES
        .into_iter()
        .map(Into::into)
        .chain(policy.writable.iter().cloned());
    let status = rules
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(OLDEST)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(NEWEST)))?
        .restrict_self()?;
    Ok(status.ruleset)
}

fn kernel_offers(abi: ABI) -> bool {
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let files = rules.handle_access(AccessFs::from_all(abi));
    let network = files.and_then(|rules| rules.handle_access(AccessNet::from_all(abi)));
    network.is_ok_and(|rules| {
        Scope::from_all(abi).is_empty() || rules.scope(Scope::from_all(abi)).is_ok()
    })
}

pub fn describe() -> Text {
    let open = Text::list(
        PROTECTIONS
            .into_iter()
            .filter(|&(abi, _)| !kernel_offers(abi))
            .map(|(_, name)| name),
    );
    match open.en.is_empty() {
        true => Text::same("Landlock"),
        false => msg!(
            "Landlock, which on this kernel leaves open: {open}",
            "Landlock，在此内核上不限制：{open}",
            open = open
        ),
    }
}
