//! A child's two streams, read as they come and kept under a cap.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

const MAX_LINE_BYTES: usize = 16 << 20;
const TICK: Duration = Duration::from_millis(5);
const STDOUT: usize = 0;
const STDERR: usize = 1;

pub struct Output<'a> {
    chunks: Receiver<(usize, Vec<u8>)>,
    streams: [Capped; 2],
    line: Vec<u8>,
    on_line: &'a mut dyn FnMut(&str),
}

impl<'a> Output<'a> {
    pub fn of(child: &mut Child, most: usize, on_line: &'a mut dyn FnMut(&str)) -> Output<'a> {
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.stdout.take(), STDOUT, sender.clone());
        forward(child.stderr.take(), STDERR, sender);
        Output {
            chunks,
            streams: [Capped::new(most), Capped::new(most)],
            line: Vec::new(),
            on_line,
        }
    }

    /// Waits a moment for output. False once both pipes are closed.
    pub fn take_next(&mut self) -> bool {
        match self.chunks.recv_timeout(TICK) {
            Ok((stream, bytes)) => {
                self.streams[stream].push(&bytes);
                if stream == STDOUT {
                    self.show_lines(&bytes);
                }
                true
            }
            Err(RecvTimeoutError::Timeout) => true,
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(TICK / 5);
                false
            }
        }
    }

    fn show_lines(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.line.len() > MAX_LINE_BYTES {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        (self.on_line)(String::from_utf8_lossy(&self.line).trim_end_matches(['\n', '\r']));
        self.line.clear();
    }

    pub fn finish(mut self) -> [String; 2] {
        if !self.line.is_empty() {
            self.end_line();
        }
        self.streams.map(Capped::into_text)
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: usize,
    to: SyncSender<(usize, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if to.send((stream, buffer[..count].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
}

/// The start and the end of a stream.
struct Capped {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: usize,
}

impl Capped {
    fn new(most: usize) -> Capped {
        Capped {
            half: most / 2,
            head: Vec::new(),
            tail: VecDeque::new(),
            left_out: 0,
        }
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(self.half);
        self.tail.drain(..excess);
        self.left_out += excess;
    }

    fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.head
                .extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}
