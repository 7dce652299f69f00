//! `make bench`: times a full audit beside `git grep` reading the same tree once.
//!
//! With no argument it generates repositories; otherwise it times the folders that it is given.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

const RUNS: usize = 7;
const SIZES: [usize; 3] = [1_500, 10_000, 100_000];

fn generate(root: &Path, files: usize) -> Result<()> {
    for n in 0..files {
        let (is_test, mut text) = (n % 5 == 0, String::new());
        for k in 0..35 {
            match is_test {
                true => writeln!(
                    text,
                    "def test_fee_{k}():\n    assert fee_{k}({n}) == {}\n",
                    n * k
                )?,
                false => writeln!(
                    text,
                    "def fee_{k}(days: int) -> int:\n    return days * {k} + {n}\n"
                )?,
            }
        }
        let folder = root.join(format!(
            "part{}/{}",
            n / 100,
            if is_test { "tests" } else { "src" }
        ));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(
            folder.join(format!("{}fee{n}.py", if is_test { "test_" } else { "" })),
            text,
        )?;
    }
    std::fs::write(
        root.join("AGENTS.md"),
        "Start at `fee_1()` in `part0/src/fee1.py`. Test with `pytest -q`.\n",
    )?;
    let commit = "git init -q && git add -A && git -c gc.auto=0 -c user.name=bench -c user.email=bench@example.invalid commit -qm 'Add the fees'";
    ensure!(
        Command::new("sh")
            .args(["-c", commit])
            .current_dir(root)
            .status()?
            .success(),
        "git failed"
    );
    Ok(())
}

fn median_ms(program: &str, args: &[&str], folder: &Path) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        Command::new(program)
            .args(args)
            .current_dir(folder)
            .stdout(Stdio::null())
            .status()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut folders: Vec<PathBuf> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .map(PathBuf::from)
        .collect();
    for size in if folders.is_empty() { &SIZES[..] } else { &[] } {
        let folder = scratch.path().join(format!("{size}-files"));
        generate(&folder, *size)?;
        folders.push(folder);
    }
    println!(
        "{:<28} {:>10} {:>10} {:>10}",
        "median ms", "audit", "--staged", "git grep"
    );
    for folder in folders {
        let audit = |args: &[&str]| median_ms(env!("CARGO_BIN_EXE_repo-audit"), args, &folder);
        let (plain, staged, floor) = (
            audit(&["--format", "json"])?,
            audit(&["--format", "json", "--staged"])?,
            median_ms("git", &["grep", "-qIF", "text that is nowhere"], &folder)?,
        );
        println!(
            "{:<28} {plain:>10.0} {staged:>10.0} {floor:>10.0}",
            folder.file_name().unwrap_or_default().display()
        );
    }
    Ok(())
}
