//! The socket to GDB. When one GDB goes, another may come.

use super::Gdb;
use anyhow::Result;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(50);

pub(super) struct Connection {
    gdb: Gdb,
    listener: TcpListener,
    stream: Option<TcpStream>,
}

impl Connection {
    pub fn open(gdb: &Gdb) -> Result<Self> {
        let listener = gdb.bind()?;
        listener.set_nonblocking(true)?;
        Ok(Self { gdb: gdb.clone(), listener, stream: None })
    }

    pub fn announce(&self) {
        self.listener.local_addr().into_iter().for_each(|address| self.gdb.announce(address.port()));
    }

    /// What GDB has sent. If `is_idle`, this waits a moment for it.
    pub fn receive(&mut self, is_idle: bool) -> Vec<u8> {
        let Some(stream) = &mut self.stream else {
            self.stream = self.listener.accept().ok().map(|(stream, _)| stream);
            match &self.stream {
                Some(stream) => _ = (stream.set_nodelay(true), stream.set_read_timeout(Some(PATIENCE))),
                None if is_idle => std::thread::sleep(PATIENCE),
                None => {}
            }
            return Vec::new();
        };
        let mut bytes = [0; 4096];
        match stream.set_nonblocking(!is_idle).and_then(|()| stream.read(&mut bytes)).map_err(|error| error.kind()) {
            Ok(count @ 1..) => return bytes[..count].to_vec(),
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => self.stream = None,
        }
        Vec::new()
    }

    /// If GDB has gone, the next [`receive`](Self::receive) finds that out.
    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(stream) = &mut self.stream {
            _ = stream.set_nonblocking(false).and_then(|()| stream.write_all(bytes));
        }
    }
}
