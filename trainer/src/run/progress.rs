//! Shows how a run is going on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const TICKS: f64 = 1000.0;
const LOG_EVERY: Duration = Duration::from_secs(30);

pub struct Progress {
    /// `None` on all ranks but the first.
    bar: Option<ProgressBar>,
    /// When this process first reported, and how far the run was.
    first: Option<(Instant, f64)>,
    logged: Instant,
}

impl Progress {
    pub fn new(shown: bool) -> Progress {
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}")
            .expect("the template is valid");
        let bar = shown.then(|| ProgressBar::new(TICKS as u64).with_style(style));
        Progress {
            bar,
            first: None,
            logged: Instant::now(),
        }
    }

    /// Prints a line that stays. A closed terminal must not end a run, so failure to print is ignored.
    pub fn say(&self, line: &str) {
        if let Some(bar) = &self.bar {
            bar.suspend(|| writeln!(std::io::stderr(), "{line}").ok());
        }
    }

    /// `overall` runs from 0 to 1. Without `seconds_left`, the pace so far gives an estimate.
    pub fn update(&mut self, overall: f64, seconds_left: Option<f64>, status: &str) {
        let Some(bar) = &self.bar else { return };
        let (since, from) = *self.first.get_or_insert((Instant::now(), overall));
        let estimate = since.elapsed().as_secs_f64() * (1.0 - overall) / (overall - from);
        let left =
            Duration::try_from_secs_f64(seconds_left.unwrap_or(estimate).clamp(0.0, f64::INFINITY));
        let message = match left {
            Ok(left) => format!("{status}, {} left", HumanDuration(left)),
            Err(_) => status.to_owned(),
        };
        if bar.is_hidden() && self.logged.elapsed() >= LOG_EVERY {
            self.say(&format!("{:3.0}% {message}", 100.0 * overall));
            self.logged = Instant::now();
        }
        bar.set_position((overall * TICKS) as u64);
        bar.set_message(message);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
