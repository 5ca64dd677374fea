//! No edit of a census's directory makes it panic, and no edit of a layer changes its counts.

#![no_main]

#[path = "../../examples/puzzles/mod.rs"]
mod puzzles;

use std::fs;
use std::ops::ControlFlow;

use puzzles::pancakes::Pancakes;
use statewalk::Census;

const SAVED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/census-v1");
const FILES: [&str; 5] =
    ["manifest", "layer-4-thread-0", "layer-4-thread-1", "layer-5-thread-0", "layer-5-thread-1"];

// Which file, which bytes of it to replace, and with what.
libfuzzer_sys::fuzz_target!(|edit: (u8, u16, u8, &[u8])| {
    let victim = FILES[usize::from(edit.0) % FILES.len()];
    let root = tempfile::tempdir().unwrap();
    let directory = root.path().join("statewalk-process-0");
    fs::create_dir(&directory).unwrap();
    for name in FILES {
        let mut bytes = fs::read(format!("{SAVED}/{name}")).unwrap();
        let start = usize::from(edit.1) % bytes.len();
        if name == victim {
            bytes.splice(start..bytes.len().min(start + usize::from(edit.2)), edit.3.to_vec());
        }
        // With a valid checksum the fuzzer gets past it, to the values.
        if let Some(end) = bytes.len().checked_sub(16).filter(|_| name == "manifest") {
            let checksum = format!("\ncrc32 {:08x}\n", crc32fast::hash(&bytes[..end]));
            bytes.splice(end.., checksum.into_bytes());
        }
        fs::write(directory.join(name), bytes).unwrap();
    }
    let stack = Pancakes::new(8);
    let census = Census::new("pancake:8", root.path()).threads(2);
    if let Ok(counted) = census.run(&stack, stack.sorted(), |_| ControlFlow::Continue(())) {
        assert!(victim == "manifest" || counted.layer_sizes().iter().sum::<u64>() == 40_320);
        counted.farthest().for_each(drop);
    }
});
