//! Drawings of a search.

use statewalk::Search;

use crate::graph::{Graph, parse_node};

fn render_dot(edges: &str, label: impl Fn(char) -> String) -> String {
    let explored =
        Search::new().explore_dbfs(Graph::<false>::parse(edges, "t"), parse_node('s')).unwrap();
    explored.to_dot(|&node| label(char::from(b'a' + node as u8)))
}

/// The labels in each column.
fn parse_columns(dot: &str) -> Vec<String> {
    let labels = |column: &str| column.split("label=\"").skip(1).map(|rest| &rest[..1]).collect();
    dot.split("rank=same").skip(1).map(labels).collect()
}

#[test]
fn search_trees_join_along_the_solution() {
    let dot = render_dot("s>a s>b a>m c>t d>t e>t m>d", String::from);
    assert_eq!(parse_columns(&dot), ["s", "ab", "m", "dcde", "t"]);
    let marked =
        Vec::from_iter(dot.lines().filter(|line| line.contains("->") && line.contains("penwidth")));
    assert_eq!(marked.len(), 4);
    assert!((0..4).all(|step| dot.contains(&format!("step{step} -> step{}", step + 1))));
    assert_eq!(dot.matches("rounded").count(), 3);
}

#[test]
fn disconnected_trees_use_separate_columns() {
    let dot = render_dot("s>a s>b c>t", String::from);
    assert_eq!(parse_columns(&dot), ["s", "ab", "c", "t"]);
    assert!(!dot.contains("penwidth"));
}

#[test]
fn labels_are_escaped() {
    let dot = render_dot("s>t", |_| "\"]; x [\\N &lt;\n\0".into());
    assert!(dot.contains(r#"label="\"]; x [\\N &amp;lt;\n�" "#), "{dot}");
}

/// The quoted segments of the first label in a drawing whose labels are all `label`.
fn get_label_segments(label: &str) -> Vec<String> {
    let dot = render_dot("s>t", |_| label.into());
    let (_, rest) = dot.split_once("label=\"").unwrap();
    let (quoted, _) = rest.split_once("\" style=").unwrap();
    quoted.split("\" + \"").map(String::from).collect()
}

#[test]
fn long_label_is_split_between_escape_sequences() {
    for (text, escaped) in [("x", "x"), ("é", "é"), ("\\", r"\\"), ("\"", r#"\""#), ("&", "&amp;")]
    {
        let segments = get_label_segments(&text.repeat(20_000));
        assert_eq!(segments.concat(), escaped.repeat(20_000));
        assert!(segments.iter().all(|s| s.len() < 16_000 && s.len() % escaped.len() == 0));
    }
}

#[test]
fn label_is_truncated_after_1000_lines() {
    let create_label = |line_count| vec!["x"; line_count].join("\n");
    let expected = create_label(1000).replace('\n', "\\n");
    assert_eq!(get_label_segments(&create_label(1000)).concat(), expected);
    assert_eq!(get_label_segments(&create_label(1001)).concat(), expected + "…");
}

#[test]
fn characters_that_xml_forbids_are_replaced() {
    assert_eq!(get_label_segments("\u{b}\u{1f}\u{fffe}\u{ffff}\u{10000}"), ["����\u{10000}"]);
}
