//! Progress bars on standard error, which `indicatif` draws only on a terminal.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use statewalk::Stats;

/// Creates a bar that counts states, out of `total` if that is known, and clears itself when
/// dropped.
pub fn create_bar(label: String, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{msg} {wide_bar} {human_pos}/{human_len} states, {elapsed}",
        None => "{msg}: {human_pos} states, {elapsed}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}

/// Returns a callback for `on_progress` that sets the position of `bar` to the state count.
pub fn track_states(bar: ProgressBar) -> impl FnMut(&Stats) -> ControlFlow<()> + Send {
    move |stats| {
        bar.set_position(stats.states);
        ControlFlow::Continue(())
    }
}

/// Returns a callback that displays the depth and the state count of a search of unknown size.
pub fn track_depth() -> impl FnMut(&Stats) -> ControlFlow<()> + Send {
    let bar = create_bar("searching".into(), None);
    let mut displayed_depth = 0;
    let mut update_count = track_states(bar.clone());
    move |stats| {
        if std::mem::replace(&mut displayed_depth, stats.depth) != stats.depth {
            bar.set_message(format!("searching at depth {displayed_depth}"));
        }
        update_count(stats)
    }
}
