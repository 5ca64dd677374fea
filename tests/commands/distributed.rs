//! `census --dir`, with real processes on loopback. Every wait is bounded.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tempfile::TempDir;

use crate::run::{assert_rejected, create_command, run_for_stdout};

const SECRET: &str = "the secret of this test";

/// Killed when dropped, so that a failing test leaves nothing running.
struct Process(Child, BufReader<ChildStdout>, String);

impl Process {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out, String::new())
    }

    fn wait_for_layers(&mut self, count: usize) {
        (0..count).for_each(|_| assert!(self.1.read_line(&mut self.2).unwrap() > 0));
    }

    fn send_signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Standard output on success, or else standard error.
    fn wait_for_exit(mut self) -> Result<String, String> {
        let start_time = Instant::now();
        while self.0.try_wait().unwrap().is_none() {
            assert!(
                start_time.elapsed() < Duration::from_secs(120),
                "the process did not exit within 120 s"
            );
            sleep(Duration::from_millis(5));
        }
        let mut errors = String::new();
        self.1.read_to_string(&mut self.2).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert!(!errors.contains("panicked"), "{errors}");
        if self.0.wait().unwrap().success() { Ok(self.2.clone()) } else { Err(errors) }
    }

    #[track_caller]
    fn assert_fails(self, message: &str) {
        let errors = self.wait_for_exit().unwrap_err();
        assert!(errors.contains(message), "{errors}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_ended = self.0.kill().and(self.0.wait());
    }
}

struct Cluster {
    directory: TempDir,
    hosts: Vec<String>,
}

impl Cluster {
    fn new(processes: usize) -> Self {
        // Below the ports that the system hands to outgoing connections.
        static NEXT: AtomicU16 = AtomicU16::new(0);
        let first = 20_000 + (std::process::id() % 100) as u16 * 100;
        let all =
            std::iter::repeat_with(|| format!("127.0.0.1:{}", first + NEXT.fetch_add(1, Relaxed)));
        let hosts =
            Vec::from_iter(all.filter(|host| TcpListener::bind(host).is_ok()).take(processes));
        let directory = tempfile::tempdir().unwrap();
        fs::write(
            directory.path().join("hosts"),
            format!("\u{feff}# ours\r\n\r\n{}", hosts.join(" \r\n")),
        )
        .unwrap();
        fs::write(directory.path().join("secret"), SECRET).unwrap();
        Self { directory, hosts }
    }

    fn format_command_line(&self, process: usize, options: &str) -> String {
        let directory = self.directory.path().display();
        match self.hosts.len() {
            1 => format!("census {options} --dir {directory}"),
            _ => format!(
                "census {options} --dir {directory} --hosts {directory}/hosts --process {process} \
                 --secret-file {directory}/secret"
            ),
        }
    }

    fn start(&self, process: usize, options: &str) -> Process {
        Process::start(create_command(&self.format_command_line(process, options)))
    }

    fn start_all(&self, options: &str) -> Vec<Process> {
        (0..self.hosts.len()).map(|process| self.start(process, options)).collect()
    }

    fn assert_counts(&self, options: &str, expected: &str) {
        for process in self.start_all(options) {
            assert_eq!(process.wait_for_exit().as_deref(), Ok(expected));
        }
    }
}

#[test]
fn every_partition_matches_the_in_memory_counts() {
    let expected = run_for_stdout("census hanoi:8", "");
    for (processes, threads) in [(1, 1), (1, 2), (2, 1), (2, 2), (3, 2)] {
        let cluster = Cluster::new(processes);
        let options = format!("hanoi:8 --threads {threads} --memory 64K");
        cluster.assert_counts(&options, &expected);
        cluster.assert_counts(&options, &expected);
    }
}

fn assert_resumes_after_kills(processes: usize) {
    let expected = run_for_stdout("census hanoi:8", "");
    let options = "hanoi:8 --threads 2 --memory 64K";
    let mut rng = fastrand::Rng::with_seed(processes as u64);
    for _ in 0..10 {
        let cluster = Cluster::new(processes);
        let mut running = cluster.start_all(options);
        let mut killed = running.swap_remove(rng.usize(..processes));
        killed.wait_for_layers(rng.usize(1..33));
        sleep(Duration::from_micros(rng.u64(..4000)));
        drop(killed);
        for survivor in running {
            match survivor.wait_for_exit() {
                Ok(counts) => assert_eq!(counts, expected),
                Err(errors) => assert!(errors.contains("process"), "{errors}"),
            }
        }
        cluster.assert_counts(options, &expected);
    }
}

#[test]
fn one_process_survives_kills() {
    assert_resumes_after_kills(1);
}

#[test]
fn two_processes_survive_kills() {
    assert_resumes_after_kills(2);
}

/// Far too big to finish during a test.
const LARGE_CENSUS: &str = "hanoi:20 --threads 1";

#[test]
fn error_names_killed_or_stopped_peer() {
    for (signal, deadline, message) in
        [("KILL", 30, "has gone away"), ("STOP", 2, "has been silent")]
    {
        let cluster = Cluster::new(2);
        let mut running = cluster.start_all(&format!("{LARGE_CENSUS} --deadline {deadline}"));
        running[1].wait_for_layers(10);
        running[1].send_signal(signal);
        running.remove(0).assert_fails(&format!("process 1 at {} {message}", cluster.hosts[1]));
    }
}

#[test]
fn error_names_absent_or_mismatched_peer() {
    let cluster = Cluster::new(2);
    for process in [0, 1] {
        let absent =
            format!("process {} at {} did not answer", 1 - process, cluster.hosts[1 - process]);
        cluster.start(process, "cube2 --deadline 1").assert_fails(&absent);
    }
    for (other, expected) in
        [("hanoi:5 --threads 1", "its key is"), ("hanoi:20 --threads 2", "its number of threads")]
    {
        let both = [cluster.start(0, LARGE_CENSUS), cluster.start(1, other)];
        both.into_iter().for_each(|process| process.assert_fails(expected));
    }
}

#[test]
fn directories_from_different_runs_are_rejected() {
    let cluster = Cluster::new(2);
    cluster.assert_counts("hanoi:3", &run_for_stdout("census hanoi:3", ""));
    fs::remove_dir_all(cluster.directory.path().join("statewalk-process-1")).unwrap();
    cluster
        .start_all("hanoi:3")
        .into_iter()
        .for_each(|process| process.assert_fails("not from one run"));
}

/// Runs a command after the shell commands in `limits`.
fn start_limited(limits: &str, line: &str) -> Process {
    let census = create_command(line);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limits}; exec \"$0\" \"$@\"")]);
    shell.arg(census.get_program()).args(census.get_args());
    Process::start(shell)
}

/// Each thread merges dozens of runs. The limit is a tenth of the usual one.
#[test]
fn many_threads_keep_few_files_open() {
    let cluster = Cluster::new(1);
    let line = cluster.format_command_line(0, "pancake:9 --threads 32 --memory 320K");
    assert_eq!(
        start_limited("ulimit -n 100", &line).wait_for_exit(),
        Ok(run_for_stdout("census pancake:9", ""))
    );
}

/// A file size limit simulates a full disk.
#[test]
fn full_disk_stops_both_processes_and_keeps_the_checkpoint() {
    let cluster = Cluster::new(2);
    let options = "hanoi:9 --threads 1";
    let healthy = cluster.start(0, options);
    let full = start_limited("trap '' XFSZ; ulimit -f 4", &cluster.format_command_line(1, options));
    full.assert_fails("-thread-0: File too large");
    healthy.assert_fails(&format!("process 1 at {} failed", cluster.hosts[1]));
    cluster.assert_counts(options, &run_for_stdout("census hanoi:9", ""));
}

#[test]
fn concurrent_run_in_one_directory_is_rejected() {
    let cluster = Cluster::new(1);
    let mut first = cluster.start(0, LARGE_CENSUS);
    first.wait_for_layers(1);
    cluster.start(0, LARGE_CENSUS).assert_fails("in use by another run");
    drop(first);
    cluster.start(0, "cube2").assert_fails("its key is \"hanoi:20\"");
}

#[test]
fn invalid_host_lists_are_rejected() {
    let cluster = Cluster::new(1);
    let directory = cluster.directory.path().display();
    for (hosts, message) in [
        ("127.0.0.1:1\n127.0.0.1", "line 2: expected one host:port"),
        ("127.0.0.1:1", "process index 1 is out of range 0..1"),
        ("127.0.0.1:1\n127.0.0.1:1", "exactly one process"),
        ("\n", "no host"),
    ] {
        let line = format!(
            "census --dir {directory} --hosts - --process 1 --secret-file {directory}/secret"
        );
        assert_rejected(&line, hosts, message);
    }
}

const HELLO_BYTES: usize = 52;
const AUTHENTICATION_ERROR: &str = "authentication failed; every process needs the same secret";

/// A mock peer, written from the protocol in `docs/distributed.md`.
impl Cluster {
    fn connect_to_first_process(&self) -> TcpStream {
        let try_connect = |_| {
            TcpStream::connect(&self.hosts[0])
                .inspect_err(|_| sleep(Duration::from_millis(10)))
                .ok()
        };
        let stream = (0..3000).find_map(try_connect).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream
    }

    /// `hellos` are the client's and then the server's.
    fn compute_tag(&self, secret: &str, role: u8, hellos: [&[u8]; 2]) -> Vec<u8> {
        let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
        mac.update(&(self.hosts.len() as u64).to_le_bytes());
        for host in &self.hosts {
            mac.update(&[&(host.len() as u64).to_le_bytes(), host.as_bytes()].concat());
        }
        mac.chain_update([role]).chain_update(hellos.concat()).finalize().into_bytes().to_vec()
    }

    /// Sends `hello` and the tag that `create_tag` computes from the server's hello.
    fn send_client_tag(
        &self,
        hello: &[u8],
        create_tag: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> TcpStream {
        let mut stream = self.connect_to_first_process();
        let tag = create_tag(&read_bytes(&mut stream, HELLO_BYTES));
        stream.write_all(&[hello, &tag].concat()).unwrap();
        stream
    }
}

fn encode_hello(version: u32, process: u32) -> Vec<u8> {
    [b"SWALKNET", [version, process, 0].map(u32::to_le_bytes).as_flattened(), &[7; 32]].concat()
}

fn read_bytes(stream: &mut TcpStream, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn read_until_closed(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
    }
    bytes
}

#[test]
fn invalid_and_silent_connections_do_not_block_the_real_peer() {
    let cluster = Cluster::new(2);
    let expected = Ok(run_for_stdout("census hanoi:3", ""));
    let server = cluster.start(0, "hanoi:3");
    let other_version = encode_hello(3, 1);
    for message in
        [&b"GET / HTTP/1.0\r\n\r\n"[..], b"\x13\0\0\0statewalk census 2\n", &other_version]
    {
        let mut stream = cluster.connect_to_first_process();
        stream.write_all(message).unwrap();
        assert!(read_until_closed(stream).len() <= HELLO_BYTES);
    }
    drop(cluster.connect_to_first_process());
    // More than the server keeps pending. Half of them stop after a valid hello.
    let _silent_streams = Vec::from_iter((0..150).map(|index| {
        let mut stream = cluster.connect_to_first_process();
        stream.write_all(&encode_hello(2, 1)[..index % 2 * HELLO_BYTES]).unwrap();
        stream
    }));
    // This deadline is shorter than the timeout of a silent connection.
    assert_eq!(cluster.start(1, "hanoi:3 --deadline 4").wait_for_exit(), expected);
    assert_eq!(server.wait_for_exit(), expected);
}

#[test]
fn server_sends_no_tag_or_manifest_before_a_valid_client_tag() {
    let cluster = Cluster::new(2);
    let server = cluster.start(0, "hanoi:3");
    let hello = &encode_hello(2, 1)[..];
    let mut valid_tag = Vec::new();
    let mut server_tag = Vec::new();
    let mut stream = cluster.send_client_tag(hello, |server_hello| {
        valid_tag = cluster.compute_tag(SECRET, 0, [hello, server_hello]);
        server_tag = cluster.compute_tag(SECRET, 1, [hello, server_hello]);
        valid_tag.clone()
    });
    let reply = read_bytes(&mut stream, 54);
    assert_eq!((&reply[..32], &reply[36..]), (&server_tag[..], &b"statewalk census 1"[..]));
    drop(stream);

    let other_cluster = Cluster::new(2);
    let rejected_streams = [
        cluster.send_client_tag(hello, |_| valid_tag),
        cluster.send_client_tag(hello, |peer| cluster.compute_tag("other", 0, [hello, peer])),
        cluster.send_client_tag(hello, |peer| cluster.compute_tag(SECRET, 1, [hello, peer])),
        cluster.send_client_tag(hello, |peer| other_cluster.compute_tag(SECRET, 0, [hello, peer])),
        cluster.send_client_tag(&encode_hello(2, 0), |peer| {
            cluster.compute_tag(SECRET, 0, [hello, peer])
        }),
    ];
    assert_eq!(rejected_streams.map(read_until_closed), [[0; 32]; 5]);
    let expected = Ok(run_for_stdout("census hanoi:3", ""));
    assert_eq!(cluster.start(1, "hanoi:3").wait_for_exit(), expected);
    assert_eq!(server.wait_for_exit(), expected);
}

#[test]
fn client_sends_no_manifest_before_a_valid_server_tag() {
    let cluster = Cluster::new(2);
    let listener = TcpListener::bind(&cluster.hosts[0]).unwrap();
    let client = cluster.start(1, "hanoi:3");
    // The mock returns the client's own tag.
    let (mut stream, _) = listener.accept().unwrap();
    stream.write_all(&encode_hello(2, 0)).unwrap();
    let received = read_bytes(&mut stream, HELLO_BYTES + 32);
    stream.write_all(&received[HELLO_BYTES..]).unwrap();
    assert_eq!(read_until_closed(stream), b"");
    let _silent_stream = listener.accept().unwrap();
    drop(listener);
    let expected = Ok(run_for_stdout("census hanoi:3", ""));
    assert_eq!(cluster.start(0, "hanoi:3").wait_for_exit(), expected);
    assert_eq!(client.wait_for_exit(), expected);
}

/// Starts both processes with `options`. The second one's secret file contains `secret`.
fn start_with_second_secret(cluster: &Cluster, options: &str, secret: &[u8]) -> [Process; 2] {
    fs::write(cluster.directory.path().join("secret2"), secret).unwrap();
    [
        cluster.start(0, options),
        Process::start(create_command(&(cluster.format_command_line(1, options) + "2"))),
    ]
}

#[test]
fn wrong_secret_is_reported_by_both_processes() {
    let cluster = Cluster::new(2);
    for process in
        start_with_second_secret(&cluster, "hanoi:3 --deadline 3", b"the secret of another")
    {
        process.assert_fails(AUTHENTICATION_ERROR);
    }
}

#[test]
fn secret_file_ignores_byte_order_mark_and_trailing_newline() {
    let expected = Ok(run_for_stdout("census hanoi:3", ""));
    let text = format!("\u{feff}{SECRET}\r\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for secret in [format!("{SECRET}\n").into_bytes(), text.into_bytes(), utf16] {
        let cluster = Cluster::new(2);
        for process in start_with_second_secret(&cluster, "hanoi:3", &secret) {
            assert_eq!(process.wait_for_exit(), expected);
        }
    }
}

#[test]
fn hosts_option_requires_a_secret_of_16_bytes() {
    let cluster = Cluster::new(2);
    let line = cluster.format_command_line(0, "hanoi:3");
    assert_rejected(line.split("--secret-file").next().unwrap(), "", "--secret-file <FILE>");
    assert_rejected(&format!("{line}-missing"), "", "secret-missing");
    for (secret, len) in [("", 0), ("\u{feff}\r\n", 0), ("fifteen letters\n", 15)] {
        fs::write(cluster.directory.path().join("secret"), secret).unwrap();
        assert_rejected(&line, "", &format!("the secret has {len} bytes, expected at least 16"));
    }
}

/// Applies `edit` to the line of layer sizes in the manifest at `path`, and updates the checksum.
fn edit_manifest_layers(path: &Path, edit: impl Fn(&str) -> String) {
    let text = fs::read_to_string(path).unwrap();
    let (body, _) = text.rsplit_once("\ncrc32 ").unwrap();
    let line = body.lines().find(|line| line.starts_with("layers")).unwrap();
    let body = body.replace(line, &edit(line));
    fs::write(path, format!("{body}\ncrc32 {:08x}\n", crc32fast::hash(body.as_bytes()))).unwrap();
}

fn read_all_files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn peer_layer_is_adopted_only_if_the_local_files_verify() {
    let cluster = Cluster::new(2);
    let options = "pancake:7 --threads 1";
    let expected = run_for_stdout("census pancake:7", "");
    let directories =
        [0, 1].map(|n| cluster.directory.path().join(format!("statewalk-process-{n}")));
    let assert_not_adopted = |message: &str| {
        let files_before = read_all_files(&directories[0]);
        let mut processes = cluster.start_all(options);
        processes.remove(0).assert_fails(message);
        let _result_depends_on_its_manifest = processes.remove(0).wait_for_exit();
        assert_eq!(read_all_files(&directories[0]), files_before);
    };
    cluster.assert_counts(options, &expected);

    // Process 0 was killed after storing the final, empty layer and before committing it.
    let manifest_path = directories[0].join("manifest");
    edit_manifest_layers(&manifest_path, |line| line.strip_suffix(" 0").unwrap().into());
    let committed_files = read_all_files(&directories[0]);
    for name in ["layer-8-thread-0", "layer-9-thread-0"] {
        let path = directories[0].join(name);
        fs::remove_file(&path).unwrap();
        assert_not_adopted(name);
        fs::write(&path, &committed_files[&path][1..]).unwrap();
        assert_not_adopted(&format!("{name} is corrupt"));
        fs::write(&path, &committed_files[&path]).unwrap();
    }
    cluster.assert_counts(options, &expected);
}

#[test]
fn missing_directories_of_a_relative_path_are_created() {
    let directory = tempfile::tempdir().unwrap();
    let mut census = create_command("census hanoi:3 --dir new/nested");
    census.current_dir(&directory);
    assert_eq!(Process::start(census).wait_for_exit(), Ok(run_for_stdout("census hanoi:3", "")));
    assert!(directory.path().join("new/nested/statewalk-process-0/manifest").exists());
}
