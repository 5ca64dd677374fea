//! An exploration as a Graphviz drawing.

use alloc::collections::BTreeMap;
use alloc::{format, string::String, string::ToString};
use core::fmt::Display;

use super::{Exploration, Explored, Side};

const ON_PATH: &str = "color=\"#c2185b\" penwidth=2.5";
/// Graphviz rejects a quoted string of about 16,384 bytes, but not a concatenation of shorter ones.
const MAX_SEGMENT_BYTES: usize = 4096;
/// Graphviz rejects adjacent nodes that are over 65,535 points tall, which is about 4,300 lines.
const MAX_LABEL_LINES: usize = 1000;

impl<S: Eq, M> Exploration<S, M> {
    /// The trees in Graphviz's DOT language, a layer to a column: the start's side in blue boxes,
    /// the goal's in rounded orange ones, and the solution outlined in red. Arrows follow moves.
    ///
    /// `label` names each state, and is escaped so that it stays plain text. Control characters
    /// other than `\n`, U+FFFE and U+FFFF become U+FFFD, and a label is truncated after 1,000 lines.
    ///
    /// ```
    /// use statewalk::{Search, SearchProblem, from_fn};
    ///
    /// let doubling = from_fn(|&n: &u32| [n + 1, n * 2]).with_goal(6);
    /// let dot = Search::new().explore_bfs(doubling, 1)?.to_dot(|n| format!("n = {n}"));
    /// assert!(dot.starts_with("digraph") && dot.contains("n = 6"));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    pub fn to_dot<L: Display>(&self, mut label: impl FnMut(&S) -> L) -> String {
        let path = &self.stored_path;
        let deepest =
            |side| self.nodes.iter().filter(move |n| n.side == side).map(|n| n.depth).max();
        // The sides share a column if they met.
        let middle = deepest(Side::Start).unwrap_or(0);
        let last_column = middle + deepest(Side::Goal).unwrap_or(0) + u64::from(path.is_empty());
        let column = |node: &Explored<S>| match node.side {
            Side::Start => node.depth,
            Side::Goal => last_column - node.depth,
        };
        let is_on_path = |node: &Explored<S>| path.get(column(node) as usize) == Some(&node.state);
        // A state on the path is named by its column, which joins the trees where they meet.
        let format_name = |index: usize| match &self.nodes[index] {
            node if is_on_path(node) => format!("step{}", column(node)),
            _ => format!("n{index}"),
        };

        let (mut columns, mut edges) = (BTreeMap::<u64, String>::new(), String::new());
        for (index, node) in self.nodes.iter().enumerate() {
            let highlight = if is_on_path(node) { ON_PATH } else { "" };
            let is_meeting = is_on_path(node) && column(node) == middle;
            let style = match node.side {
                Side::Start => "style=filled fillcolor=\"#cfe3f8\"",
                Side::Goal if is_meeting => "style=filled fillcolor=\"#cfe3f8;0.5:#fadcc0\"",
                Side::Goal => "style=\"filled,rounded\" fillcolor=\"#fadcc0\"",
            };
            let text = quote_label(&label(&node.state).to_string());
            *columns.entry(column(node)).or_default() +=
                &format!("    {} [label={text} {style} {highlight}];\n", format_name(index));
            if let Some(parent) = node.parent {
                let (from, to) =
                    if node.side == Side::Start { (parent, index) } else { (index, parent) };
                edges +=
                    &format!("  {} -> {} [{highlight}];\n", format_name(from), format_name(to));
            }
        }

        let mut dot = String::from("digraph search {\n  rankdir=LR;\n");
        dot += "  node [shape=box fontname=\"sans-serif\"];\n";
        for (column, nodes) in columns {
            // A chain of invisible points keeps the columns in order where no move links them.
            dot += &format!("  {{\n    rank=same;\n    layer{column} [shape=point style=invis];\n");
            dot += &format!("{nodes}  }}\n");
            if column > 0 {
                edges += &format!("  layer{} -> layer{column} [style=invis];\n", column - 1);
            }
        }
        dot + &edges + "}\n"
    }
}

/// Returns `label` as one or more quoted DOT strings, joined by the `+` operator.
fn quote_label(label: &str) -> String {
    let mut quoted = String::from('"');
    let mut segment_start = 0;
    let mut line_count = 1;
    for character in label.chars() {
        if quoted.len() - segment_start >= MAX_SEGMENT_BYTES {
            quoted += "\" + \"";
            segment_start = quoted.len();
        }
        // Graphviz reads escapes and HTML entities even in a quoted label.
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '&' => quoted += "&amp;",
            '\n' if line_count == MAX_LABEL_LINES => return quoted + "…\"",
            '\n' => {
                quoted += "\\n";
                line_count += 1;
            }
            // Besides control characters, XML forbids only these two and the surrogates.
            '\u{fffe}' | '\u{ffff}' => quoted.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() => quoted.push(char::REPLACEMENT_CHARACTER),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
