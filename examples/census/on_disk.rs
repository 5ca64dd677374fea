//! Runs the census with its layers on disk, on one machine or several.

use std::path::{Path, PathBuf};

use anyhow::Result;
use statewalk::Ranked;

use crate::{Arguments, Report};

#[derive(clap::Args)]
pub struct DiskOptions {
    /// Store the layers in this directory. Repeating the command resumes an interrupted run
    #[arg(long, conflicts_with = "backend")]
    pub dir: Option<PathBuf>,
    /// Distribute the work over the processes in this file, which has one `host:port` on each line.
    /// The traffic is not encrypted
    #[arg(long, value_name = "FILE", requires_all = ["dir", "process", "secret_file"])]
    hosts: Option<PathBuf>,
    /// The zero-based index of this process in the hosts file
    #[arg(long, value_name = "I", requires = "hosts")]
    process: Option<usize>,
    /// Authenticate the processes with the secret in this file, which must be the same for each
    #[arg(long, value_name = "FILE", requires = "hosts")]
    secret_file: Option<PathBuf>,
    /// The timeout for a response from another process
    #[arg(long, value_name = "SECONDS", default_value_t = 30, requires = "dir")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    deadline: u64,
}

#[cfg(not(feature = "distributed"))]
pub fn count_on_disk<P: Ranked>(
    _: &Arguments,
    _: &Path,
    _: P,
    _: P::State,
    _: &mut Report,
) -> Result<String> {
    anyhow::bail!("--dir requires a build with `--features distributed`")
}

/// Counts the layers in the directory `dir`, and returns a description of the memory usage.
#[cfg(feature = "distributed")]
pub fn count_on_disk<P: Ranked + Sync>(
    arguments: &Arguments,
    dir: &Path,
    problem: P,
    start: P::State,
    report: &mut Report,
) -> Result<String> {
    use std::ops::ControlFlow::{Break, Continue};

    use anyhow::Context;
    use statewalk::{CensusError, Error, Limit};

    let DiskOptions { hosts, process, secret_file, deadline, .. } = &arguments.on_disk;
    let memory = arguments.memory.unwrap_or(bytesize::ByteSize::mib(256));
    let mut census = statewalk::Census::new(arguments.puzzle.to_string(), dir)
        .max_memory(memory.0)
        .threads(arguments.threads.unwrap_or(0).into())
        .deadline(std::time::Duration::from_secs(*deadline));
    if let (Some(hosts_file), Some(process), Some(secret_file)) = (hosts, process, secret_file) {
        let hosts = crate::support::input::read_and_parse(hosts_file, parse_hosts)?;
        let secret = read_secret(secret_file).with_context(|| secret_file.display().to_string())?;
        census = census.cluster(hosts, *process, secret);
        suppress_network_panics();
    }
    let mut print_result = Ok(());
    let census_result = census.run(problem, start, |sizes| {
        report.bar.set_position(sizes.iter().sum());
        print_result = report.update(sizes);
        if print_result.is_ok() { Continue(()) } else { Break(()) }
    });
    let add_context = |error| match error {
        CensusError::Search(Error::Limit(Limit::Memory)) => anyhow::Error::new(error)
            .context(format!("cannot count {} within --memory {memory}", arguments.puzzle)),
        _ => error.into(),
    };
    print_result.and(census_result.map_err(add_context))?;
    Ok(format!("at most {memory} of memory for sorting"))
}

#[cfg(feature = "distributed")]
fn parse_hosts(text: &str) -> Result<Vec<String>> {
    use crate::support::input::{lines, quote};

    let mut hosts = Vec::new();
    for (number, line) in lines(text) {
        let has_port =
            |host: &str| host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let host = line.split('#').next().unwrap_or_default().trim();
        let is_host = has_port(host) && !host.contains([' ', '\t', ',']);
        anyhow::ensure!(
            is_host || host.is_empty(),
            "line {number}: expected one host:port, found {}",
            quote(line)
        );
        hosts.extend(is_host.then(|| host.into()));
    }
    anyhow::ensure!(!hosts.is_empty(), "the file lists no host");
    Ok(hosts)
}

/// Returns the file's bytes without a byte order mark or trailing line breaks. UTF-16 with a byte
/// order mark is converted to UTF-8. Nothing else is decoded, so a binary secret keeps its entropy.
#[cfg(feature = "distributed")]
fn read_secret(path: &Path) -> Result<Vec<u8>> {
    use std::io::Read;

    const MAX_BYTES: usize = 64 << 10;
    let mut secret = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut secret)?;
    anyhow::ensure!(secret.len() <= MAX_BYTES, "the secret is longer than {MAX_BYTES} bytes");
    if let Some((encoding, bom_length)) = encoding_rs::Encoding::for_bom(&secret) {
        secret.drain(..bom_length);
        if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(&secret) {
            secret = text.into_owned().into_bytes();
        }
    }
    while secret.pop_if(|byte| matches!(byte, b'\r' | b'\n')).is_some() {}
    anyhow::ensure!(
        secret.len() >= 16,
        "the secret has {} bytes, expected at least 16",
        secret.len()
    );
    Ok(secret)
}

/// Suppresses the panic message with which Timely reports a lost peer. The census catches the panic
/// and returns a more specific error.
#[cfg(feature = "distributed")]
fn suppress_network_panics() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|location| location.file().contains("timely_communication"))
        {
            previous_hook(panic);
        }
    }));
}
