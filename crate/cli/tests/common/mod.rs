//! Runs the built command.

use std::io::Write;
use std::process::{Child, Command, Stdio};

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn start(arguments: &[&str], input: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_partlab"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("the command starts");
    // A command that refuses its arguments reads no input.
    let _ = child.stdin.take().expect("a pipe").write_all(input.as_bytes());
    child
}

pub fn finish(child: Child) -> Finished {
    let output = child.wait_with_output().expect("the command ends");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("UTF-8"));
    Finished { status: output.status.code(), stdout, stderr }
}

pub fn partlab(arguments: &[&str], input: &str) -> Finished {
    finish(start(arguments, input))
}
