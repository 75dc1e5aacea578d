//! Lets GDB at a running program, through a port on this computer.

mod bridge;
mod connection;
mod server;

pub(crate) use bridge::Bridge;
pub(crate) use server::Server;

use crate::Platform;
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// How GDB reaches the program.
#[derive(Clone)]
#[non_exhaustive]
pub struct Gdb {
    /// The port on 127.0.0.1. Zero picks a free one.
    pub port: u16,
    /// Who answers there.
    pub server: GdbServer,
    on_ready: Arc<dyn Fn(u16) + Send + Sync>,
}

impl std::fmt::Debug for Gdb {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Gdb").field("port", &self.port).field("server", &self.server).finish_non_exhaustive()
    }
}

/// Who answers GDB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GdbServer {
    /// The simulator or emulator itself.
    Own,
    /// The stub in the program, which dc-boot's feature `gdb` adds.
    Stub,
}

/// Finds the user's GDB: `DC_GDB`, else on `PATH`.
pub fn find_gdb() -> Result<Option<PathBuf>> {
    crate::process::find("DC_GDB", &["gdb-multiarch", "sh-elf-gdb", "gdb"])
}

impl Platform {
    /// The best way to debug here. Flycast has a server, but may open it to the whole network.
    pub fn gdb_server(self) -> GdbServer {
        match self {
            Self::Simulator | Self::Lxdream => GdbServer::Own,
            Self::Flycast | Self::Console => GdbServer::Stub,
        }
    }
}

impl Gdb {
    /// `on_ready` is told the port once GDB can connect.
    pub fn new(port: u16, server: GdbServer, on_ready: impl Fn(u16) + Send + Sync + 'static) -> Self {
        Self { port, server, on_ready: Arc::new(on_ready) }
    }

    /// Takes the port, so that a busy one is found before anything has started.
    fn bind(&self) -> Result<TcpListener> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, self.port))
            .with_context(|| format!("cannot wait for GDB on port {}; is another run using it?", self.port))
    }

    /// Takes the port, and announces it.
    pub(crate) fn listen(&self) -> Result<TcpListener> {
        let listener = self.bind()?;
        self.announce(listener.local_addr()?.port());
        Ok(listener)
    }

    /// The port for another program to take.
    pub(crate) fn free_port(&self) -> Result<u16> {
        Ok(self.bind()?.local_addr()?.port())
    }

    pub(crate) fn announce(&self, port: u16) {
        (self.on_ready)(port);
    }

    /// Waits for GDB, and joins it to another program's server at `port` of 127.0.0.1, which may take a while to open.
    pub(crate) fn relay_to(&self, port: u16) -> Result<()> {
        self.listen().map(|listener| relay(listener, port))
    }
}

fn relay(listener: TcpListener, port: u16) {
    let connect = move |_| {
        let server = TcpStream::connect((Ipv4Addr::LOCALHOST, port));
        server.inspect_err(|_| std::thread::sleep(Duration::from_millis(100))).ok()
    };
    std::thread::spawn(move || {
        for gdb in listener.incoming().map_while(Result::ok) {
            if let Some(server) = (0..1200).find_map(connect) {
                join(&gdb, &server);
            }
        }
    });
}

/// Copies bytes both ways, until either end hangs up.
pub(crate) fn join(gdb: &TcpStream, server: &TcpStream) {
    let copy = |mut from: &TcpStream, mut to: &TcpStream| {
        _ = to.set_nodelay(true);
        _ = std::io::copy(&mut from, &mut to);
        _ = to.shutdown(Shutdown::Both);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| copy(gdb, server));
        copy(server, gdb);
    });
}
