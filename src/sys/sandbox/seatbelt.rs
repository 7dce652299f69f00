//! A `sandbox-exec` profile for macOS. Paths go in as parameters, so none needs quoting.

use std::ffi::OsString;
use std::path::PathBuf;

use super::policy::{Policy, system_paths};

/// A later rule overrides an earlier one.
const BASE: &str = r#"(version 1)
(allow default)
(deny file-write* file-read-data appleevent-send lsopen)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))
(allow file-read-data (literal "/"))
(allow file-read-data file-write-data (subpath "/dev"))
(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
"#;
const NETWORK: &str =
    r#"(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))"#;

pub fn wrapper(policy: &Policy) -> Vec<OsString> {
    let system: Vec<PathBuf> = system_paths().collect();
    let rules = [
        ("allow file-read-data", &system),
        ("deny file-read-data", &policy.hidden),
        ("allow file-read-data", &policy.readable),
        (
            "allow file-read-data file-write* network*",
            &policy.writable,
        ),
    ];
    let (mut argv, mut profile) = (
        vec![OsString::from("/usr/bin/sandbox-exec")],
        BASE.to_owned(),
    );
    let places = rules
        .into_iter()
        .flat_map(|(rule, places)| places.iter().map(move |place| (rule, place)));
    for (index, (rule, place)) in places.enumerate() {
        let mut parameter = OsString::from(format!("P{index}="));
        parameter.push(place);
        argv.extend(["-D".into(), parameter]);
        profile += &format!("({rule} (subpath (param \"P{index}\")))\n");
    }
    if policy.network {
        profile += NETWORK;
    }
    argv.extend(["-p".into(), profile.into()]);
    argv
}
