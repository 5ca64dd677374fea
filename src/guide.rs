//! The guides, which are the files in `docs/`.

/// A guide's links are references that it defines as file names. The first definition of a reference
/// counts, so those of `links.md` replace them here. A picture is replaced by a blank one, and its SVG
/// is appended.
macro_rules! guide {
    ($(#[$attribute:meta])* $name:ident = $file:literal) => {
        #[doc = include_str!("guide/links.md")]
        #[doc = include_str!(concat!("../docs/", $file, ".md"))]
        $(#[$attribute])*
        pub mod $name {}
    };
}

guide!(adapter = "adapter");
guide!(choosing = "choosing");
guide!(from_pathfinding = "from-pathfinding");
guide!(heuristics = "heuristics");
guide!(optimization = "optimization");
guide!(hard_puzzles = "hard-puzzles");
guide! {
    #[cfg(any(not(doctest), feature = "store"))]
    big_tables = "big-tables"
}
guide!(distributed = "distributed");
guide! {
    #[doc = concat!("## The `hashbrown` backend\n```\n", include_str!("../examples/hashbrown_backend.rs"), "```")]
    backend = "backend"
}
guide! {
    #[doc = concat!("<div>\n", include_str!("../docs/images/string-swap.svg"), "</div>")]
    examples = "examples"
}
guide!(engine = "engine");
guide! {
    #[doc = concat!("<div>\n", include_str!("../docs/images/benchmark.svg"), "</div>")]
    benchmarks = "benchmarks"
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
