//! Timing, and the table.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// The best time of each job. They take turns, so that a noisy spell hits them all.
pub fn race<const N: usize>(rounds: usize, jobs: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut timed = jobs.map(|job| move || time(&mut *job));
    race_parts(rounds, timed.each_mut().map(|job| job as &mut dyn FnMut() -> Duration))
}

/// As [`race`], for jobs that time themselves, so as to leave out their preparation.
pub fn race_parts<const N: usize>(
    rounds: usize,
    mut jobs: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            *best = job().min(*best);
        }
    }
    best
}

/// How long `job` takes. To drop what it returns is no part of that.
pub fn time<T>(job: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _made = std::hint::black_box(job());
    start.elapsed()
}

/// One of the figures of the `allocations` program.
pub fn allocations(figure: &str) -> u64 {
    output(Command::new(program("allocations")).arg(figure)).trim().parse().unwrap()
}

/// The standard output of a program that must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Builds a program of the workspace, which lands beside this one.
pub fn program(name: &str) -> PathBuf {
    output(
        Command::new("cargo")
            .args(["build", "--release", "-p", "item-benches", "-p", "item-cli", "--bin", name])
            .current_dir(workspace()),
    );
    std::env::current_exe().unwrap().with_file_name(name)
}

pub enum Target {
    /// Our time over the peer's.
    AtMost(f64),
    /// The peer's time over ours.
    TimesAsFast(f64),
}

pub struct Table;

impl Table {
    pub fn new() -> Table {
        println!("| work | ours | beside | result | target | met |\n|---|---|---|---|---|---|");
        Table
    }

    pub fn ratio(
        &mut self,
        work: &str,
        ours: Duration,
        (peer, theirs): (&str, Duration),
        target: Target,
    ) {
        let ratio = ours.div_duration_f64(theirs);
        let (result, target, met) = match target {
            Target::AtMost(most) => {
                (format!("{ratio:.2} times the time"), format!("at most {most}"), ratio <= most)
            }
            Target::TimesAsFast(least) => (
                format!("{:.2} times as fast", 1.0 / ratio),
                format!("at least {least}"),
                1.0 / ratio >= least,
            ),
        };
        self.row(
            [work, &format!("{ours:.2?}"), &format!("{peer}, {theirs:.2?}"), &result, &target],
            met,
        );
    }

    /// A comparison that has no target.
    pub fn beside(&mut self, work: &str, ours: Duration, (peer, theirs): (&str, Duration)) {
        let ratio = ours.div_duration_f64(theirs);
        let (beside, result) =
            (format!("{peer}, {theirs:.2?}"), format!("{ratio:.2} times the time"));
        self.unjudged([work, &format!("{ours:.2?}"), &beside, &result]);
    }

    pub fn unjudged(&mut self, cells: [&str; 4]) {
        println!("| {} | | |", cells.join(" | "));
    }

    pub fn row(&mut self, cells: [&str; 5], met: bool) {
        println!("| {} | {} |", cells.join(" | "), if met { "yes" } else { "no" });
    }
}
