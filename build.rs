//! Links the program at a fixed address on glibc.
//!
//! Otherwise the loader rewrites some 27,000 pointers in the tables at every start, which is 3% of an audit.
//! The heap, the stacks and the libraries are still placed at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_static = target("FEATURE").contains("crt-static");
    if target("OS") == "linux" && target("ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
