//! The table's ratios as a bar chart.

use crate::workloads::Class;

const LABEL_WIDTH: f64 = 300.0;
/// The scale is logarithmic.
const PIXELS_PER_DOUBLING: f64 = 66.0;
const ROW_HEIGHT: usize = 19;

pub fn svg(mut rows: Vec<(&str, Class, f64)>) -> String {
    rows.sort_by(|a, b| b.2.total_cmp(&a.2));
    let x = |ratio: f64| LABEL_WIDTH + ratio.log2() * PIXELS_PER_DOUBLING;
    let (width, bottom) = (x(64.0) + 30.0, 46 + rows.len() * ROW_HEIGHT);
    let mut parts = vec![format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{}' font-family='sans-serif' \
         font-size='12' fill='#2b303b'><rect width='100%' height='100%' fill='#fff'/>\
         <text x='{LABEL_WIDTH}' y='18'>Speed-up over pathfinding: <tspan fill='#2f7fd0'>■ Hashed</tspan> \
         <tspan fill='#d9731a'>■ ranked states</tspan></text>",
        bottom + 6
    )];
    for ratio in [1.0, 2.0, 5.0, 15.0] {
        let x = x(ratio).round();
        parts.push(format!("<path d='M{x} 42V{bottom}' stroke='#ccc'/>"));
        parts.push(format!("<text x='{x}' y='38' text-anchor='middle'>{ratio}x</text>"));
    }
    for (y, (name, class, ratio)) in (46..).step_by(ROW_HEIGHT).zip(rows) {
        let colour =
            if matches!(class, Class::Dense | Class::TwoBit) { "#d9731a" } else { "#2f7fd0" };
        let (name, end, text) =
            (name.replace('`', "").replace('<', "&lt;"), x(ratio).round(), y + 11);
        parts.push(format!(
            "<text x='{}' y='{text}' text-anchor='end'>{name}</text>",
            LABEL_WIDTH - 8.0
        ));
        parts.push(format!(
            "<path d='M{LABEL_WIDTH} {y}H{end}v14H{LABEL_WIDTH}z' fill='{colour}'/>"
        ));
        parts
            .push(format!("<text x='{}' y='{text}'>{ratio:.1}</text>", end.max(LABEL_WIDTH) + 4.0));
    }
    parts.join("\n") + "</svg>\n"
}
