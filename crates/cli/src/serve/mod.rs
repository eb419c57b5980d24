//! Serves the explorer, and one folder or file, to this machine alone.

mod answer;
mod body;
mod root;
mod site;

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};

use crate::args::ServeArgs;
use crate::failure::{Failure, Result};
use answer::Served;
use root::Root;
use site::Site;

/// A browser keeps settings and thumbnails by address, so it should stay the same.
const USUAL_PORT: u16 = 8370;

pub fn run(args: &ServeArgs, out: &mut dyn Write) -> Result<()> {
    let source = args.path.as_deref().map(Root::open).transpose()?;
    let served = Served::new(Site::find(args.site.as_deref())?, source)?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match args.port {
        Some(port) => bind(port),
        None => bind(USUAL_PORT).or_else(|_| bind(0)),
    };
    let listener = listener.map_err(|error| {
        Failure::File(format!("cannot listen: {error}; choose another port with --port"))
    })?;
    writeln!(out, "http://{}/", listener.local_addr()?)?;
    out.flush()?;
    thread::scope(|scope| {
        for stream in listener.incoming() {
            let served = &served;
            // With a thread for each connection, a slow disk holds up no other.
            let started = stream.and_then(|stream| {
                thread::Builder::new().spawn_scoped(scope, move || converse(stream, served))
            });
            if started.is_err() {
                // Handles or threads have run out, until some connection ends.
                thread::sleep(Duration::from_millis(50));
            }
        }
    });
    Ok(())
}

/// A fault ends only this connection, and its client is the one to tell of it.
fn converse(stream: TcpStream, served: &Served) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let stream = TokioIo::new(tokio::net::TcpStream::from_std(stream)?);
        let service = service_fn(async |request| Ok::<_, Infallible>(served.answer(&request)));
        // The timer closes connections that stay idle.
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).half_close(true);
        http.serve_connection(stream, service).await.map_err(io::Error::other)
    })
}
