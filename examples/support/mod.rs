//! Code that the example commands share for reading text, reporting errors and printing tables.

#![allow(dead_code, reason = "each program uses only part of this module")]

pub mod boards;
pub mod cache;
pub mod comparison;
pub mod input;
pub mod progress;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use statewalk::Limit;

/// Runs `command` with buffered standard output, and converts its error to a message and an exit
/// code.
pub fn run(command: impl FnOnce(&mut dyn Write) -> Result<()>) -> ExitCode {
    let mut output = BufWriter::new(io::stdout().lock());
    let result = command(&mut output);
    let flush_result = output.flush();
    // The command's error takes precedence, so that a broken pipe cannot hide it.
    match result.and(flush_result.map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` closed the pipe, which is not a failure.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", remove_library_advice(format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// Replaces each limit's message with its cause alone, because the original recommends a library
/// method that the user of a command cannot call. The replacement operates on text because another
/// process may have reported the limit.
fn remove_library_advice(message: String) -> String {
    let replacements = [
        (Limit::Depth, "the search reached its depth limit"),
        (Limit::States, "the search reached its limit of states"),
        (Limit::Memory, "the search ran out of memory"),
        (Limit::Time, "the search ran out of time"),
    ];
    replacements
        .iter()
        .fold(message, |message, (limit, cause)| message.replace(&limit.to_string(), cause))
}

pub fn write_file(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
